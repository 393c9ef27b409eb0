"""What is outside here is the test's own: a home, a token, a display, a process and a web server."""

import json
import os
import shlex
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.support.desktops import Bench
from tests.support.pages import Pages
from tests.support.servers import truehand
from tests.support.waiting import until
from truehand import Desktop, TruehandError

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="sandboxes need Linux")]

FETCH = "import sys, http.client as h; h.HTTPConnection('127.0.0.1', int(sys.argv[1])).connect()"


@pytest.fixture(scope="module")
def outside(private_environment, tmp_path_factory):
    home = tmp_path_factory.mktemp("user")
    shared, state = home / "Shared ü", home / ".local/share/truehand"
    shared.mkdir()
    state.mkdir(parents=True)
    (home / "diary.txt").write_text("my private diary")
    (state / "token").write_text("the bearer token")
    (shared / "notes.txt").write_text("shared notes")
    # Like many a real one, this display lets any program of its user in.
    with (
        subprocess.Popen(["Xvfb", "-displayfd", "1", "-noreset"], stdout=subprocess.PIPE, text=True) as server,
        pytest.MonkeyPatch.context() as patch,
        Pages() as pages,
    ):
        display = f":{server.stdout.readline().strip()}"
        for name, value in {"HOME": home, "TRUEHAND_HOME": state, "DISPLAY": display, "SOME_KEY": "sk-1"}.items():
            patch.setenv(name, str(value))
        yield SimpleNamespace(home=home, shared=shared, state=state, display=display, pid=server.pid, pages=pages)
        server.terminate()


@pytest.fixture(scope="module")
def offline(outside):
    with Desktop.virtual(share=[outside.shared], no_network=True, approve="allow") as desktop:
        yield Bench(desktop)


def attempts(outside):
    """Shell commands, of which each succeeds outside a sandbox."""
    return {
        "home": "cat ~/diary.txt",
        "token": f"cat {outside.state}/token",
        "display": f"xdpyinfo -display {outside.display}",
        "process": f"grep -q Xvfb /proc/{outside.pid}/comm && kill -0 {outside.pid}",
        "key": "printenv SOME_KEY",
        "server": shlex.join([sys.executable, "-c", FETCH, str(outside.pages.port)]),
        "shared": f"cat {shlex.quote(str(outside.shared))}/notes.txt",
    }


def succeeds(platform, command):
    process = platform.apps.launch(["sh", "-c", command])
    until(lambda: process.poll() is not None)
    return process.poll() == 0


def test_a_terminal_reaches_only_the_shared_folder(offline, outside):
    tried = attempts(outside)
    assert all(subprocess.run(each, shell=True, capture_output=True).returncode == 0 for each in tried.values())
    tried |= {"system": "test -w /usr -o -w /etc -o -w /", "shadow": "grep -q . /etc/shadow"}
    told = outside.shared / "told"
    script = "".join(f"{command} && echo {name}\n" for name, command in tried.items())
    (outside.shared / "try.sh").write_text(script.replace(" && echo", " >/dev/null && echo") + "echo end\n")
    offline.launch("xterm")
    offline.desktop.type("cd ~/Shared*; sh try.sh > told\n")
    until(lambda: told.exists() and told.read_text().endswith("end\n"))
    assert told.read_text().split() == ["shared", "end"]
    offline.clear()


def test_an_app_is_read_by_accessibility_and_sees_only_the_shared_folder(offline, outside):
    for path, wanted in ((outside.shared / "notes.txt", "shared notes"), (outside.home / "diary.txt", "")):
        window = offline.launch("mousepad", "--disable-server", path, title=path.name)
        assert window.app == "mousepad"
        nodes = until(lambda: offline.platform.accessibility.read([window]).nodes)  # noqa: B023
        assert [node.value or "" for node in nodes if node.role == "textbox"] == [wanted]
        offline.clear()


