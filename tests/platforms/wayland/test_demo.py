"""The demo task, from the command line, on a Wayland desktop itself."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.sway import headless_sway


@pytest.mark.parametrize("output", ["resolution 1280x800", "resolution 2048x1440 scale 2"])
def test_the_demo_task_saves_its_file_on_sway(tmp_path, home, output):
    file = tmp_path / "hello.txt"
    task = f'open Mousepad, type "Héllo, 世界" and save it as "{file}"'
    with headless_sway(output) as environ:
        run = subprocess.run(
            [Path(sys.executable).with_name("truehand"), "run", "--accept", task],
            env=environ,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=150,
        )
    assert run.returncode == 0, run.stdout + run.stderr
    assert file.read_text() == "Héllo, 世界"
