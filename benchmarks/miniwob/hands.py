"""What a policy may use: Truehand's public tools, without the `cdp_*` ones."""

import json
from typing import NamedTuple

from rapidfuzz import fuzz

from benchmarks.miniwob.episodes import SCALE
from truehand import tools

_INSTRUCTION_HEIGHT = 50 * SCALE
_PAGE_WIDTH, _PAGE_HEIGHT = 160 * SCALE, 210 * SCALE


class Stuck(Exception):
    pass


class Thing(NamedTuple):
    id: str
    role: str
    name: str
    value: str | None
    x: float
    y: float
    width: float
    height: float

    @property
    def text(self):
        return self.value or self.name

    @property
    def center(self):
        return self.x + self.width / 2, self.y + self.height / 2

    def is_beside(self, other):
        return other.y <= self.center[1] <= other.y + other.height


class Hands:
    def __init__(self, session):
        self._session = session
        self.log = []
        bounds = json.loads(self.call("get_active_window").text)["bounds"]
        self.left, self.top = bounds["x"], bounds["y"] + _INSTRUCTION_HEIGHT
        self.middle = (self.left + _PAGE_WIDTH / 2, bounds["y"] + (_PAGE_HEIGHT + _INSTRUCTION_HEIGHT) / 2)

    def call(self, tool, **args):
        assert not tool.startswith("cdp_")
        result = tools.call(self._session, tool, args)
        self.log.append(f"{tool} {args} -> {result.bare_text[:900]}")
        if result.code:
            raise Stuck(result.bare_text.partition("\n")[0])
        return result

    def things(self, *roles):
        """What shows below the instruction, from the top down."""
        elements = self.call("read_screen").data["elements"]
        found = [Thing(e["id"], e["role"], e["name"], e["value"], *e["box"]) for e in elements]
        found = [thing for thing in found if thing.y >= self.top - 2 and thing.role != "canvas"]
        return sorted((t for t in found if not roles or t.role in roles), key=lambda t: (t.center[1] // 12, t.x))

    def find(self, text, *roles, among=None):
        """The thing whose text is most like this one, if any is at all like it."""
        things = self.things(*roles) if among is None else among

        def likeness(thing):
            shown = thing.text.strip()
            return max(fuzz.ratio(text, shown), fuzz.ratio(text, shown[-len(text) :]) - 10)

        best = max(things, key=likeness, default=None)
        return best if best and likeness(best) >= 70 else None

    def need(self, text, *roles):
        if thing := self.find(text, *roles):
            return thing
        raise Stuck(f"{text!r} is not on the page")

    def click(self, target, *roles):
        thing = self.need(target, *roles) if isinstance(target, str) else target
        return self.call("smart_click", target=thing.id)

    def click_at(self, x, y, **options):
        return self.call("mouse_click", x=x, y=y, **options)

    def fill(self, field, text):
        return self.call("smart_type", target=field.id, text=text, replace=True)

    def press(self, *keys):
        return [self.call("key_press", key=key) for key in keys][-1]

    def drag(self, start, end):
        self.call("mouse_drag", startX=start[0], startY=start[1], endX=end[0], endY=end[1])

    def scroll(self, direction="down", amount=1):
        """Whether anything moved."""
        x, y = self.middle
        return self.call("mouse_scroll", x=x, y=y, direction=direction, amount=amount).data["outcome"] != "unchanged"

    def fields(self):
        return self.things("textbox", "spinbutton", "searchbox")

    def submit(self):
        self.click(self.find("Submit", "button") or "Submit")
