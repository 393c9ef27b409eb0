"""Keys and exact text under any layout.

A character that the layout lacks is bound to a spare keycode for a moment. An app looks a keycode up when it reads the
event, not when the key was pressed, so a binding must stand until the app has read it.
"""

import struct
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from truehand.errors import TruehandError
from truehand.platforms.x11.idle import Idle
from truehand.platforms.x11.keymap import (
    CAPS_LOCK,
    CORE_KEYBOARD,
    LATIN_PLACES,
    SHIFT,
    Keymap,
    Stroke,
    keysym_of,
    read_keymap,
    write_key,
)
from truehand.platforms.x11.link import Connection, Link
from truehand.platforms.x11.recovery import InputRecord, KeyboardChanges

_KEY_PRESS, _KEY_RELEASE = 2, 3
# How far typing may run ahead of the app, and so how much still arrives after a stop.
_BATCH = 48
_CHECKPOINT_SECONDS = 0.02
# How long an app may take to read its keys: while typing, after a chord, and after a stop.
_TYPING_SECONDS = 10.0
_CHORD_SECONDS = 2.0
_PARTING_SECONDS = 0.5
_LAST_KEYS_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class _State:
    keymap: Keymap
    group: int
    locks: int

    def strokes(self, group: int | None = None) -> dict[int, Stroke]:
        return self.keymap.strokes(self.group if group is None else group, self.locks & ~(SHIFT | CAPS_LOCK))


