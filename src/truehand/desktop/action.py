"""The one action path: resolve, gate, re-check, input, settle, outcome.

Every route to the mouse, the keyboard, accessibility actions and the DOM comes through `Action.do`.
"""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from truehand.desktop.events import Acted, Planned, Sending
from truehand.desktop.gate import Gate
from truehand.desktop.outcome import Observation, Proof, outcome_of, without_noise
from truehand.desktop.session import Session
from truehand.desktop.settle import COMMAND_REACTION, QUIET, REACTION, Watch
from truehand.desktop.side_effects import SideEffects
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.nodes import FIELD_ROLES, MENU_ROLES, TOGGLE_ROLES, Node
from truehand.platforms.base import Window
from truehand.safety.intent import Intent
from truehand.safety.secrets import is_secret_field
from truehand.sight import changes, quirks, stack
from truehand.sight.scene import Scene

_ATTEMPTS = 5
_RETRY_SECONDS = 0.1
_HOVER_SECONDS = 0.4
_LOOK_INTERVAL = 0.05
# These roles report clicks through accessibility, so do not wait for their hover animation.
_GLOWING_ROLES = TOGGLE_ROLES | MENU_ROLES | {"button", "link", "tab"}


@dataclass(frozen=True, kw_only=True)
class Step:
    """Input that is ready to send, and the evidence that it was worked out from."""

    intent: Intent
    scene: Scene
    did: str
    """For the account: `clicked button "Save"`."""
    send: Callable[[], None]
    window: Window | None = None
    node: Node | None = None
    point: Point | None = None
    """The pointer goes here first."""
    needs_focus: bool = False
    read_back: Callable[[], Proof] | None = None


def perform(session: Session, resolve: Callable[[], Step]) -> Outcome:
    with acting(session) as action:
        action.do(resolve)
        return action.outcome()


@contextmanager
def acting(session: Session) -> Iterator["Action"]:
    """For an action of several steps, such as a menu path."""
    session.input_checkpoint()
    with session.holding_input():
        if session.client.on_pause:
            session.connection.pointer.wait_until_still(session.input_checkpoint, session.client.on_pause)
        yield Action(session)


