"""The clipboard."""

from truehand import limits
from truehand.desktop.gate import Gate
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.safety.intent import Intent


def read(session: Session) -> str | None:
    session.require_unlocked()
    return session.platform.clipboard.read()


def write(session: Session, text: str) -> Outcome:
    """Nothing shows on the screen, so there is nothing to settle: reading it back is the whole proof."""
    limits.check_text("text", text, limits.CLIPBOARD_CHARACTERS)
    session.require_unlocked()
    with session.holding_input():
        session.input_checkpoint()
        Gate(session).authorize(Intent(verb="clipboard", text=text))
        session.platform.clipboard.write(text)
        if not session.poll(lambda: (read(session) or "").splitlines() == text.splitlines(), 1):
            raise TruehandError("failed", "The clipboard does not hold the text: another program took it over.")
    return Outcome(status="confirmed", text=f"confirmed: the clipboard holds {len(text):,} characters.")
