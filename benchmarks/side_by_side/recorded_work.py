"""The tools' time over the recorded solutions of the work benchmark, against that of an earlier commit."""

import compileall
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks import rig
from benchmarks.work import tasks
from benchmarks.work.play import ROOT, play
from benchmarks.work.recording import Recording

BEFORE = "e1f0f70"
"""It read the whole tree at every look."""
_SOLUTIONS = ROOT / "benchmarks" / "work" / "solutions"


async def measure(commit: str) -> None:
    """Only the recordings that both versions solve are added up."""
    totals = [0.0, 0.0]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        subprocess.run(["git", "archive", "--output", folder / "old.tar", commit, "src"], cwd=ROOT, check=True)
        shutil.unpack_archive(folder / "old.tar", folder)
        sources = ROOT / "src", folder / "src"
        for source in sources:
            compileall.compile_dir(source, quiet=1)
        for recording in map(Recording.load, sorted(_SOLUTIONS.glob("*.json"))):
            task = tasks.by_name()[recording.task]
            now, then = (play(task, "tools", folder / "out", recording.player(), source=each) for each in sources)
            rig.require(now["solved"], f"{task.name}: {now['faults']}")
            before = f"{then['tool_seconds']} s" if then["solved"] else "not solved"
            print(f"{task.name}: {now['tool_seconds']} s; at {commit}, {before}", flush=True)
            if then["solved"]:
                totals = [totals[0] + now["tool_seconds"], totals[1] + then["tool_seconds"]]
    rig.require(totals[1], f"{commit} solves none of the recordings")
    rig.at_most(f"The tools' time, {totals[0]:.1f} against {totals[1]:.1f} s", totals[0] / totals[1], 0.5)
