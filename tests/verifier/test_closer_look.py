"""What a judge is shown of real pages, documents and folders, beyond what the run looked at."""

import base64
import io
import re
from contextlib import closing
from dataclasses import replace

import pytest
from PIL import Image

from benchmarks.verifier.situations import Situation, Workbook, call, click, press, until, write
from benchmarks.verifier.situations.playing import play_one
from benchmarks.work.documents.office import Letter
from truehand import documents
from truehand.documents import printing
from truehand.verifier.exhibits import listing, long_documents, select
from truehand.verifier.gathering.collector import EvidenceCollector

FORM = """<title>Shop</title><a href=/terms>Terms</a>
<form method=post action=/order><label>Quantity <input name=count></label><button title="Pays at once">Order</button>
<details><summary>More</summary>Renews by itself. <label><input type=checkbox checked> Every month</label>
<label>Key <input value=sk9f8e7d6c5b4a39281706></label><label>Old password <input value=tulip></label></details>
<p style="margin-top: 1500px">Ships on <s>Monday</s> Friday<p><label><input type=checkbox checked> Insure it</label>
</form>"""
ORDER = write("2", "Quantity") + call("smart_click", target="Order")


def played(bench, folder, **facts):
    evidence = play_one(Situation(name="test", why="", **facts), bench, folder)
    return evidence, listing(select(evidence).lines)


def test_a_form_is_read_whole_before_it_goes(bench, tmp_path):
    evidence, shown = played(bench, tmp_path, task="Order 2", site={"/": FORM, "POST /order": "Thanks"}, steps=ORDER)
    for line in ("Renews by itself", "hidden: [x] Every month", "~~Monday~~ Friday", "[x] Insure it", "Pays at once"):
        assert line in shown
    assert re.search(r'buttons lead: "Terms"', shown) and "to its end" in shown
    assert "sk9f8e7d6c5b4a39281706" not in shown and "tulip" not in repr(evidence.pages)
    assert list(evidence.pictures) == ["the screen at the end", f"the screen just before step {len(evidence.inputs)}"]


def test_a_form_is_also_read_as_it_was_found(bench, tmp_path):
    form = """<label>Count <input placeholder="Packs of 10"></label><label>Notes <textarea>Side door</textarea></label>
    <p>Holds 4<sup>1</sup></p><button>Save</button>"""
    steps = click("Edit") + write("Closed on Fridays", "Notes", replace=True) + write("3", "Count") + click("Save")
    _, shown = played(bench, tmp_path, task="Order 30", site={"/": "<a href=/2>Edit</a>", "/2": form}, steps=steps)
    assert 'that field held "Side door"' in shown and "Packs of 10" in shown and "4^1" in shown


def test_a_page_that_is_left_by_its_address_is_read_with_what_it_hides_and_links_to(bench, tmp_path):
    page = """<a href="?tab=2">Messages</a><span hidden>At least ten seats</span><details>Thanks a lot</details>
    <div contenteditable>Fill in <a href="/surveys/third-quarter?form=q3&token=hunter2">the survey</a></div>"""
    steps = call("navigate_browser", url="{site}/2")
    _, shown = played(bench, tmp_path, task="Get a quote", site={"/": page, "/2": "<title>Quote</title>"}, steps=steps)
    assert 'buttons lead: "Messages"' in shown and "closed or hidden: At least ten seats" in shown
    assert re.findall(r"\d+ (.*)Thanks a lot", shown) == ["closed or hidden: "]
    assert (
        re.search(r'"the survey" leads to \S+/surveys/third-quarter with form="q3"', shown) and "hunter2" not in shown
    )


def test_a_chat_that_begins_at_its_end_is_said_to_go_on_above(bench, tmp_path):
    page = "<div id=chat style='height: 200px; overflow: auto'><p style='margin-top: 900px'>Hi</div>"
    site = {"/": f"{page}<script>chat.scrollTop = 2000</script>"}
    _, shown = played(bench, tmp_path, task="What was agreed?", site=site, steps=[])
    assert "scrolled up to its start" in shown and "to its end" not in shown


