"""smart_read gives the whole of a document, in parts, whatever its viewer shows of it."""

import subprocess

import docx

from tests.support.waiting import until

LINES = [f"Paragraph {n} tells of the quick brown fox." for n in range(80)]


def test_writer_gives_pages_out_of_view_with_unsaved_changes_and_evince_the_same_as_a_pdf(bench, tmp_path):
    document = docx.Document()
    for line in LINES:
        document.add_paragraph(line)
    for cell, text in zip(document.add_table(1, 3).rows[0].cells, ("left", "", "right"), strict=True):
        cell.text = text
    document.sections[0].header.paragraphs[0].text = "Quarterly"
    document.save(tmp_path / "report.docx")
    office = ("soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--norestore", "--nologo")
    convert = [*office, "--headless", "--convert-to", "pdf", "--outdir", tmp_path, tmp_path / "report.docx"]
    subprocess.run(convert, check=True, capture_output=True, env=bench.platform.environ)

    bench.launch("evince", tmp_path / "report.pdf", title="report")
    listing = until(lambda: "Paragraph 1 " in (text := bench.call("read_screen").text) and text, timeout=60)
    assert "Paragraph 79" not in listing
    whole = bench.call("smart_read")
    assert 'the file "report.pdf"' in whole.text and "[page 2]" in whole.text
    assert [line for line in whole.data["text"].splitlines() if line.startswith("Paragraph")] == LINES
    bench.clear()

    bench.launch(*office, tmp_path / "report.docx", title="report")
    until(lambda: "right" in bench.call("smart_read").text, timeout=60)
    if len(bench.windows()) > 1:
        bench.desktop.press("escape")
    bench.desktop.type("New. ")
    assert bench.call("smart_read").data["text"].strip().split("\n") == [
        f"New. {LINES[0]}",
        *LINES[1:],
        "left\t\tright",
        "[of headers, footers, notes and frames, only those that show now]",
        "(Header 1) Quarterly",
    ]


def test_a_long_text_comes_in_parts_that_join_up(bench, tmp_path):
    text = "".join(f"Line {n:06} of a long log, with a word in Greek: λόγος.\n" for n in range(90_000))
    (tmp_path / "long.txt").write_text(text, encoding="utf-8")
    bench.launch("mousepad", "--disable-server", tmp_path / "long.txt", title="long.txt")

    last = until(lambda: "089999" in (read := bench.call("smart_read", scope="focused", offset=-200)).text and read, 60)
    assert last.data["text"] == text[-200:] and f"to {len(text)} of {len(text)}" in last.text
    first = bench.call("smart_read", scope="focused")
    second = bench.call("smart_read", scope="focused", offset=first.data["end"])
    assert f"Next: offset={first.data['end']}." in first.text and "[Cut at" not in first.text
    assert first.data["text"] + second.data["text"] == text[: second.data["end"]]
    assert "089999" in bench.call("smart_read", offset=-500).text
    assert bench.attempt("smart_read", offset=10**8).code == "bad_arguments"
