"""The pointer, the keyboard and the clipboard of a portal session."""

import contextlib
import math
import threading
from collections.abc import Callable, Iterator
from typing import Any

from dbus_fast import Variant

from truehand.errors import TruehandError
from truehand.geometry import Point
from truehand.platforms.wayland import pipes
from truehand.platforms.wayland.gnome import GnomeExtension
from truehand.platforms.wayland.keymap import NAMED, TYPED_AS_KEYS, keysym
from truehand.platforms.wayland.kwin import KWinScript
from truehand.platforms.wayland.layout import Layout
from truehand.platforms.wayland.outputs import Output, output_at
from truehand.platforms.wayland.portal import CLIPBOARD, KEYBOARD, POINTER, REMOTE_DESKTOP, Portal
from truehand.platforms.wayland.screencast import Screencast

_NO_DISTANCE = 0.01
_RUN_CHARACTERS = 4  # Each key is a write of its own to the application.


def _notify(portal: Portal, device: int, member: str, signature: str, *arguments: Any) -> None:
    if not portal.grant().devices & device:
        raise TruehandError(
            "denied",
            "The screen is shared, but control of it was refused. Restart Truehand, and allow remote interaction.",
        )
    portal.call(REMOTE_DESKTOP, f"Notify{member}", "a{sv}" + signature, {}, *arguments)


class PortalPointer:
    """As the portal's interface describes it. GNOME and KDE each depart from that."""

    _STEPS_PER_NOTCH = 1

    def __init__(self, portal: Portal, screencast: Screencast) -> None:
        self._portal = portal
        self._screencast = screencast
        self._position: tuple[float, float] | None = None
        self._buttons_down = 0

    def move(self, point: Point) -> None:
        """The portal refuses a position beyond a stream's size. Where one would be needed, a relative move follows."""
        nodes = self._screencast.shared()
        output = output_at(list(nodes), point)
        x, y = output.to_logical(point)
        origin, divisor = self._measured_from(output, nodes), self._divisor(output)
        area = origin.logical
        given = (
            min(max(x - area.x, 0) * divisor, area.width - 0.25),
            min(max(y - area.y, 0) * divisor, area.height - 0.25),
        )
        direct = divisor == 1 and origin == output
        if direct or not (self._buttons_down and self._position):  # A drag must make no detour.
            _notify(self._portal, POINTER, "PointerMotionAbsolute", "udd", nodes[origin], *given)
            self._position = (area.x + given[0] / divisor, area.y + given[1] / divisor)
        rest = (x - self._position[0], y - self._position[1])
        if math.hypot(*rest) > _NO_DISTANCE:
            _notify(self._portal, POINTER, "PointerMotion", "dd", *rest)
        self._position = (x, y)

    def button(self, code: int, down: bool) -> None:
        _notify(self._portal, POINTER, "PointerButton", "iu", code, int(down))
        self._buttons_down += 1 if down else -1

    def notch(self, axis: int, sign: int) -> None:
        _notify(self._portal, POINTER, "PointerAxisDiscrete", "ui", axis, sign * self._STEPS_PER_NOTCH)

    def _measured_from(self, output: Output, nodes: dict[Output, int]) -> Output:
        """The monitor whose corner the desktop adds to a position that is meant for this one."""
        return output

    def _divisor(self, output: Output) -> float:
        """What the desktop divides a position by."""
        return 1


class GnomePointer(PortalPointer):
    def _divisor(self, output: Output) -> float:
        """GNOME divides by the monitor's scale once too often."""
        return output.monitor.box.width / output.logical.width


class KdePointer(PortalPointer):
    # KDE passes a step on as one unit of distance, of which a wheel's notch has 15.
    _STEPS_PER_NOTCH = 15

    def __init__(self, portal: Portal, screencast: Screencast, kwin: KWinScript) -> None:
        super().__init__(portal, screencast)
        self._kwin = kwin

    def _measured_from(self, output: Output, nodes: dict[Output, int]) -> Output:
        """Plasma 5 ignores which stream is named, and takes the last."""
        last = self._portal.grant().streams[-1].node
        if nodes[output] == last or self._kwin.major_version > 5:
            return output
        return next((other for other, node in nodes.items() if node == last), output)


