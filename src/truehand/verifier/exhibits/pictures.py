"""The few pictures that go with a request, and those that the judge may ask for."""

from collections.abc import Iterator

from truehand.names import quoted
from truehand.verifier.evidence import Evidence
from truehand.verifier.exhibits.exhibit import Exhibit

_SOURCE = "pictures"
_MOST_SHOWN = 3


def pictures(evidence: Evidence) -> Iterator[Exhibit]:
    """Those that were asked for, the last screen, pictures that were written, and then the others."""
    screens = list(evidence.pictures.items())
    telling = dict((*screens[:1], *_of_files(evidence), *screens[1:]))
    every = telling | evidence.spare_pictures
    asked = [name for name in every if name in evidence.asked_for]
    shown = list(dict.fromkeys((*asked, *list(telling)[:_MOST_SHOWN])))
    for number, name in enumerate(shown, 1):
        yield Exhibit(_SOURCE, f"picture {number} from the top: {name}", "picture", picture=every[name])
    for name in (name for name in every if name not in shown and not evidence.asked_for):
        yield Exhibit(_SOURCE, f"(not shown, but you may ask for it: {name})", "input", offer=name)


def _of_files(evidence: Evidence) -> Iterator[tuple[str, str]]:
    printed = [*evidence.pictures, *evidence.spare_pictures]
    for path, now in evidence.after.files.items():
        name, was = quoted(path, 300), evidence.before.files.get(path)
        if (now.written or path in evidence.open_files) and not any(one.startswith(name) for one in printed):
            states = {"after": now, "before": was} if now.written else {"before and after": now}
            for when, state in states.items():
                if state and state.document and state.document.picture:
                    yield f"{name} {when} the run", state.document.picture
