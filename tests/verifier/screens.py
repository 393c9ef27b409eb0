"""Screens made up as plain data, for what real applications are slow or unwilling to show."""

from dataclasses import replace

from truehand.desktop.conditions import Check
from truehand.desktop.conditions.snapshot import FileState, Snapshot
from truehand.documents.others import read_text
from truehand.geometry import Box
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.sight.scene import Scene
from truehand.verifier.evidence import Evidence
from truehand.verifier.judge import judge

MONITOR = Box(0, 0, 1280, 800)
MISSING = FileState("missing")


def window(title="Notes", number=1, app="notes", **facts):
    return Window(id=number, title=title, app=app, pid=7, box=MONITOR, frame=MONITOR, **{"active": True} | facts)


def node(role, name="", value=None, *states, window=1, key=None):
    identity = key or f"{window} {role} {name}"
    return Node(
        role=role, name=name, value=value, states=frozenset(states), box=MONITOR, source="accessibility",
        window=window, id=identity, handle=identity,
    )  # fmt: skip


def text(words, **facts):
    return node("text", words, **facts)


def field(name, value="", *states, **facts):
    return node("textbox", name, value, "editable", *states, **facts)


def document(value, **facts):
    return field("", value, "multiline", "focused", **facts)


def stored(content):
    return FileState("file", read_text(content))


def written(content):
    return replace(stored(content), written=True)


def screen(*nodes, windows=None, title="Notes", **facts):
    """One element to a row."""
    windows = tuple([window(title)] if windows is None else windows)
    placed = tuple(replace(one, box=Box(0, 30 * row, 300, 20)) for row, one in enumerate(nodes))
    read = frozenset(one.id for one in windows if not one.minimized)
    return Snapshot(scene=Scene(windows=windows, monitors=(MONITOR,), read=read, nodes=placed), **facts)


def with_dialog(title, *nodes, behind=(), **facts):
    windows = [window(title, 2, kind="dialog", modal=True), window(active=False)]
    return screen(*behind, *(replace(one, window=2) for one in nodes), windows=windows, **facts)


def verdict(task, before, after, *, expect=(), proof=(), **facts):
    return judge(
        Evidence(
            task=task,
            expect=tuple(map(Check.parse, expect)),
            proof=tuple(map(Check.parse, proof)),
            before=before,
            after=after,
            changed=(MONITOR,) if before.scene != after.scene else (),
            **facts,
        )
    )


def status(*arguments, **options):
    return verdict(*arguments, **options).status
