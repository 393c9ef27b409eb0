"""Assertions about typed text: that it is in the right field, and that it reached its file."""

from dataclasses import dataclass
from typing import Literal

from rapidfuzz import fuzz

from truehand.desktop import describe, windows, writing
from truehand.desktop.conditions.check import TRUTHS
from truehand.desktop.conditions.controls import is_typed_into, one_named
from truehand.desktop.conditions.screen_kinds import newly_showing
from truehand.desktop.conditions.snapshot import Snapshot
from truehand.instructions import kinds
from truehand.names import quoted
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.safety.secrets import is_secret_name
from truehand.verifier import titles
from truehand.verifier.assertions.base import Assessment
from truehand.verifier.assertions.controls import Clicked, Ticked
from truehand.verifier.assertions.edits import Edit, compare
from truehand.verifier.assertions.windows import windows_of
from truehand.verifier.evidence import Evidence
from truehand.verifier.vetoes.entries import is_same_value

_MISREAD_RATIO = 80


@dataclass(frozen=True, slots=True)
class Draft:
    """The edits made to one field or document."""

    edits: tuple[Edit, ...] = ()
    field: str = ""
    app: str = ""
    start: Literal["screen", "blank", "file", "file or blank"] = "screen"
    is_exact: bool = True
    """False once a click or key may have moved the focus or changed the text."""

    def windows(self, snapshot: Snapshot, evidence: Evidence) -> list[Window]:
        if self.app:
            found = windows_of(self.app, snapshot, evidence)
            # Text that was meant for the document is not to be looked for in a dialog.
            found = [window for window in found if window.kind == "normal" or not self.is_exact] or found
            return [window for window in found if window.active] or found
        first = evidence.before.scene.active
        same = [window for window in snapshot.windows if first and window.id == first.id and self.is_exact]
        return same or [window for window in snapshot.windows if window.active]


def _document(nodes: list[Node]) -> Node | None:
    areas = [node for node in nodes if is_typed_into(node) and "multiline" in node.states]
    return max(areas, key=lambda node: node.box.area, default=None)


def _line_lost(old: str, new: str) -> str:
    """`eggs` added before `milk` must not make `eggsmilk`."""
    kept = {line.strip() for line in new.splitlines()}
    return next((line for line in old.splitlines() if line.strip() and line.strip() not in kept), "")


def _earlier(node: Node, evidence: Evidence) -> Node | None:
    fields = [old for old in evidence.before.nodes if old.window == node.window and writing.is_field(old)]
    same = [old for old in fields if old.id == node.id]
    return next(
        iter(same or [old for old in fields if node.source != "accessibility" and old.box.contains(node.box.center)]),
        None,
    )


