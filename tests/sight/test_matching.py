import pytest

from truehand.geometry import Box
from truehand.nodes import Node
from truehand.sight import matching


def nodes(*specs, source="accessibility"):
    return [
        Node(role=spec.split(":")[0], name=spec.split(":", 1)[1], box=Box(0, 30 * row, 90, 20), source=source)
        for row, spec in enumerate(specs)
    ]


def found(target, among):
    return [f"{node.role}:{node.name}" for node in matching.best(target, among)]


@pytest.mark.parametrize(
    ("target", "among", "expected"),
    [
        ("save as", ["menuitem:Save", "menuitem:Save As…"], ["menuitem:Save As…"]),
        ("Save", ["button:Don't Save", "button:Cancel"], []),
        ("Email", ["text:Email:", "textbox:Email"], ["textbox:Email"]),
        ("the Search button", ["textbox:Search", "button:Search"], ["button:Search"]),
        ("ok", ["button:Ok", "button:ok"], ["button:ok"]),
        ("Edit", ["button:Edit", "link:Edit"], ["button:Edit", "link:Edit"]),
        ("Row 1", ["button:Row 10", "button:Row 11"], []),
        ("Link", ["link:Pricing"], []),
        ("the link", ["link:Pricing"], ["link:Pricing"]),
        ("Subscribe", ["button:Unsubscribe"], []),
        ("Подписаться", ["button:Переподписаться"], []),
        ("активно", ["text:Сейчас неактивно"], []),
        ("Q1 - plan", ["link:Q1 — plan", "link:Q1 plan"], ["link:Q1 — plan"]),
        ("2024–25", ["link:2024-25"], ["link:2024-25"]),
        ('Open "a"', ["button:Open “a”"], ["button:Open “a”"]),
        ("Open 'a'", ["button:Open « a »"], ["button:Open « a »"]),
        ("Wait... what", ["link:Wait… what"], ["link:Wait… what"]),
        ("»", ["link:«"], []),
        ("Instal", ["button:Install"], []),
    ],
)
def test_names_from_a_tree(target, among, expected):
    assert found(target, nodes(*among)) == expected


@pytest.mark.parametrize(
    ("target", "read", "matches"),
    [
        ("File", "Eile", True),
        ("Install", "lnstall", True),
        ("Invoice 17", "Invoice 12", False),
        ("Save", "Have", False),
    ],
)
def test_ocr_may_misread_a_letter_but_not_a_number(target, read, matches):
    assert bool(found(target, nodes(f"text:{read}", source="ocr"))) == matches
