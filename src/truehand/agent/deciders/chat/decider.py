"""The chat decider: asks a model for a turn, hands its steps to the loop one by one, and tells it what came of them."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import resources

from truehand.agent.deciders.chat import briefing
from truehand.agent.deciders.chat.forms import Form
from truehand.agent.deciders.chat.loop_detection import LoopDetector
from truehand.agent.deciders.chat.native import Native
from truehand.agent.deciders.chat.orders import Order, order_for
from truehand.agent.decisions import Act, Decision, Done, GiveUp, Pass, Progress
from truehand.models import Chat
from truehand.models.conversation import COMPUTER, Conversation, Turn
from truehand.models.faults import TooLong
from truehand.names import quoted

# Past any of these the conversation starts afresh from a briefing. Dropping old turns one at a time would spoil the
# provider's cache at every step, and some models refuse a history that was edited.
_MOST_TURNS, _MOST_IMAGES, _MOST_CHARACTERS = 12, 8, 60_000
_MOST_IDLE_TURNS = 4
_NO_CALL = "That was text, and nothing was done. Call a tool: an action, done or give_up."
_SKIPPED = "Not run, because an earlier call of this turn did not go as planned."
_OVERTAKEN = "Not clicked again: the screen has changed since the first click, which was only slow. Look first."


class ChatDecider:
    def __init__(self, chat: Chat, form: Form, ruts: LoopDetector) -> None:
        self.name = form.name
        self._chat, self._form, self._ruts = chat, form, ruts
        self._decisions: Iterator[Decision] | None = None
        self._conversation: Conversation | None = None
        self._remarks: list[str] = []

    def decide(self, progress: Progress) -> Decision:
        self._decisions = self._decisions or self._work(progress)
        return next(self._decisions)

    def _work(self, progress: Progress) -> Iterator[Decision]:
        """The loop resumes this after each decision, when its result is in `progress`."""
        session, form, ruts = progress.session, self._form, self._ruts
        native = Native(session, in_thousandths=self._chat.points_in_thousandths)
        orders: list[Order] = []
        idle_turns, note = 0, ""
        while idle_turns < _MOST_IDLE_TURNS:
            turn = self._ask(progress, orders, note)
            orders = [order_for(call, form, native, session.viewport()) for call in turn.calls]
            steps_before = len(progress.taken)
            yield from self._carry_out(orders, progress)
            if form.can_hand_over and ruts.is_stuck:
                yield Pass("The text model's actions did nothing. Do not repeat them.")
            idle_turns = 0 if len(progress.taken) > steps_before else idle_turns + 1
            note = ruts.end_turn() if orders else _NO_CALL
        last = orders[0].text.partition("\n")[0] if orders else f"It said {quoted(turn.remark, 200)}."
        yield GiveUp(f"{self._chat.name} made no usable tool call in {_MOST_IDLE_TURNS} turns. {last}")

    def _carry_out(self, orders: list[Order], progress: Progress) -> Iterator[Decision]:
        for number, order in enumerate(orders):
            if any(earlier.failed for earlier in orders[:number]):
                order.fail(_SKIPPED)
            while order.waiting:
                decision = order.waiting.popleft()
                if isinstance(decision, Act):
                    later = tuple(step for rest in orders for step in rest.waiting if isinstance(step, Act))
                    yield from self._step(replace(decision, later=later), order, progress)
                    continue
                yield decision
                # Of the last words, only a claim that was rejected comes back here.
                assert isinstance(decision, Done)
                order.fail(briefing.rejection(progress.rejections[-1]))

    def _step(self, act: Act, order: Order, progress: Progress) -> Iterator[Decision]:
        if not progress.dry_run and self._ruts.is_overtaken(act, progress.session):
            order.fail(_OVERTAKEN)
            return
        yield act
        result, viewport = progress.taken[-1].result, progress.session.viewport()
        text = self._form.pointing.tell(result, viewport)
        # Every turn ends with this picture anyway.
        is_usual = act.tool == "desktop_screenshot" and act.args == self._form.pointing.act(act.tool, {}, viewport).args
        if result.image and self._form.sees and not is_usual:
            order.images.append(result.image.data)
        if result.code:
            order.fail(text)
        else:
            order.said.append(text)
            order.performed += 1
        self._ruts.note(act, result)
        if self._ruts.is_hopeless:
            yield GiveUp(f"The model kept taking steps that did nothing. The last: {result.bare_text.splitlines()[0]}")

    def _ask(self, progress: Progress, orders: list[Order], note: str) -> Turn:
        talk, checkpoint = self._conversation, progress.session.checkpoint
        turn = None
        if talk and talk.turns < _MOST_TURNS and talk.images < _MOST_IMAGES and talk.characters < _MOST_CHARACTERS:
            self._report(talk, progress, orders, note)
            try:
                turn = talk.reply(checkpoint)
            except TooLong:
                turn = None
        if turn is None:
            self._conversation = self._begin(progress, orders, note)
            turn = self._conversation.reply(checkpoint)
        progress.spend(turn.usage)
        self._remarks += [turn.remark] if turn.remark and turn.calls else []
        return turn

    def _begin(self, progress: Progress, orders: list[Order], note: str) -> Conversation:
        form, viewport = self._form, progress.session.viewport()
        rules = resources.files(__package__).joinpath("prompt.md").read_text(encoding="utf-8")
        system = f"{rules}\nThe system is {progress.session.platform.system}. {form.pointing.rule(viewport)}"
        display = (viewport.width, viewport.height) if form.is_native else None
        talk = Conversation(self._chat, system, form.tools(), display)
        look = form.look(progress.session, None)
        latest = [f"Your last call, {order.call.tool}, gave: {order.text}" for order in orders]
        parts = [briefing.opening(progress, self._remarks), *latest, note, look.text]
        images = [image for order in orders for image in order.images] + ([look.image] if look.image else [])
        talk.say("\n\n".join(filter(None, parts)), images)
        return talk

    def _report(self, talk: Conversation, progress: Progress, orders: list[Order], note: str) -> None:
        """Every call gets its result, and then the model is shown the screen."""
        look = self._form.look(progress.session, "\n".join(order.text for order in orders))
        screen = [look.image] if look.image else []
        native = [order for order in orders if order.call.tool == COMPUTER and self._form.is_native]
        images: list[bytes] = []
        for order in orders:
            if order not in native:
                talk.answer(order.call, order.text)
                images += order.images
                continue
            talk.answer_computer(
                order.call,
                order.text,
                order.images + (screen if order is native[-1] else []),
                performed=order.performed,
                failed=order.failed,
                approved=bool(order.call.confirmation and order.performed),
            )
        # A vendor's tool takes the screenshot in its result, but Anthropic's drops it from an error.
        if not native or native[-1].failed:
            note, images = "\n\n".join(filter(None, (note, look.text))), images + screen
        if note or images:
            talk.say(note or "What you asked to see:", images)
