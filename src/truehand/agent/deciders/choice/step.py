"""One step of a chooser: the ballot for the present screen, and the calls that its answers come to."""

import re
from collections.abc import Iterator, Sequence

from truehand.agent.deciders.choice import actions, pointing
from truehand.agent.deciders.choice.guarantee import COPY_LINK, Guarantee
from truehand.agent.deciders.choice.pointing import Spot
from truehand.agent.deciders.choice.tally import Tally, Unsure
from truehand.agent.deciders.choice.targets import NO_OPTION
from truehand.agent.decisions import Act, Progress
from truehand.desktop import clipboard, conditions, describe, seeing, windows, writing
from truehand.desktop.session import Session
from truehand.models.choice import NONE, Ballot, Option, Question, Reach
from truehand.names import plain, quoted
from truehand.platforms.base import App, Window
from truehand.sight import stack

_SCREEN_CHARACTERS = 6000
_RECALLED_STEPS = 20
_FIT_FOR_A_LABEL = re.compile(r'[^"\\\n\t]{1,80}')
_PRESSES: dict[str, dict[str, object]] = {"click": {}, "double_click": {"count": 2}, "right_click": {"button": "right"}}
_QUESTIONS = {
    "text": "If the next step types, which text should it type?",
    "site": "If the next step opens a website, which one?",
    "app": "If the next step opens an app, which one?",
}


class ChoiceStep:
    def __init__(self, progress: Progress, guarantee: Guarantee, reach: Reach, tally: Tally) -> None:
        self._session = session = progress.session
        self._inputs, self._tally = guarantee.inputs, tally
        self._scene, nodes = seeing.read(session, stack.front)
        self._pointing = pointing.best_for(reach, progress.task, session, self._scene, nodes)

        # What a plain instruction has typed is not typed again.
        typed = {t.act.args.get("text") for t in progress.taken if t.decider != "choice" and not t.result.code}
        texts = [text for text in self._inputs.texts if text not in typed]
        apps = [name for name, app in self._inputs.apps.items() if not is_in_front(session, app)]
        offered = actions.possible(guarantee, self._scene, can_point=bool(self._pointing), texts=texts, apps=apps)
        lists = {"text": texts if any(o.label == "type" for o in offered) else [], "site": self._inputs.sites}
        self._values = {
            name: _labelled(values[: reach.most_options - 1])
            for name, values in (lists | {"app": apps}).items()
            if values
        }

        questions = {"action": Question("choice", "What is the next step towards the task?", offered)}
        if self._pointing:
            questions |= {"target": self._pointing.question, "presence": pointing.PRESENT}
        questions |= {name: _question(name, values) for name, values in self._values.items()}
        self.ballot = Ballot(
            task=progress.task,
            questions=questions,
            steps=_history(progress),
            screen=seeing.listing(self._scene, nodes, session.viewport())[:_SCREEN_CHARACTERS],
            image=self._pointing.picture() if self._pointing and reach.sees else None,
        )

    def acts(self, action: str) -> Iterator[Act]:
        """Every answer is weighed before the first call, and each later call waits for the one before."""
        least = actions.ACTIONS[action].least
        match action:
            case "click" | "double_click" | "right_click":
                spot = self._spot(least)
                yield Act(spot.tool, spot.args | _PRESSES[action])
            case "type" | "type_and_enter":
                text = self._value("text", least) + ("\n" if action == "type_and_enter" else "")
                yield from _typing(text, self._spot(least))
            case "enter" | "escape" | "tab":
                yield Act("key_press", {"key": action})
            case "back" | "paste":
                yield Act("shortcuts_execute", {"intent": action})
            case "scroll_down" | "scroll_up":
                yield Act("mouse_scroll", self._middle() | {"direction": action.removeprefix("scroll_"), "amount": 5})
            case "open_website":
                yield Act("navigate_browser", {"url": self._value("site", least)})
            case "open_app":
                yield bring_up(self._session, self._inputs.apps[self._value("app", least)])
            case "copy_link":
                yield from self._copying(self._spot(least))
            case "copy_page_link":
                address = conditions.address_of(self._session, self._scene)
                if address is None:
                    raise Unsure("the address of this page cannot be read")
                yield Act("write_clipboard", {"text": address})
            case "wait":
                yield Act("wait", {"seconds": 1})

    def _value(self, name: str, least: float) -> str:
        return self._values[name][self._tally.choice(name, least)]

    def _spot(self, least: float) -> Spot:
        assert self._pointing
        pointing.require_present(self._tally, least)
        return self._pointing.spot(self._tally, self.ballot, least)

    def _middle(self) -> dict[str, object]:
        viewport, active = self._session.viewport(), self._scene.active
        shown = active.box.intersect(viewport.area) if active else viewport.area
        x, y = viewport.to_image((shown if shown.area else viewport.area).center)
        return {"x": x, "y": y}

    def _copying(self, link: Spot) -> Iterator[Act]:
        session = self._session

        def command() -> str | None:
            scene = session.sight.look(lambda listed: [window for window in listed if window.kind == "popup"])
            return next((node.id for node in scene.nodes if COPY_LINK.fullmatch(plain(node.name))), None)

        # Otherwise the same link, copied earlier by the user, could not be told from a copy that failed.
        if (clipboard.read(session) or "").startswith("http"):
            yield Act("write_clipboard", {"text": ""})
        yield Act(link.tool, link.args | {"button": "right"})
        found = session.poll(command, 2)
        yield Act("smart_click", {"target": found}) if found else Act("key_press", {"key": "escape"})