@dataclass(frozen=True, slots=True)
class Written:
    draft: Draft

    def assess(self, evidence: Evidence) -> Assessment:
        fields = self._fields(evidence)
        if not fields:
            return self._without_a_field(evidence)
        found = [self._assess_field(field, evidence) for field in fields]
        best = next((one for one in found if one.standing == "proven"), found[0])
        if best.standing == "broken" and not self.draft.field and self._spans_paragraphs(fields[0], evidence):
            return Assessment("unknown", "the text lies in several paragraphs")
        return best

    def _spans_paragraphs(self, field: Node, evidence: Evidence) -> bool:
        """A word processor makes a field of each paragraph."""
        texts = [n.value or "" for n in evidence.after.nodes if n.window == field.window and "multiline" in n.states]
        return len(texts) > 1 and compare("\n".join(texts), [], self.draft.edits, is_exact=False).standing == "proven"

    def _fields(self, evidence: Evidence) -> list[Node]:
        """Where the text should be. There are several only where a key has moved the focus."""
        after, draft = evidence.after, self.draft
        own = draft.windows(after, evidence)
        if draft.field:
            for nodes in (after.nodes_in(own), after.nodes, evidence.departed):
                if field := one_named(draft.field, [node for node in nodes if writing.is_field(node)]):
                    return [field]
            # "Into Mousepad" names an app.
            own = windows.matching(after.windows, app=draft.field)
        fields = [node for node in after.nodes_in(own) if is_typed_into(node) or "password" in node.states]
        # A sheet's cell is a field only while it is edited.
        held = {node.id: node.value for node in evidence.before.nodes}
        fields += [
            n for n in after.nodes_in(own) if n.role == "cell" and n.value and n.value != held.get(n.id, n.value)
        ]
        if not draft.is_exact:
            return sorted(fields, key=lambda node: "focused" not in node.states)
        first = evidence.before.scene.focused
        kept_focus = [node for node in fields if first and node.id == first.id and draft.start == "screen"]
        if isinstance(draft.edits[0], kinds.Type) and kept_focus:
            return kept_focus
        document = _document(fields)
        return [document] if document else [node for node in fields if "focused" in node.states] or fields

    def _assess_field(self, field: Node, evidence: Evidence) -> Assessment:
        name, now = describe.name(field), field.value or ""
        if "password" in field.states or is_secret_name(field.name):
            return Assessment("unknown", "a password cannot be read")
        old = _earlier(field, evidence)
        is_new_document = self.draft.start == "blank" and "multiline" in field.states
        starts = [old.value or ""] if old else [""] if is_new_document else []
        # A line that takes the focus selects its text, and an app that runs once opens a new tab.
        starts += [""] if old and (is_new_document or "multiline" not in field.states) else []
        is_read_exactly = field.source == "accessibility"
        standing, detail, _ = compare(now, starts, self.draft.edits, is_exact=self.draft.is_exact)
        if (
            standing == "broken"
            and now not in starts
            and self._typed.casefold() != now.casefold()
            and is_same_value(self._typed, now)
        ):
            standing, detail = "proven", "holds the value, in a layout of its own"
        if standing == "broken" and not is_read_exactly and fuzz.partial_ratio(self._typed, now) >= _MISREAD_RATIO:
            standing, detail = "doubtful", "may be misread"
        reads = "" if standing == "proven" else f": it reads {quoted(now)}"
        return Assessment(standing, f"{name} {detail}{reads}", field.window)

    def _without_a_field(self, evidence: Evidence) -> Assessment:
        """A terminal, a canvas or a sheet shows its text outside any field."""
        if self.draft.field and (on := TRUTHS.get(self._typed.casefold())) is not None:
            return Ticked(self.draft.field, on).assess(evidence)
        if self.draft.field:
            return Assessment("unknown", f"no one field is named {quoted(self.draft.field)}")
        shown = newly_showing(self._typed, evidence, self.draft.windows(evidence.after, evidence))
        if shown and all(isinstance(edit, kinds.Type) for edit in self.draft.edits):
            return Assessment("proven", f"{describe.name(shown[0])} now shows the text", shown[0].window)
        return Assessment("unknown", "no field shows where the text went")

    @property
    def _typed(self) -> str:
        return "".join(edit.text for edit in self.draft.edits if isinstance(edit, kinds.Type))


@dataclass(frozen=True, slots=True)
class Entered:
    """A click and then typing. If it was a field that was clicked, its text tells of both."""

    target: str
    edit: Edit

    def assess(self, evidence: Evidence) -> Assessment:
        found = Written(Draft((self.edit,), field=self.target)).assess(evidence)
        return Clicked(self.target).assess(evidence) if found.window is None else found


