import os
import signal
import subprocess
import sys

import pytest

from tests.support.waiting import until
from truehand.errors import TruehandError

TEXTS = {"short": "Héllo, 世界 😀\n", "longest": "aé世😀" * 250_000}


@pytest.fixture
def copy_in_another_app(platform, tmp_path):
    owners = []

    def copy(text):
        (tmp_path / "text").write_text(text, encoding="utf-8")
        platform.clipboard.write("before")
        owners.append(platform.apps.launch(["xclip", "-quiet", "-selection", "clipboard", str(tmp_path / "text")]))
        until(lambda: platform.clipboard.read() != "before")
        return owners[-1]

    yield copy
    for owner in owners:
        owner.terminate()
        until(lambda owner=owner: owner.poll() is not None)


def test_an_empty_clipboard_holds_no_text(platform):
    assert platform.clipboard.read() is None


@pytest.mark.parametrize("size", TEXTS)
def test_another_app_reads_what_was_written(platform, run, size):
    platform.clipboard.write(TEXTS[size])
    assert run("xclip", "-o", "-selection", "clipboard").decode() == TEXTS[size]


@pytest.mark.parametrize("size", TEXTS)
def test_what_another_app_copied_is_read(platform, copy_in_another_app, size):
    copy_in_another_app(TEXTS[size])
    assert platform.clipboard.read() == TEXTS[size]


def test_gtk_pastes_what_was_written(platform, probe):
    app = probe("gtk")
    platform.clipboard.write(TEXTS["short"])
    platform.input.key("ctrl", True)
    platform.input.key("v", True)
    platform.input.release_all()
    until(lambda: app.text() == TEXTS["short"])


def test_a_frozen_owner_is_a_timeout(platform, copy_in_another_app):
    owner = copy_in_another_app("held")
    os.kill(owner.pid, signal.SIGSTOP)
    with pytest.raises(TruehandError) as error:
        platform.clipboard.read()
    platform.clipboard.write("ours again")
    os.kill(owner.pid, signal.SIGCONT)
    assert error.value.code == "timeout"
    assert platform.clipboard.read() == "ours again"


def test_owning_the_clipboard_does_not_keep_a_program_from_ending(platform):
    code = "from truehand import platforms; platforms.connect().clipboard.write('x')"
    ended = subprocess.run([sys.executable, "-c", code], env=platform.environ, capture_output=True, timeout=60)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, b"", b"")
