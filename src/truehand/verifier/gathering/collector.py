"""Gathers the evidence: a look before the first action, a trail of the run, and a look after each claim."""

import contextlib
import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from truehand.browser.activity import Download, Request
from truehand.desktop import clipboard, web, writing
from truehand.desktop.conditions import Check, snapshot
from truehand.desktop.conditions.controls import is_toggle
from truehand.desktop.conditions.snapshot import Needs, Snapshot
from truehand.desktop.events import Acted, Event, Planned, Sending
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.geometry import Box, Pixels
from truehand.instructions.task import parse
from truehand.names import plain
from truehand.nodes import Node
from truehand.platforms.base import App, Window
from truehand.safety.terminals import is_terminal
from truehand.sight import quirks, regions, stack
from truehand.sight.reader import Chooser
from truehand.sight.scene import Scene
from truehand.verifier import from_words
from truehand.verifier.assertions.base import Waited
from truehand.verifier.assertions.checks import Checked
from truehand.verifier.assertions.controls import Chosen, Clicked, Ticked
from truehand.verifier.assertions.windows import AppShows, Closed
from truehand.verifier.assertions.writing import Made, Saved
from truehand.verifier.evidence import Evidence
from truehand.verifier.gathering import bodies
from truehand.verifier.gathering.closer_look import CloserLook
from truehand.verifier.gathering.files import Files
from truehand.verifier.gathering.trail import Trail
from truehand.verifier.rows import is_web_page

_ABOUT_THE_CLIPBOARD = re.compile(r"\b(?:clipboard|copy|cut)\b|\+[cx]\b", re.IGNORECASE)
_LEAST_RED = 12
"""Pixels in a text."""
_LOWEST_LETTER = 5


