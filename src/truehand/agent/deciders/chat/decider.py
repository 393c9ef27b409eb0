"""The chat decider: asks a model for a turn, hands its steps to the loop one by one, and tells it what came of them."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from importlib import resources

from truehand import tools
from truehand.agent.deciders.chat import briefing
from truehand.agent.deciders.chat.answers import Answer, answers_to, lacks_picture
from truehand.agent.deciders.chat.forms import ASK_PERSON, Form
from truehand.agent.deciders.chat.loop_detection import LoopDetector
from truehand.agent.deciders.chat.native import NativeTranslator
from truehand.agent.deciders.chat.plans import Plan, plan_for
from truehand.agent.deciders.chat.surprises import Surprises
from truehand.agent.decisions import Act, AskPerson, Decision, Done, GiveUp, Pass, Progress
from truehand.models.conversation import COMPUTER, Call, Conversation, Turn
from truehand.models.faults import NoVision, TooLong
from truehand.names import quoted

# Past either of these the conversation starts afresh from a briefing. Dropping old turns one at a time would spoil the
# provider's cache at every step, and some models refuse a history that was edited. Anthropic takes only small
# pictures in a request that has more than 20.
_MOST_IMAGES, _MOST_CHARACTERS = 20, 200_000
_MOST_IDLE_TURNS = 4
# A vendor's tool may rightly take many turns with no step, as when it moves with the button down.
_MOST_TURNS_WITH_NO_STEP = 30
_NO_CALL = "That was text, and nothing was done. Call a tool: an action, done or give_up."
_SKIPPED = "Not run, because an earlier call of this turn did not go as planned."
_HANDED_BACK = "The person has finished. Look at the screen as it is now, and go on."
_OVERTAKEN = "Not clicked again: the screen has changed since the first click, which was only slow. Look first."


class ChatDecider:
    def __init__(self, form: Form, loops: LoopDetector) -> None:
        self.name = form.name
        self._form, self._loops = form, loops
        self._decisions: Iterator[Decision] | None = None
        self._conversation: Conversation | None = None
        self._remarks: list[str] = []

    def decide(self, progress: Progress) -> Decision:
        self._decisions = self._decisions or self._work(progress)
        return next(self._decisions)

    def _work(self, progress: Progress) -> Iterator[Decision]:
        """The loop resumes this after each decision, when its result is in `progress`."""
        form, loops = self._form, self._loops
        native = NativeTranslator(progress, in_thousandths=form.chat.points_in_thousandths)
        surprises = Surprises(progress.session)
        answers: list[Answer] = []
        idle_turns, turns_with_no_step, note = 0, 0, ""
        while idle_turns < _MOST_IDLE_TURNS and turns_with_no_step < _MOST_TURNS_WITH_NO_STEP:
            surprises.reset()
            turn = self._ask(progress, answers, note)
            plans = yield from self._carry_out(turn.calls, progress, native, surprises)
            answers = answers_to(plans, form, progress.session.viewport())
            note = loops.end_turn() if plans else f"{turn.fault} Send it again." if turn.fault else _NO_CALL
            if loops.is_hopeless:
                last = progress.taken[-1].result.bare_text.partition("\n")[0]
                yield GiveUp(f"The model kept taking steps that did nothing. The last: {last}")
            if form.can_hand_over and loops.is_stuck:
                yield Pass("The text model's actions did nothing. Do not repeat them.")
            turns_with_no_step = 0 if any(plan.taken for plan in plans) else turns_with_no_step + 1
            is_idle = all(plan.failed and _HANDED_BACK not in plan.told for plan in plans)
            idle_turns = idle_turns + 1 if turns_with_no_step and is_idle else 0
        last = answers[0].text.partition("\n")[0] if answers else turn.fault or f"It said {quoted(turn.remark, 200)}."
        yield GiveUp(f"{form.chat.name} made no usable tool call in {turns_with_no_step} turns. {last}")

    def _carry_out(
        self, calls: Sequence[Call], progress: Progress, native: NativeTranslator, surprises: Surprises
    ) -> Generator[Decision, None, list[Plan]]:
        def plan_of(call: Call) -> Plan:
            return plan_for(call, self._form, native, progress.session.viewport())

        plans: list[Plan] = []
        for number, call in enumerate(calls, 1):
            # Each is planned when its time comes, since what it means may depend on where the pointer is by then.
            plan = Plan(call, told=[_SKIPPED], failed=True) if plans and plans[-1].failed else plan_of(call)
            plans.append(plan)
            while plan.waiting:
                decision = plan.waiting.popleft()
                if isinstance(decision, Act):
                    rest = [plan, *map(plan_of, calls[number:])] if progress.dry_run and _ends_dry_run(decision) else []
                    later = tuple(step for each in rest for step in each.waiting if isinstance(step, Act))
                    yield from self._step(replace(decision, later=later), plan, progress)
                elif isinstance(decision, AskPerson):
                    yield decision
                    # What the model planned beyond this was for a screen that it could not know.
                    plan.fail(_HANDED_BACK)
                elif isinstance(decision, Done) and (surprise := surprises.first()):
                    plan.fail(
                        f"Not claimed yet: {surprise}. Deal with that, or call done again if it is as it should be."
                    )
                else:
                    yield decision
                    # Of the decisions that end a decider's work, only a claim that was rejected comes back here.
                    plan.fail(briefing.rejection(progress.rejections[-1]))
        return plans

    def _step(self, act: Act, plan: Plan, progress: Progress) -> Iterator[Decision]:
        if not progress.dry_run and self._loops.is_overtaken(act, progress.session):
            plan.fail(_OVERTAKEN)
            return
        yield act
        taken = progress.taken[-1]
        if taken.result.code:
            plan.fail(taken)
        else:
            plan.told.append(taken)
        self._loops.note(act, taken.result, progress.session)

    def _ask(self, progress: Progress, answers: list[Answer], note: str) -> Turn:
        turn = self._go_on(progress, answers, note) or self._begin(progress, answers, note)
        progress.spend(turn.usage)
        self._remarks += [turn.remark] if turn.remark and turn.calls else []
        return turn

    def _go_on(self, progress: Progress, answers: list[Answer], note: str) -> Turn | None:
        """None if the conversation has to start afresh."""
        talk = self._conversation
        # OpenAI takes no result for a flagged call that nobody approved, as when it was skipped.
        if talk is None or any(each.plan.call.confirmation and not each.plan.taken for each in answers):
            return None
        self._report(talk, progress, answers, note)
        if talk.images > _MOST_IMAGES or talk.characters > _MOST_CHARACTERS:
            return None
        try:
            return talk.reply(progress.session.checkpoint)
        except TooLong:
            return None

    def _begin(self, progress: Progress, answers: list[Answer], note: str) -> Turn:
        form, viewport = self._form, progress.session.viewport()
        progress.session.view.takes_pictures = form.sees and not form.pictures_every_turn
        form.has_monitors = len(progress.session.platform.screen.monitors()) > 1
        rules = resources.files(__package__).joinpath("prompt.md").read_text(encoding="utf-8")
        system = f"{rules}\nThe system is {progress.session.platform.system}. {form.pointing.rule(viewport)}"
        display = (viewport.width, viewport.height) if form.is_native else None
        offered = [*form.tools(), *([ASK_PERSON] if progress.session.machine.takeover.is_offered else [])]
        self._conversation = talk = Conversation(form.chat, system, offered, display)
        look = form.first_look(progress.session)
        latest = [f"Your last call, {each.plan.call.tool}, gave: {each.text}" for each in answers]
        parts = [briefing.opening(progress, self._remarks), *latest, note, look.text]
        images = [image for each in answers for image in each.images] + ([look.image] if look.image else [])
        talk.say("\n\n".join(filter(None, parts)), images)
        try:
            return talk.reply(progress.session.checkpoint)
        except NoVision:
            if form.sees or not images:
                raise
            # Only its refusal tells that a model has no vision. The form now offers text alone.
            return self._begin(progress, [each._replace(images=[]) for each in answers], note)

    def _report(self, talk: Conversation, progress: Progress, answers: list[Answer], note: str) -> None:
        """Every call gets its result, and then the model is shown the screen."""
        wants_picture = lacks_picture(answers) or (self._loops.is_failing and not any(each.images for each in answers))
        told = "\n".join(each.text for each in answers)
        look = self._form.next_look(progress.session, told, wants_picture=wants_picture)
        screen = [look.image] if look.image else []
        native = [each.plan for each in answers if each.plan.call.tool == COMPUTER and self._form.is_native]
        images: list[bytes] = []
        for plan, text, own_images in answers:
            if plan not in native:
                talk.answer(plan.call, text)
                images += own_images
                continue
            talk.answer_computer(
                plan.call,
                text,
                own_images + (screen if plan is native[-1] else []),
                performed=sum(not taken.result.code for taken in plan.taken),
                failed=plan.failed,
                approved=bool(plan.call.confirmation and plan.taken),
            )
        # A vendor's tool takes the screenshot in its result, but Anthropic's drops it from an error.
        if not native or native[-1].failed:
            note, images = "\n\n".join(filter(None, (note, look.text))), images + screen
        if note or images:
            talk.say(note or "The pictures of this turn:", images)


def _ends_dry_run(act: Act) -> bool:
    """If so, the steps after it are listed with it."""
    return not tools.find(act.tool).only_looks
