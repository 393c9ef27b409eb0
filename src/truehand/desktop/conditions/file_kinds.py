"""Checks on files. A file's own text stays out of every answer, so none is a way to read it."""

import re
from abc import abstractmethod
from collections.abc import Sequence

from truehand.desktop import phrases
from truehand.desktop.conditions.check import CheckKind, Finding, News, YesOrNo
from truehand.desktop.conditions.snapshot import Needs, Snapshot, Span
from truehand.documents import Document
from truehand.documents.content import split_address
from truehand.names import quoted


class _File(CheckKind):
    @property
    @abstractmethod
    def path(self) -> str: ...

    def news(self, span: Span) -> News:
        file = span.after.file(self.path)
        if file.written and file.kind == "file":
            return News()
        return super().news(span) if self.path in span.before.files else News("it may have been so before the run")


class FileExists(_File, YesOrNo, name="file_exists"):
    @property
    def path(self) -> str:
        return self.subject

    def fault(self) -> str:
        return "" if self.target else super().fault()

    def needs(self) -> Sequence[Needs]:
        return (Needs(paths=(self.path,)),)

    def find(self, shot: Snapshot) -> Finding:
        file = shot.file(self.path)
        holds = None if file.kind == "unreadable" else (file.kind != "missing") == self.wanted
        return Finding(holds, f"{quoted(self.path)} {file}")


class _Content(_File):
    def needs(self) -> Sequence[Needs]:
        return (Needs(documents=(self.path,)),)

    def find(self, shot: Snapshot) -> Finding:
        file = shot.file(self.path)
        if file.document is None:
            holds, detail = (False if file.kind in ("missing", "folder") else None), file.fault or str(file)
        else:
            holds, detail = self.find_in(file.document)
        return Finding(holds, f"{quoted(self.path)} {detail}")

    def news(self, span: Span) -> News:
        """A document that was edited, and held this before, does not show that the edit was the right one."""
        was, now = span.before.file(self.path).document, span.after.file(self.path).document
        if was and now and was != now and self.times_in(now) <= self.times_in(was) and self.find_in(was).holds:
            return News("so it did before the run")
        return super().news(span)

    @abstractmethod
    def find_in(self, document: Document) -> Finding:
        """The detail goes on from the file's name."""

    def times_in(self, document: Document) -> int:
        return 1


class FileContains(_Content, name="file_contains"):
    @property
    def path(self) -> str:
        return self.target

    def fault(self) -> str:
        return super().fault() if self.target else "needs the file's path as its target"

    def find_in(self, document: Document) -> Finding:
        if document.kind == "picture":
            return Finding(None, "is a picture")
        # A PDF breaks its lines wherever the page ends.
        texts = [" ".join(text.split()) if document.kind == "pdf" else text for text in (document.text, self.value)]
        holds = phrases.contains(*texts)
        return Finding(holds, f"{'holds' if holds else 'does not hold'} {quoted(self.value)}")

    def times_in(self, document: Document) -> int:
        return phrases.count(document.text, self.value)

    def news(self, span: Span) -> News:
        text = span.after.file(self.path).text or ""
        # The comma of a CSV is no part of a number.
        if not phrases.count(text.replace(",", " "), self.value.replace(",", " ") or self.value):
            return News("only as a part of a longer word")
        return super().news(span)


class CellValue(_Content, name="cell_value"):
    """The target is `PATH#B3` or `PATH#Sheet!B3`. A value that begins with `=` is compared with the formula."""

    may_be_empty = True

    @property
    def path(self) -> str:
        return self._place[0]

    @property
    def _place(self) -> tuple[str, str]:
        # Both a path and a sheet's name may have a `#`. The path ends with its file's ending.
        found = re.fullmatch(r"(.+\.\w+)#(.+)", self.target) or re.fullmatch(r"(.+)#(.+)", self.target)
        return (found[1], found[2]) if found else ("", "")

    def fault(self) -> str:
        try:
            split_address(self._place[1])
        except ValueError:
            return "needs a target such as book.xlsx#B3 or book.xlsx#Sheet1!B3"
        return ""

    def find_in(self, document: Document) -> Finding:
        address = self._place[1]
        if document.kind != "sheets":
            return Finding(None, "is not a sheet or a CSV file")
        if (cell := document.cell(address)) is None:
            return Finding(False, f"has no sheet {quoted(split_address(address)[0])}")
        if self.value.startswith("=") and cell.formula:
            holds = _formula(cell.formula) == _formula(self.value)
        elif cell.formula and not cell.text and self.value:
            return Finding(None, f"was saved without the result of the formula in {address}")
        else:
            holds = phrases.as_typed(cell.text).strip() == phrases.as_typed(self.value).strip()
            # Text that only looks like a formula is none. A CSV file has no other way to hold one.
            holds &= not self.value.startswith("=") or document.source is not None
        return Finding(holds, f"{'has' if holds else 'does not have'} {quoted(self.value)} in {address}")


def _formula(text: str) -> str:
    """Outside its strings, neither case, spaces nor the separator of arguments matters."""
    pieces = re.split(r'("[^"]*")', text.replace("_xlfn.", ""))
    return "".join(p if p.startswith('"') else "".join(p.upper().replace(";", ",").split()) for p in pieces)
