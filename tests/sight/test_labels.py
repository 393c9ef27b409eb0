from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from truehand.geometry import Box
from truehand.nodes import Node
from truehand.sight.labels import tie_labels


def text(name, x, y, width=50, **more):
    return Node(role="text", name=name, box=Box(x, y, width, 12), source="ocr", **more)


def control(x, y, role="textbox", width=150, name=""):
    return Node(role=role, name=name, box=Box(x, y, width, 20), source="accessibility")


def control_names(*nodes):
    return [node.name for node in tie_labels(nodes) if node.role != "text"]


def test_each_field_of_a_form_takes_the_text_to_its_left_without_the_colon():
    form = [text("Name:", 0, 4), control(120, 0), text("名前：", 0, 34), control(120, 30, "slider")]
    assert control_names(*form) == ["Name", "名前"]


def test_labels_may_stand_above_their_fields():
    assert control_names(text("City", 0, 0), control(0, 16), text("Street", 0, 44), control(0, 60)) == [
        "City",
        "Street",
    ]


def test_a_toggle_prefers_the_text_to_its_right():
    row = [control(0, 0, "checkbox", 20), text("Bold", 26, 4), control(80, 0, "checkbox", 20), text("Italic", 106, 4)]
    assert control_names(*row) == ["Bold", "Italic"]


def test_a_label_does_not_reach_past_another_control():
    assert control_names(text("From", 0, 4), control(60, 0, width=40, name="Day"), control(110, 0)) == ["Day", ""]


def test_a_menu_title_does_not_name_the_field_under_it():
    assert control_names(text("File", 0, 0, 24), text("Edit", 38, 0, 24), control(0, 20)) == [""]


def test_distant_text_and_text_in_another_window_name_nothing():
    assert control_names(text("Far", 0, 4), control(900, 0), text("Other", 840, 4, window=2)) == [""]


boxes = st.builds(Box, st.integers(-20, 200), st.integers(-20, 80), st.integers(0, 80), st.integers(0, 30))
roles = st.sampled_from(["text", "textbox", "checkbox", "button"])
names = st.sampled_from(["", "a:", ":", "b"])


@given(st.lists(st.builds(Node, role=roles, name=names, box=boxes, source=st.just("ocr")), max_size=12))
def test_only_the_names_of_unnamed_controls_ever_change(nodes):
    for before, after in zip(nodes, tie_labels(nodes), strict=True):
        assert replace(after, name=before.name, name_guessed=before.name_guessed) == before
        assert after == before or (not before.name and before.role in ("textbox", "checkbox"))


def test_an_entry_of_a_side_bar_labels_no_field_but_a_far_label_of_a_form_does():
    column = [text(name, 0, 40 * n) for n, name in enumerate(["General", "Home", "Search", "Privacy"])]
    assert control_names(*column, control(220, 36)) == [""]
    assert control_names(*column, *(control(220, 40 * n - 4) for n in range(4)))[1] == "Home"


def test_a_label_that_its_app_gave_to_one_control_names_no_second():
    assert control_names(text("Mode", 0, 4), control(60, 0, name="Mode"), control(0, 22)) == ["Mode", ""]
