"""The actions of the vendors' own computer tools, as calls of the registry.

Nothing stays pressed between the steps of a run, so a button or key that goes down is remembered here, and sent with
what it is held for.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from truehand import tools
from truehand.agent.deciders.chat.pointing import out_of_range
from truehand.agent.decisions import Act, Progress
from truehand.errors import TruehandError
from truehand.keys import MODIFIERS, parse_chord
from truehand.models.computer import ComputerAction
from truehand.sight import stack

Position = tuple[float, float]

_HELD = "Noted. It is pressed together with what you do before you release it."
# Mouse buttons that no back end has, by the shortcut that does the same.
_HISTORY_KEYS = {"back": ("alt+left", "super+["), "forward": ("alt+right", "super+]")}


class NativeTranslator:
    def __init__(self, progress: Progress, *, in_thousandths: bool) -> None:
        self._progress, self._in_thousandths = progress, in_thousandths
        self._position: Position | None = None
        """Where the actions translated so far leave the pointer, while they have not been run."""
        self._pressed_at: Position | None = None
        self._while_pressed: list[Act] = []
        self._keys_down: dict[str, float] = {}
        """With the seconds waited since each went down."""
        self._keys_used: set[str] = set()

    def translate(self, actions: Sequence[ComputerAction]) -> list[Act | str]:
        """The steps of one call, and what to tell the model. Call it when the steps before have been run."""
        if self._pressed_at is None:
            self._position = None
        return [meaning for action in actions for meaning in self._translate(action)]

    def _translate(self, action: ComputerAction) -> Sequence[Act | str]:
        match action.type:
            case "screenshot":
                return [Act("desktop_screenshot", {})]
            case "zoom" if part := action.region:
                box = {"x": part.left, "y": part.top, "width": part.right - part.left, "height": part.bottom - part.top}
                return [Act("desktop_screenshot_region", box)]
            case "cursor_position":
                return ["The pointer is at ({:g}, {:g}).".format(*self._where(action))]
            case "mouse_down":
                self._pressed_at, self._while_pressed = self._where(action), []
                return [_HELD]
            case "mouse_up":
                return self._release_button()
            case "key_down":
                self._keys_down |= dict.fromkeys(self._keys(action.keys), 0.0)
                return [_HELD]
            case "key_up":
                return self._in_turn([act for key in self._keys(action.keys) for act in self._release_key(key)])
            case "wait" if self._keys_down.keys() - self._keys_used - {*MODIFIERS}:
                self._keys_down = {key: seconds + action.seconds for key, seconds in self._keys_down.items()}
                return [_HELD]
        held = self._keys(action.modifiers)
        if self._pressed_at is None and action.type != "wait":
            held += self._use_keys_down()
        return self._in_turn([_holding(held, act) for act in self._acts(action)])

    def _acts(self, action: ComputerAction) -> Iterator[Act]:
        match action.type:
            case "click" if action.button in _HISTORY_KEYS:
                is_mac = self._progress.session.platform.mod == "super"
                yield Act("key_press", {"key": _HISTORY_KEYS[action.button][is_mac]})
            case "click":
                asked = {"button": action.button, "count": action.count}
                unusual = {name: value for name, value in asked.items() if value not in ("left", 1)}
                yield Act("mouse_click", _xy(self._where(action)) | unusual)
            case "mouse_move":
                yield Act("mouse_hover", _xy(self._where(action)))
            case "drag":
                yield _drag([self._move(point.x, point.y) for point in action.path])
            case "scroll":
                at = _xy(self._where(action)) | {"direction": action.direction}
                yield from _split("mouse_scroll", at, "amount", action.amount)
            case "type_text" if action.text:
                yield Act("type_text", {"text": action.text})
            case "press_keys":
                for chord in self._chords(action.keys):
                    once = {"key": chord}
                    yield from _split("key_press", once, "repeat", action.repeat, usual=1)
            case "hold_keys":
                *others, last = self._chords(action.keys)
                yield _holding(others, Act("key_press", {"key": last, "hold_ms": round(action.seconds * 1000)}))
            case "wait":
                yield from _split("wait", {}, "seconds", max(action.seconds, 0.1))
            case "zoom":
                raise TruehandError("bad_arguments", "zoom needs a region.")

    def _in_turn(self, acts: list[Act]) -> Sequence[Act | str]:
        """While the button is down they wait for its release."""
        if self._pressed_at is None:
            return acts
        self._while_pressed += acts
        return ["Noted. It is done when you release the button."]

    def _release_button(self) -> Sequence[Act | str]:
        start, steps, self._pressed_at = self._pressed_at, self._while_pressed, None
        if start is None:
            return ["No button was down."]
        if all(step.tool == "mouse_hover" for step in steps):
            path = [start, *((step.args["x"], step.args["y"]) for step in steps)]
            act = _drag(path) if len(set(path)) > 1 else Act("mouse_click", _xy(start))
        else:
            press, release = (Act("hold", {"input": "left", "down": down}) for down in (True, False))
            act = _batch([Act("mouse_hover", _xy(start)), press, *steps, release])
        return [_holding(self._use_keys_down(), act)]

    def _release_key(self, key: str) -> list[Act]:
        """A key that was held for nothing else is a press of its own."""
        seconds, was_used = self._keys_down.pop(key, None), key in self._keys_used
        self._keys_used.discard(key)
        if seconds is None or was_used:
            return []
        length = {"hold_ms": round(seconds * 1000)} if seconds else {}
        return [_holding(self._use_keys_down(), Act("key_press", {"key": key} | length))]

    def _use_keys_down(self) -> list[str]:
        self._keys_used |= self._keys_down.keys()
        return list(self._keys_down)

    def _keys(self, spellings: Sequence[str]) -> list[str]:
        """Each key by its one name. An entry may itself be a chord."""
        chords = (parse_chord(_lowered(spelling), self._progress.session.platform.mod) for spelling in spellings)
        return [key for chord in chords for key in (*chord.modifiers, chord.key)]

    def _chords(self, spellings: Sequence[str]) -> list[str]:
        """`ctrl, k, d` is two presses with Ctrl held for both."""
        keys = self._keys(spellings)
        if not keys:
            raise TruehandError("bad_arguments", "Name a key.")
        modifiers = [key for key in MODIFIERS if key in keys]
        return ["+".join((*modifiers, key)) for key in keys if key not in MODIFIERS] or ["+".join(modifiers)]

    def _where(self, action: ComputerAction) -> Position:
        if action.x is not None and action.y is not None:
            return self._move(action.x, action.y)
        return self._position or self._pointer(is_scroll=action.type == "scroll")

    def _move(self, x: int, y: int) -> Position:
        viewport = self._progress.session.viewport()
        if self._in_thousandths and (x > viewport.width or y > viewport.height):
            raise out_of_range("x" if x > viewport.width else "y")
        self._position = (min(x, viewport.width - 1), min(y, viewport.height - 1)) if self._in_thousandths else (x, y)
        return self._position

    def _pointer(self, *, is_scroll: bool) -> Position:
        """Where it is now, since other tools move it too. Before any pointing, a scroll is for the active window."""
        session = self._progress.session
        viewport, point = session.viewport(), session.platform.input.pointer()
        outcomes = (taken.result.outcome for taken in reversed(self._progress.taken))
        last = next((outcome.point for outcome in outcomes if outcome and outcome.point), None)
        if point and viewport.area.contains(point) and (last or not is_scroll):
            return viewport.to_image(point)
        active = stack.active(session.sight.windows())
        return last or viewport.to_image((active.box if active else viewport.area).center)


def _lowered(spelling: str) -> str:
    """Vendors write `A` for the key, not for the capital. X11 has a name of its own for Shift+Tab."""
    return spelling.lower().replace("iso_left_tab", "shift+tab")


def _xy(position: Position) -> dict[str, Any]:
    return {"x": position[0], "y": position[1]}


def _drag(path: Sequence[Position]) -> Act:
    return Act("mouse_drag", {"path": [_xy(position) for position in path]})


def _hold(key: str, *, down: bool = True) -> Act:
    # To `hold`, left and right are buttons.
    return Act("hold", {"input": f"arrow{key}" if key in ("left", "right") else key, "down": down})


def _batch(acts: Sequence[Act]) -> Act:
    nested = (act.args["steps"] if act.tool == "batch" else [{"tool": act.tool, "args": act.args}] for act in acts)
    return Act("batch", {"steps": [step for steps in nested for step in steps]})


def _holding(keys: Sequence[str], act: Act) -> Act:
    """The step with these keys down: by its own parameters where it has them, else in a batch."""
    keys = list(dict.fromkeys(keys))
    if not keys:
        return act
    if all(key in MODIFIERS for key in keys):
        if "modifiers" in tools.find(act.tool).parameters["properties"]:
            return Act(act.tool, act.args | {"modifiers": keys})
        if act.tool == "key_press":
            return Act(act.tool, act.args | {"key": str(parse_chord("+".join([*keys, act.args["key"]])))})
    return _batch([*map(_hold, keys), act, *(_hold(key, down=False) for key in reversed(keys))])


def _split(tool: str, args: dict[str, Any], name: str, total: float, usual: int | None = None) -> Iterator[Act]:
    """Several steps, where the vendor allows more of `name` than the tool takes at once."""
    schema = tools.find(tool).parameters["properties"][name]
    most = schema["maximum"]
    if total > 20 * most:
        raise TruehandError("bad_arguments", f"{name} is {total:g}; the limit is {20 * most:g}.")
    while total > 0:
        part = max(min(total, most), schema["minimum"])
        yield Act(tool, args if part == usual else args | {name: part})
        total -= part
