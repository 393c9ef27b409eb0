"""See and operate a real desktop, and report only what was seen to happen.

Only the names exported here are public.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from truehand.errors import TruehandError

if TYPE_CHECKING:
    from truehand.agent.api import run
    from truehand.desktop.programs import Program
    from truehand.desktop.values import Element, Outcome, Screenshot, Table, WindowInfo
    from truehand.library.asynchronous import AsyncDesktop
    from truehand.library.desktop import Desktop
    from truehand.runs.report import Report
    from truehand.tools.results import Result

__all__ = [
    "AsyncDesktop", "Desktop", "Element", "Outcome", "Program", "Report", "Result", "Screenshot", "Table",
    "TruehandError", "WindowInfo", "run",
]  # fmt: skip

# Imported at first use, so that the command line starts quickly.
_MODULES = {
    "AsyncDesktop": "library.asynchronous",
    "Desktop": "library.desktop",
    "Program": "desktop.programs",
    "Result": "tools.results",
    "Table": "desktop.values",
    "WindowInfo": "desktop.values",
    "Element": "desktop.values",
    "Outcome": "desktop.values",
    "Screenshot": "desktop.values",
    "Report": "runs.report",
    "run": "agent.api",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'truehand' has no attribute {name!r}")
    return getattr(import_module(f"truehand.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
