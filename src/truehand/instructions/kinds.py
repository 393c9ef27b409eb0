"""What a plain instruction can ask for."""

import os
from dataclasses import dataclass
from pathlib import Path

from truehand.platforms.base import Button, Direction


@dataclass(frozen=True, slots=True)
class Open:
    app: str


@dataclass(frozen=True, slots=True)
class SwitchTo:
    """A window that is open, or else its app."""

    window: str


@dataclass(frozen=True, slots=True)
class GoTo:
    url: str


@dataclass(frozen=True, slots=True)
class Click:
    target: str
    button: Button = "left"
    count: int = 1


@dataclass(frozen=True, slots=True)
class Type:
    text: str
    field: str = ""
    replace: bool = False


@dataclass(frozen=True, slots=True)
class Tick:
    target: str
    on: bool


@dataclass(frozen=True, slots=True)
class Choose:
    option: str
    source: str


@dataclass(frozen=True, slots=True)
class Press:
    key: str
    times: int = 1


@dataclass(frozen=True, slots=True)
class Shortcut:
    intent: str


@dataclass(frozen=True, slots=True)
class Scroll:
    direction: Direction
    notches: int


@dataclass(frozen=True, slots=True)
class Wait:
    seconds: float


@dataclass(frozen=True, slots=True)
class WaitFor:
    text: str
    gone: bool = False


@dataclass(frozen=True, slots=True)
class SaveAs:
    path: str

    @property
    def full_path(self) -> Path:
        """A bare name means the working folder, not whichever one the dialog happens to show."""
        return Path(os.path.expanduser(self.path)).absolute()  # noqa: PTH111 - Path.expanduser raises for ~name.txt


@dataclass(frozen=True, slots=True)
class Replace:
    old: str
    new: str

    @property
    def minds_case(self) -> bool:
        """Whoever seeks `May` does not mean `may`. Without a capital, the editor's own setting decides."""
        return self.old != self.old.lower()


@dataclass(frozen=True, slots=True)
class TakeScreenshot:
    pass


Instruction = (
    Open | SwitchTo | GoTo | Click | Type | Tick | Choose | Press | Shortcut | Scroll | Wait | WaitFor | SaveAs
    | Replace | TakeScreenshot
)  # fmt: skip
