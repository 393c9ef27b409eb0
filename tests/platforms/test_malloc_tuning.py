import subprocess
import sys

import pytest

# Eight threads allocate at once. glibc then lists its heaps on stderr.
PROGRAM = """
import ctypes, sys, threading
from truehand.platforms import malloc_tuning

if sys.argv[1] == "shared":
    malloc_tuning.share_between_threads()
together = threading.Barrier(8)
threads = [threading.Thread(target=lambda: (bytearray(10_000), together.wait())) for _ in range(8)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
ctypes.CDLL(None).malloc_stats()
"""


def heaps(mode):
    listed = subprocess.run([sys.executable, "-c", PROGRAM, mode], capture_output=True, text=True, check=True)
    return listed.stderr.count("Arena ")


@pytest.mark.skipif(sys.platform != "linux", reason="glibc's allocator")
def test_threads_share_two_heaps():
    assert heaps("shared") == 2 < heaps("default")