@dataclass(frozen=True, slots=True)
class Saved:
    path: str
    """Empty for the file that the window's title names."""
    draft: Draft
    is_appended: bool = False

    def assess(self, evidence: Evidence) -> Assessment:
        path = self.path
        if not path:
            own = self.draft.windows(evidence.after, evidence)
            if unsaved := [window for window in own if titles.is_unsaved(window.title)]:
                return Assessment("broken", f"{describe.title(unsaved[0])} has unsaved changes")
            path = next(filter(None, (*(titles.path_in(one.title) for one in own), *_shown_in(own, evidence))), "")
            if not path or not (self.draft.edits or evidence.after.file(path).written):
                return self._by_title(own, evidence)
        name, file = quoted(path), evidence.after.file(path)
        if file.kind != "file":
            return Assessment("unknown" if file.kind == "unreadable" else "broken", f"{name} {file}")
        if not file.written:
            return Assessment("broken", f"{name} was there before, and was not written during the run")
        if file.is_damaged:
            return Assessment("doubtful", f"{name} was written, but {file.fault}")
        if file.text is None:
            detail = f"{name} was written, and is not a file of text"
            return Assessment("unknown" if self.draft.edits else "proven", detail)
        starts = self._starts(path, evidence)
        standing, detail, _ = compare(file.text, starts, self.draft.edits, is_exact=self.draft.is_exact)
        if standing == "broken" and file.document and file.document.kind == "sheets":
            # A cell shows a formula's result, and a number in its own format.
            standing = "doubtful"
        elif standing == "proven" and self.draft.start == "file" and (line := _line_lost(starts[0], file.text)):
            standing, detail = "vetoed", f"no longer has the line {quoted(line)}"
        elif standing == "proven" and self.is_appended and not file.text.strip().startswith(starts[0].strip()):
            standing, detail = "vetoed", "the text is not at its end"
        return Assessment(standing, f"{name} was written {'and' if standing == 'proven' else 'but'} {detail}")

    def _starts(self, path: str, evidence: Evidence) -> list[str]:
        before = evidence.before
        if self.draft.start == "screen":
            own = self.draft.windows(before, evidence)
            # Of an office document, the screen has only a paragraph or a cell.
            saved = (before.file(one).document for one in _shown_in(own, evidence))
            if texts := [one.text for one in saved if one and not one.is_plain_text]:
                return texts
            document = _document(before.nodes_in(own))
            return [document.value or ""] if document and document.source == "accessibility" else []
        if self.draft.start == "blank":
            return [""] if self.draft.edits and isinstance(self.draft.edits[0], kinds.Type) else []
        old = before.files[path].text if path in before.files else None
        return [old or ""] + ([""] if self.draft.start == "file or blank" else [])

    def _by_title(self, own: list[Window], evidence: Evidence) -> Assessment:
        """Without a path, only a mark of unsaved changes that was seen to go shows a save."""
        for window in own:
            first = evidence.before.scene.window(window.id)
            if first and titles.is_unsaved(first.title) and not self.draft.edits:
                return Assessment("proven", f"{describe.title(window)} no longer has unsaved changes")
        return Assessment("unknown", "nothing shows that a file was written")


def _shown_in(windows: list[Window], evidence: Evidence) -> list[str]:
    return [path for path in evidence.open_files if any(titles.shows(window.title, path) for window in windows)]


@dataclass(frozen=True, slots=True)
class NothingUnsaved:
    def assess(self, evidence: Evidence) -> Assessment:
        active = evidence.after.scene.active
        if active and titles.is_unsaved(active.title):
            return Assessment("broken", f"{describe.title(active)} has unsaved changes")
        return Assessment("held", "the active window has no mark of unsaved changes")


@dataclass(frozen=True, slots=True)
class Made:
    """A file or folder that the task asks for by its path."""

    path: str
    kind: Literal["file", "folder"]

    def assess(self, evidence: Evidence) -> Assessment:
        name, now = quoted(self.path), evidence.after.file(self.path)
        if now.kind != self.kind:
            return Assessment("unknown" if now.kind == "unreadable" else "broken", f"{name} {now}")
        was = evidence.before.files.get(self.path, now)
        if now.written and (self.kind == "file" or was.kind == "missing"):
            return Assessment("proven", f"{name} was made during the run")
        return Assessment("held", f"{name} was there before")
