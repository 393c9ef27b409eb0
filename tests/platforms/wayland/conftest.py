from truehand.platforms import SYSTEM

collect_ignore_glob = [] if SYSTEM == "linux" else ["*"]
