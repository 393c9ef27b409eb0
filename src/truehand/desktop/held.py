"""What `hold` has down, and what that makes of other input: with Shift held, Delete is Shift+Delete."""

from dataclasses import dataclass, field, replace

from truehand.errors import TruehandError
from truehand.keys import MODIFIERS, Chord
from truehand.platforms.base import Button
from truehand.safety.intent import Intent


@dataclass(slots=True)
class Held:
    keys: set[str] = field(default_factory=set)
    buttons: set[Button] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.keys or self.buttons)

    def clear(self) -> None:
        self.keys.clear()
        self.buttons.clear()

    def combined(self, chord: Chord) -> Chord:
        return Chord(tuple(key for key in MODIFIERS if key in {*self.keys, *chord.modifiers} - {chord.key}), chord.key)

    def chord_after(self, key: str) -> Chord:
        """What the app gets once `key` is down too. A key that is down repeats, with any modifier pressed later."""
        repeating = sorted(self.keys - set(MODIFIERS))
        if key in MODIFIERS and repeating:
            return self.combined(Chord(tuple(known for known in MODIFIERS if known == key), repeating[0]))
        return self.combined(Chord((), key))

    def applied(self, intent: Intent) -> Intent:
        """The intent as the gate must see it. Raises for input that cannot be told, or would undo the holding."""
        moves_focus = intent.chord is not None and intent.chord.key == "tab" and bool(self.keys - set(MODIFIERS))
        if (self.keys and intent.verb == "type") or moves_focus or (self.buttons and intent.verb == "click"):
            down = ", ".join(sorted([*self.keys, *(f"the {button} button" for button in self.buttons)]))
            raise TruehandError(
                "bad_arguments", f"Let go of {down} before you {intent.verb.replace('key', 'press Tab')}."
            )
        return replace(intent, chord=self.combined(intent.chord)) if intent.chord else intent
