"""Assertions about which windows and pages there are."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from truehand.desktop import describe, urls, windows
from truehand.desktop.conditions.snapshot import Snapshot
from truehand.names import plain, quoted
from truehand.platforms.base import Direction, Window
from truehand.sight import stack
from truehand.verifier import titles
from truehand.verifier.assertions.base import Assessment
from truehand.verifier.evidence import Evidence
from truehand.verifier.vetoes.requests import LOGIN


def windows_of(app: str, snapshot: Snapshot, evidence: Evidence) -> list[Window]:
    """Of an installed app, by its process or class: a document may bear any title."""
    if app not in evidence.apps:
        return windows.matching(snapshot.windows, title=app) or windows.matching(snapshot.windows, app=app)
    name, known = evidence.apps[app][0], set(map(_squeezed, evidence.apps[app])) - {""}
    own = [w for w in snapshot.windows if {_squeezed(w.app), _squeezed(w.app_id)} & known or windows.is_of_app(w, name)]
    # An app that runs inside another, as a Store app or an office module does, ends its title with its name.
    hosted = [window for window in snapshot.windows if plain(re.split(r" [-–—] ", window.title)[-1]) == plain(name)]
    return own or [window for window in hosted if window in evidence.opened or plain(window.title) != plain(name)]


def _squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold().removesuffix(".exe")))


@dataclass(frozen=True, slots=True)
class AppShows:
    app: str
    in_front: bool = True
    may_be_a_title: bool = False

    def assess(self, evidence: Evidence) -> Assessment:
        titled = windows.matching(evidence.after.windows, title=self.app) if self.may_be_a_title else []
        found = stack.showing(titled + windows_of(self.app, evidence.after, evidence))
        if not found:
            return Assessment("broken", f"no window of {quoted(self.app)} shows")
        window = next((window for window in found if window.active or window in evidence.opened), None)
        if window is None and self.in_front:
            return Assessment("broken", f"{describe.title(found[0])} is still in the background")
        window = window or found[0]
        # A part of a word may stand for an app, but not a part of a number or of a file's name.
        is_exact = re.search(r"\d$|\.\w+$", self.app) is not None
        if is_exact and window in titled and not windows.has_whole_name(window, self.app):
            return Assessment("doubtful", f"{describe.title(window)} has a longer name than {quoted(self.app)}")
        return Assessment("proven", f"{describe.title(window)} shows", window.id)


@dataclass(frozen=True, slots=True)
class TitleShows:
    """For what is opened and is no app: a folder, a document, a dialog."""

    name: str

    def assess(self, evidence: Evidence) -> Assessment:
        bare = re.sub(r"^(?:file|folder) | (?:folder|file|document|dialog|window|page|tab)$", "", self.name, flags=re.I)
        active = evidence.after.scene.active
        if active and titles.names(active.title, bare):
            return Assessment("proven", f"{describe.title(active)} is in front", active.id)
        return Assessment("unknown", f"the active window is not named {quoted(bare)}")


@dataclass(frozen=True, slots=True)
class Closed:
    """The window that was in front, or the one that the task opened."""

    app: str = ""

    def assess(self, evidence: Evidence) -> Assessment:
        first = evidence.before.scene.active
        if self.app:
            left = [w for w in windows_of(self.app, evidence.after, evidence) if w.active or w in evidence.opened]
        else:
            left = [window for window in evidence.after.windows if first and window.id == first.id]
        if left:
            return Assessment("broken", f"{describe.title(left[0])} is still open")
        if first is None or self.app:
            return Assessment("unknown", "no window is left, but none was seen to close")
        return Assessment("proven", f"{describe.title(first)} has closed")


@dataclass(frozen=True, slots=True)
class AtAddress:
    url: str

    def assess(self, evidence: Evidence) -> Assessment:
        now = evidence.after.url
        if now is None:
            return Assessment("unknown", "the active window shows no page whose address can be read")
        has_moved = now != evidence.before.url
        detail = f"the address is {quoted(now, 200)}"
        has_a_password = any("password" in node.states for node in evidence.after.nodes)
        title = " ".join(node.name for node in evidence.after.nodes if node.role in ("document", "heading"))
        # A site may send its visitor further in, but a page that was already open is no such visit.
        if urls.leads_to(self.url, now, exactly=not has_moved):
            is_walled = (
                has_a_password and LOGIN.search(title) and not LOGIN.search(now) and urlsplit(now).path.strip("/")
            )
            return (
                Assessment("unknown", f"{detail}, but it asks to sign in")
                if is_walled
                else Assessment("proven", detail)
            )
        if not self._was_redirected(evidence):
            return Assessment("broken", detail)
        asks_to_sign_in = LOGIN.search(now) or has_a_password
        return Assessment("unknown" if asks_to_sign_in else "proven", f"the site led on, and {detail}")

    def _was_redirected(self, evidence: Evidence) -> bool:
        """Whether the address was the last that the run went to, and nothing was pressed there."""
        last = next((one for one in reversed(evidence.inputs) if one.commits or one.verb == "open"), None)
        if last is None or last.read_back is False:
            return False
        asked = [last.text] if last.verb == "open" else []
        asked += [r.url for r in evidence.requests if r.started >= last.seconds and 300 <= (r.status or 0) < 400]
        return any(urls.leads_to(self.url, url, exactly=True) for url in asked)


@dataclass(frozen=True, slots=True)
class Scrolled:
    direction: Direction

    def assess(self, evidence: Evidence) -> Assessment:
        active = evidence.after.scene.active
        first = active and evidence.before.scene.window(active.id)
        was = {node.id: node.box for node in evidence.before.nodes}
        axis, sign = {"left": (0, 1), "right": (0, -1), "up": (1, 1), "down": (1, -1)}[self.direction]
        if active and first and first.box == active.box:
            nodes = [n for n in evidence.after.nodes_in([active]) if n.id in was and n.role != "scrollbar"]
            shifts = [shift for node in nodes if abs(shift := sign * (node.box[axis] - was[node.id][axis])) > 3]
            if shifts and min(shifts) > 0:
                return Assessment("proven", f"{len(shifts)} elements moved as scrolling {self.direction} moves them")
        return Assessment("unknown", f"nothing shows a scroll {self.direction}")
