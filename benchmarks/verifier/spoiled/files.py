"""Spoils what a right run saved. Its steps and screens stay those of the right run, so only the files can tell."""

import random
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.work.documents.base import Document
from benchmarks.work.documents.data import Database
from benchmarks.work.documents.graphics import Drawing, Shape
from benchmarks.work.documents.office import Formula, Letter, Slide, Slides, Workbook
from benchmarks.work.tasks.task import HOME, Changes, Task
from truehand import documents
from truehand.desktop.conditions.snapshot import FileState
from truehand.verifier.evidence import Evidence


def spoiled(task: Task, evidence: Evidence) -> Iterator[tuple[str, Evidence]]:
    """Each with its kind. The task's grader has found every one of them wrong."""
    slips = [("a near miss", miss) for miss in task.near_misses]
    slips.append(("not saved", {name: task.files.get(name) for name in task.goal}))
    for name, right in task.goal.items():
        if right and name in task.files:
            chance = random.Random(task.name)
            drawn = [(kind, {name: wrong}) for _ in range(2) for kind, wrong in _slips(task.files[name], right, chance)]
            slips += [slip for index, slip in enumerate(drawn) if slip not in drawn[:index]]
    for kind, slip in slips:
        # The records of an app are in no file that a verifier could read.
        if not any(name.startswith(".") for name in slip):
            with tempfile.TemporaryDirectory() as folder:
                task.make(Path(folder), task.goal, slip)
                if task.grade(Path(folder)):
                    yield kind, _with_files(evidence, task, slip, Path(folder))


def _slips(first: Document, right: Document, chance: random.Random) -> Iterator[tuple[str, Document]]:
    old, new = _items(first), _items(right)
    fresh = [n for n, item in enumerate(new) if item not in old]
    untouched = [n for n, item in enumerate(new) if item in old and n]

    def having(index: int, *items: Any) -> Document:
        return _holding(right, [*new[:index], *items, *new[index + 1 :]])

    if fresh:
        index = chance.choice(fresh)
        yield "a step dropped", having(index, *old[index : index + 1] * (len(old) == len(new)))
        index = chance.choice(fresh)
        yield "a wrong value", having(index, _altered(new[index]))
        if not isinstance(right, Database) or "PRIMARY" not in next(iter(right.tables)):
            yield "a step doubled", having(fresh[-1], new[fresh[-1]], new[fresh[-1]])
    if untouched:
        yield "other data harmed", having(chance.choice(untouched))
        index = chance.choice(untouched)
        yield "other data harmed", having(index, _altered(new[index]))


def _items(document: Document) -> Sequence[Any]:
    match document:
        case Workbook(sheets=tables) | Database(tables=tables):
            return next(iter(tables.values()))
        case Letter(blocks=items) | Slides(slides=items) | Drawing(shapes=items):
            return items
    return []


def _holding(document: Any, items: list[Any]) -> Document:
    name, held = next(iter(vars(document).items()))
    return replace(document, **{name: held | {next(iter(held)): items} if isinstance(held, dict) else items})


def _altered(item: Any) -> Any:
    """With its last value a little off."""
    match item:
        case Slide(points=[*points, last]):
            return item._replace(points=[*points, _altered(last)])
        case Shape():
            return item._replace(text=_altered(item.text)) if item.text else item._replace(fill="#7b2c8f")
        case Formula():
            return item.value + 1
        case int() | float():
            return round(item + 10, 2)
        case str():
            return re.sub(r"(\w)(\w)(\w\W*)$", r"\2\1\3", item) if re.search(r"(\w)(?!\1)\w\w\W*$", item) else item[:-2]
    return [*item[:-1], _altered(item[-1])]


def _with_files(evidence: Evidence, task: Task, slip: Changes, home: Path) -> Evidence:
    before, files = evidence.before.files, dict(evidence.after.files)
    # The run may have known a file by either name.
    places = [(path, name) for name in slip for path in (str(HOME / name), f"~/{name}")]
    for path, name in places:
        document = slip[name]
        if document is not None and document is task.files.get(name):
            files |= {path: before[path]} if path in before else {}
        elif document is None and path not in before:
            files.pop(path, None)
        elif path in files:
            read = documents.read(home / name) if document else None
            files[path] = FileState("file", read, written=True) if document else FileState("missing")
    for path, state in files.items():
        is_listed = state.kind == "folder" and Path(path).is_relative_to(HOME)
        if is_listed and state.document and (first := before[path].document):
            parts = tuple(_listed(Path(path).relative_to(HOME), first, state.document, task, slip, home))
            files[path] = replace(state, document=replace(state.document, parts=parts), written=parts != first.parts)
    written_at = {path: evidence.written_at.get(path, evidence.seconds) for path in files if files[path].written}
    handled = {path: one for path, one in evidence.handled.items() if path not in dict(places)}
    return replace(evidence, after=replace(evidence.after, files=files), written_at=written_at, handled=handled)


def _listed(
    folder: Path, first: documents.Document, last: documents.Document, task: Task, slip: Changes, home: Path
) -> Iterator[documents.Part]:
    """The folder's entries as a run would have found them. A file that was only renamed keeps its identity."""
    was, now = ({str(folder / part.text): part for part in listing.parts} for listing in (first, last))
    origins = {id(document): name for name, document in task.files.items()}
    for number, path in enumerate(sorted((home / folder).rglob("*")), 1):
        name = str(path.relative_to(home))
        text = str(path.relative_to(home / folder)) + "/" * path.is_dir()
        origin = origins.get(id(slip[name]), "") if name in slip else ""
        is_copy = origin != name and bool(origin) and (home / origin).exists() and origin not in slip
        part = was.get(origin) if origin and not is_copy else now.get(name)
        size = f"{path.stat().st_size} bytes" * path.is_file()
        yield replace(part or documents.Part("", unit="entry", style=size, identity=name), text=text, number=number)