class Action:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.gate = Gate(session)
        self.steps: list[Step] = []
        self._watch = Watch(session)
        self._side_effects = SideEffects(session)
        self._inputs: list[Sending] = []
        self._read_again: set[str] = set()
        self._unsettled_since: float | None = None

    def do(self, resolve: Callable[[], Step]) -> Step:
        """`resolve` reads the screen and raises if the target is absent. It may be called again, and sends nothing."""
        session = self.session
        step = self._authorized(lambda: _with_held(session, resolve()))
        try:
            self._approach(step)
            session.input_checkpoint()
            self._send(step)
        except BaseException:
            if session.held:
                session.held.clear()
            raise
        finally:
            if not session.held:
                session.platform.input.release_all()
        self.steps.append(step)
        self.gate.spend(step.intent)
        ended = time.monotonic()
        self._unsettled_since = ended if self._has_answered(step, ended) else None
        if self._unsettled_since is None:
            self._watch.settle(since=ended)
        return step

    def outcome(self, did: str = "") -> Outcome:
        """What the steps did, taken together."""
        before, last = self.steps[0].scene, self.steps[-1]
        if self._unsettled_since and not self.session.more_follows:
            self._watch.settle(since=self._unsettled_since)
        observation = self._observe(before, last)
        caret = [] if observation.is_clear else self._side_effects.of_the_caret(observation.scene.focused)
        if not (observation.is_clear or caret):
            self._watch.linger(_reaction(last), self._answer_probe(before, last, observation))
            observation = self._observe(before, last)
        if lag := quirks.selection_lag(last.window, before.nodes, observation.scene.nodes):
            pause(self.session, lag - QUIET)
            self._watch.settle()
            observation = self._observe(before, last)
        if side_effects := [*self._side_effects.collect(), *caret]:
            # The page may have shown the server's answer meanwhile.
            if self._watch.has_changed():
                self._watch.settle()
                observation = self._observe(before, last)
            observation = replace(observation, side_effects=side_effects)
        self._expect_focus(last, observation.scene.active)
        outcome = outcome_of(self.session.viewport(), did or last.did, last.node, last.point, observation)
        acted = Acted(
            inputs=tuple(self._inputs),
            scene=observation.scene,
            changes=observation.changes,
            proof=observation.proof,
            outcome=outcome,
            unexplained=tuple(observation.unexplained_by(outcome)),
        )
        self._remember(before, observation.scene)
        self.session.acted.append(acted)
        self.session.emit(acted)
        return outcome

    def refocus(self, window: Window | None) -> None:
        """Answering a question took the person, and the focus, to another window."""
        windows = self.session.sight.windows
        if window and any(other.id == window.id and not other.active for other in windows()):
            self.session.platform.windows.focus(window)
            self.session.poll(lambda: any(other.id == window.id and other.active for other in windows()), 1)

    def _send(self, step: Step) -> None:
        """An error counts as having sent something, unless its `data` says `sent: False`."""
        session = self.session
        sending = Sending(
            intent=step.intent,
            scene=step.scene,
            window=step.window,
            node=step.node,
            point=step.point,
            is_secret=_keep_secret(session, step.intent),
        )
        session.emit(sending)
        session.sent.append(sending)
        self._side_effects.before_input(step.intent, step.window)
        try:
            step.send()
        except TruehandError as error:
            if error.data.get("sent") is False:
                session.sent.pop()
            raise
        self._inputs.append(sending)

    def _has_answered(self, step: Step, since: float) -> bool:
        """Whether plain keys, or a click into a field, have moved the focus or edited it. Keys may then follow."""
        was, chord = step.scene.focused, step.intent.chord
        if _enters_a_field(step) and step.read_back and step.window:
            # Its focus ring takes a fifth of a second to fade in.
            is_idle = self.session.platform.windows.wait_idle(step.window, _HOVER_SECONDS)
            return is_idle and step.read_back().holds and _is_same_front(self.session.sight.windows(), step)
        is_plain = step.needs_focus and not _is_enter(step) and not (chord and set(chord.modifiers) - {"shift"})
        if not (is_plain and was and was.handle and self._watch.await_first_paint(since)):
            return False
        scene = self.session.sight.look_again(step.scene)
        now = scene.focused
        return _is_same_front(scene.windows, step) and now is not None and (now.id, now.value) != (was.id, was.value)

    def _authorized(self, resolve: Callable[[], Step]) -> Step:
        step = resolve()
        self.session.emit(Planned(intent=step.intent, scene=step.scene, node=step.node))
        for attempt in range(_ATTEMPTS):
            if self.gate.authorize(step.intent):
                self.refocus(step.scene.active if step.needs_focus else step.window)
                approved, step = step, resolve()
                if _subject(step) != _subject(approved):
                    raise TruehandError("stale", "The screen changed while approval was awaited. Nothing was sent.")
            elif self._still_holds(step):
                return step
            else:
                # A browser's tree follows a list that has just opened late.
                self.session.poll(partial(self._still_holds, step), attempt * _RETRY_SECONDS)
                step = resolve()
        raise TruehandError("stale", "The target keeps moving. Nothing was sent; wait for the screen to settle.")

    def _still_holds(self, step: Step) -> bool:
        sight, window = self.session.sight, step.window
        if step.node and step.point:
            node = sight.current(step.node, step.scene)
            if node is None or not node.box.contains(step.point):
                return False
            # The gate judged a node of the live tree. Once that has been read again, it is as true as this one.
            if _judged(node) != _judged(step.node) and step.node.id not in self._read_again:
                self._read_again.add(step.node.id)
                return False
        windows = sight.windows()
        if step.point:
            return _place(stack.window_at(windows, step.point)) == _place(window)
        return not step.needs_focus or _is_same_front(windows, step)

    def _approach(self, step: Step) -> None:
        """Bring the pointer, and take the picture that the result is compared with."""
        connection, scene = self.session.connection, step.scene
        left = connection.traces.hovered
        glow = _glow(step) if step.intent.verb != "move" else None
        ignored = [
            node.box for node in scene.nodes if node.role in ("scrollbar", "progressbar") or changes.is_clock(node)
        ]
        if step.point:
            ignored += [box for box in (glow, left) if box and (box is glow or not box.contains(step.point))]
            ignored += quirks.link_preview_areas(scene.nodes)
        if glow and scene.focused:
            # Its ring goes out when the click takes the focus, whether or not the click does anything.
            ignored += scene.focused.box.grown(4).minus(scene.focused.box.grown(-4))
        self._watch.follow(step.window, ignored)
        if step.point:
            has_moved = connection.platform.input.pointer() != step.point
            connection.pointer.move(step.point)
            connection.traces.hovered = glow
            if has_moved and not glow and step.intent.verb != "move" and not _needs_no_hover(step):
                self._watch.settle(motion=_HOVER_SECONDS)
                if not self._still_holds_after_hover(step):
                    raise TruehandError("covered", "Another window came over the target. Nothing was pressed.")
        if not self.steps:
            self._watch.set_baseline()

    def _still_holds_after_hover(self, step: Step) -> bool:
        now = stack.window_at(self.session.sight.windows(), step.point) if step.point else None
        return (now and now.id) == (step.window and step.window.id)

    def _observe(self, before: Scene, last: Step) -> Observation:
        effects = self._watch.effects()
        after = self.session.sight.look_again(before)
        before = _with_uncovered(before, after, self.session.view.last_seen)
        return Observation(
            is_submitting=last.intent.verb == "type" and last.read_back is None and _is_enter(last),
            is_command=_is_command(last),
            before=before,
            scene=after,
            changes=without_noise(changes.between(before, after), before, effects),
            effects=effects,
            proof=last.read_back() if last.read_back else None,
            is_busy=self._watch.is_busy,
            is_moving=self._watch.is_moving,
        )

    def _answer_probe(self, before: Scene, last: Step, first: Observation) -> Callable[[], bool]:
        """Ends the lingering early. Reading elements is dear, so it is done only now and then, on a calm screen."""
        next_look = time.monotonic()

        def is_answered() -> bool:
            nonlocal next_look
            if time.monotonic() < next_look or not self._watch.is_calm():
                return False
            has_cause = last.read_back is not None or bool(first.effects) or self._watch.has_news()
            answered = has_cause and self._observe(before, last).is_clear
            next_look = time.monotonic() + _LOOK_INTERVAL
            return answered

        return is_answered

    def _remember(self, before: Scene, after: Scene) -> None:
        view = self.session.view
        for scene in (before, after):
            # What changes behind a modal dialog is not told until that closes.
            told = scene.read - (stack.blocked_ids(scene.windows) & view.last_seen.keys())
            view.last_seen |= {key: [n for n in (*scene.nodes, *scene.covered) if n.window == key] for key in told}
        view.last_seen = {key: nodes for key, nodes in view.last_seen.items() if after.window(key)}

    def _expect_focus(self, last: Step, active: Window | None) -> None:
        """If another app took the focus from a field that was just clicked, keys must not follow it there."""
        window = last.window
        clicked_a_field = last.intent.verb == "click" and any(node.role in FIELD_ROLES for node in last.intent.controls)
        is_stolen = (clicked_a_field or last.intent.verb == "type") and window and active and active.pid != window.pid
        self.session.view.focus = window if is_stolen else active


