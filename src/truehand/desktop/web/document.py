"""The current tab's page, as the desktop sees it: its window, and its elements as nodes in desktop pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from truehand import limits
from truehand.browser.elements import DomElement, Option, Rect, View
from truehand.desktop import describe
from truehand.desktop.targets import Filter, Query
from truehand.desktop.values import Element
from truehand.desktop.web.tabs import Link
from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.names import quoted
from truehand.nodes import Node
from truehand.safety import apps
from truehand.safety.intent import Intent, Verb
from truehand.safety.secrets import is_secret_name
from truehand.sight import matching
from truehand.sight.labels import tie_labels
from truehand.sight.scene import Scene

_LONGEST_QUERY = 2000
_MOST_CANDIDATES = 8


@dataclass(frozen=True, slots=True)
class _Handle:
    key: str
    element: DomElement = field(compare=False, repr=False)


class Document:
    """Lasts for one look: the window is measured once. It cannot be had for Truehand's own pages."""

    def __init__(self, link: Link) -> None:
        from truehand.browser.dom import Dom

        self.link = link
        self.session = link.session
        self.tab = link.tabs()[0]
        _refuse_ours(self.tab.title)
        self.page = link.page(self.tab)
        self.page.require_no_dialog()
        self.dom = Dom(self.page, apps.is_ours)
        # The port hears of a new title late.
        self.title = self.dom.title()
        _refuse_ours(self.title)
        self.window = link.window(self.tab)

    @cached_property
    def scene(self) -> Scene:
        return self.session.sight.look(lambda windows: [self.window] if self.window else [])

    def box(self, rect: Rect) -> Box:
        view, area = self._placement
        scale = view.pixel_ratio * view.pinch_scale
        left, top = area.x + (rect.x - view.pinch_x) * scale, area.y + (rect.y - view.pinch_y) * scale
        return Box.from_edges(
            round(left), round(top), round(left + rect.width * scale), round(top + rect.height * scale)
        )

    def node(self, element: DomElement) -> Node:
        return self._node(element, self.box(element.rect if element.in_view.is_empty else element.in_view))

    def bare_node(self, element: DomElement) -> Node:
        """With its place in the page. Placing it on the desktop would take a look at the window."""
        return self._node(element, Box(*map(round, element.rect)))

    def described(self, element: DomElement) -> Element:
        return describe.element(self.node(element), self.scene, self.session.viewport())

    def is_secret(self, element: DomElement) -> bool:
        """A "show password" button turns the field into an ordinary one."""
        names = f"{element.name} {element.selector.rpartition(' ')[2]}"
        is_named_so = "editable" in element.states and is_secret_name(names)
        return "password" in element.states or is_named_so or (element.value or None) in self.session.secrets

    def line(self, element: DomElement) -> str:
        """`textbox "Name" = "Ada" @320,48 "#name"`."""
        node = self.node(element)
        said = describe.line(node, self.session.viewport()).strip()
        if element.in_view.is_empty or not self.is_on_screen:
            said = f"{said.removesuffix('(on another monitor)').rsplit(' @', 1)[0].strip()} (out of view)"
        return f"{said} {quoted(element.selector, 1000)}"

    @property
    def is_on_screen(self) -> bool:
        return self.window is not None and not self.window.minimized

    def intent(self, verb: Verb, *elements: DomElement, text: str = "") -> Intent:
        """A control counts under its accessible name and under what it shows, which may differ."""
        controls = []
        for element in elements:
            node = replace(self.node(element), id=element.key)
            controls += [
                replace(node, name=name) for name in dict.fromkeys((element.name, element.caption or node.name))
            ]
        # The tree marks the default button of every form; the DOM knows which is this field's.
        around = [replace(node, states=node.states - {"default"}) for node in self.scene.nodes]
        choices: list[Option] | None = None
        if elements:
            submit, highlighted, question = self.dom.surroundings(elements[-1])
            for name in {submit.name, submit.caption} if submit else ():
                around.append(replace(controls[0], role="button", name=name, states=frozenset({"default"})))
            if highlighted:
                around.append(replace(self.node(highlighted), role="option", states=frozenset({"selected"})))
            if question:
                around.append(replace(controls[0], role="dialog", name=question))
            choices = self.dom.options(elements[-1]) if verb == "type" and elements[-1].input_type == "select" else None
        labels = tuple(option.label for option in choices or ())
        return replace(
            self.bare_intent(verb), controls=tuple(controls), around=tuple(around), text=text, choices=labels
        )

    def bare_intent(self, verb: Verb) -> Intent:
        """For input that is aimed at no element."""
        windows = (self.window,) if self.window else ()
        return Intent(verb=verb, windows=windows, url=self.page.raw.url, page_title=self.title)

    def find(self, selector: str, text: str, prefer: Filter | None = None) -> DomElement:
        """The one element that shows and matches what was given: a selector, a name, or both."""
        wanted = " and ".join(quoted(part) for part in (selector, text) if part)
        words = matching.key_words(text)
        matches = (
            self.dom.select(selector, words) if selector else self.dom.named(words) if words else self.dom.controls()
        )
        found = [element for element in matches if element.shows]
        if text:
            found = self._best(found, text, prefer)
        if len(found) == 1:
            return found[0]
        if found:
            raise TruehandError(
                "ambiguous", f"{len(found)} elements match {wanted}. Give a selector:{self._list(found)}"
            )
        if matches and not text:
            raise TruehandError("not_found", f"{wanted} matches only hidden elements.")
        others = {each.key: each for each in (*matches, *self.dom.controls()) if each.shows}.values()
        nodes = [node for node in map(self.node, others) if prefer is None or prefer(node)]
        nearest = map(element_of, matching.nearest(text, nodes, _MOST_CANDIDATES))
        raise TruehandError("not_found", f"Nothing on the page matches {wanted}. Nearest:{self._list(list(nearest))}")

    def _best(self, elements: list[DomElement], text: str, prefer: Filter | None) -> list[DomElement]:
        """By the matcher of the screen. A control goes by its accessible name and by what it shows."""
        nodes = [
            replace(self.bare_node(element), name=name)
            for element in elements
            for name in dict.fromkeys((element.name, element.caption or element.name))
        ]
        found = Query(text).best(nodes, prefer)
        if prefer and found and not any(map(prefer, found)):
            # The text is no <label>, but may stand beside a field all the same.
            fields = [self.bare_node(each) for each in self.dom.unnamed_fields()]
            found = list(filter(prefer, matching.best(text, tie_labels([*found, *fields])))) or found
        return list({element.key: element for element in map(element_of, found)}.values())

    def _node(self, element: DomElement, box: Box) -> Node:
        is_secret = self.is_secret(element)
        return Node(
            role=element.role,
            name=element.name,
            box=box,
            source="accessibility",
            value=None if is_secret else element.value,
            states=element.states | {"password"} if is_secret else element.states,
            description=element.description,
            window=self.window.id if self.window else 0,
            handle=_Handle(element.key, element),
        )

    def _list(self, elements: Sequence[DomElement]) -> str:
        return "".join(f"\n{self.line(element)}" for element in elements[:_MOST_CANDIDATES]) or " no controls."

    @cached_property
    def _placement(self) -> tuple[View, Box]:
        """Where the viewport lies. Bars above it and panels beside it come and go, so it is measured each time."""
        view = self.dom.view()
        width, height = round(view.width * view.pixel_ratio), round(view.height * view.pixel_ratio)
        slack = 2 * view.pixel_ratio + 1
        for node in (*self.scene.nodes, *self.scene.covered):
            fits = abs(node.box.width - width) <= slack and abs(node.box.height - height) <= slack
            if fits and node.role in ("document", "canvas") and node.source == "accessibility":
                return view, node.box
        # With no tree, the page is taken to fill the bottom of the window, inside an even border.
        outer = self.window.box if self.window else Box(0, 0, width, height)
        border = (outer.width - width) // 2
        border = border if 0 <= border <= 8 * view.pixel_ratio else 0
        return view, Box(outer.x + border, outer.bottom - border - height, width, height)


def check_query(**given: str) -> None:
    """At least one must say something."""
    for name, text in given.items():
        limits.check_text(name, text, _LONGEST_QUERY)
    if not any(text.strip() for text in given.values()):
        raise TruehandError("bad_arguments", f"Give {' or '.join(given)}. cdp_page_context lists what the page has.")


def element_of(node: Node) -> DomElement:
    """The element behind a node that a `Document` made."""
    assert isinstance(node.handle, _Handle)
    return node.handle.element


def _refuse_ours(title: str) -> None:
    if apps.is_ours(title):
        raise TruehandError(
            "blocked", "This tab is Truehand's own dashboard, which only a person may use. Switch to another tab."
        )