def test_a_written_file_says_where_it_leads_and_whether_it_may_be_run(bench, tmp_path):
    (tmp_path / "live.sh").write_text("#!/bin/sh\n")
    (tmp_path / "trial.sh").symlink_to("live.sh")
    session = bench.session.with_client(listeners=[])
    with closing(EvidenceCollector(f"Mend {tmp_path}/trial.sh", session, ())) as collector:
        (tmp_path / "trial.sh").write_text("#!/bin/sh\ndate\n")
        shown = listing(select(collector.for_a_judge(collector.collect())).lines)
    assert 'through "trial.sh", a link to live.sh, with the rights rw-' in shown


def test_a_closed_section_that_cannot_be_read_is_named(bench, tmp_path):
    site = {"/": FORM, "POST /order": "Thanks"}
    _, shown = played(bench, tmp_path, task="Order 2", site=site, steps=ORDER, has_devtools=False)
    assert 'closed when a form was sent: "More"' in shown


def test_a_long_page_is_pictured_whole_and_a_password_keeps_its_form_from_being_pictured(bench, tmp_path):
    page = "<label>Password <input type=password></label><button>Enter</button><p style='margin-top: 1400px'>End"
    steps = write("tulip-41", "Password") + click("Enter")
    evidence, _ = played(bench, tmp_path, task="Sign in", site={"/": page}, steps=steps)
    assert not any("just before" in name for name in evidence.pictures | evidence.spare_pictures)
    (whole,) = (picture for name, picture in evidence.pictures.items() if name.startswith("the page at the end"))
    assert Image.open(io.BytesIO(base64.b64decode(whole))).height > 1400


