import os
import sys
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.waiting import until
from truehand.errors import TruehandError
from truehand.platforms.freedesktop.apps import DesktopApps, with_desktop_flags
from truehand.platforms.freedesktop.entries import parse_exec

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="launchers are Linux's")

LAUNCHERS = {
    "org.pad-settings": "Name=Editor Settings\nExec=pad --preferences",
    "org.pad": "Name=Notepad Plus\nName[de]=Notizblock\nGenericName=Text Editor\nExec=pad %U",
    "quill": "Name=Quill\nCategories=Utility;TextEditor;\nExec=quill %F",
    "sums": "Name=Sums\nComment=Do calculations\nExec=sums",
    "sheet": "Name=Office Calc\nComment=Do calculations\nCategories=Spreadsheet;\nExec=sums --sheet",
    "surf": "Name=Surf\nCategories=WebBrowser;\nExec=surf",
    "alpha": "Name=Alpha\nComment=A Wayland terminal\nCategories=TerminalEmulator;\nExec=term --alpha",
    "term": "Name=Term\nCategories=TerminalEmulator;\nExec=term",
    "gone": "Name=Gone\nTryExec=not-installed\nExec=pad",
    "masked": "Name=Masked\nExec=pad",
    "off": "Name=Switch Off\nExec=poweroff",
    "broken": "no equals sign",
}


@pytest.fixture
def environ(tmp_path):
    def write(path, text):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
        (tmp_path / path).chmod(0o755)

    for name, entry in LAUNCHERS.items():
        write(f"share/applications/{name}.desktop", f"[Desktop Entry]\nType=Application\n{entry}\n")
    write(".local/share/applications/masked.desktop", "[Desktop Entry]\nHidden=true\n")
    for program in ("pad", "quill", "sums", "surf", "term", "plain", "reboot", "poweroff", "xfce4-session-logout"):
        write(f"bin/{program}", "#!/bin/sh\n")
    write("sbin/partition", "#!/bin/sh\n")
    (tmp_path / "bin/innocent").symlink_to("reboot")
    return {"HOME": str(tmp_path), "XDG_DATA_DIRS": f"{tmp_path}/share", "PATH": f"{tmp_path}/bin:{tmp_path}/sbin"}


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("notepad plus", "pad"), ("Notepad", "pad"), ("pad", "pad"), ("org.pad", "pad"), ("the Text Editor", "pad"),
        ("editor", "pad"), ("calculator", "sums"), ("calc", "sums --sheet"), ("browser", "surf"), ("terminal", "term"),
        ("plain", "plain"),
    ],
)  # fmt: skip
def test_an_app_is_found_as_people_name_it(environ, name, command):
    assert DesktopApps(environ).find(name).command == tuple(command.split())


def test_a_localized_name_and_the_english_one_both_work(environ):
    apps = DesktopApps(environ | {"LANG": "de_AT.UTF-8"})
    assert apps.find("notizblock").name == apps.find("Notepad Plus").name == "Notizblock"


def test_the_users_default_wins_among_apps_of_a_kind(environ, tmp_path):
    (tmp_path / ".config").mkdir()
    (tmp_path / ".config/mimeapps.list").write_text("[Default Applications]\ntext/plain=quill.desktop;\n")
    assert DesktopApps(environ).find("text editor").name == "Quill"


def test_a_near_miss_is_suggested_and_not_opened(environ):
    with pytest.raises(TruehandError, match="Did you mean Quill") as error:
        DesktopApps(environ).find("quil")
    assert error.value.code == "not_found"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        *(
            (name, "not_found")
            for name in ("Gone", "Masked", "plain --flag", "plain; plain", "../bin/plain", "/bin/sh")
        ),
        *((name, "blocked") for name in ("reboot", "innocent", "partition", "xfce4-session-logout", "Switch Off")),
        (" ", "bad_arguments"),
    ],
)
def test_what_is_not_an_app_is_refused(environ, name, code):
    with pytest.raises(TruehandError) as error:
        DesktopApps(environ).find(name)
    assert error.value.code == code


def test_exec_lines_lose_their_quoting_and_field_codes():
    assert parse_exec(r'"/opt/My App/run" --zoom=50%% "\\$HOME" %U @@u %u @@') == (
        "/opt/My App/run",
        "--zoom=50%",
        "$HOME",
    )
    assert parse_exec('app "unclosed') == ()


@given(st.lists(st.text("ab \"$`%\\'é", min_size=1), min_size=1))
def test_any_arguments_survive_the_quoting_of_the_specification(words):
    def quoted(word):
        for special in '\\"`$':
            word = word.replace(special, "\\" + special)
        return '"' + word.replace("\\", "\\\\").replace("%", "%%") + '"'

    assert parse_exec(" ".join(map(quoted, words))) == tuple(words)


def test_a_launched_app_has_accessibility_on_and_is_detached_from_us(tmp_path):
    process = DesktopApps({"PATH": os.defpath, "NO_AT_BRIDGE": "1"}).launch(["sleep", "600"])
    seen = until(psutil.Process(process.pid).environ)
    streams = {Path(f"/proc/{process.pid}/fd/{number}").readlink() for number in range(3)}
    session = os.getsid(process.pid)
    process.terminate()
    assert seen["ACCESSIBILITY_ENABLED"] == seen["QT_LINUX_ACCESSIBILITY_ALWAYS_ON"] == "1"
    assert "NO_AT_BRIDGE" not in seen
    assert (streams, session) == ({Path(os.devnull)}, process.pid)
    until(lambda: not psutil.pid_exists(process.pid))


def test_launching_a_missing_program_is_not_found(environ):
    with pytest.raises(TruehandError) as error:
        DesktopApps(environ).launch(["absent"])
    assert error.value.code == "not_found"


def test_a_browser_on_a_virtual_desktop_gets_its_own_profile_unless_it_names_one(tmp_path):
    def profiles(*arguments, scratch):
        command = with_desktop_flags(["/usr/bin/google-chrome-stable", *arguments], scratch)
        assert "--force-renderer-accessibility" in command
        assert ("--no-sandbox" in command) == (os.geteuid() == 0)
        return [word.partition("=")[2] for word in command if word.startswith("--user-data-dir")]

    assert profiles(scratch=tmp_path) == [str(tmp_path / "google-chrome-stable")]
    assert profiles("--user-data-dir=mine", scratch=tmp_path) == ["mine"]
    assert profiles(scratch=None) == []
