"""With no model: finds the one command that a task describes, and runs it once."""

from collections.abc import Iterator

from truehand.agent.deciders.choice import targets
from truehand.agent.deciders.choice.command_request import CommandRequest, request_in, says_off
from truehand.agent.deciders.choice.step import bring_up, is_in_front
from truehand.agent.deciders.choice.tally import FOR_INPUT, Tally, Unsure
from truehand.agent.deciders.choice.targets import Target
from truehand.agent.deciders.choice.task_inputs import TaskInputs
from truehand.agent.decisions import Act, Decision, Done, GiveUp, Pass, Progress
from truehand.desktop import seeing, writing
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.instructions import kinds
from truehand.instructions.task import parse
from truehand.models.choice import Ballot, Chooser, Question
from truehand.names import plain
from truehand.nodes import CONTROL_ROLES, TOGGLE_ROLES, Node
from truehand.platforms.base import MenuEntry
from truehand.safety.terminals import is_terminal
from truehand.sight import stack
from truehand.sight.pixels import PixelReader

_LIMITS = (
    'The built-in chooser only picks one command of one app, as in "wrap long lines in Mousepad". '
    "For more, set TYPESAFE_API_KEY or a chat model's key, or give plain instructions to the default pipeline."
)


class CommandDecider:
    name = "choice"

    def __init__(self, chooser: Chooser, inputs: TaskInputs) -> None:
        self._chooser, self._inputs = chooser, inputs
        self._decisions: Iterator[Decision] | None = None
        self._remark = ""

    def decide(self, progress: Progress) -> Decision:
        if progress.rejections:
            return Pass(self._remark)
        if progress.taken and (result := progress.taken[-1].result).code:
            return Pass(f"Step {len(progress.taken)} failed: {result.bare_text}")
        self._decisions = self._decisions or self._plan(progress)
        return next(self._decisions)

    def _plan(self, progress: Progress) -> Iterator[Decision]:
        session, request = progress.session, request_in(self._inputs)
        declined = Pass(_LIMITS if session.settings.pipeline == "choice" else "")
        if request is None:
            yield declined
            return
        if request.app and not is_in_front(session, request.app):
            yield bring_up(session, request.app)
        if not request.words:
            yield Done()
            return
        commands = {command.option.label: command for command in commands_of(session)}
        if not commands:
            yield Pass("The built-in chooser finds no commands in the active window.") if request.app else declined
            return
        # This is no longer a task that failed for want of being a plain instruction.
        progress.passes[:] = progress.passes[-1:]
        tally = Tally(self._chooser, progress)
        question = Question("choice", "Which command does this?", targets.options_of(commands.values()))
        tally.ask(Ballot(task=request.words, questions={"command": question}))
        try:
            command = commands[tally.choice("command", FOR_INPUT)]
            if not command.is_enabled:
                yield tally.sign(GiveUp(f"The {command.option.description} fits, but it is disabled."))
            yield from map(tally.sign, self._run(session, command, request, commands, is_dry=progress.dry_run))
        except Unsure as doubt:
            missing = _missing_app(progress)
            yield tally.sign(GiveUp(missing)) if missing else tally.stop(doubt)
        yield Done()

    def _run(
        self, session: Session, command: Target, request: CommandRequest, commands: dict[str, Target], *, is_dry: bool
    ) -> Iterator[Act]:
        """A switch that is already as requested must not be clicked, so its state is read first."""
        what, address, open_menus = command.what, command.address, 0
        state = _state(what)
        entries = [other.what for other in commands.values() if isinstance(other.what, MenuEntry)]
        if isinstance(what, MenuEntry) and not is_dry and all(entry.checked is None for entry in entries):
            # Some apps only draw their ticks.
            yield Act("smart_click", {"target": " > ".join(what.path[:-1])})
            open_menus = len(what.path) - 1
            item = session.poll(lambda: _item(session, what.path[-1]), 2)
            state = _drawn_state(session, item) if item else None
            address = item.id if item and open_menus > 1 else address
        # With no state to go by, only "Hide Sidebar" is sure to hide the sidebar, and it is sure not to show it.
        is_doubtful = state is None and says_off(request.words) != says_off(command.option.path[-1])
        if not is_doubtful and (state is None or request.wants(state) != state):
            yield Act("smart_click", {"target": address})
            return
        for _ in range(open_menus):
            if any(window.kind == "popup" for window in stack.showing(session.sight.windows())):
                yield Act("key_press", {"key": "escape"})
        if is_doubtful:
            raise Unsure(f"the {command.option.description} shows no state, so it might do the opposite")
        self._remark = f"The {command.option.description} was {'on' if state else 'off'} already, so it was left alone."


def _missing_app(progress: Progress) -> str:
    """Why `open NAME` opened nothing, where no command has that name either."""
    match parse(progress.task).plain:
        case [kinds.Open(name)]:
            try:
                progress.session.platform.apps.find(name)
            except TruehandError as error:
                return error.message
    return ""


def commands_of(session: Session) -> list[Target]:
    """Of the active window, disabled ones too: were they left out, the next best would be run in their place."""
    scene, nodes = seeing.read(session, stack.front)
    # The terminal in front is most likely the one that this run was started from.
    if scene.active is None or is_terminal(scene.active, scene.focused):
        return []
    menus = targets.of_menus(session, scene)
    # A toolbar repeats the menus, and twins would split the vote.
    known = {plain(name) for command in menus for name in command.option.path}
    controls = [
        node
        for node in nodes
        if node.role in CONTROL_ROLES and node.name and plain(node.name) not in known and not writing.is_field(node)
    ]
    return menus + targets.of_elements(session, scene, controls)


def _state(what: Node | MenuEntry) -> bool | None:
    if isinstance(what, MenuEntry):
        return what.checked
    return "checked" in what.states if what.role in TOGGLE_ROLES else None


def _item(session: Session, name: str) -> Node | None:
    scene = session.sight.look(lambda windows: [window for window in windows if window.kind == "popup"][:1])
    return next((node for node in scene.nodes if plain(node.name) == plain(name)), None)


def _drawn_state(session: Session, item: Node) -> bool | None:
    drawn = PixelReader().read(session.sight.capture(item.box), item.id) if _state(item) is None else []
    return next((state for state in map(_state, [item, *drawn]) if state is not None), None)
