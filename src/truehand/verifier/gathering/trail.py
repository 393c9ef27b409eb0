"""Listens to a run's actions, and keeps what code saw around each. It never hears what a decider meant by them."""

import contextlib
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from truehand import tools
from truehand.desktop import describe, writing
from truehand.desktop.conditions.controls import is_toggle
from truehand.desktop.events import Acted, Event, Planned, Sending
from truehand.desktop.outcome import Proof
from truehand.desktop.read_back import FieldRead
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.nodes import MENU_ROLES, Node
from truehand.platforms.base import Window
from truehand.safety.intent import Intent
from truehand.safety.secrets import is_secret_field
from truehand.sight import changes, stack
from truehand.sight.scene import Scene
from truehand.tools import results
from truehand.verifier.evidence import Input, Message, Reading
from truehand.verifier.messages import messages_in
from truehand.verifier.rows import Row, is_web_page, peers_of, rows_of

_WATCH_SECONDS, _WATCH_INTERVAL = 6.0, 0.35
_MOST_ROWS = 80
_MOST_READINGS = 100
_LONGEST_VALUE = 20_000


class Trail:
    """Each screen that it sees is compared with the last, and the news is put down to the latest input."""

    def __init__(self, session: Session, first: Scene, began: float, follows_requests: Callable[[], bool]) -> None:
        self._session, self._began, self._follows_requests = session, began, follows_requests
        self._page: tuple[int, str | None] | None = None
        self._controls: dict[str, Node] = {}
        self._lock = threading.RLock()
        self._next_input = threading.Event()
        self._scene = first
        self._rows: dict[int, list[Row]] = {}
        self._messages: dict[int, Counter[Message]] = {}
        self.inputs: list[Input] = []
        self.readings: list[Reading] = []
        self.see(first)
        self._note_controls(first)

    def hear(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, Sending):
                self.stop_watching()
                self.see(event.scene)
                self.inputs.append(self._input(event))
            elif isinstance(event, FieldRead):
                self._note_read_back(event.proof, event.typed)
            elif isinstance(event, Acted) and self.inputs:
                self.see(event.scene)
                self._note_controls(event.scene)
                self._note_read_back(event.proof)
                if self.inputs[-1].commits:
                    self._start_watching()
            elif isinstance(event, tools.Called) and not event.result.code and _reads_content(event):
                named = event.args.get("processId") if isinstance(event.args, dict) else None
                active = stack.active(self._session.sight.windows())
                pid = named if isinstance(named, int) else active.pid if active else None
                reading = Reading(event.name, len(self.inputs), event.result.bare_text, pid)
                self.readings = [*(old for old in self.readings if old.text != reading.text), reading][-_MOST_READINGS:]

    def leaves_or_arrives(self, event: Planned) -> bool:
        """Whether this input commits or opens something else, or is the first after one that did."""
        is_first = not self.inputs or self.inputs[-1].commits or self.inputs[-1].verb == "open"
        return is_first or event.intent.verb == "open" or _commits(event.intent, _target_of(event))

    def see(self, scene: Scene) -> None:
        with self._lock:
            if scene is self._scene and self._rows:
                return
            appeared: list[Row] = []
            went: list[Row] = []
            said: list[Message] = []
            # A text that a dialog covers has not gone.
            whole = replace(scene, nodes=(*scene.nodes, *scene.covered))
            rows, messages = rows_of(whole.nodes), [message for message, _ in messages_in(whole)]
            for window in scene.read:
                # What a window that was there all along shows when it is first read is no news.
                is_news = window in self._rows or self._scene.window(window) is None
                was, now = self._rows.get(window, []), [row for row in rows if row.window == window]
                counts = Counter(message for message in messages if message.window == window)
                if is_news:
                    appeared += _beyond(now, was)
                    went += _beyond(was, now)
                    said += counts - self._messages.get(window, Counter())
                self._rows[window], self._messages[window] = now, counts
            if self.inputs:
                last = self.inputs[-1]
                self.inputs[-1] = replace(
                    last,
                    appeared=(*last.appeared, *appeared)[:_MOST_ROWS],
                    went=(*last.went, *went)[:_MOST_ROWS],
                    messages=tuple(dict.fromkeys((*last.messages, *said)))[:_MOST_ROWS],
                    windows=(*last.windows, *_window_news(self._scene, scene)),
                )
            self._scene = scene

    def stop_watching(self) -> None:
        self._next_input.set()

    def _start_watching(self) -> None:
        """A toast may come and go while a model thinks."""
        self.stop_watching()
        self._next_input = ended = threading.Event()

        def watch() -> None:
            deadline = time.monotonic() + _WATCH_SECONDS
            with contextlib.suppress(TruehandError):
                while not ended.wait(_WATCH_INTERVAL) and time.monotonic() < deadline:
                    scene = self._session.sight.look(stack.front)
                    with self._lock:
                        if not ended.is_set():
                            self.see(scene)

        threading.Thread(target=watch, name="truehand-verifier", daemon=True).start()

    def _input(self, event: Sending) -> Input:
        intent, window = event.intent, event.window or next(iter(event.intent.windows), None)
        target = _target_of(event)
        rows = self._rows.get(window.id, []) if window else []
        row = next((row for row in rows if target and target.id in row.ids), None)
        is_listed = row is not None and intent.verb != "type" and not row.is_commands
        peers = peers_of(row, rows) if row and is_listed else []
        commits = _commits(intent, target)
        return Input(
            verb=intent.verb,
            text="" if event.is_secret else _text_of(intent),
            seconds=round(time.monotonic() - self._began, 3),
            window=window,
            target=target and _shortened(target),
            row=row.text if row and peers else "",
            peers=tuple(peer.text for peer in peers[:_MOST_ROWS]),
            commits=commits,
            form=self._with_unseen(_form(event.scene, target), event.scene) if commits else (),
            folded=_folded(event.scene, window) if commits and window else (),
        )

    def _note_controls(self, scene: Scene) -> None:
        """A form also sends what is out of view. Where no request will tell, a page is searched once."""
        page = next((node for node in scene.nodes if is_web_page(node)), None)
        window = scene.window(page.window) if page else None
        if not (page and window):
            return
        nodes, key = list(scene.nodes_in(window)), (window.id, page.value)
        if key != self._page:
            if not any(writing.is_field(node) and page.box.encloses(node.box) for node in nodes):
                return
            self._page, self._controls = key, {}
            with contextlib.suppress(TruehandError):
                nodes += () if self._follows_requests() else self._session.platform.accessibility.offscreen(window)
        nodes = [node for node in nodes if not _is_address(node, page) or not node.value]
        controls = (node for node in nodes if node.name and (is_toggle(node) or writing.is_field(node)))
        self._controls |= {node.name: node for node in controls if node.role not in MENU_ROLES}

    def _with_unseen(self, form: tuple[Node, ...], scene: Scene) -> tuple[Node, ...]:
        is_same_page = any((node.window, node.value) == self._page for node in scene.nodes if is_web_page(node))
        names = {node.name for node in form}
        unseen = [node for name, node in self._controls.items() if is_same_page and name not in names]
        return (*form, *(_shortened(node) for node in unseen if node.value or "checked" in node.states))[:_MOST_ROWS]

    def _note_read_back(self, proof: Proof | None, typed: str | None = None) -> None:
        """A proof with no detail says only that the control could no longer be read."""
        if not (proof and self.inputs and (proof.holds or proof.detail)):
            return
        last = self.inputs[-1]
        # The form was read before this text went into it, and the Enter at its end.
        filled = last.target.id if last.target and proof.holds and typed is not None else None
        form = (replace(node, value=typed) if node.id == filled else node for node in last.form)
        self.inputs[-1] = replace(last, read_back=proof.holds, detail=proof.detail, form=tuple(map(_shortened, form)))