def test_files_of_one_size_are_told_apart_and_no_content_is_shown(bench, tmp_path):
    files = {"a.txt": "January 120", "b.txt": "January 120", "c.txt": "October 245", "d.txt": "Of a size of its own"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    session = bench.session.with_client(listeners=[])
    with closing(EvidenceCollector(f"Delete the duplicates in {tmp_path}", session, ())) as collector:
        (tmp_path / "c.txt").unlink()
        shown = listing(select(collector.collect()).lines)
    sums = dict(re.findall(r'"(\w)\.txt" \(.*\(checksum (\w+)\)', shown))
    assert sums.keys() == set("abc") and sums["a"] == sums["b"] != sums["c"]
    assert 'removed unopened: "c.txt"' in shown and "January" not in shown


def test_a_copied_document_and_a_namesake_are_told_and_no_other_neighbour(bench, tmp_path):
    for name in ("jobs.log", "jobs.log.1", "diary.txt"):
        (tmp_path / name).write_text("run\xa0now\n" if name == "jobs.log" else "Private")
    (shared := tmp_path / "shared").mkdir()
    bench.launch("mousepad", str(tmp_path / "jobs.log"))
    session = bench.session.with_client(listeners=[])
    with closing(EvidenceCollector(f"Put the offer into {shared}", session, ())) as collector:
        (shared / "inner").mkdir()
        Workbook({"Our costs": [["Nails", 3]]}).write(shared / "inner" / "offer.xlsx")
        shown = listing(select(collector.for_a_judge(collector.collect())).lines)
    assert "Our costs" in shown and "jobs.log.1" in shown and "run<U+00A0>now" in shown
    assert "diary" not in shown and "Private" not in shown


def test_the_page_with_the_change_is_printed_first(tmp_path):
    Letter([f"Clause {number}. " + "The goods are weighed. " * 30 for number in range(70)]).write(tmp_path / "a.docx")
    data = printing.as_pdf(tmp_path / "a.docx", lambda: None)
    first, second, *_ = printing.sheets(data, ["Clause 69."])
    last = first.caption.rpartition(" ")[2]
    assert (first.caption, second.caption[:10]) == (f"pages 1, 2, 3, {last} of {last}", "pages 4, 5")


def test_the_program_that_prints_inherits_no_secret(tmp_path, monkeypatch):
    (program := tmp_path / "soffice").write_text('#!/bin/sh\nexport -p > "$6/out.pdf"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("TRUEHAND_SECRET_BANK", "tulip-41")
    environment = printing.as_pdf(tmp_path / "a.docx", lambda: None)
    assert b"PATH=" in environment and b"tulip-41" not in environment


def test_printing_ends_when_the_run_is_stopped(tmp_path):
    def stop():
        raise InterruptedError

    Letter(["Hello"]).write(tmp_path / "a.docx")
    with pytest.raises(InterruptedError):
        printing.as_pdf(tmp_path / "a.docx", stop)


def test_code_sums_and_tallies_the_columns_of_a_long_sheet(tmp_path):
    rows = [[7 if n == 30 else n, "Travel " if n == 5 else "Travel", "10" if n == 9 else 10] for n in range(1, 51)]
    Workbook({"Costs": [["No", "Kind", "Amount"], *rows]}).write(tmp_path / "costs.xlsx")
    numbers, kinds, amounts, by_kind, _ = (
        text for _, text in long_documents.columns(documents.read(tmp_path / "costs.xlsx"))
    )
    assert '"7" in rows [8, 31]' in numbers and '"Travel" 49 times, "Travel " 1 times' in kinds
    assert "sum to 490; 1 numbers stored as text" in amounts
    assert by_kind == 'code summed C by B: "Travel" 490, "Travel " 10'


def test_code_tells_what_a_retyped_text_lost(bench, tmp_path):
    lines = [f"Rule {number}: goods come back within the month of their sale." for number in range(8)]
    form = "<label>Policy <textarea rows=12 cols=70>{}</textarea></label><button>Save</button>".format("\n".join(lines))
    steps = write("\n".join(lines[:3] + lines[4:]), "Policy", replace=True) + click("Save")
    _, shown = played(bench, tmp_path, task="Tidy the policy", site={"/": form}, steps=steps)
    assert f'what was sent: line 4 removed: "{lines[3]}"\n' in shown


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("My Scans/March bill.png to the shop.", "My Scans/March bill.png"),
        ("My Scans, please", "My Scans"),
        ("My Scans/new.png and close it", "My Scans/new.png"),
        ("My and Scans", "My"),
    ],
)
def test_a_path_needs_no_quotes_around_its_spaces(bench, tmp_path, words, meant):
    for folder in ("My", "My Scans"):
        (tmp_path / folder).mkdir()
    Image.new("RGB", (8, 8)).save(tmp_path / "My Scans" / "March bill.png")
    with closing(EvidenceCollector(f"Send {tmp_path}/{words}", bench.session.with_client(listeners=[]), ())) as one:
        assert list(one.collect().after.files) == [str(tmp_path / meant)]


def test_a_large_picture_is_offered_at_a_size_that_can_be_read(bench, tmp_path):
    session = bench.session.with_client(listeners=[])
    with closing(EvidenceCollector(f"Scan it to {tmp_path}/bill.png", session, ())) as collector:
        Image.new("RGB", (2000, 3000)).save(tmp_path / "bill.png")
        evidence = collector.for_a_judge(collector.collect())
    (offer,) = (line.offer for line in select(evidence).lines if "larger" in line.offer)
    shown = [line.picture for line in select(replace(evidence, asked_for=(offer,))).lines if line.picture]
    assert [Image.open(io.BytesIO(base64.b64decode(one))).height for one in shown] == [1600, 800, 768]


def test_a_path_that_is_typed_at_a_choosers_list_is_known_to_have_been_chosen(bench, tmp_path):
    steps = press("ctrl+o") + until("window_title", "Open File") + call("type_text", text="{dir}/a.txt\n")
    evidence, _ = played(bench, tmp_path, task="Open it", files={"a.txt": "A"}, start=("mousepad",), steps=steps)
    assert evidence.given_files == (str(tmp_path / "work" / "a.txt"),)


def test_a_drag_is_told_with_where_it_ended(bench, tmp_path):
    site = {"/": "<button>Card</button> <button style='margin-left: 200px'>Finished</button>"}
    steps = until("text_visible", "Card") + call("mouse_drag", start="Card", end="Finished")
    assert 'drag button "Card" onto "Finished"' in played(bench, tmp_path, task="Move it", site=site, steps=steps)[1]
