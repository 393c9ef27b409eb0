"""The kinds of check that are about the screen, the clipboard and other runs."""

from collections.abc import Sequence

from truehand.desktop import describe, phrases, urls, windows, writing
from truehand.desktop.conditions.check import CheckKind, Finding, News, YesOrNo
from truehand.desktop.conditions.controls import is_typed_into, one_named, state_of
from truehand.desktop.conditions.snapshot import Needs, Snapshot, Span
from truehand.names import quoted
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.sight import matching, stack

_FOR_AN_ELEMENT = (
    Needs(windows=stack.front),
    Needs(windows=stack.showing, offscreen=True),
    Needs(windows=stack.front, thorough=True),
)


class _Text(CheckKind):
    """The target, if any, is a part of a window's title."""

    def within(self, listed: Sequence[Window]) -> Sequence[Window]:
        return windows.matching(listed, title=self.target) if self.target else listed

    def in_view(self, shot: Snapshot) -> list[Node]:
        return shot.scene.nodes_in(*self.within(shot.scene.windows))


class TextVisible(_Text, name="text_visible"):
    def needs(self) -> Sequence[Needs]:
        return Needs(windows=self.within), Needs(windows=self.within, thorough=True)

    def is_settled(self, finding: Finding) -> bool:
        return finding.holds is True

    def find(self, shot: Snapshot) -> Finding:
        if found := phrases.showing(self.in_view(shot), self.value):
            return Finding(True, f"{found[0].id} {describe.name(found[0])} shows {quoted(self.value)}")
        nearest = ", ".join(map(describe.name, matching.nearest(self.value, self.in_view(shot), 3)))
        return Finding(False, f"{quoted(self.value)} is not on the screen" + (nearest and f"; nearest: {nearest}"))

    def news(self, span: Span) -> News:
        fresh = newly_showing(self.value, span, self.within(span.after.scene.windows))
        if not fresh:
            return News("it is not new")
        # A notice has one button at most. With more, the dialog is a question, unless the text labels a field in it.
        window = [node for node in span.after.nodes if node.window == fresh[0].window]
        is_label = any(writing.is_field(node) and phrases.count(node.name, self.value) for node in window)
        is_asked_for = is_label or sum(node.role == "button" for node in window) < 2
        is_echo = any(is_typed_into(node) and not phrases.count(node.name, self.value) for node in fresh)
        return News("", is_echo, fresh, fresh[0].window if is_asked_for else None)


def newly_showing(text: str, span: Span, within: Sequence[Window]) -> list[Node]:
    """The elements that show the text, in the windows that show it more often than they did."""

    def times(nodes: Sequence[Node]) -> int:
        return sum(max(1, phrases.count(phrases.said(node), text)) for node in nodes)

    fresh: list[Node] = []
    for window in within:
        now, was = (phrases.showing(shot.nodes_in([window]), text) for shot in (span.after, span.before))
        seen = [node for node in now if node in span.after.scene.nodes and span.was_in_view(node)]
        if times(now) > times(was):
            old = {(node.id, node.name, node.value) for node in was}
            fresh += [node for node in seen if (node.id, node.name, node.value) not in old] or seen
    return fresh


class TextGone(_Text, name="text_gone"):
    def needs(self) -> Sequence[Needs]:
        return Needs(windows=self.within), Needs(windows=self.within, thorough=True, offscreen=True)

    def is_settled(self, finding: Finding) -> bool:
        return not finding.holds

    def find(self, shot: Snapshot) -> Finding:
        text = quoted(self.value)
        if found := phrases.showing(self.in_view(shot), self.value):
            return Finding(False, f"{describe.name(found[0])} still shows {text}")
        if phrases.showing(shot.nodes_in(self.within(shot.scene.windows)), self.value):
            return Finding(None, f"{text} is only covered or scrolled away")
        if denied := phrases.showing(self.in_view(shot), self.value, denied_too=True):
            return Finding(None, f"{text} is still a part of {describe.name(denied[0])}")
        return Finding(True, f"{text} is not on the screen")

    def news(self, span: Span) -> News:
        """A text that was left behind, on another page or in another document, has not gone."""
        before, after = span.before, span.after
        was = next(iter(phrases.showing(before.nodes_in(self.within(before.scene.windows)), self.value)), None)
        if was is None:
            return News("so it was before the run")
        if after.scene.window(was.window) and was.window not in after.scene.read:
            return News("its window no longer shows")
        if "multiline" in was.states and was.handle is not None and all(node.id != was.id for node in after.nodes):
            return News("its document no longer shows")
        # A form's own words go when it is sent.
        is_sent = any(is_typed_into(node) and node.value and node.window == was.window for node in span.departed)
        return News("another page is open" if before.url != after.url and not is_sent else "")