def _reads_content(call: tools.Called) -> bool:
    """A table or a document's text, as the app gave it. The clipboard and a script may hold the decider's own words."""
    tool = tools.find(call.name)
    is_content = "rows" in call.result.data or results.VERBATIM_NOTICE in call.result.text
    return is_content and tool.effect == "reads" and tool.category != "clipboard"


def _target_of(event: Planned | Sending) -> Node | None:
    """An element that was reached through the DOM has no id, but its twin in the window's tree has."""
    target, scene = event.node or next(iter(event.intent.controls), None), event.scene
    if target is None or target.id:
        return target
    twins = (node for node in scene.nodes_at(target.box.center) if writing.is_field(node) == writing.is_field(target))
    return next(twins, replace(target, id=f"DOM {target.role} {target.name}"))


def _beyond(rows: Sequence[Row], others: Sequence[Row]) -> list[Row]:
    """The rows whose text the others have less often."""
    spare = Counter(row.text for row in others)
    found = []
    for row in rows:
        spare[row.text] -= 1
        found += [row] if spare[row.text] < 0 else []
    return found


def _window_news(old: Scene, new: Scene) -> list[str]:
    found = changes.between(Scene(windows=old.windows, monitors=()), Scene(windows=new.windows, monitors=()))
    retitled = [w for w in new.windows if (was := old.window(w.id)) and was.title != w.title]
    events = {"opened": found.opened, "closed": found.closed, "retitled": retitled}
    return [f"{event} {describe.title(w)}" for event, listed in events.items() for w in stack.applications(listed)]


