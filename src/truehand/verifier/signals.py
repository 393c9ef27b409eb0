"""The four signals of change. They tell a person what happened, and none of them can verify a run."""

from collections import Counter

from truehand.desktop import describe, phrases
from truehand.geometry import Box
from truehand.names import first_of, quoted
from truehand.nodes import Node
from truehand.runs.report import Signal
from truehand.sight import changes
from truehand.verifier.evidence import Evidence

_MOST_TOLD = 4


def of_change(evidence: Evidence) -> tuple[Signal, ...]:
    found = changes.between(evidence.before.scene, evidence.after.scene)
    return _pixels(evidence), _windows(found), _focus(found), _text(evidence)


def changed_unseen(evidence: Evidence) -> bool:
    """Whether something changed that the screen need not show."""
    before, after = evidence.before, evidence.after
    return (
        any(file.written or file.kind != before.files.get(path, file).kind for path, file in after.files.items())
        or any(on != before.toggles.get(path, on) for path, on in after.toggles.items())
        or any(request.is_write and not request.is_background for request in evidence.requests)
        or bool(evidence.downloads)
        or before.clipboard != after.clipboard
    )


def _pixels(evidence: Evidence) -> Signal:
    if not evidence.changed:
        return Signal("pixel_difference", False, "no pixel changed, carets aside")
    share = sum(box.area for box in evidence.changed) / sum(box.area for box in evidence.after.scene.monitors)
    size = Box.around(evidence.changed)
    extent = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
    return Signal("pixel_difference", True, f"{extent} of the screen changed, within {size.width}x{size.height} pixels")


def _windows(found: changes.Changes) -> Signal:
    events = {"opened": found.opened, "closed": found.closed, "retitled": found.retitled, "moved": found.reshaped}
    told = [f"{event} {describe.title(window)}" for event, windows in events.items() for window in windows]
    return Signal("window_state", bool(told), first_of(told, _MOST_TOLD) or "the windows are as they were")


def _focus(found: changes.Changes) -> Signal:
    places = [describe.name(found.focused)] if found.focused else []
    places += [describe.title(found.activated)] if found.activated else []
    detail = f"the focus moved to {' in '.join(places)}" if places else "the focus is where it was"
    return Signal("focus_change", bool(places), detail)


def _text(evidence: Evidence) -> Signal:
    """Text is taken from accessibility where there is a tree, and read by OCR elsewhere."""
    before, after = evidence.before.scene, evidence.after.scene
    was = _lines([n for n in (*before.nodes, *before.covered) if n.window in after.read or not after.window(n.window)])
    now = _lines([n for n in (*after.nodes, *after.covered) if n.window in before.read or not before.window(n.window)])
    parts = {"appeared": now - was, "went": was - now}
    listed = {event: first_of(list(lines), _MOST_TOLD, lambda line: quoted(line, 60)) for event, lines in parts.items()}
    told = [f"{event}: {lines}" for event, lines in listed.items() if lines]
    return Signal("ocr_change", bool(told), "; ".join(told) or "the text is as it was")


def _lines(nodes: list[Node]) -> Counter[str]:
    """What fields hold comes first, since that is most often the news."""
    texts = [node.value or "" for node in nodes if phrases.said(node)]
    texts += [node.name for node in nodes if phrases.said(node) and not changes.is_clock(node)]
    return Counter(line.strip() for text in texts for line in text.splitlines() if line.strip())