class Keyboard:
    def __init__(self, link: Link, idle: Idle, record: InputRecord) -> None:
        self._link = link
        self._idle = idle
        self._record = record
        self._keymap: Keymap | None = None
        self._down: list[int] = []
        self._held: dict[str, Stroke] = {}
        self._bound: dict[int, int] = {}
        """The keysym that each borrowed keycode was given."""
        self._originals: dict[int, bytes] = {}
        self._receivers: set[int] = set()
        self._lifted_locks = 0

    def key(self, key: str, down: bool) -> None:
        keysym = keysym_of(key)
        if down:
            self._press_key(key, keysym)
        elif stroke := self._held.pop(key, None):
            with self._link.use() as x:
                for keycode in (stroke.keycode, *reversed(stroke.modifiers)):
                    self._send(x, keycode, False)
                x.sync()
            if not self._held:
                self._unbind(_CHORD_SECONDS)

    def type(self, text: str, checkpoint: Callable[[], None]) -> None:
        keysyms = [keysym_of(character) for character in text.replace("\r\n", "\n").replace("\r", "\n")]
        self._unbind(_CHORD_SECONDS)
        done = 0
        try:
            with self._link.use() as x:
                self._record.claim(x)
                self._lifted_locks |= self._state(x).locks & (SHIFT | CAPS_LOCK)
                if self._lifted_locks:
                    self._write_record(x)
                    _lock(x, self._lifted_locks, 0)
            while done < len(keysyms):
                checkpoint()
                strokes = self._prepare(keysyms[done : done + _BATCH])
                self._announce_bindings(checkpoint)
                self._tap(strokes, checkpoint)
                done += len(strokes)
                if (self._bound or done < len(keysyms)) and not self._wait_read(_TYPING_SECONDS, checkpoint):
                    raise TruehandError(
                        "timeout",
                        f"The app stopped reading keys after at most {done:,} of {len(keysyms):,} characters. "
                        "Look at what it has before typing again.",
                    )
            # The caller may look at once at what the keys did. An app that they made busy is no fault.
            self._wait_read(_LAST_KEYS_SECONDS, lambda: None)
        except BaseException:
            self.release_all()  # An interrupt can fall between a press and its release.
            raise
        finally:
            self.restore()

    def release_all(self) -> None:
        self._held.clear()
        if self._down:
            with self._link.use() as x:
                for keycode in self._down[::-1]:
                    self._send(x, keycode, False)
                x.sync()

    def restore(self) -> None:
        """Put back Caps Lock and the keymap."""
        if locks := self._lifted_locks:
            with self._link.use() as x:
                _lock(x, locks, locks)
                self._lifted_locks = 0
                self._write_record(x)
                x.sync()
        self._unbind(_PARTING_SECONDS)

    def repair(self, x: Connection, left: KeyboardChanges) -> None:
        """Undo what a killed process left."""
        keymap, originals = self._state(x).keymap, dict(left.originals)
        down = int.from_bytes(x.raw(x.core.QueryKeymap())[8:40], "little")
        for keycode in range(down.bit_length()):
            if down >> keycode & 1:
                self._send(x, keycode, False)
        for keycode, keysym in left.keysyms:
            # The layout may have been changed since.
            if keymap.keysym(keycode) == keysym:
                _give_back(x, keycode, bytes.fromhex(originals.get(keycode, "")))
        _lock(x, left.lifted_locks, left.lifted_locks)

    def _press_key(self, key: str, keysym: int) -> None:
        with self._link.use() as x:
            self._record.claim(x)
            state = self._state(x)
            # Under Russian, ctrl+s is the Latin group's S key: every toolkit and window manager knows that one.
            groups = (state.group, *range(state.keymap.groups))
            group = next((group for group in groups if keysym in state.strokes(group)), state.group)
            stroke = state.strokes(group).get(keysym) or self._bind_key(x, state, key)
            stroke = Stroke(stroke.keycode, tuple(code for code in stroke.modifiers if code not in self._down))
        self._announce_bindings(lambda: None)
        if self._bound:
            self._receivers.add(self._idle.key_receiver())
        with self._link.use() as x:
            self._held[key] = stroke
            caps = state.locks & CAPS_LOCK if len(key) == 1 else 0
            if caps or group != state.group:
                _lock(x, caps, 0, group)
            for keycode in (*stroke.modifiers, stroke.keycode):
                self._send(x, keycode, True)
            if caps or group != state.group:
                _lock(x, caps, caps, state.group)
            x.sync()

    def _prepare(self, keysyms: Sequence[int]) -> list[Stroke]:
        """Strokes for as many of `keysyms` as the layout and the spare keycodes can give at once."""
        with self._link.use() as x:
            state = self._state(x)
            for keycode in state.keymap.spare:
                self._bound.pop(keycode, None)  # A change of layout has wiped it.
            direct = {keysym: stroke for keysym, stroke in state.strokes().items() if stroke.keycode not in self._bound}
            keycodes = sorted({*state.keymap.spare, *self._bound})
            missing = [keysym for keysym in dict.fromkeys(keysyms) if keysym not in direct]
            known = direct | (self._bind(x, state, missing, keycodes) if missing else {})
        count = next((index for index, keysym in enumerate(keysyms) if keysym not in known), len(keysyms))
        return [known[keysym] for keysym in keysyms[:count]]

    def _tap(self, strokes: Sequence[Stroke], checkpoint: Callable[[], None]) -> None:
        self._receivers.add(self._idle.key_receiver())
        checked = time.monotonic()
        for stroke in strokes:
            with self._link.use() as x:
                keycodes = [*(code for code in stroke.modifiers if code not in self._down), stroke.keycode]
                for keycode in keycodes:
                    self._send(x, keycode, True)
                for keycode in reversed(keycodes):
                    self._send(x, keycode, False)
            if time.monotonic() - checked > _CHECKPOINT_SECONDS:
                checkpoint()
                checked = time.monotonic()
        with self._link.use() as x:
            x.sync()

    def _bind_key(self, x: Connection, state: _State, key: str) -> Stroke:
        if key not in LATIN_PLACES:
            return self._bind(x, state, [keysym_of(key)], state.keymap.spare)[keysym_of(key)]
        # With no Latin group at all, Chromium knows a shortcut by the key's place and GTK by its letter. Give both.
        keycode = LATIN_PLACES[key]
        self._originals.setdefault(keycode, state.keymap.record(keycode))
        self._bound[keycode] = keysym_of(key)
        self._write_record(x)
        write_key(x, keycode, state.keymap.record(keycode, key))
        return Stroke(keycode)

    def _bind(self, x: Connection, state: _State, keysyms: Sequence[int], keycodes: Sequence[int]) -> dict[int, Stroke]:
        """Put two keysyms on each keycode, the second under Shift, until either runs out."""
        if not keycodes:
            raise TruehandError(
                "unavailable", "The keyboard layout lacks a character and has no spare key for it. Paste the text."
            )
        strokes: dict[int, Stroke] = {}
        step = 2 if state.keymap.shift else 1
        places = list(zip(keycodes, range(0, len(keysyms), step), strict=False))
        self._bound |= {keycode: keysyms[start] for keycode, start in places}
        self._write_record(x)
        for keycode, start in places:
            # A letter that stood alone would be given its other case by the server.
            plain, shifted = keysyms[start], keysyms[start : start + step][-1]
            x.core.ChangeKeyboardMapping(1, keycode, 2, [plain, shifted])
            strokes |= {shifted: Stroke(keycode, (state.keymap.shift,))} | {plain: Stroke(keycode)}
        return strokes

    def _announce_bindings(self, checkpoint: Callable[[], None]) -> None:
        """Chromium hears of a new keymap on a second connection, which its first key would overtake."""
        if self._bound:
            with self._link.use() as x:
                x.sync()
            self._idle.wait_read(self._idle.key_receiver(), _CHORD_SECONDS, checkpoint)

    def _unbind(self, timeout: float) -> None:
        try:
            if self._bound:
                self._wait_read(timeout, lambda: None)
        finally:
            self._receivers.clear()
            if self._bound:
                with self._link.use() as x:
                    while self._bound:
                        keycode, _ = self._bound.popitem()
                        _give_back(x, keycode, self._originals.pop(keycode, b""))
                    self._write_record(x)
                    x.sync()

    def _write_record(self, x: Connection) -> None:
        originals = [(keycode, record.hex()) for keycode, record in self._originals.items()]
        self._record.write(x, KeyboardChanges(list(self._bound.items()), originals, self._lifted_locks))

    def _wait_read(self, timeout: float, checkpoint: Callable[[], None]) -> bool:
        if not self._receivers:
            return True
        with self._link.use() as x:
            x.sync()
        # Enter or Tab may have moved the focus to another window.
        windows = self._receivers | {self._idle.key_receiver()}
        for window in windows:
            if not self._idle.wait_read(window, timeout, checkpoint):
                return False
        self._receivers.clear()
        return True

    def _state(self, x: Connection) -> _State:
        xkb = x.extension("xkb")
        if xkb is None:
            raise TruehandError("unavailable", "The X server lacks the XKEYBOARD extension, which typing needs.")
        xkb.UseExtension(1, 0).discard_reply()
        # The core keymap is that of the last keyboard used. Releasing a key that is not down makes it ours.
        if not self._down:
            self._send(x, x.xcb.setup.min_keycode, False)
        state = xkb.GetState(CORE_KEYBOARD)
        reply = read_keymap(x)
        # The first bytes hold the request's serial number.
        if self._keymap is None or self._keymap.reply[4:] != reply[4:]:
            self._keymap = Keymap(reply)
        locks, group = struct.unpack_from("=11xBB", x.raw(state))
        return _State(self._keymap, group, locks)

    def _send(self, x: Connection, keycode: int, down: bool) -> None:
        # Noted before a press and after a release, so that a signal in between leaves nothing held.
        if down and keycode not in self._down:
            self._down.append(keycode)
        x.extension("xtest").FakeInput(_KEY_PRESS if down else _KEY_RELEASE, keycode, 0, 0, 0, 0, 0)
        if not down:
            self._down = [other for other in self._down if other != keycode]


def _give_back(x: Connection, keycode: int, original: bytes) -> None:
    if original:
        write_key(x, keycode, original)
    else:
        x.core.ChangeKeyboardMapping(1, keycode, 1, [0])


def _lock(x: Connection, mask: int, locks: int, group: int | None = None) -> None:
    x.extension("xkb").LatchLockState(CORE_KEYBOARD, mask, locks, group is not None, group or 0, 0, False, 0)
