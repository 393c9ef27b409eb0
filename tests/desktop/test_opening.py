"""Opening documents."""

import pytest

from truehand.safety import programs


def test_a_document_opens_in_the_app_for_its_kind_or_in_the_one_named(bench, tmp_path):
    (tmp_path / "-a note.txt").write_text("water the plants")
    (tmp_path / "tidy.sh").write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    assert bench.call("open_app", file=str(tmp_path / "-a note.txt")).outcome.status == "confirmed"
    assert "water the plants" in bench.desktop.read()
    bench.call("open_app", name="Mousepad", file=str(tmp_path / "tidy.sh"))
    assert "tidy.sh" in bench.windows()[0].title and not (tmp_path / "ran").exists()


def test_no_file_is_run_or_handed_to_a_command(bench, tmp_path):
    script, note = tmp_path / "notes", tmp_path / "note.txt"
    for path in (script, note):
        path.write_text("#!/bin/sh\n" * (path == script) + f"touch {tmp_path}/ran\n")
        path.chmod(0o755)
    for name, path in [("", script), ("sh", note), ("xterm", note), ("rm", note), ("pcmanfm", script)]:
        refused = bench.attempt("open_app", name=name, file=str(path))
        assert (refused.code, refused.data["sent"]) == ("blocked", False), name
    assert bench.attempt("open_app", file=str(tmp_path / "absent.txt")).code == "not_found"
    assert bench.attempt("open_app").code == "bad_arguments"
    assert {path.name for path in tmp_path.iterdir()} == {"notes", "note.txt"}


@pytest.mark.parametrize("name", ["setup.EXE", "a.pdf.bat", "go.desktop", "x.ps1.", "link.txt"])
def test_a_program_is_known_by_its_name_or_by_where_it_leads(tmp_path, name):
    (tmp_path / "link.txt").symlink_to(tmp_path / "real.jar")
    assert programs.is_program(tmp_path / name)
