"""Programs that were started on a desktop: what they print, and how they end."""

import contextlib
import os
import signal
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.platforms.base import Platform

_MOST_READ = 1_000_000
_MOST_TOLD = 600
_POLL_SECONDS = 0.01


class Program:
    """A program on a desktop, as `Desktop.launch` gives it."""

    def __init__(self, platform: Platform, argv: Sequence[str], env: Mapping[str, str], cwd: str | None) -> None:
        self.argv = tuple(argv)
        # Files and not pipes: nobody has to keep reading, and an app may outlive us.
        self._folder = tempfile.TemporaryDirectory(prefix="truehand-", dir=platform.scratch, ignore_cleanup_errors=True)
        self._output, self._errors = Path(self._folder.name, "stdout"), Path(self._folder.name, "stderr")
        self._last: dict[Path, str] = {}
        try:
            with self._output.open("ab") as output, self._errors.open("ab") as errors:
                self._process = platform.apps.launch(
                    self.argv, env=env, cwd=cwd, stdout=output.fileno(), stderr=errors.fileno()
                )
        except BaseException:
            self._folder.cleanup()
            raise
        self._was_told_to_end = False

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def returncode(self) -> int | None:
        """None while it runs. A negative number is the signal that ended it."""
        return self._process.poll()

    @property
    def stdout(self) -> str:
        """What it has printed so far, up to the last megabyte."""
        return self._read(self._output)

    @property
    def stderr(self) -> str:
        """Its error output so far, up to the last megabyte."""
        return self._read(self._errors)

    def wait(self, timeout: float = 30) -> int:
        """Wait for it to end, and give its `returncode`. Raises `timeout` after that many seconds."""
        deadline = time.monotonic() + timeout
        while (status := self.returncode) is None:
            if time.monotonic() > deadline:
                raise TruehandError("timeout", f"{quoted(self.argv[0])} still runs after {timeout:g} s.")
            time.sleep(_POLL_SECONDS)
        return status

    def terminate(self) -> None:
        """Ask it to end, as SIGTERM does. It does no harm if it has."""
        self._was_told_to_end = True
        self._process.terminate()

    def __repr__(self) -> str:
        return f"<Program {self.argv[0]!r} pid={self.pid} returncode={self.returncode}>"

    def _read(self, path: Path) -> str:
        with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _MOST_READ))
            self._last[path] = file.read(_MOST_READ).decode(errors="replace")
        return self._last.get(path, "")

    def _release(self) -> None:
        """The output stays readable after the files have gone."""
        for path in (self._output, self._errors):
            self._read(path)
        self._folder.cleanup()


def ending_of(program: Program, name: str = "", when: str = "") -> str:
    """How it ended, and the end of its error output."""
    status = program.returncode or 0
    how = f"exited with status {status}"
    with contextlib.suppress(ValueError):
        how = f"was ended by {signal.Signals(-status).name}"
    errors = program.stderr.strip()[-_MOST_TOLD:]
    told = f" Its error output ends: {quoted(errors, _MOST_TOLD)}" if errors else ""
    return f"{quoted(name or PurePath(program.argv[0]).name)} {how}{when}.{told}"


class Programs:
    """Those of one desktop whose end has not been told."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._watched: list[Program] = []
        self._last_told: tuple[float, list[str]] = (0.0, [])

    def start(
        self, platform: Platform, argv: Sequence[str], env: Mapping[str, str] | None = None, cwd: str | None = None
    ) -> Program:
        program = Program(platform, argv, env or {}, cwd)
        with self._lock:
            self._watched.append(program)
        return program

    def forget(self, program: Program) -> None:
        """Its end is told by another."""
        with self._lock:
            self._watched = [other for other in self._watched if other is not program]
        program._release()

    def crashes(self) -> list[str]:
        """A sentence for each program that has ended badly since this was last asked."""
        with self._lock:
            ended = [program for program in self._watched if program.returncode is not None]
            self._watched = [program for program in self._watched if program not in ended]
        for program in ended:
            program._release()
        told = [ending_of(program) for program in ended if program.returncode and not program._was_told_to_end]
        self._last_told = (time.monotonic(), told) if told else self._last_told
        return told

    def crashes_since(self, moment: float) -> list[str]:
        """The latest, whether or not they have been told. `moment` is on the monotonic clock."""
        return self.crashes() or (self._last_told[1] if self._last_told[0] >= moment else [])

    def explain(self, error: TruehandError) -> TruehandError:
        """A target is missing, or a wait in vain, because its app has crashed. The error then says so."""
        error.message = "\n".join([error.message, *self.crashes()])
        return error

    def close(self) -> None:
        with self._lock:
            watched, self._watched = self._watched, []
        for program in watched:
            program._release()