def _text_of(intent: Intent) -> str:
    if intent.chord:
        return str(intent.chord)
    if intent.verb == "drag":
        return "".join(goal.name for goal in intent.controls[1:2])
    return (intent.app.name if intent.app and not intent.url else intent.url) if intent.verb == "open" else intent.text


def _commits(intent: Intent, target: Node | None) -> bool:
    if intent.verb == "click":
        # Pixels cannot always tell a button from a text.
        return target is None or target.role in {"button", "link", *MENU_ROLES} or target.source != "accessibility"
    in_document = target is not None and ("multiline" in target.states or target.role == "cell")
    if intent.chord:
        is_command = bool({"ctrl", "super", "alt"} & set(intent.chord.modifiers))
        presses = intent.chord.key == "enter" or (intent.chord.key == "space" and target and target.role == "button")
        return bool(presses and (is_command or not in_document)) or (is_command and intent.chord.key == "s")
    return intent.verb == "type" and intent.text.endswith("\n") and not in_document


def _form(scene: Scene, target: Node | None) -> tuple[Node, ...]:
    """A menu command commits the window under its menu."""
    windows = {window.id for window in stack.front(scene.windows)} | ({target.window} if target else set())
    nodes = (node for node in (*scene.nodes, *scene.covered) if node.window in windows and node.role != "cell")
    controls = [node for node in nodes if node.role not in MENU_ROLES and (writing.is_field(node) or is_toggle(node))]
    page = next((n for n in scene.nodes if is_web_page(n) and target and n.box.contains(target.box.center)), None)
    # The address bar is no field of the page.
    controls = [node for node in controls if not (page and node.value and _is_address(node, page))]
    return tuple(map(_shortened, controls))[:_MOST_ROWS]


def _folded(scene: Scene, window: Window) -> tuple[str, ...]:
    """Not a browser's own menus, which are closed too."""
    nodes = scene.nodes_in(window)
    area = next((node.box for node in nodes if is_web_page(node)), window.box if window.kind == "dialog" else None)
    closed = (node for node in nodes if "collapsed" in node.states and node.role == "button")
    return tuple(node.name for node in closed if node.name and area and area.overlaps(node.box))


def _is_address(node: Node, page: Node) -> bool:
    return node.box.center.y < page.box.y and (node.value or "") in (page.value or "")


def _shortened(node: Node) -> Node:
    return replace(node, value=None if is_secret_field(node) else node.value and node.value[:_LONGEST_VALUE], words=())
