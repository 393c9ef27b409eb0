"""Keys in a batch wait only for the app's answer. Each keeps its gate, its focus check and its own outcome."""

from truehand.desktop.settle import Watch


def keys(*names):
    return [{"tool": "key_press", "args": {"key": name}} for name in names]


def test_answered_keys_do_not_wait_for_a_quiet_screen_and_the_last_one_does(bench, gtk_form, monkeypatch):
    bench.call("smart_click", target="Name")
    settled, settle = [], Watch.settle
    monkeypatch.setattr(Watch, "settle", lambda *args, **options: settled.append(settle(*args, **options)))
    steps = bench.call("batch", steps=keys(*"quickerthanthat")).data["steps"]
    assert gtk_form.text("Name") == "quickerthanthat"
    assert [step["data"]["altered"][0]["value"] for step in steps] == ["quickerthanthat"[: n + 1] for n in range(15)]
    assert 1 <= len(settled) < 15


def test_a_key_that_does_nothing_is_told_so_between_quick_ones(bench, gtk_form):
    bench.call("smart_click", target="Name")
    steps = bench.call("batch", steps=keys("a", "b", "f7", "c")).data["steps"]
    assert [step["data"]["outcome"] for step in steps] == ["changed", "changed", "unchanged", "changed"]


def test_a_quick_tab_onto_a_harmful_button_is_seen_by_the_next_steps_gate(bench, gtk_form):
    bench.call("smart_click", target="Apply")
    result = bench.attempt("batch", steps=keys("tab", "space"))
    assert (result.code, result.data["completed"]) == ("needs_approval", 1)
    assert gtk_form.events("pressed") == ["Apply"]
