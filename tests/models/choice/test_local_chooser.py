import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from truehand.models.choice import NONE, Ballot, LocalChooser, Option, Question, sentences

PATHS = ("File > Close Window", "File > Print", "View > Statusbar", "Move > Line Up", "Move > Line Down", "Edit > Undo")
COMMANDS = tuple(Option(path, path=tuple(path.split(" > "))) for path in PATHS)


@pytest.mark.parametrize(
    ("request_", "label"),
    [
        ("show the status bar", "View > Statusbar"),
        ("move the line upwards", "Move > Line Up"),
        ("this window", NONE),
        ("feed the cat", NONE),
        ("", NONE),
    ],
)
def test_offline_words_alone_decide(request_, label):
    ballot = Ballot(task=request_, questions={"command": Question("choice", "", COMMANDS)})
    assert LocalChooser(lambda checkpoint: None).ask(ballot, lambda: None).votes["command"].label == label


def test_a_tie_is_no_confidence():
    ballot = Ballot(task="move the line", questions={"command": Question("choice", "", COMMANDS)})
    assert LocalChooser(lambda checkpoint: None).ask(ballot, lambda: None).votes["command"].confidence < 0.5


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.seen.append((self.command, self.path, dict(self.headers)))
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", sentences.REVISION)
        self.send_header("ETag", hashlib.sha1(self.path.encode()).hexdigest())
        self.send_header("Content-Length", "4")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"junk")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.seen, server.status = [], 200
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def in_a_process(code, hub, folder):
    """The hub's client reads its settings once, when it is imported."""
    own = {"HF_HOME": str(folder), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_TOKEN": "hf_private"}
    env = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | own
    command = [sys.executable, "-c", f"from truehand.models.choice import sentences; {code}"]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=True)


def test_the_model_is_fetched_once_and_tells_the_hub_nothing(hub, tmp_path):
    first = in_a_process("sentences.fetch()", hub, tmp_path)
    assert first.stdout == ""
    assert sum(method == "GET" for method, _, _ in hub.seen) == len(sentences.FILES)
    assert not any("hf_private" in str(headers) or "agent/" in str(headers) for _, _, headers in hub.seen)
    hub.seen.clear()
    damaged = in_a_process("assert sentences.load(lambda: None) is None", hub, tmp_path)
    assert hub.seen == []
    assert "only words are matched" in damaged.stderr


def test_a_hub_that_is_down_is_tried_once(hub, tmp_path):
    hub.status = 503
    in_a_process("assert sentences.load(lambda: None) is None", hub, tmp_path)
    assert len(hub.seen) == 1
