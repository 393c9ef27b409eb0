"""The work that outlives a server's call: the agent's runs, and scripts that were still going when time ran out."""

import secrets
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from truehand.agent.runner import Runner
from truehand.desktop.session import NO_AGENT, Session
from truehand.errors import TruehandError

_MOST_KEPT = 20
_SCRIPT_PREFIX = "script-"


class _Script(NamedTuple):
    stop: threading.Event
    summary: Callable[[], dict[str, Any]]

    @property
    def is_running(self) -> bool:
        return bool(self.summary()["status"] == "running")


class Background:
    """The `Runs` of a server's clients."""

    def __init__(self, runner: Runner | None) -> None:
        self._runner = runner
        self._lock = threading.Lock()
        self._scripts: dict[str, _Script] = {}

    def start(self, task: str, session: Session, max_seconds: float) -> str:
        return self._require_runner().start(task, session, max_seconds)

    def adopt(self, stop: threading.Event, summary: Callable[[], dict[str, Any]]) -> str:
        script_id = _SCRIPT_PREFIX + secrets.token_hex(4)
        with self._lock:
            for ended in [key for key, script in self._scripts.items() if not script.is_running][:-_MOST_KEPT]:
                del self._scripts[ended]
            self._scripts[script_id] = _Script(stop, summary)
        return script_id

    def summary(self, run_id: str) -> dict[str, Any]:
        if script := self._scripts.get(run_id):
            return script.summary()
        if run_id.startswith(_SCRIPT_PREFIX):
            raise TruehandError("not_found", f"This server knows no script {run_id[:40]!r}.")
        return self._require_runner().summary(run_id)

    def script_stops(self) -> list[threading.Event]:
        """What stops each script that still runs."""
        with self._lock:
            return [script.stop for script in self._scripts.values() if script.is_running]

    def _require_runner(self) -> Runner:
        if self._runner is None:
            raise TruehandError("unavailable", NO_AGENT)
        return self._runner
