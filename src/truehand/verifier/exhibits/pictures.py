"""The few pictures that go with a request, and those that the judge may ask for."""

from collections.abc import Iterator

from truehand.names import quoted
from truehand.verifier.evidence import Evidence
from truehand.verifier.exhibits.exhibit import Exhibit

_SOURCE = "pictures"
_MOST_SHOWN, _MOST_ASKED = 3, 8


def pictures(evidence: Evidence) -> Iterator[Exhibit]:
    """Those that were asked for, the last screen, pictures that were written, and then the others."""
    screens = list(evidence.pictures.items())
    telling = dict((*screens[:1], *_of_files(evidence), *screens[1:]))
    every = telling | evidence.spare_pictures
    asked = [name for name in every if name in evidence.asked_for][:_MOST_ASKED]
    shown = list(dict.fromkeys((*asked, *list(telling)[:_MOST_SHOWN])))
    for number, name in enumerate(shown, 1):
        yield Exhibit(_SOURCE, f"picture {number}: {name}", "picture", picture=every[name])
    for name in (name for name in every if name not in shown and not evidence.asked_for):
        yield Exhibit(_SOURCE, f"(not shown, but you may ask for it: {name})", "input", offer=name)


def _of_files(evidence: Evidence) -> Iterator[tuple[str, str]]:
    """Each file's own small picture, unless its pages were printed."""
    used = (*evidence.open_files, *evidence.given_files)
    states = [
        (path, when, document)
        for path, now in evidence.after.files.items()
        for when, document in (
            (("after the run", now.document), ("before the run", evidence.before.file(path).document))
            if now.written
            else (("before and after the run", now.document),) * (path in used)
        )
    ]
    for path, when, document in (*states, *((path, "now", one) for path, one in evidence.handled.items())):
        if document and document.picture and path not in evidence.pictured:
            yield f"{quoted(path, 300)} {when}", document.picture
