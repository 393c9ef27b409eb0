import os
import zipfile

from truehand.verifier.evidence import FileState
from truehand.verifier.files import Files


def test_a_file_counts_as_written_only_if_it_changed_after_it_was_noted(tmp_path):
    path, files = tmp_path / "a.txt", Files()
    path.write_text("old")
    assert files.note(str(path)) == files.examine(str(path)) == FileState("file", "old")
    # Another machine's clock may be behind ours.
    path.write_text("new")
    os.utime(path, (1, 1))
    assert files.examine(str(path)) == FileState("file", "new", written=True)


def test_an_office_document_is_read_as_its_paragraphs(tmp_path):
    path = tmp_path / "a.odt"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "content.xml", "<text:p>Tom <text:span>&amp;</text:span><text:s/>Jo</text:p><text:p>2</text:p>"
        )
    assert Files().note(str(path)).text == "Tom & Jo\n2\n"


def test_what_is_no_file_of_text_is_not_read(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "picture").write_bytes(b"\x89PNG\xff")
    states = [Files().note(str(tmp_path / name)) for name in ("pipe", "picture", ".", "absent", "nul\0")]
    assert [state.kind for state in states] == ["file", "file", "folder", "missing", "unreadable"]
    assert {state.text for state in states} == {None}