def is_in_front(session: Session, app: App) -> bool:
    return any(window.active for window in _windows_of(session, app))


def bring_up(session: Session, app: App) -> Act:
    """An app that is running is not started again."""
    running = _windows_of(session, app)
    if running:
        return Act("focus_window", {"processId": running[0].pid})
    return Act("open_app", {"name": app.name})


def _windows_of(session: Session, app: App) -> list[Window]:
    names = [app.name, *(re.split(r"[/\\]", program)[-1] for program in app.command[:1] if len(app.command) == 1)]
    listed = stack.applications(session.sight.windows())
    return [window for window in listed if any(windows.is_of_app(window, name) for name in names)]


def _typing(text: str, spot: Spot) -> Iterator[Act]:
    node = spot.node
    if node and writing.is_field(node):
        # A document is added to. A one-line field gets the text alone, so that words cannot be joined up in it.
        is_line = "multiline" not in node.states and node.role != "terminal" and node.source == "accessibility"
        yield Act("smart_type", {"text": text, "target": node.id} | ({"replace": True} if is_line else {}))
    elif node.source == "accessibility" and node.role not in ("cell", "canvas") if node else "target" in spot.args:
        raise Unsure(f"{describe.name(node) if node else 'a menu command'} takes no text")
    else:
        yield Act(spot.tool, spot.args)
        yield Act("type_text", {"text": text})


def _labelled(values: Sequence[str]) -> dict[str, str]:
    """Each is its own label, unless it is long, needs escaping, or could be taken for another."""
    return {
        value if _FIT_FOR_A_LABEL.fullmatch(value) and not value.startswith(("#", NONE)) else f"#{number}": value
        for number, value in enumerate(values, 1)
    }


def _question(name: str, values: dict[str, str]) -> Question:
    options = [Option(label, "" if label == value else quoted(value, 300)) for label, value in values.items()]
    return Question("choice", _QUESTIONS[name], (*options, NO_OPTION))


def _history(progress: Progress) -> tuple[str, ...]:
    told = [
        f"{number}. {taken.act.tool}: {taken.result.bare_text.partition(chr(10))[0][:300]}"
        for number, taken in enumerate(progress.taken, 1)
    ]
    refusals = [
        f"The task was claimed done, and that was rejected: {verdict.reason}" for verdict in progress.rejections
    ]
    return (*told[-_RECALLED_STEPS:], *refusals[-1:])
