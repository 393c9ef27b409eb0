"""What a result tells, so that no second look is needed."""

import re

from truehand.tools.results import QUOTED_NOTICE


def click(target, **more):
    return {"tool": "smart_click", "args": {"target": target, "timeout": 0}, **more}


def test_a_batch_keeps_each_steps_windows_and_skips_an_optional_step(bench, workshop):
    steps = [click("Ask"), click("Not now", optional=True), click("OK"), {"tool": "get_active_window"}]
    result = bench.call("batch", steps=[*steps, {"tool": "smart_read"}])
    told = re.split(r"^\d\. ", result.text, flags=re.MULTILINE)[1:]
    assert "opened: dialog" in told[0] and "All is well" not in told[0]
    assert "skipped" in told[1] and result.data["steps"][1]["skipped"]
    # The window below is uncovered, and only what changed in it is news.
    assert "closed: dialog" in told[2] and "Noted" in told[2] and "Carol" not in told[2]
    assert "Carol" in told[4]
    assert result.text.count("untrusted") == 1 and result.text.endswith(QUOTED_NOTICE)
    assert (result.image, result.data["completed"]) == (None, 5)


def test_a_failed_step_shows_the_screen_and_says_that_input_was_sent(bench, workshop):
    result = bench.attempt("batch", steps=[click("Ask"), click("Absent"), click("OK")])
    assert (result.code, result.data["sent"], result.image.width) == ("not_found", True, 1280)
    assert result.data["steps"][1]["data"]["sent"] is False
    assert bench.call("smart_click", target="OK", picture="always").image.width == 1280


def test_a_scroll_says_how_far(bench, workshop):
    before = bench.desktop.find("Item 4").center
    text = bench.call("mouse_scroll", x=before[0], y=before[1], direction="down", amount=1).text
    assert f"moved {before[1] - bench.desktop.find('Item 4').center[1]:.0f} px up" in text


def test_a_command_that_shows_nothing_gets_no_hint_to_repeat_it(bench, workshop):
    text = bench.call("smart_click", target="Bob > Edit").text
    assert workshop.events("pressed") == ["Edit Bob"]
    assert text.startswith("unchanged") and "check before you repeat" in text


def test_what_changes_behind_a_modal_dialog_is_told_when_it_closes(bench, workshop):
    assert "Share" not in bench.call("smart_click", target="Ask").text
    assert re.search(r'now disabled: e\d+ "Share"', bench.call("smart_click", target="OK").text)


def test_a_copy_is_an_effect_even_of_the_same_text(bench, workshop):
    for _ in range(2):
        outcome = bench.call("smart_click", target="Share").outcome
        assert outcome.status == "changed" and 'the clipboard holds 7 characters: "link 42"' in outcome.text
    assert workshop.events("pressed") == ["Share", "Share"]
