"""A GUI test of the Mousepad editor. The `desktop` fixture comes with Truehand, and needs no screen.

    pytest examples/test_editor.py

If it fails, pytest names a report with a picture of each action.
"""

from pathlib import Path

from truehand import Desktop


def test_what_is_typed_is_saved(desktop: Desktop, tmp_path: Path) -> None:
    note = tmp_path / "note.txt"
    note.touch()
    desktop.launch(["mousepad", "--disable-server", note])

    assert desktop.type("Grüße, 世界").status == "confirmed"
    desktop.click("File > Save")

    desktop.wait_for("file_contains", "世界", target=str(note))
    assert note.read_text(encoding="utf-8") == "Grüße, 世界"
