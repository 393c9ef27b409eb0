"""Plays one task. The desktop, the apps and the way run in a worker, whose namespaces give every play the same home
folder and ports, and no network. The players stay outside, and are asked through a Unix socket.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from typing import Any

from benchmarks.work.conversation import Player
from benchmarks.work.recording import Recording
from benchmarks.work.tasks.task import HOME, Task
from benchmarks.work.transcript import Transcript

ROOT = Path(__file__).parents[2]
# X servers in different network namespaces would take the same number, and replace each other's socket.
_ISOLATE = """
set -e
ip link set lo up
mkdir -p "$2" /tmp/.X11-unix
mount --bind "$1" "$2"
mount -t tmpfs none /tmp/.X11-unix
shift 2
exec "$@"
"""


def play(
    task: Task,
    way: str,
    folder: Path,
    player: Player,
    judge: Player | None = None,
    flags: Sequence[str] = (),
    source: Path = ROOT / "src",
) -> dict[str, Any]:
    """Gives the result, and keeps it in `folder` with the transcript and the files.

    `flags` go to the `truehand` that is in `source`.
    """
    folder = folder.absolute()
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "home").mkdir(parents=True)
    transcript = Transcript(folder, f"{task.name}, played by way of {way}")
    with tempfile.TemporaryDirectory(prefix="work-") as scratch, Listener(f"{scratch}/players") as listener:
        desk = _PlayerDesk({"player": player, "judge": judge}, transcript)
        threading.Thread(target=desk.serve, args=(listener,), daemon=True).start()
        unshare = ["unshare", "--net", "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]
        worker = [sys.executable, "-m", "benchmarks.work.worker", task.name, way, folder, scratch, source, *flags]
        with (folder / "worker.log").open("w") as log:
            command = [*unshare, "sh", "-c", _ISOLATE, "sh", folder / "home", HOME, *worker]
            ended = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        Recording(task.name, way, transcript.turns).save(folder / "calls.json")
        if desk.failure.done():
            desk.failure.result()
        if ended.returncode:
            raise RuntimeError(f"{task.name} could not be played:\n{(folder / 'worker.log').read_text()[-3000:]}")
        outcome = json.loads(Path(scratch, "outcome.json").read_text())
    transcript.told(outcome.pop("unseen"), "nobody, since the play had ended")
    faults = task.grade(folder / "home")
    result = {"task": task.name, "way": way, "long": task.is_long, "kept": task.is_kept, "solved": not faults}
    result |= {"faults": faults, **outcome, **transcript.counts}
    transcript.write(f"## Result\n\n![](last.png)\n\n```json\n{json.dumps(result, indent=1, ensure_ascii=False)}\n```")
    (folder / "result.json").write_text(json.dumps(result))
    return result


class _PlayerDesk:
    """The verifier may ask while the player is thinking, so each question has a thread."""

    def __init__(self, players: dict[str, Player | None], transcript: Transcript) -> None:
        self._players, self._transcript = players, transcript
        self._writing = threading.Lock()
        self.failure: Future[None] = Future()

    def serve(self, listener: Listener) -> None:
        while True:
            try:
                connection = listener.accept()
            except OSError:
                return
            threading.Thread(target=self._answer, args=(connection,), daemon=True).start()

    def _answer(self, connection: Connection) -> None:
        with connection:
            role, request = connection.recv()
            try:
                reply = player(request) if (player := self._players[role]) else None
            except Exception as error:
                self.failure.set_exception(error)
                return
            if reply:
                with self._writing:
                    self._transcript.add(role, request, reply)
            connection.send(reply)
