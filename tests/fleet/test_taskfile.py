import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from truehand import TruehandError
from truehand.fleet import taskfile

CLEAN = 'open the calculator\n{"task": "type \\"é\\"", "expect": ["element_value:Name=a=b", "text_visible=é"]}\n'


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tasks")

    def read(content, name="tasks.txt"):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return taskfile.read(folder / name)

    return read


def meaning(tasks):
    return [(task.text, [check.written for check in task.expect], task.key) for task in tasks]


def test_a_line_is_text_or_an_object_with_expectations(read):
    plain, checked = read(CLEAN)
    assert (plain.line, plain.text, plain.expect) == (1, "open the calculator", ())
    assert (checked.text, checked.expect[0].target, checked.expect[0].value) == ('type "é"', "Name", "a=b")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n \t\n" + CLEAN.replace("\n", "  \n\n"),
        "# chores\n" + CLEAN.rstrip(),
        CLEAN.replace("\n", "\n\ufeff"),
    ],
)
def test_a_file_saved_another_way_means_the_same(read, saved):
    assert meaning(read(saved)) == meaning(read(CLEAN))


@pytest.mark.parametrize(
    ("line", "says"),
    [
        (b'{"task": "a",}', "not valid JSON"),
        (b'{"task": "a", "expects": []}', "'expects'"),
        (b'{"expect": []}', '"task" must'),
        (b'{"task": 7}', '"task" must'),
        (b'{"task": "a", "expect": [{"kind": "url"}]}', '"expect" must'),
        (b'{"task": "a", "expect": "happy=yes"}', "not a check kind"),
        (b'{"task": "\\ud800"}', "surrogate"),
        (b'[{"task": "a"}]', "one object on each line"),
        (b"x" * 10_001, "10,000"),
        (b"caf\xe9", "UTF-8"),
    ],
)
def test_a_bad_line_is_named_by_number(read, line, says):
    with pytest.raises(TruehandError, match=f"line 3: .*{says}") as refusal:
        read(b"good\r\n\r\n" + line + b"\r\ngood\r\n")
    assert refusal.value.code == "bad_arguments"


def test_all_bad_lines_are_named_at_once_and_a_json_file_has_no_plain_lines(read):
    with pytest.raises(TruehandError, match=r"(?s)line 1: .*line 3: "):
        read('"task": "a"}\n{"task": "b"}\nopen it\n', "tasks.jsonl")


@pytest.mark.parametrize(("content", "says"), [("# none\n\n", "no tasks"), ("a\n" * 10_001, "10,000 tasks")])
def test_too_few_or_too_many_tasks_are_refused(read, content, says):
    with pytest.raises(TruehandError, match=says):
        read(content)


def test_a_task_keeps_its_key_when_lines_are_added_and_identical_lines_differ(read):
    before = [task.key for task in read("a\nb\na\n")]
    after = [task.key for task in read('new\n{"task": "b"}\na\na\na\n{"task": "b", "expect": "url=x"}\n')]
    assert after[1:4] == [before[1], before[0], before[2]]
    assert len(set(after)) == 6


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")).map(str.strip).filter(bool), min_size=1))
def test_any_text_comes_through_json_lines_whole(read, texts):
    content = "\n".join(json.dumps({"task": text}, ensure_ascii=False) for text in texts)
    assert [task.text for task in read(content)] == texts
