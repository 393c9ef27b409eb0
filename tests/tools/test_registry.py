import json
import math
from pathlib import Path

import pytest

from truehand import tools
from truehand.desktop import shortcuts
from truehand.keys import parse_chord
from truehand.tools import reference, results


def schemas(tool_set):
    offered = tools.offered(tool_set).values()
    return json.dumps([{"name": t.name, "description": t.description, "inputSchema": t.parameters} for t in offered])


def test_the_tools_and_the_core_ones_have_flat_schemas():
    assert set(tools.offered("core")) < set(tools.offered())
    assert len(schemas("core")) < 12_000
    assert not [word for word in ("$ref", "anyOf", "prefixItems") if word in schemas("all")]


def test_the_reference_in_the_docs_is_the_registry_s():
    page = Path(__file__).parents[2] / "docs/tools.md"
    assert page.read_text() == reference.markdown(tools.offered().values())


def test_numbers_and_arrays_may_arrive_as_strings():
    values = tools.find("mouse_click").validate(
        {"x": "120", "y": "7.5", "modifiers": '["ctrl"]', "button": "Right", "count": None}
    )
    assert (values["x"], values["y"], values["modifiers"], values["button"], values["count"]) == (
        120,
        7.5,
        ["ctrl"],
        "right",
        1,
    )


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


@pytest.mark.parametrize(
    ("tool", "args", "named"),
    [
        ("mouse_hover", {"x": 1}, "y"),
        ("mouse_hover", {"x": math.nan, "y": 1}, "x"),
        ("mouse_hover", {"x": True, "y": 1}, "x"),
        ("mouse_hover", {"x": 1, "y": 1, "z": 1}, "z: no such parameter"),
        ("mouse_hover", [1, 2], "arguments"),
        ("mouse_hover", nested(40), "32"),
        ("wait", {"seconds": 31}, "seconds"),
        ("write_clipboard", {"text": "x" * 1_000_001}, "1,000,000"),
        ("batch", {"steps": [{"tool": "wait", "args": {"seconds": 1}}] * 51}, "50"),
        ("batch", {"steps": [{"tool": "wait", "args": {"seconds": 20}}, {"tool": "wait"}]}, "steps.1"),
        ("wait_for", {"kind": "hope", "value": "x"}, "kind"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_arguments_are_named(bench, tool, args, named):
    result = tools.call(bench.session, tool, args)
    assert result.code == "bad_arguments" and named in result.text


def test_a_long_result_is_cut_and_says_how_to_narrow_it():
    text = results.verbatim("x" * 30_000).text
    assert len(text) == 20_000 and "Narrow it" in text


@pytest.mark.parametrize("system", ["linux", "windows", "macos"])
def test_every_shortcut_is_a_chord(system):
    contexts = ["", "firefox gmail", "code", "terminal", "pcmanfm", "finder", "reddit youtube", "twitter", "safari"]
    known = [shortcut for context in contexts for shortcut in shortcuts.available(system, context)]
    assert all(parse_chord(shortcut.key).key for shortcut in known)
    assert len({shortcut.intent for shortcut in known}) >= 100
