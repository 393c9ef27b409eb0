from truehand.geometry import Box
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.sight.identity import Identities

AREA = Box(0, 0, 800, 600)
WINDOW = Window(id=1, title="", app="", pid=1, box=AREA, frame=AREA)


def node(role, name, x, y, handle=None):
    return Node(role=role, name=name, box=Box(x, y, 60, 20), source="accessibility", handle=handle)


def rows(labels, top=0):
    return [
        found
        for n, label in enumerate(labels)
        for found in (node("text", label, 0, top + 30 * n, ("text", n)), node("button", "Open", 90, top + 30 * n, n))
    ]


def ids(identities, nodes, role="button"):
    return [found.id for found in identities.assign(nodes, WINDOW) if found.role == role]


def test_a_button_keeps_its_id_as_its_row_scrolls_and_loses_it_when_the_row_is_reused():
    identities = Identities()
    first = ids(identities, rows(["Ada", "Bob"]))
    assert ids(identities, rows(["Ada", "Bob"], top=45)) == first
    assert not set(first) & set(ids(identities, rows(["Cy", "Dora"], top=45)))
    assert identities.last_seen(first[0]).name == "Open"


def test_an_object_that_is_made_anew_in_its_place_keeps_its_id_except_in_a_page():
    page = Node(role="document", name="", box=AREA, source="accessibility", handle="page")
    for around, is_kept in (([], True), ([page], False)):
        identities = Identities()
        before, after = (ids(identities, [*around, node("button", "Styles", 5, 5, handle)]) for handle in "ab")
        assert (before == after) == is_kept


def test_twins_that_lie_close_together_have_an_id_each():
    assert len(set(ids(Identities(), [node("text", "0", 0, y) for y in (0, 9)], "text"))) == 2