class PortalKeyboard:
    """It shares the person's layout. On GNOME, other characters are entered by number, after Ctrl+Shift+U."""

    def __init__(self, portal: Portal, layout: Layout, gnome: GnomeExtension | None) -> None:
        self._portal = portal
        self._layout = layout
        self._gnome = gnome
        self._keysyms: dict[str, int] = {}
        self._caps_lock = False

    def key(self, key: str, down: bool) -> None:
        if down and key not in NAMED:
            self._portal.grant()
            self._keysyms = self._layout.keysyms()
            if key not in self._keysyms:
                raise TruehandError("unavailable", f"The keyboard layout has no key for {key!r}. Type it as text.")
        self._send(key, down)

    def check(self, text: str) -> None:
        self._portal.grant()
        self._keysyms = self._layout.keysyms()
        self._caps_lock = self._gnome is not None and self._gnome.caps_lock()
        foreign = [character for character in dict.fromkeys(text) if not self._has_key(character)]
        if foreign and not self._gnome:
            raise TruehandError(
                "unavailable",
                f"Nothing was typed: the keyboard layout has no key for {''.join(foreign[:20])!r}, and this desktop "
                "takes no other characters. Put the text on the clipboard and paste it.",
            )

    def type_run(self, text: str, start: int, drain: Callable[[], None]) -> int:
        run = text[start : start + _RUN_CHARACTERS]
        if not all(map(self._has_key, run)):
            run = run[0]
        # Around each run, so that it is on again wherever the typing ends.
        toggle = [("capslock", True), ("capslock", False)] if self._caps_lock else []
        for key, down in (*toggle, *(stroke for character in run for stroke in self._strokes(character)), *toggle):
            self._send(key, down)
        return len(run)

    def _has_key(self, character: str) -> bool:
        return character in self._keysyms or character in TYPED_AS_KEYS

    def _strokes(self, character: str) -> Iterator[tuple[str, bool]]:
        if self._has_key(character):
            chords = [[character]]
        else:
            chords = [["ctrl", "shift", "u"], *([digit] for digit in f"{ord(character):x}"), ["space"]]
        for chord in chords:
            yield from ((key, True) for key in chord)
            yield from ((key, False) for key in reversed(chord))

    def _send(self, key: str, down: bool) -> None:
        if named := NAMED.get(TYPED_AS_KEYS.get(key, key)):
            _notify(self._portal, KEYBOARD, "KeyboardKeycode", "iu", named[0], int(down))
        else:
            _notify(self._portal, KEYBOARD, "KeyboardKeysym", "iu", self._keysyms.get(key) or keysym(key), int(down))


class PortalClipboard:
    def __init__(self, portal: Portal) -> None:
        self._portal = portal
        self._text = ""
        self._ours = False
        self._copies = 0
        self._offered: list[str] = []
        portal.on_clipboard = self._on_signal

    def read(self) -> str | None:
        self._require()
        if self._ours:
            return self._text
        for kind in pipes.TEXT_TYPES:
            if kind in self._offered and (pipe := self._portal.call(CLIPBOARD, "SelectionRead", "s", kind)) is not None:
                return pipes.receive(pipe)
        return None

    def version(self) -> int:
        return self._copies

    def write(self, text: str) -> None:
        self._require()
        self._text = text
        self._portal.call(CLIPBOARD, "SetSelection", "a{sv}", {"mime_types": Variant("as", list(pipes.TEXT_TYPES))})
        self._ours = True

    def _require(self) -> None:
        if not self._portal.grant().clipboard:
            raise TruehandError(
                "unavailable",
                "This desktop does not share its clipboard. It needs GNOME 45 with xdg-desktop-portal 1.18, or later, "
                "and clipboard access allowed in the Remote Desktop prompt. Type the text instead.",
            )

    def _on_signal(self, name: str, values: list[Any]) -> None:
        if name == "SelectionOwnerChanged":
            offered = values[1].get("mime_types", [])
            # GNOME wraps the list in a structure.
            self._offered = offered[0] if offered and isinstance(offered[0], list) else offered
            self._copies += 1
            self._ours = values[1].get("session_is_owner", False)
        elif name == "SelectionTransfer":
            threading.Thread(target=self._transfer, args=[values[2]], name="truehand-clipboard", daemon=True).start()

    def _transfer(self, serial: int) -> None:
        with contextlib.suppress(TruehandError):  # The session has ended, and the clipboard with it.
            pipe = self._portal.call(CLIPBOARD, "SelectionWrite", "u", serial)
            self._portal.call(
                CLIPBOARD, "SelectionWriteDone", "ub", serial, pipe is not None and pipes.give(pipe, self._text)
            )
