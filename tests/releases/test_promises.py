"""A program written against a release keeps working, and what users stored with it still opens."""

import json
import re
import shutil
from dataclasses import asdict
from pathlib import Path

from tests.releases import surface
from tests.support.stored_runs import FORMAT_1
from truehand import settings
from truehand.runs import store

HERE = Path(__file__).parent


def owner_of(fact):
    """The tool, function or command whose parameter this is."""
    return re.sub(r"(\.\w+|\(\w+\)| argument \d+) is \w+$", "", fact)


def broken(released, now):
    """A requirement may be dropped, and may come only with something new."""
    kept = now | {fact.replace(" is optional", " is required") for fact in now}
    things = {fact.partition(" is ")[0].partition(": ")[0] for fact in released}
    demands = {fact for fact in now - released if fact.endswith(" is required") and owner_of(fact) in things}
    return sorted(released - kept) + sorted(demands)


def test_no_tool_parameter_route_flag_or_exported_name_of_a_release_is_lost(home):
    released = set((HERE / "surface.txt").read_text().splitlines())
    assert broken(released, set(surface.facts(surface.served_openapi()))) == []


def test_a_loss_and_a_new_demand_are_both_noticed():
    released = {"tool a: object", "tool a.x is required", "tool a.y is optional", "python f"}
    assert (
        broken(released, released - {"tool a.x is required"} | {"tool a.x is optional", "tool b.z is required"}) == []
    )
    for change in ("tool a.y is optional", "tool a.z is required", "python f(z) is required"):
        assert broken(released, released ^ {change}) == [change]


def is_within(old, new):
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    return len(old) == len(new) and all(map(is_within, old, new)) if isinstance(old, list) else old == new


def test_a_report_of_format_1_opens_whole(home):
    stored = json.loads((FORMAT_1 / "report.json").read_bytes())
    shutil.copytree(FORMAT_1, home / "runs" / stored["id"])
    assert is_within(stored, json.loads(json.dumps(asdict(store.load(stored["id"])))))


def test_a_config_of_format_1_opens_whole(home, monkeypatch):
    for name in ("TRUEHAND_ACCEPT", "TRUEHAND_PORT", "TRUEHAND_BROWSER_PORT"):
        monkeypatch.delenv(name)
    home.mkdir()
    shutil.copy(HERE.parent / "fixtures" / "config-format-1.toml", home / "config.toml")
    loaded = settings.load()
    assert len(loaded.model_fields_set) >= 23
    assert (loaded.port, loaded.allow, loaded.max_steps, loaded.screen_size) == (4000, ("Send",), 12, (1920, 1080))