def pause(session: Session, seconds: float) -> None:
    """Part of a gesture, or asked for by the caller: never a wait for the screen."""
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        session.stop.wait(min(left, 0.02))
        session.checkpoint()


def _with_held(session: Session, step: Step) -> Step:
    return replace(step, intent=session.held.applied(step.intent)) if session.held else step


def _keep_secret(session: Session, intent: Intent) -> bool:
    """Whether characters go into a secret field, by whatever route. They are then masked from here on."""
    field, chord = next(filter(is_secret_field, intent.controls), None), intent.chord
    if not (field and chord) or chord.key in ("enter", "tab"):
        session.secrets.end_keys()
    if field and intent.verb == "type":
        session.secrets.add(intent.text)
        return True
    if field and chord and len(chord.key) == 1 and set(chord.modifiers) <= {"shift"}:
        session.secrets.add_key(field, chord.key.upper() if chord.modifiers else chord.key)
        return True
    return False


def _with_uncovered(before: Scene, after: Scene, last_seen: Mapping[int, list[Node]]) -> Scene:
    """A window that a closing dialog hands the focus back to is compared with how it was, and not listed as new."""
    showed = {window.id for window in stack.showing(before.windows)}
    if not showed - {window.id for window in stack.showing(after.windows)}:
        return before
    waited = stack.blocked_ids(before.windows) & last_seen.keys()
    uncovered = (after.read - (before.read - waited)) & showed
    now = [node for node in after.nodes if node.window in uncovered - last_seen.keys()]
    then = [node for window_id in uncovered for node in last_seen.get(window_id, ())]
    others, covered = (tuple(n for n in nodes if n.window not in uncovered) for nodes in (before.nodes, before.covered))
    return replace(before, read=before.read | uncovered, nodes=(*others, *then, *now), covered=covered)


def _is_enter(step: Step) -> bool:
    chord = step.intent.chord
    return chord.key in ("enter", "space") if chord else step.intent.text.endswith("\n")


def _is_command(step: Step) -> bool:
    intent = step.intent
    return _is_enter(step) or (intent.verb == "click" and any(node.role in _GLOWING_ROLES for node in intent.controls))


def _reaction(step: Step) -> float:
    return COMMAND_REACTION if _is_command(step) or step.read_back else REACTION


def _enters_a_field(step: Step) -> bool:
    """A plain click, which accessibility can confirm, into a text field that lacks the focus."""
    node = step.node
    is_field = node is not None and node.handle is not None and node.role == "textbox" and "focused" not in node.states
    return is_field and step.intent.verb == "click" and step.read_back is not None


def _needs_no_hover(step: Step) -> bool:
    """Where accessibility confirms the click, a hover effect cannot pass for its result."""
    is_in_sheet = step.node is not None and step.node.table is not None and step.node.table.is_sheet
    return _enters_a_field(step) or (is_in_sheet and step.read_back is not None)


def _is_same_front(windows: Sequence[Window], step: Step) -> bool:
    return [w.id for w in stack.front(windows)] == [w.id for w in stack.front(step.scene.windows)]


def _glow(step: Step) -> Box | None:
    under = step.scene.nodes_at(step.point) if step.point else []
    is_told = under and under[0].source == "accessibility" and under[0].role in _GLOWING_ROLES
    return under[0].box.grown(4) if is_told else None


def _judged(node: Node) -> object:
    return node.role, node.name, node.states


def _subject(step: Step) -> object:
    return step.window and step.window.id, [node.id for node in step.intent.controls], step.intent.text


def _place(window: Window | None) -> tuple[int, Box] | None:
    return (window.id, window.box) if window else None