def test_the_browser_tools_work_with_no_network_and_reach_only_the_shared_folder(offline, outside):
    def shown(address):
        result = offline.attempt("navigate_browser", url=address)
        return result.text + offline.attempt("cdp_read_text").text

    assert "shared notes" in shown((outside.shared / "notes.txt").as_uri())
    assert "private diary" not in shown((outside.home / "diary.txt").as_uri())
    assert "bearer token" not in shown((outside.state / "token").as_uri())
    assert "ERR_" in shown(outside.pages.add("<script>tell('reached')</script>"))
    assert outside.pages.told == []
    offline.clear()


def test_we_see_the_files_that_apps_see_and_no_more(offline, outside):
    platform, shared = offline.platform, outside.shared
    (shared / "absolute").symlink_to(outside.home / "diary.txt")
    (shared / "relative").symlink_to("../diary.txt")
    (shared / "folder").symlink_to(outside.state)
    (shared / "loop").symlink_to("loop")
    (shared / "inward").symlink_to("/tmp/mine")
    hidden = ["~/diary.txt", shared / "absolute", shared / "relative", shared / "folder/token", shared / "loop"]
    hidden += [shared / "../diary.txt", f"/{outside.state}/token", f"/proc/self/root{outside.home}/diary.txt"]
    assert [path for path in hidden if platform.host_path(path).exists()] == []

    assert succeeds(platform, "echo a > ~/mine; echo b > /tmp/mine; echo c > mine")
    seen = ["~/mine", shared / "inward", "mine", shared / "notes.txt"]
    assert [platform.host_path(path).read_text() for path in seen] == ["a\n", "b\n", "c\n", "shared notes"]
    assert not (outside.home / "mine").exists() and not os.path.lexists("mine")
    with pytest.raises(TruehandError, match="absent is not installed"):
        platform.apps.launch(["absent"])


def test_a_named_home_keeps_a_sign_in_and_the_network_does_not_lead_to_the_display(outside):
    sign_in = outside.pages.add("Welcome", headers={"Set-Cookie": "user=ada; Max-Age=86400"})
    with Desktop.virtual(sandbox_home="work") as desktop:
        bench = Bench(desktop)
        assert [name for name, each in attempts(outside).items() if succeeds(bench.platform, each)] == ["server"]
        with pytest.raises(TruehandError, match="Another desktop is using"):
            Desktop.virtual(sandbox_home="work")
        bench.call("navigate_browser", url=sign_in)
        scratch = bench.platform.scratch
    assert not scratch.exists()
    with Desktop.virtual(sandbox_home="work") as desktop:
        Bench(desktop).call("navigate_browser", url=outside.pages.add("<script>tell(document.cookie)</script>"))
    assert outside.pages.told.pop() == "user=ada"


def test_the_demo_task_is_verified_in_a_sandbox(outside):
    path = outside.shared / "hello.txt"
    task = f'open Mousepad, type "Héllo, 世界" and save it as "{path}"'
    done = truehand("run", task, "--share", outside.shared, "--no-network", "--json")
    assert json.loads(done.stdout)["status"] == "verified", done.stdout
    assert path.read_text() == "Héllo, 世界"


def test_a_folder_that_would_undo_the_sandbox_is_refused(outside):
    (outside.state / "runs").mkdir(exist_ok=True)
    refused = {
        "/": "Truehand's home",
        "~/.local": "Truehand's home",
        outside.state / "runs": "cannot be shared",
        "/proc/self": "cannot be shared",
        "~/diary.txt": "a folder that exists",
    }
    for folder, words in refused.items():
        with pytest.raises(TruehandError, match=words) as error:
            Desktop.virtual(share=[folder])
        assert error.value.code == "bad_arguments"
    with pytest.raises(TruehandError, match="such as work"):
        Desktop.virtual(sandbox_home="../runs")


def test_without_a_working_bubblewrap_nothing_starts(outside, tmp_path, monkeypatch):
    for name in ("Xvfb", "dbus-daemon", "openbox"):
        (tmp_path / name).write_text(f"#!/bin/sh\n: > {tmp_path}/started\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(TruehandError, match="apt install bubblewrap"):
        Desktop.virtual(sandbox=True)
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho no permission >&2\nexit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    with pytest.raises(TruehandError, match=r"no permission.*user namespaces"):
        Desktop.virtual(sandbox=True)
    assert not (tmp_path / "started").exists()
