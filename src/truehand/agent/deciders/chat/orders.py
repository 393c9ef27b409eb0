"""One call of the model's, as the steps that carry it out and the answer that it gets."""

from collections import deque
from dataclasses import dataclass, field, replace

from truehand import tools
from truehand.agent.deciders.chat.forms import Form
from truehand.agent.deciders.chat.native import Native
from truehand.agent.deciders.chat.pointing import PICTURE_TOOLS
from truehand.agent.decisions import Act, Decision, Done, GiveUp, Pass
from truehand.errors import TruehandError
from truehand.geometry import Viewport
from truehand.models.conversation import COMPUTER, Call
from truehand.names import quoted


@dataclass(eq=False)
class Order:
    call: Call
    waiting: deque[Decision] = field(default_factory=deque)
    said: list[str] = field(default_factory=list)
    images: list[bytes] = field(default_factory=list)
    performed: int = 0
    failed: bool = False

    @property
    def text(self) -> str:
        return "\n".join(self.said) or "Noted."

    def fail(self, why: str) -> None:
        self.said.append(why)
        self.waiting.clear()
        self.failed = True


def order_for(call: Call, form: Form, native: Native, viewport: Viewport) -> Order:
    """A call that is at fault anywhere does nothing at all."""
    order = Order(call)
    try:
        if call.tool == COMPUTER and form.is_native:
            _add_native(order, native)
        else:
            order.waiting += _decisions(call.tool, call.args, form, viewport)
    except TruehandError as error:
        order.fail(f"{error.code}: {error} Nothing was done.")
    return order


def _add_native(order: Order, native: Native) -> None:
    if order.call.actions is None:
        raise TruehandError("bad_arguments", f"These are not valid actions: {str(order.call.args)[:300]}.")
    acts: list[Act] = []
    for meaning in map(native.translate, order.call.actions):
        if isinstance(meaning, str):
            order.said.append(meaning)
        else:
            acts += meaning
    if reason := order.call.confirmation:
        # Even a call that sends nothing yet, such as the press that begins a drag, must be put to a person.
        first, *rest = acts or [Act("desktop_screenshot", {})]
        question = f"The model's vendor wants a person to approve {first.tool}: {quoted(reason, 300)}."
        acts = [replace(first, question=question), *rest]
    order.waiting += acts


def _decisions(name: str, args: dict[str, object] | None, form: Form, viewport: Viewport) -> list[Decision]:
    if args is None:
        raise TruehandError("bad_arguments", "The arguments were cut off or are not a JSON object. Send them again.")
    if name == "done":
        return [Done(str(args.get("summary") or ""))]
    if name == "give_up":
        return [GiveUp(f"The model gave up: {args.get('reason') or 'it gave no reason.'}")]
    if name in PICTURE_TOOLS and not form.sees:
        if not form.can_hand_over:
            raise TruehandError("unavailable", "No model here can see images. Work from the list of elements.")
        return [Pass("The list of elements did not show what the text model needed.")]
    if name == "batch":
        # Taken apart, so that each step is counted, recorded and can be learned.
        steps = tools.find(name).validate(args)["steps"]
        return [decision for step in steps for decision in _decisions(step.tool, step.args or {}, form, viewport)]
    if name not in tools.offered():
        known = ", ".join(tool.name for tool in form.tools())
        raise TruehandError("not_found", f"There is no tool {name[:60]!r}. The tools are: {known}.")
    act = form.pointing.act(name, args, viewport)
    tools.find(act.tool).validate(act.args)
    return [act]
