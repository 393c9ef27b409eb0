import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.waiting import alive, until
from truehand import platforms
from truehand.errors import TruehandError

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="virtual desktops need Linux")]

# Starts a desktop on a thread that ends at once, then an app, a daemon that ignores SIGTERM, and a child with no
# environment. It closes the desktop when a line comes.
OWNER = """
import json, sys
from concurrent.futures import ThreadPoolExecutor
from truehand import platforms
with ThreadPoolExecutor() as pool:
    platform = pool.submit(platforms.start_virtual, 320, 240).result()
platform.apps.launch(["xterm"])
platform.apps.launch(["setsid", "-f", "sh", "-c", 'trap "" TERM; echo $$ > "$0"; exec sleep 600', sys.argv[1]])
platform.apps.launch(["env", "-i", "sleep", "600"])
print(json.dumps({"scratch": str(platform.scratch), "environ": platform.environ}), flush=True)
input()
platform.close()
print("closed", flush=True)
input()
"""


def socket_identity(path):
    """Another desktop may take the same display number at once."""
    with contextlib.suppress(FileNotFoundError):
        return path.stat().st_ino, path.stat().st_ctime_ns


@pytest.mark.parametrize("ending", ["close", "sigkill"])
def test_nothing_is_left_behind(tmp_path, ending):
    pid_file = tmp_path / "daemon"
    command = [sys.executable, "-c", OWNER, pid_file]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as owner:
        started = json.loads(owner.stdout.readline())
        with contextlib.closing(platforms.connect(started["environ"])) as platform:
            until(platform.windows.list)
        daemon = psutil.Process(int(until(lambda: pid_file.exists() and pid_file.read_text())))
        processes = [daemon, *psutil.Process(owner.pid).children(recursive=True)]
        number = started["environ"]["DISPLAY"][1:]
        socket = Path(f"/tmp/.X11-unix/X{number}")
        ours = socket_identity(socket)
        assert ours
        assert daemon.ppid() != owner.pid

        if ending == "close":
            owner.stdin.write(b"\n")
            assert owner.stdout.readline() == b"closed\n"
        else:
            owner.kill()
            until(lambda: not any(map(alive, processes)))
        left = list(filter(alive, processes))
        owner.kill()
    assert not left
    assert not Path(started["scratch"]).exists()
    assert socket_identity(socket) != ours
    assert not Path(f"/tmp/.X{number}-lock").exists()


def test_two_desktops_are_apart_from_each_other_and_from_the_users(monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-of-the-user")
    before = dict(os.environ)
    with (
        contextlib.closing(platforms.start_virtual(320, 240)) as first,
        contextlib.closing(platforms.start_virtual(640, 480)) as second,
    ):
        assert dict(os.environ) == before
        assert "WAYLAND_DISPLAY" not in first.environ
        assert first.identity != second.identity
        assert [each.screen.monitors()[0].box.width for each in (first, second)] == [320, 640]
        first.clipboard.write("only here")
        assert second.clipboard.read() is None
        with pytest.raises(TruehandError, match="did not let us in"):
            platforms.connect({**first.environ, "XAUTHORITY": second.environ["XAUTHORITY"]})
        first.close()
        assert second.windows.list() == []
        with pytest.raises(TruehandError, match="closed"):
            first.windows.list()


def test_missing_programs_are_named_with_their_packages(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(TruehandError, match="apt install xvfb dbus openbox") as error:
        platforms.start_virtual(320, 240)
    assert error.value.code == "unavailable"


def test_a_server_that_fails_is_quoted_and_the_rest_cleared_away(monkeypatch, tmp_path):
    (tmp_path / "openbox").write_text("#!/bin/sh\necho no theme >&2\n")
    (tmp_path / "openbox").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    before = set(psutil.Process().children())
    with pytest.raises(TruehandError, match="no theme"):
        platforms.start_virtual(320, 240)
    assert not list(filter(alive, set(psutil.Process().children()) - before))


@pytest.mark.parametrize("size", [(0, 600), (800, 99), (10_001, 600)])
def test_an_impossible_size_is_refused(size):
    with pytest.raises(TruehandError) as error:
        platforms.start_virtual(*size)
    assert error.value.code == "bad_arguments"
