"""Gathers the evidence: a look before the first action, and one after each claim. It reads no more than it needs."""

import contextlib
import re
import time
from collections.abc import Sequence
from dataclasses import replace

from truehand.desktop import clipboard, conditions, seeing, writing
from truehand.desktop.conditions import Check
from truehand.desktop.conditions.snapshot import Snapshot
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.geometry import Box, Pixels
from truehand.instructions.task import parse
from truehand.names import plain
from truehand.nodes import TOGGLE_ROLES, Node
from truehand.platforms.base import App, Window
from truehand.safety.terminals import is_terminal
from truehand.sight import regions, stack
from truehand.sight.scene import Scene
from truehand.verifier import from_words, titles
from truehand.verifier.assertions.base import Waited
from truehand.verifier.assertions.checks import Checked
from truehand.verifier.assertions.controls import Chosen, Clicked, Ticked
from truehand.verifier.assertions.windows import AppShows, Closed
from truehand.verifier.assertions.writing import Made, Saved
from truehand.verifier.evidence import Evidence, Suggestion
from truehand.verifier.files import Files

_ABOUT_THE_CLIPBOARD = re.compile(r"\b(?:clipboard|copy|cut)\b|\+[cx]\b", re.IGNORECASE)


class EvidenceCollector:
    def __init__(self, task: str, session: Session, expect: Sequence[Check]) -> None:
        self._session = session
        self._began = time.monotonic()
        self._files = Files(session)
        self._has_testified = False
        apps = _installed(session, from_words.app_names(parse(task)))
        self.plan = from_words.derive(parse(task), apps)
        self._assertions = [required.assertion for required in self.plan.requirements]
        self._checks = [*expect, *(one.check for one in self._assertions if isinstance(one, Checked))]
        self._is_wide = self.plan.is_open_ended or bool(self.plan.question)
        self._reads_screen = self._is_wide or bool(expect) or any(map(_needs_the_screen, self._assertions))
        self._reads_clipboard = bool(_ABOUT_THE_CLIPBOARD.search(task)) or any(
            check.kind == "clipboard" for check in expect
        )

        self._area = Box.around(monitor.box for monitor in session.platform.screen.monitors())
        self._pixels = session.sight.capture(self._area)
        scene = session.sight.look(lambda windows: _readable(windows) if self._reads_screen else ())
        before = self._snapshot(scene)
        before = replace(before, files={path: self._files.note(path) for path in self._paths(scene)})
        self._first = Evidence(task=task, expect=tuple(expect), apps=apps, before=before, after=before)

    @property
    def first_screen(self) -> Snapshot:
        return self._first.before

    def adopt(self, suggestion: Suggestion) -> None:
        self._checks += suggestion.checks
        before = self._first.before
        # Once the run has acted, it is too late to learn what a file was like.
        unnoted = [path for path in self._paths(before.scene) if path not in before.files and not self._has_testified]
        files = before.files | {path: self._files.note(path) for path in unnoted}
        self._first = replace(self._first, suggestion=suggestion, before=replace(before, files=files))

    def misses_text(self, evidence: Evidence) -> bool:
        """Whether a text that a check wants may be drawn where the window's tree does not tell of it."""
        wanted = [Checked(check, True, must_be_new=False) for check in self._checks if check.kind == "text_visible"]
        return any(checked.assess(evidence).standing == "broken" for checked in wanted)

    def collect(self, answer: str, *, thorough: bool = False) -> Evidence:
        session, first = self._session, self._first.before.scene
        self._has_testified = True
        if active := stack.active(session.sight.windows()):
            session.platform.windows.wait_idle(active, 1)

        def choose(windows: Sequence[Window]) -> list[Window]:
            return [w for w in _readable(windows) if self._reads_screen or first.window(w.id) is None]

        scene = session.sight.look(choose, thorough=thorough)
        files = {path: self._files.examine(path) for path in [*self._first.before.files, *self._paths(scene)]}
        after = replace(self._snapshot(scene), files=files)
        return replace(
            self._first,
            after=after,
            departed=self._departed(after),
            changed=self._changed(session.sight.capture(self._area), scene),
            seconds=round(time.monotonic() - self._began, 1),
            answer=answer if self.plan.question else "",
        )

    def _snapshot(self, scene: Scene) -> Snapshot:
        session, accessibility = self._session, self._session.platform.accessibility

        def whole(nodes: Sequence[Node]) -> tuple[Node, ...]:
            return tuple(replace(node, value=seeing.whole_value(session, scene, node)) for node in nodes)

        active = scene.active if scene.active and scene.active.id in scene.read and self._reads_screen else None
        reads_menus = (
            self._is_wide
            or any(isinstance(one, Ticked | Chosen | Clicked) for one in self._assertions)
            or any(check.kind == "element_checked" for check in self._checks)
        )
        entries = accessibility.menus(active) if active and reads_menus else []
        return Snapshot(
            scene=replace(scene, nodes=whole(scene.nodes), covered=whole(scene.covered)),
            offscreen=tuple(accessibility.offscreen(active)) if active else (),
            toggles={" > ".join(entry.path): entry.checked for entry in entries if entry.checked is not None},
            url=conditions.address_of(session, scene) if active else None,
            clipboard=self._clipboard(),
        )

    def _clipboard(self) -> str | None:
        with contextlib.suppress(TruehandError):
            return clipboard.read(self._session) or "" if self._reads_clipboard else None
        return None

    def _paths(self, scene: Scene) -> list[str]:
        paths = [one.path for one in self._assertions if isinstance(one, Saved | Made)]
        if "" in paths or self.plan.is_open_ended:
            paths += [titles.path_in(window.title) or "" for window in scene.windows if window.active]
        return [
            *filter(None, paths),
            *(p for c in self._checks for n in c.rule.needs() for p in (*n.paths, *n.documents)),
        ]

    def _departed(self, after: Snapshot) -> tuple[Node, ...]:
        present = {node.id for node in after.nodes}
        controls = [n for n in self._first.before.scene.nodes if writing.is_field(n) or n.role in TOGGLE_ROLES]
        gone = [node.id for node in controls if node.handle is not None and node.id not in present]
        return tuple(filter(None, map(self._session.sight.identities.last_seen, gone)))

    def _changed(self, pixels: Pixels, scene: Scene) -> tuple[Box, ...]:
        readable = _readable(scene.windows)
        ignored = [
            part.within(self._area)
            for window in stack.showing(scene.windows)
            if window not in readable
            for part in scene.visible_parts(window.frame, window.id)
        ]
        found = regions.changed_regions(self._pixels, pixels, ignored)
        real = [box for box in found if not regions.is_caret(box.crop(self._pixels), box.crop(pixels))]
        return tuple(box.moved(self._area.x, self._area.y) for box in real)


def _readable(windows: Sequence[Window]) -> list[Window]:
    """A panel has a clock. A terminal in the background may be showing this very run, with the task's words."""
    return [w for w in stack.showing(windows) if w.kind != "panel" and (w.active or not is_terminal(w, None))]


def _needs_the_screen(assertion: object) -> bool:
    if isinstance(assertion, Saved):
        return assertion.draft.start == "screen"
    return not isinstance(assertion, AppShows | Closed | Made | Waited)


def _installed(session: Session, names: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Any text editor will do for "the text editor", not only the one that `open_app` would start."""
    found = {}
    for name in names:
        with contextlib.suppress(TruehandError):
            first = session.platform.apps.find(name)
            kinds = {plain(alias) for alias in first.aliases if plain(alias).endswith(plain(name))}
            others = [app for app in session.platform.apps.installed() if kinds & set(map(plain, app.aliases))]
            found[name] = tuple(dict.fromkeys(known for app in (first, *others) for known in _names_of(app)))
    return found


def _names_of(app: App) -> tuple[str, ...]:
    return app.name, *(re.split(r"[/\\]", program)[-1] for program in app.command[:1]), *app.aliases