class EvidenceCollector:
    """Make it before the first action, and `close` it after the last verdict. It reads no more than it needs."""

    def __init__(
        self, task: str, session: Session, expect: Sequence[Check], may_be_judged: Callable[[], bool] = lambda: False
    ) -> None:
        """While it `may_be_judged` by a model, more is gathered than code can use."""
        self._may_be_judged = may_be_judged
        self._session, self._began, words = session, time.monotonic(), parse(task)
        apps = _installed(session, from_words.app_names(words))
        self.plan = from_words.derive(words, apps)
        assertions = [required.assertion for required in self.plan.requirements]
        self._checks = [*expect, *(one.check for one in assertions if isinstance(one, Checked))]
        is_wide = self.plan.is_open_ended or bool(words.question)
        self._reads_screen = is_wide or bool(expect) or any(map(_needs_the_screen, assertions))
        self._reads_menus = is_wide or any(isinstance(one, Ticked | Chosen | Clicked) for one in assertions)
        self._reads_clipboard = _ABOUT_THE_CLIPBOARD.search(task) is not None

        self._area = Box.around(monitor.box for monitor in session.platform.screen.monitors())
        self._pixels = session.sight.capture(self._area)
        before = self._snapshot(lambda windows: _readable(windows) if self._reads_screen else ())
        self._first = Evidence(task=task, expect=tuple(expect), apps=apps, before=before, after=before)
        self._closer_look = CloserLook(session, self._began, with_first_screen=is_wide)

        self._files = Files(session, words, self._began)
        for path in (*(one.path for one in assertions if isinstance(one, Saved | Made) and one.path), *_paths(expect)):
            self._files.watch(path)
        if is_wide or expect:
            self._files.watch_named(words.paths)
        self._files.see(_readable(before.scene.windows) if self._reads_screen else ())
        self._files.watch_named(())
        self.found_the_app_idle = True
        """When evidence was last collected."""
        self._follows_requests = False
        self._follow_requests(before.scene)
        self._trail = Trail(session, before.scene, self._began, lambda: self._follows_requests)
        session.client.listeners.append(self._hear)

    @property
    def first(self) -> Evidence:
        """Before anything was done."""
        return self._first

    def close(self) -> None:
        self._trail.stop_watching()
        with contextlib.suppress(ValueError):
            self._session.client.listeners.remove(self._hear)

    def adopt(self, proof: Sequence[Check]) -> None:
        """Also gather what these checks need."""
        self._checks += proof
        self._first = replace(self._first, proof=tuple(proof))
        for path in _paths(proof):
            self._files.watch(path)

    def misses_text(self, evidence: Evidence) -> bool:
        """Whether a check that is false may hold in pixels that the window's tree does not tell of."""
        rules = (check.rule for check in self._checks)
        return any(r.needs()[-1].thorough and r.find(evidence.after).holds is not True for r in rules)

    def collect(self, *, thorough: bool = False) -> Evidence:
        session, first, files = self._session, self._first.before, self._files
        self._trail.stop_watching()
        active = stack.active(session.sight.windows())
        self.found_the_app_idle = active is None or session.platform.windows.wait_idle(active, 1)

        def choose(windows: Sequence[Window]) -> list[Window]:
            return [w for w in _readable(windows) if self._reads_screen or first.scene.window(w.id) is None]

        after, pixels = self._snapshot(choose, thorough=thorough), session.sight.capture(self._area)
        self._trail.see(after.scene)
        files.see(choose(after.scene.windows))
        activity = [
            replace(e, started=e.started - self._began) for e in session.machine.browser.activity.since(self._began)
        ]
        downloads = tuple(entry for entry in activity if isinstance(entry, Download))
        states = files.now(download.path for download in downloads if download.path)
        evidence = replace(
            self._first,
            before=replace(first, files=dict(files.first)),
            after=replace(after, files=states),
            departed=self._departed(after),
            changed=self._changed(pixels, after.scene),
            inputs=tuple(self._trail.inputs),
            readings=tuple(self._trail.readings),
            requests=tuple(entry for entry in activity if isinstance(entry, Request)),
            follows_requests=self._follows_requests,
            downloads=downloads,
            open_files=tuple(files.open),
            given_files=tuple(files.given),
            written_at={path: files.seconds_into_the_run(state) for path, state in states.items() if state.written},
            digests=dict(files.digests.found),
            red=self._red(pixels, after.scene),
            seconds=round(time.monotonic() - self._began, 1),
        )
        return bodies.digested(evidence)

    def for_a_judge(self, evidence: Evidence) -> Evidence:
        """With whole pages and with pictures. Printing a document takes a second or two."""
        return self._closer_look.added_to(evidence)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Acted):
            self._follow_requests(event.scene)
        self._trail.hear(event)
        if isinstance(event, Acted):
            self._files.see(stack.front(event.scene.windows))
        elif isinstance(event, Planned) and self._may_be_judged() and self._trail.leaves_or_arrives(event):
            self._closer_look.before_input(len(self._trail.inputs) + 1, event.scene)
        elif isinstance(event, Sending):
            last = self._trail.inputs[-1]
            if event.intent.verb == "open" or (last.window and last.window.kind == "dialog"):
                typed = "" if event.is_secret else event.intent.text
                # A path's first key may have gone ahead of the rest.
                start = "".join(one.text for one in self._trail.inputs[-2:-1] if one.text in quirks.PATH_STARTS)
                for text in filter(None, (typed and start + typed, *(field.value for field in last.form))):
                    self._files.hear(text)

    def _follow_requests(self, scene: Scene) -> None:
        """A browser tells of its requests only once it is attached to. None is started for that."""
        if not self._follows_requests and any(map(is_web_page, scene.nodes)) and web.current_url(self._session):
            with contextlib.suppress(TruehandError):
                self._follows_requests = bool(web.diagnose(self._session))

    def _snapshot(self, choose: Chooser, *, thorough: bool = False) -> Snapshot:
        asked = [needs for check in self._checks for needs in check.rule.needs()]
        needs = Needs(
            windows=choose,
            thorough=thorough,
            offscreen=self._reads_screen,
            address=self._reads_screen,
            menus=self._reads_menus or any(needs.menus for needs in asked),
        )
        shot = snapshot.take(self._session, needs)
        if self._reads_clipboard or any(needs.clipboard for needs in asked):
            with contextlib.suppress(TruehandError):
                return replace(shot, clipboard=clipboard.read(self._session) or "")
        return shot

    def _departed(self, after: Snapshot) -> tuple[Node, ...]:
        present = {node.id for node in after.nodes}
        controls = [node for node in self._first.before.scene.nodes if writing.is_field(node) or is_toggle(node)]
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

    def _red(self, pixels: Pixels, scene: Scene) -> tuple[str, ...]:
        """Apps of every language say in red that something went wrong."""

        def is_red(node: Node) -> bool:
            crop = node.box.intersect(self._area).within(self._area).crop(pixels).astype("int16")
            blue, green, red = (crop[..., channel] for channel in range(3))
            ink = (red - green > 90) & (red - blue > 80) & (abs(green - blue) < 45)
            # A spelling checker's wavy line is red too, but lower than any letter.
            if b"\1" * _LOWEST_LETTER not in ink.any(axis=1).tobytes():
                return False
            # The edges of black letters are tinted too, where a display smooths them by colour.
            return bool(ink.sum() >= _LEAST_RED and ink.sum() > 2 * (blue - red > 60).sum())

        old = {node.name for node in self._first.before.nodes}
        return tuple(n.id for n in scene.nodes if n.role in ("text", "heading") and n.name not in old and is_red(n))


def _paths(checks: Iterable[Check]) -> list[str]:
    return [path for check in checks for needs in check.rule.needs() for path in (*needs.paths, *needs.documents)]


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