class ElementValue(CheckKind, name="element_value"):
    may_be_empty = True

    def needs(self) -> Sequence[Needs]:
        return _FOR_AN_ELEMENT if self.target else _FOR_AN_ELEMENT[:1]

    def find(self, shot: Snapshot) -> Finding:
        node = self._element(shot)
        if node is None:
            absent = f"no one element is named {quoted(self.target)}"
            return Finding(None, absent if self.target else "no element is known to have the focus")
        if "password" in node.states:
            return Finding(None, "a password cannot be read")
        value = node.name if node.value is None and not writing.is_field(node) else node.value or ""
        holds = phrases.as_typed(value).strip() == phrases.as_typed(self.value).strip()
        return Finding(holds, f"{describe.name(node)} reads {quoted(value, 200)}")

    def news(self, span: Span) -> News:
        node = self._element(span.after)
        return super().news(span)._replace(is_input=bool(node and is_typed_into(node)), nodes=[node] if node else [])

    def _element(self, shot: Snapshot) -> Node | None:
        if not self.target:
            return shot.scene.focused
        pools = (shot.scene.nodes_in(*stack.front(shot.scene.windows)), shot.scene.nodes, shot.nodes)
        filters = (lambda node: node.value is not None or writing.is_field(node), None)
        return next(filter(None, (one_named(self.target, pool, among) for among in filters for pool in pools)), None)


class ElementChecked(YesOrNo, name="element_checked"):
    def fault(self) -> str:
        return super().fault() if self.has_a_truth else "takes the value true or false"

    def needs(self) -> Sequence[Needs]:
        first = Needs(windows=stack.front, menus=len(matching.menu_path(self.subject)) > 1)
        return first, Needs(windows=stack.showing, offscreen=True, menus=True), _FOR_AN_ELEMENT[-1]

    def find(self, shot: Snapshot) -> Finding:
        state = state_of(self.subject, shot)
        if state is None:
            return Finding(None, f"no one control named {quoted(self.subject)} has a state that can be read")
        return Finding(state == self.wanted, f"{quoted(self.subject)} is {'checked' if state else 'not checked'}")

    def news(self, span: Span) -> News:
        return super().news(span)._replace(is_input=True)


class WindowTitle(CheckKind, name="window_title"):
    """The target, if any, is an app."""

    def needs(self) -> Sequence[Needs]:
        return (Needs(),)

    def find(self, shot: Snapshot) -> Finding:
        found = self._titled(shot)
        titles = ", ".join(quoted(window.title) for window in found or shot.windows) or "none"
        absent = f"no window is titled {quoted(self.value)}; the windows are {titles}"
        return Finding(bool(found), f"there is a window {titles}" if found else absent)

    def news(self, span: Span) -> News:
        return super().news(span)._replace(window=next((window.id for window in self._titled(span.after)), None))

    def _titled(self, shot: Snapshot) -> list[Window]:
        return windows.matching(shot.windows, title=self.value, app=self.target)


class WindowGone(WindowTitle, name="window_gone"):
    def find(self, shot: Snapshot) -> Finding:
        is_there, detail = super().find(shot)
        return Finding(not is_there, detail)


class Url(CheckKind, name="url"):
    def needs(self) -> Sequence[Needs]:
        return (Needs(windows=stack.front, address=True),)

    def find(self, shot: Snapshot) -> Finding:
        if shot.url is None:
            return Finding(None, "the active window shows no page whose address can be read")
        return Finding(urls.leads_to(self.value, shot.url), f"the address is {quoted(shot.url, 200)}")


class Clipboard(CheckKind, name="clipboard"):
    may_be_empty = True

    def needs(self) -> Sequence[Needs]:
        return (Needs(clipboard=True),)

    def find(self, shot: Snapshot) -> Finding:
        if shot.clipboard is None:
            return Finding(None, "the clipboard cannot be read")
        holds = phrases.contains(shot.clipboard, self.value) if self.value else not shot.clipboard
        return Finding(holds, f"the clipboard holds {quoted(shot.clipboard)}")


class RunFinished(CheckKind, name="run_finished"):
    def needs(self) -> Sequence[Needs]:
        return (Needs(runs=(self.value,)),)

    def find(self, shot: Snapshot) -> Finding:
        if (run := shot.runs.get(self.value)) is None:
            return Finding(None, "a run cannot be checked from inside one")
        detail = f"its status is {run['status']} after {run['steps']} steps. {run['message']}"
        return Finding(run["status"] != "running", detail)
