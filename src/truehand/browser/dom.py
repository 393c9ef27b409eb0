"""Reads a tab's documents, in all of its frames and open shadow roots, through dom.js."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from importlib import resources
from typing import Any, Literal

from playwright import async_api as playwright

from truehand.browser.automation import reason
from truehand.browser.elements import DomElement, Hit, Option, Outline, Pane, Rect, Scroller, Surroundings, View
from truehand.browser.page import Page
from truehand.errors import TruehandError
from truehand.names import quoted

_LIBRARY = resources.files(__package__).joinpath("dom.js").read_text(encoding="utf-8")
_CALL = f"([name, ...args]) => (\n{_LIBRARY})[name](...args)"
_CALL_ON = f"(subject, [name, ...args]) => (\n{_LIBRARY})[name](subject, ...args)"
_FRAME_SECONDS = 3.0
_SCRIPT_SECONDS = 30.0
# The middle first, then towards each corner.
_SPOTS = ((0.5, 0.5), (0.2, 0.2), (0.8, 0.2), (0.2, 0.8), (0.8, 0.8))


class Dom:
    def __init__(self, page: Page, is_off_limits: Callable[[str], bool]) -> None:
        """A frame whose title `is_off_limits` is left out, with all that is in it."""
        self._page = page
        self._is_off_limits = is_off_limits

    def title(self) -> str:
        """It is asked first, so it is the one that meets a navigation under way, and then asks the new page."""
        try:
            return str(self._call(self._page.raw.main_frame, "title"))
        except TruehandError as error:
            if error.code != "stale":
                raise
        return str(self._call(self._page.raw.main_frame, "title"))

    def view(self) -> View:
        return View(*self._call(self._page.raw.main_frame, "view"))

    def select(self, selector: str, words: Sequence[str] = ()) -> list[DomElement]:
        """The selector's matches whose name or text holds all of the `words`, which are in lower case."""
        return self._elements(self._in_each(lambda frame: _on_matches(frame, selector, "describeAll", words)))

    def named(self, words: Sequence[str]) -> list[DomElement]:
        """The controls and texts that hold all of the `words`. Of very many, those with the least besides."""
        return self._elements(self._in_each(lambda frame: frame.evaluate(_CALL, ["named", words])))

    def unnamed_fields(self) -> list[DomElement]:
        return self._elements(self._in_each(lambda frame: frame.evaluate(_CALL, ["unnamedFields"])))

    def new_text(self) -> list[str]:
        """The text that the top document has gained since the last call."""
        return list(dict.fromkeys(filter(None, self._call(self._page.raw.main_frame, "newText"))))

    def controls(self) -> list[DomElement]:
        return self._elements(self._in_each(lambda frame: frame.evaluate(_CALL, ["controls"])))

    def focused(self) -> DomElement | None:
        """A frame forgets its active element when the focus leaves it, so at most one has any."""
        answers = self._in_each(lambda frame: frame.evaluate(_CALL, ["focused"]))
        return next((_element(pane, told) for pane, told in answers if told), None)

    def text(self, selector: str) -> str | None:
        """None if nothing matches."""
        answers = self._in_each(lambda frame: _on_matches(frame, selector, "texts"))
        texts = [text for _, told in answers for text in told]
        return "\n".join(filter(None, texts)) if texts else None

    def outlines(self) -> list[Outline]:
        """Of each frame, the top one first."""
        answers = self._in_each(lambda frame: frame.evaluate(_CALL, ["outline"]))
        return [Outline(**told | {"fields": self._elements([(pane, told["fields"])])}) for pane, told in answers]

    def height(self) -> int:
        """Of the whole page, in its own pixels."""
        return int(self._call(self._page.raw.main_frame, "height"))

    def picture(self) -> bytes:
        """A JPEG of the whole page, in its own pixels."""
        return self._page.ask(self._page.raw.screenshot(type="jpeg", full_page=True, scale="css", caret="initial"))

    def passwords(self) -> set[str]:
        return {value for _, told in self._in_each(lambda f: f.evaluate(_CALL, ["passwords"])) for value in told}

    def current(self, element: DomElement) -> DomElement:
        """Raises `stale` if it has gone."""
        pane = next((pane for pane in self._page.ask(self._panes()) if pane.frame is element.pane.frame), element.pane)
        return _element(pane, self._on(element, "describe"))

    def content(self, element: DomElement) -> str:
        """What a field holds, even a password: to compare, never to show."""
        return str(self._on(element, "content") or "")

    def surroundings(self, element: DomElement) -> Surroundings:
        submit, highlighted, question = self._on(element, "surroundings")
        pane = element.pane
        return Surroundings(submit and _element(pane, submit), highlighted and _element(pane, highlighted), question)

    def aim(self, element: DomElement) -> Hit | None:
        """A point where a click reaches the element, or else what covers it. None if it is out of view."""
        x, y, width, height = element.in_view
        first = None
        for across, down in _SPOTS if width and height else ():
            hit = self.hit(element, x + width * across, y + height * down)
            if hit and hit.reaches:
                return hit
            first = first or hit
        return first

    def hit(self, element: DomElement, x: float, y: float) -> Hit | None:
        """Each frame around the element must let the click through too."""
        pane, key = element.pane, element.key
        innermost: Hit | None = None
        while True:
            told = self._call(pane.frame, "hit", key, *pane.inward(x, y))
            hit = Hit(x, y, told[0], _element(pane, told[1])) if told else None
            if not (hit and hit.reaches):
                return hit
            innermost = innermost or hit
            if pane.parent is None:
                return innermost
            pane, key = pane.parent, pane.owner_key

    def reveal(self, element: DomElement) -> None:
        self._on(element, "reveal")

    def focus(self, element: DomElement, caret: Literal["all", "end"]) -> bool:
        """Select all of its text, or go to the end of it. False if it did not take the focus."""
        return bool(self._on(element, "focus", caret))

    def new_line(self, element: DomElement) -> None:
        """In the field of several lines that has the focus."""
        self._page.send(element.pane.frame.evaluate(_CALL, ["newLine"]))

    def sanitized(self, element: DomElement, value: str) -> str:
        """What the input would hold if it were set to `value`: nothing if that is invalid, or the nearest in range."""
        return str(self._on(element, "sanitized", value))

    def options(self, element: DomElement) -> list[Option] | None:
        """None unless it is a `<select>`."""
        told = self._on(element, "options")
        return None if told is None else [Option(*option) for option in told]

    def set(self, element: DomElement, name: str, value: str | int) -> None:
        """For controls whose keys differ by locale or system. The page gets `input` and `change` events."""
        self._page.send(element.pane.frame.evaluate(_CALL, ["set", element.key, name, value]))

    def scroller(self, *, across: bool) -> Scroller | None:
        """The largest thing in view that scrolls that way."""
        answers = self._in_each(lambda frame: frame.evaluate(_CALL, ["scroller", across]))
        found = [(pane, told[0], told[1]) for pane, told in answers if told and not pane.clip.is_empty]
        if not found:
            return None
        pane, key, _ = max(found, key=lambda each: each[2])
        return Scroller(pane, key, across)

    def scroll(self, scroller: Scroller, by: float = 0) -> tuple[int, int]:
        """How far it is scrolled afterwards, and how far it can be."""
        position, end = self._call(scroller.pane.frame, "scroll", scroller.key, scroller.is_across, by)
        return round(position), round(end)

    def evaluate(self, script: str) -> Any:
        async def run() -> Any:
            try:
                return await self._page.raw.evaluate(script)
            except playwright.Error as error:
                raise TruehandError("failed", f"The script ended with {quoted(reason(error), 600)}.") from None

        return self._page.ask(run(), _SCRIPT_SECONDS)

    def _call(self, frame: playwright.Frame, name: str, *args: object) -> Any:
        return self._page.ask(frame.evaluate(_CALL, [name, *args]))

    def _on(self, element: DomElement, name: str, *args: object) -> Any:
        return self._call(element.pane.frame, name, element.key, *args)

    def _elements(self, answers: list[tuple[Pane, Any]]) -> list[DomElement]:
        return [_element(pane, each) for pane, told in answers for each in told]

    def _in_each(self, question: Callable[[playwright.Frame], Awaitable[Any]]) -> list[tuple[Pane, Any]]:
        async def of_child(pane: Pane) -> list[tuple[Pane, Any]]:
            return [(pane, await question(pane.frame))]

        async def of_all() -> list[tuple[Pane, Any]]:
            top, *children = await self._panes()
            return [(top, await question(top.frame)), *await _those_that_answer(list(map(of_child, children)))]

        return self._page.ask(of_all())

    async def _panes(self) -> list[Pane]:
        frame = self._page.raw.main_frame
        width, height, *_ = await frame.evaluate(_CALL, ["view"])
        return await self._with_children(Pane(frame=frame, clip=Rect(0, 0, width, height)))

    async def _with_children(self, pane: Pane) -> list[Pane]:
        async def branch(frame: playwright.Frame) -> list[Pane]:
            owner = await frame.frame_element()
            place = await owner.evaluate(_CALL_ON, ["frame"])
            await owner.dispose()
            if not place["shows"] or self._is_off_limits(await frame.evaluate(_CALL, ["title"])):
                return []
            width, height, *_ = await frame.evaluate(_CALL, ["view"])
            area = pane.outward(Rect(place["x"], place["y"], width * place["scale"], height * place["scale"]))
            child = Pane(
                frame=frame,
                clip=area.intersect(pane.clip),
                x=area.x,
                y=area.y,
                scale=pane.scale * place["scale"],
                parent=pane,
                owner_key=place["key"],
            )
            return await self._with_children(child)

        # A lazy frame that has not loaded has no address, and would never answer.
        return [pane, *await _those_that_answer([branch(frame) for frame in pane.frame.child_frames if frame.url])]


async def _those_that_answer(questions: list[Awaitable[list[Any]]]) -> list[Any]:
    """A frame that is stuck, or goes just then, must not take the rest of the page with it."""
    limited = (asyncio.wait_for(question, _FRAME_SECONDS) for question in questions)
    answers = await asyncio.gather(*limited, return_exceptions=True)
    return [each for answer in answers if isinstance(answer, list) for each in answer]


async def _on_matches(frame: playwright.Frame, selector: str, name: str, *args: object) -> Any:
    try:
        return await frame.locator(f"css={selector}").evaluate_all(_CALL_ON, [name, *args])
    except playwright.Error as error:
        if "selector" not in reason(error).lower() and "SyntaxError" not in error.message:
            raise
        raise TruehandError("bad_arguments", f"selector {quoted(selector)} is not valid CSS.") from None


def _element(pane: Pane, told: dict[str, Any]) -> DomElement:
    placed: dict[str, Any] = {"rect": pane.outward(Rect(*told["rect"])), "states": frozenset(told["states"])}
    return DomElement(pane=pane, **told | placed)
