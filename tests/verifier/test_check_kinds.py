"""One set of checks, answered by `verify` and by a run."""

import unicodedata
import zipfile
from dataclasses import dataclass

import openpyxl
import pytest

from truehand import TruehandError, run
from truehand.desktop.conditions import KINDS, Check, Finding, check
from truehand.desktop.conditions.snapshot import Needs

ON_THE_SCREEN = {
    "text_visible=Not published": True,
    "text_visible=Published": False,
    "text_visible=успешно": False,
    "text_visible:Order form=неуспешно": True,
    "text_visible=Row 30": False,
    "text_gone=Ready": True,
    "text_gone=неуспешно": False,
    "text_gone=Row 30": None,
    "element_value:Name=it’s Ada": True,
    "element_value:Name=Ada": False,
    "element_value:Password=": None,
    "element_value:Nowhere=x": None,
    "element_checked:Order > Urgent=true": True,
    "element_checked=Send me news": False,
    "element_checked=Apply": None,
    "window_title=order form": True,
    "window_gone=Order form": False,
    "clipboard=limit=30": False,
    "clipboard=limit=300": True,
    "url=example.com": None,
}
IN_FILES = {
    "file_exists={}/wide.txt": True,
    "file_exists:{}/absent=false": True,
    "file_contains:{}/absent=x": False,
    "file_contains:{}/wide.txt=Zoë\nRené": True,
    "file_contains:{}/wide.txt=Zoë\r\nRené": True,
    "file_contains:{}/windows.txt=café costs €3": True,
    "file_contains:{}/decomposed.txt=Zoë": True,
    "file_contains:{}/decomposed.txt=timeout=30": False,
    "file_contains:{}/letter.odt=Tom & Jo's": True,
    "file_contains:{}/book.xlsx=1,250.00": True,
    "file_contains:{}/damaged.docx=x": None,
    "cell_value:{}/book.xlsx#B1=1,250.00": True,
    "cell_value:{}/book.xlsx#Q#1!B1=1250": False,
    "cell_value:{}/book.xlsx#Q#1!C1==sum(B1; 2)": True,
    "cell_value:{}/book.xlsx#C1=1252": None,
    "cell_value:{}/book.xlsx#D1=": True,
    "cell_value:{}/book.xlsx#Other!A1=Rent": False,
    "cell_value:{}/list.csv#B2=00420": True,
    "cell_value:{}/list.csv#B2=420": False,
    "cell_value:{}/wide.txt#A1=Zoë": None,
}


def save_files(folder):
    (folder / "wide.txt").write_bytes("Zoë\r\nRené\r\n".encode("utf-16"))
    (folder / "windows.txt").write_bytes("The café costs €3, says Zoë.".encode("cp1252"))
    (folder / "decomposed.txt").write_text(unicodedata.normalize("NFD", "Zoë\ntimeout=300"), encoding="utf-8")
    (folder / "damaged.docx").write_bytes(b"PK\x03\x04 and no more")
    (folder / "list.csv").write_text("Name;Code\nAda;00420\n", encoding="utf-8-sig")
    with zipfile.ZipFile(folder / "letter.odt", "w") as archive:
        archive.writestr("content.xml", "<document><body><p>Tom <span>&amp;</span><s/>Jo’s</p></body></document>")
    book = openpyxl.Workbook()
    book.active.title = "Q#1"
    book.active.append(["Rent", 1250, "=SUM(B1,2)"])
    book.active["B1"].number_format = "#,##0.00"
    book.save(folder / "book.xlsx")


def answers(bench, written):
    """What `verify` says of each check, and what a run does."""
    checks = [Check.parse(text) for text in written]
    fields = [{"kind": one.kind, "value": one.value, "target": one.target} for one in checks]
    by_tool = [found["holds"] for found in bench.call("verify", checks=fields).data["checks"]]
    criteria = run("take a screenshot", desktop=bench.desktop, expect=written).verdict.criteria
    return dict(zip(written, by_tool, strict=True)), {one.text: one.met for one in criteria if one.text in written}


def test_verify_and_a_run_answer_alike(bench, gtk_form, tmp_path, home):
    save_files(tmp_path)
    bench.desktop.type("it's Ada", into="Name")
    bench.desktop.click("Order > Urgent")
    bench.desktop.write_clipboard("limit=300")
    gtk_form.order("status", "Not published: неуспешно")
    expected = ON_THE_SCREEN | {text.format(tmp_path): holds for text, holds in IN_FILES.items()}
    assert {text.partition("=")[0].partition(":")[0] for text in expected} == set(KINDS) - {"run_finished"}
    assert answers(bench, list(expected)) == (expected, expected)


def test_a_new_kind_takes_one_class(bench, home, monkeypatch):
    monkeypatch.setattr(check, "KINDS", dict(KINDS))

    @dataclass(frozen=True)
    class WindowCount(check.CheckKind, name="window_count"):
        def needs(self):
            return (Needs(),)

        def find(self, shot):
            return Finding(len(shot.windows) == int(self.value), f"{len(shot.windows)} are open")

    assert Check.parse("window_count=0").rule == WindowCount("0", "")
    assert run("open the calculator", desktop=bench.desktop, expect=["window_count=1"]).status == "verified"
    assert run("press escape", desktop=bench.desktop, expect=["window_count=2"]).status == "failed"


@pytest.mark.parametrize("text", ["cell_value:a.xlsx=1", "cell_value:a.xlsx#3B=1", "cell_value=1"])
def test_a_cell_needs_its_address(text):
    with pytest.raises(TruehandError, match=r"book\.xlsx#B3"):
        Check.parse(text)
