"""Tools for the clipboard."""

from truehand.desktop import clipboard
from truehand.desktop.session import Session
from truehand.tools import results
from truehand.tools.registry import tool
from truehand.tools.results import Result


@tool("reads", "look")
def read_clipboard(session: Session) -> Result:
    """The text on the clipboard, such as what a Copy command just put there."""
    text = clipboard.read(session)
    return results.verbatim(text) if text else Result("The clipboard holds no text.", {"text": text})


@tool("operates")
def write_clipboard(session: Session, text: str) -> Result:
    """Put text on the clipboard, in place of what the user had there. Typing does not need it."""
    return results.of_outcome(clipboard.write(session, text))
