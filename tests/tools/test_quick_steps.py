"""Keys in a batch wait only for the app's answer. Each keeps its gate, its focus check and its own outcome."""

import subprocess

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


def test_a_file_manager_that_notes_a_selection_late_copies_all_that_was_selected(bench, tmp_path):
    names = [f"{name}.txt" for name in ("ash", "box", "elm", "fir")]
    (tmp_path / "from").mkdir()
    for name in names:
        (tmp_path / "from" / name).touch()
    bench.launch("pcmanfm", tmp_path / "from")
    bench.call("smart_click", target="ash.txt")
    result = bench.call("batch", steps=keys(*["shift+right"] * 3, "ctrl+c"))
    copied = ["xclip", "-o", "-selection", "clipboard", "-t", "text/uri-list"]
    listed = subprocess.run(copied, env=bench.platform.environ, capture_output=True, text=True, check=True).stdout
    assert sorted(line.rpartition("/")[2] for line in listed.rstrip("\0").split()) == names, result.text
