import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from truehand import TruehandError
from truehand.agent.deciders.skills import store, templates
from truehand.agent.deciders.skills.parameters import generalise
from truehand.agent.deciders.skills.skill import Control, SkillStep
from truehand.cli.skills import app
from truehand.safety.secrets import Secrets

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "skill-format-1"
pytestmark = pytest.mark.usefixtures("home")


def typing(text):
    return SkillStep(tool="smart_type", args={"text": text})


def clicking(name, role="button"):
    return SkillStep(tool="smart_click", target=Control(role=role, name=name))


def learn(task, *steps):
    skill = generalise(templates.wording(task), steps, 0, Secrets())
    store.save(skill)
    return skill


def matches(task):
    return store.find(task, after=0) is not None


@given(st.text("ab {}1"), st.lists(st.text("ab {}1", min_size=1), max_size=3))
def test_a_template_filled_with_its_own_values_is_the_text(text, values):
    assert templates.fill(templates.make(text, dict(enumerate(values, 1))), values) == text


def test_only_quoted_values_may_differ():
    learn('Enable alerts for "Ada"', typing("Ada"), clicking("On"))
    assert matches("enable  alerts for “Grace Hopper”.")
    for other in ('Disable alerts for "Ada"', 'Enable alerts for "Ada" twice', "Enable alerts for Ada", 'Enable "'):
        assert not matches(other)
    assert not matches('Enable alerts for "Ada\nGrace"')
    assert store.find('Enable alerts for "Ada"', after=1) is None


def test_the_case_of_a_word_that_is_typed_matters():
    learn("Greet with Hello", typing("Hello"))
    assert matches("greet with Hello") and not matches("Greet with hello")


@pytest.mark.parametrize(
    "steps",
    [
        [clicking("On")],
        [typing("SAVE")],
        [typing("Save"), typing("save@example.com")],
        [typing("Save"), clicking("Save")],
        [SkillStep(tool="navigate_browser", args={"url": "https://example.com/?q=Save"})],
    ],
    ids=["unused", "reshaped", "also reshaped", "a coincidence", "inside an address"],
)
def test_a_value_that_cannot_safely_vary_must_be_the_same(steps):
    learn('Handle "Save"', *steps)
    assert matches('Handle "Save"') and not matches('Handle "Delete"')


def test_a_value_that_is_typed_may_also_name_a_row():
    skill = learn('Find "Ada"', typing("Ada"), clicking("Ada (admin)", "cell"), clicking("Adam's"))
    assert [step.target.name for step in skill.steps[1:]] == ["{1} (admin)", "Adam's"]


def test_the_commands_list_show_and_delete(home):
    shutil.copytree(FORMAT_1, home / "skills")
    (row,) = json.loads(CliRunner().invoke(app, ["list", "--json"]).stdout)
    assert (row["task"], row["steps"]) == ('Get "{1}" into the guest book', 2)
    assert 'smart_click button "Sign" in "Guest book"' in CliRunner().invoke(app, ["show", row["id"]]).stdout
    assert CliRunner().invoke(app, ["delete", row["id"]]).exit_code == 0
    assert json.loads(CliRunner().invoke(app, ["list", "--json"]).stdout) == []


def test_text_from_the_screen_is_printed_as_plain_text():
    skill = learn("Press \x1b[2J[bold]it", clicking("\x1b]0;x\x07\x9b"))
    for command in (["list"], ["show", skill.id]):
        printed = CliRunner().invoke(app, command, color=True).stdout
        assert "[bold]" in printed and "\x1b[2J" not in printed and not {"\x07", "\x9b"} & set(printed)


@pytest.mark.parametrize(
    "content",
    [
        "{",
        '{"format": 2}',
        '{"format": 1, "task": "x", "learned": "", "steps": [{"tool": "cdp_evaluate"}]}',
        '{"format": 1, "task": "x", "learned": "", "steps": [{"tool": "smart_type", "args": {"text": "{3}"}}]}',
    ],
)
def test_a_bad_file_is_named_and_harms_no_other(home, content):
    learn("Wave", clicking("Wave"))
    (home / "skills" / "0123456789.json").write_text(content)
    assert matches("Wave") and not matches("x")
    listing = CliRunner().invoke(app, ["list", "--json"])
    assert len(json.loads(listing.stdout)) == 1 and "0123456789.json" in listing.stderr
    store.delete("0123456789")


def test_an_id_is_never_a_path(home):
    learn("Wave", clicking("Wave"))
    (home / "other.json").write_text("{}")
    with pytest.raises(TruehandError, match="no skill"):
        store.delete("../other")
