"""The actions of the vendors' own computer tools, as calls of the registry."""

from pydantic_ai import computer_use as vendor

from truehand.agent.deciders.chat.pointing import out_of_range
from truehand.agent.decisions import Act
from truehand.desktop.session import Session
from truehand.errors import TruehandError

_MOST_REPEATS = 100


class Native:
    def __init__(self, session: Session, *, in_thousandths: bool) -> None:
        self._session, self._in_thousandths = session, in_thousandths
        self._pointer: tuple[float, float] | None = None
        self._held_from: tuple[float, float] | None = None
        """No button stays down between steps, so a press is remembered and sent with its release."""

    def translate(self, action: vendor.ComputerToolAction) -> list[Act] | str:
        """The steps, or else what to tell the model."""
        match action:
            case vendor.Click():
                x, y = self._move(action.x, action.y)
                wishes = {"button": action.button, "count": action.count, "modifiers": list(action.modifiers)}
                unusual = {name: value for name, value in wishes.items() if value not in ("left", 1, [])}
                return [Act("mouse_click", {"x": x, "y": y} | unusual)]
            case vendor.MouseMove():
                x, y = self._move(action.x, action.y)
                return [] if self._held_from else [Act("mouse_hover", {"x": x, "y": y})]
            case vendor.Drag(modifiers=()):
                first, last = action.path[0], action.path[-1]
                return [_drag(self._move(first.x, first.y), self._move(last.x, last.y))]
            case vendor.MouseDown(button="left"):
                self._held_from = self._move(None, None)
                return "Noted. The press is sent with its release."
            case vendor.MouseUp(button="left") if self._held_from:
                start, self._held_from, (x, y) = self._held_from, None, self._move(None, None)
                return [Act("mouse_click", {"x": x, "y": y}) if start == (x, y) else _drag(start, (x, y))]
            case vendor.Scroll(modifiers=()):
                x, y = self._move(action.x, action.y)
                return [Act("mouse_scroll", {"x": x, "y": y, "direction": action.direction, "amount": action.amount})]
            case vendor.TypeText():
                return [Act("type_text", {"text": action.text})]
            case vendor.PressKeys() if action.repeat <= _MOST_REPEATS:
                return [Act("key_press", {"key": "+".join(action.keys)})] * action.repeat
            case vendor.Wait():
                return [Act("wait", {"seconds": min(max(action.seconds, 0.1), 30)})]
            case vendor.Screenshot():
                return [Act("desktop_screenshot", {})]
            case vendor.Zoom(region=part):
                box = {"x": part.left, "y": part.top, "width": part.right - part.left, "height": part.bottom - part.top}
                return [Act("desktop_screenshot_region", box)]
            case vendor.CursorPosition():
                return "The pointer is at ({:g}, {:g}).".format(*self._move(None, None))
        raise TruehandError("unavailable", f"{action.type} cannot be done in that form here. Try another way.")

    def _move(self, x: int | None, y: int | None) -> tuple[float, float]:
        """With no position: where the pointer is."""
        viewport = self._session.viewport()
        if x is not None and y is not None:
            if self._in_thousandths and (x > viewport.width or y > viewport.height):
                raise out_of_range("x" if x > viewport.width else "y")
            self._pointer = (
                (min(x, viewport.width - 1), min(y, viewport.height - 1)) if self._in_thousandths else (x, y)
            )
        if self._pointer is None:
            raise TruehandError("bad_arguments", "Give a position: you have not moved the pointer yet.")
        return self._pointer


def _drag(start: tuple[float, float], end: tuple[float, float]) -> Act:
    return Act("mouse_drag", dict(zip(("startX", "startY", "endX", "endY"), (*start, *end), strict=True)))
