"""What must be true afterwards, from the task's own words. The task is read afresh: no decider has a say."""

import re
from collections.abc import Collection
from dataclasses import replace

from truehand.desktop.conditions import Check
from truehand.instructions import kinds
from truehand.instructions.task import Task
from truehand.names import plain, quoted
from truehand.verifier import free_wording, idioms
from truehand.verifier.assertions.base import Assertion, Unchecked, Waited
from truehand.verifier.assertions.checks import Checked
from truehand.verifier.assertions.controls import Chosen, Clicked, Ticked
from truehand.verifier.assertions.edits import Edit
from truehand.verifier.assertions.windows import AppShows, AtAddress, Closed, Scrolled, TitleShows
from truehand.verifier.assertions.writing import Draft, Entered, Saved, Written
from truehand.verifier.plan import Plan, Requirement

_TRACELESS = re.compile(r"copy|undo|cancel|reload|save|close|quit|escape|\+[czrs]$|f5")
_BLIND = Unchecked | Clicked | Entered | TitleShows


def app_names(task: Task) -> list[str]:
    """The words that may name an app."""
    instructions = task.work.plain
    opened = [step.app for step in instructions if isinstance(step, kinds.Open)]
    return opened + [step.window for step in instructions if isinstance(step, kinds.SwitchTo)]


def derive(task: Task, apps: Collection[str]) -> Plan:
    """`apps` are those of `app_names` that are installed."""
    work, question = task.work, task.question
    if not work.text:
        return Plan(question=question, must_change=False)
    plan = _Walk(apps).through(idioms.simplify(work.plain)) if work.plain else free_wording.derive(work)
    return replace(plan, question=question, must_change=plan.must_change and not question)


