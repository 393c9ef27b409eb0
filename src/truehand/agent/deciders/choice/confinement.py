"""Puts a decider under the guarantee, and closes the tabs that its steps opened."""

from collections.abc import Callable

from truehand import tools
from truehand.agent.deciders.choice.guarantee import Guarantee, refusal
from truehand.agent.deciders.choice.task_inputs import inputs_of
from truehand.agent.decisions import Act, Decider, Decision, Pass, Progress
from truehand.desktop import web
from truehand.desktop.session import Session
from truehand.instructions.quotes import NotUnderstood


class Confined:
    name = "choice"

    def __init__(self, make: Callable[[Guarantee], Decider]) -> None:
        self._make = make
        self._parts: tuple[Decider, Guarantee, _OwnTabs] | None = None

    def decide(self, progress: Progress) -> Decision:
        try:
            self._parts = self._parts or self._begin(progress)
        except NotUnderstood as error:
            is_told = any(str(error) in reason for reason in progress.passes)
            return Pass("" if is_told else f"Nothing was done: {error}. Close it, or leave it out.")
        decider, guarantee, tabs = self._parts
        tabs.after_step()
        guarantee.note_step(has_worked=bool(progress.taken) and progress.taken[-1].result.code is None)
        decision = decider.decide(progress)
        if isinstance(decision, Act):
            _check_call(decision)
            tabs.before_step()
        return decision

    def _begin(self, progress: Progress) -> tuple[Decider, Guarantee, "_OwnTabs"]:
        session = progress.session
        guarantee = Guarantee(inputs_of(progress.task, session.platform.apps.installed()), session)
        session.client.guards.append(guarantee.check)
        tabs = _OwnTabs(session)
        if not session.settings.keep_tabs:
            progress.at_end.append(lambda status: tabs.close())
        return self._make(guarantee), guarantee, tabs


def _check_call(act: Act) -> None:
    """An intent does not tell which button a click uses, and the middle one pastes the selection."""
    if tools.find(act.tool).kind in ("sequence", "task"):
        raise refusal("take several steps at once")
    if act.args.get("button", "left") not in ("left", "right"):
        raise refusal("click with any button but the left and the right")


class _OwnTabs:
    """Those that appeared while a step ran. One that a person opened between steps is theirs."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._ids: set[str] = set()
        self._before: set[str] | None = None

    def before_step(self) -> None:
        self._before = set(web.tab_ids(self._session))

    def after_step(self) -> None:
        if self._before is not None:
            self._ids |= set(web.tab_ids(self._session)) - self._before
        self._before = None

    def close(self) -> None:
        self.after_step()
        web.close_tabs(self._session, self._ids)