class _Walk:
    """Goes through plain instructions, keeping what each leaves to be checked at the end."""

    def __init__(self, apps: Collection[str]) -> None:
        self._apps = apps
        self._required: list[Requirement] = []
        self._document = Draft()
        self._is_open_ended = False
        self._must_change = False

    def through(self, instructions: list[kinds.Instruction]) -> Plan:
        for instruction in instructions:
            self._take(instruction)
        return Plan(
            requirements=tuple(self._required), is_open_ended=self._is_open_ended, must_change=self._must_change
        )

    def _take(self, instruction: kinds.Instruction) -> None:
        if not isinstance(instruction, kinds.Wait | kinds.WaitFor | kinds.TakeScreenshot):
            self._must_change = True
        match instruction:
            case kinds.Open(name) if name not in self._apps:
                self._is_open_ended = True
                self._blindly(TitleShows(name))
            case kinds.Open(name) | kinds.SwitchTo(name):
                self._enter(name, is_new=isinstance(instruction, kinds.Open))
            case kinds.GoTo(url):
                self._drop(AtAddress)
                self._leave()
                self._document = Draft(is_exact=False)
                self._require(AtAddress(url))
            case kinds.Type() | kinds.Replace():
                self._edit(instruction)
            case kinds.Tick(target, on):
                self._drop(Ticked, target=target)
                self._require(Ticked(target, on))
            case kinds.Choose(option, source):
                self._drop(Chosen, source=source)
                self._require(Chosen(option, source))
            case kinds.Click(target, "left", 2):
                self._blindly(TitleShows(target))
            case kinds.Click(target, button):
                self._blindly(Clicked(target) if button == "left" else Unchecked(f"the click on {quoted(target)}"))
            case kinds.SaveAs(path):
                self._save(path)
            case kinds.Shortcut(name) | kinds.Press(name):
                self._command(name)
            case kinds.Scroll(direction):
                self._require(Scrolled(direction))
            case kinds.WaitFor(text, gone):
                self._await(Check("text_gone" if gone else "text_visible", text) if text.strip() else None)
            case kinds.Wait(seconds):
                self._require(Waited(seconds))
            case kinds.TakeScreenshot():
                # Every run's report holds a picture of the screen.
                self._require(Waited(0))

    def _require(self, assertion: Assertion) -> None:
        self._required.append(Requirement(assertion))

    def _drop(self, kind: type, **same: str) -> None:
        """A later instruction about the same thing has the last word."""

        def is_same(assertion: Assertion) -> bool:
            return isinstance(assertion, kind) and all(
                plain(getattr(assertion, k)) == plain(v) for k, v in same.items()
            )

        self._required = [required for required in self._required if not is_same(required.assertion)]

    def _leave(self) -> None:
        """What is on the screen may now go. What is on the disk stays."""
        self._required = [
            required if isinstance(required.assertion, Saved | Waited) else replace(required, is_superseded=True)
            for required in self._required
        ]

    def _blindly(self, assertion: Assertion) -> None:
        """A step that may have done anything to the window."""
        self._leave()
        self._document = replace(self._document, is_exact=False)
        self._require(assertion)

    def _enter(self, app: str, *, is_new: bool) -> None:
        self._required = [
            replace(required, assertion=replace(shows, in_front=False))
            if isinstance(shows := required.assertion, AppShows)
            else required
            for required in self._required
        ]
        self._document = Draft(app=app, start="blank" if is_new else "screen")
        self._require(AppShows(app, may_be_a_title=not is_new))

    def _edit(self, edit: Edit) -> None:
        field = edit.field if isinstance(edit, kinds.Type) else ""
        if plain(field) in ("", plain(self._document.app)):
            earlier = self._document
            self._document = draft = replace(earlier, edits=(*earlier.edits, edit))
            # After a blind step the focus may be in another field, which only this edit is known to reach.
            if not earlier.is_exact:
                last = self._required[-1].assertion if self._required else None
                if isinstance(last, Clicked) and isinstance(edit, kinds.Type):
                    self._required[-1] = Requirement(Entered(last.target, edit))
                self._require(Written(replace(draft, edits=(edit,))))
                return
        else:
            drafts = [
                r.assertion.draft for r in self._required if isinstance(r.assertion, Written) and not r.is_superseded
            ]
            blank = Draft(field=field, app=self._document.app)
            earlier = next((d for d in drafts if (plain(d.field), d.app) == (plain(field), blank.app)), blank)
            draft = replace(earlier, edits=(*earlier.edits, edit))
        self._required = [required for required in self._required if required.assertion != Written(earlier)]
        self._require(Written(draft))

    def _save(self, path: str) -> None:
        """The file is better evidence than the screen, where the text may be scrolled away or misread."""
        earlier = [r.assertion for r in self._required if isinstance(r.assertion, Saved)]
        same = [saved for saved in earlier if saved.draft.app == self._document.app][-1:]
        path = path or (same[0].path if same else "")
        spent = [Written(self._document), *(saved for saved in earlier if saved.path == path)]
        self._required = [required for required in self._required if required.assertion not in spent]
        self._require(Saved(path, self._document))

    def _command(self, name: str) -> None:
        self._must_change = not _TRACELESS.search(name.lower())
        if name == idioms.SAVE:
            self._save("")
        elif name == idioms.NEW:
            self._leave()
            self._document = Draft(app=self._document.app, start="blank")
        elif name == idioms.NEXT_FIELD:
            self._document = Draft(app=self._document.app, is_exact=False)
        elif name == idioms.CLOSE:
            self._close()
        else:
            self._blindly(Unchecked(quoted(name)))

    def _close(self) -> None:
        app = self._document.app
        # A file that was saved shows that its app was open.
        was_open = any(isinstance(required.assertion, Saved) for required in self._required)
        self._drop(AppShows, app=app)
        self._leave()
        self._required.append(Requirement(Closed(app), is_needed=not (app and was_open)))
        self._document = Draft(is_exact=False)

    def _await(self, check: Check | None) -> None:
        """What the task waits for is its own sign that the steps before it worked."""
        if check is None:
            return
        is_sign = any(isinstance(r.assertion, _BLIND) for r in self._required)
        self._required = [
            replace(required, is_needed=False)
            if required.is_superseded or isinstance(required.assertion, _BLIND | Scrolled)
            else required
            for required in self._required
        ]
        self._require(Checked(check, input_counts=not is_sign, must_be_new=is_sign))
