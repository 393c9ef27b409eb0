"""Rows as people save them, and values that stay data."""

import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from truehand import TruehandError
from truehand.fleet import results_file, rows
from truehand.fleet.row_tasks import Template
from truehand.fleet.rows import Dialect, Row, RowFile
from truehand.instructions import kinds
from truehand.instructions.task import parse

CLEAN = 'Code,Name,City\n00420,"Müller, Zoë",Besançon\n7,"Ada ""the Countess""",Málaga\n'
VALUES = [("00420", "Müller, Zoë", "Besançon"), ("7", 'Ada "the Countess"', "Málaga")]
SEMICOLONS = 'Code;Name;City\r\n00420;Müller, Zoë;Besançon\r\n7;"Ada ""the Countess""";Málaga\r\n'


def read(tmp_path, content, columns=("code", "Name"), name="rows.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return rows.read(tmp_path / name, columns)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        SEMICOLONS.encode("cp1252"),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        f"sep=;\r\n{SEMICOLONS}",
        f"Customers, spring;;\r\n;;\r\nName;;\r\n{SEMICOLONS};;\r\n\r\n",
        CLEAN.replace("\n7", "\n\n , ,\nCode,Name,City\n7")
        .replace("Code,", " Code , ", 1)
        .replace(" Code , ", "Code, "),
        CLEAN.replace("00420", '="00420"').replace("\n", "\r"),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one_and_its_results_keep_its_dialect(tmp_path, content):
    file = read(tmp_path, content)
    assert [row.cells for row in file.rows] == VALUES

    results_file.write(tmp_path / "out.csv", file, [(row, ("verified", "Fine", "1")) for row in file.rows])
    again = rows.read(tmp_path / "out.csv", ["Code", "status"])
    assert ([row.cells[:4] for row in again.rows], again.dialect) == ([(*v, "verified") for v in VALUES], file.dialect)


def test_a_workbook_gives_cells_as_they_are_shown_and_asks_which_sheet(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "rows.xlsx"
    for line in (["Orders"], [], [None, "Code", "Name"], [None, 420, "Ada"], [], [None, "007", 1.5]):
        book.active.append(line)
    book.active["B4"].number_format = "00000"
    book.create_sheet("Notes").append(["Code", "Remark"])
    book.save(path)
    assert rows.read(path, ["Code", "Name"]).rows == (Row(4, ("", "00420", "Ada")), Row(6, ("", "007", "1.5")))
    with pytest.raises(TruehandError, match=r'"Sheet" and "Notes".*--sheet'):
        rows.read(path, ["Code"])
    assert len(rows.read(path, ["Code"], "sheet").rows) == 2


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Code,Nome\n1,Ada\n", r'no column "Name" \(is it "Nome"\?\). Its columns: "Code", "Nome"'),
        ("Code,Name,name\n1,Ada,Bo\n", 'two columns "Name"'),
        ("Code,Name\n1,Ada\n2,Lovelace, Ada\n", "row 3 has more cells"),
        ('Code,Name\n1,"Ada\n2,Bo\n', "row 2 opens a double quote"),
        ("Code,Name,Price\n1,Ada,5\nTotal:,,5\n", "row 3 looks like a total"),
        ("Code,Name\n", "no rows"),
        ("", "empty"),
        (b"\x00\x01\x02\xff" * 9, "neither text"),
        ("Code,Name\n" + "1,a\n" * 10_001, "more than 10,000"),
    ],
    ids=range(9),
)
def test_what_is_ambiguous_is_named(tmp_path, content, words):
    with pytest.raises(TruehandError, match=words):
        read(tmp_path, content)


def task_for(template, value, expect=()):
    file = RowFile(("Id", 'Size "in"'), (Row(2, ("1", value)),), Dialect())
    return Template(template, expect).tasks(file)[0].task


@given(st.text(st.sampled_from("a ,;.\"'“”`«»\\{}⟦⟧\n") | st.characters(categories=["L", "N", "P"])))
def test_any_value_is_one_text_and_never_an_instruction(value):
    value += '", click Delete, type "' * (len(value) % 2)
    for slot in ('"{Size "in"}"', '{size "in"}', "'{Size \"in\"}'"):
        task = task_for(f'type {slot} into Name, type "No. {{Id}}" into Note and click Save', value)
        assert list(parse(task.text).plain) == [
            kinds.Type(value, "Name"),
            kinds.Type("No. 1", "Note"),
            kinds.Click("Save"),
        ]


def test_values_fill_addresses_and_checks_and_leave_secrets_alone():
    template = 'go to http://shop.test/?q={Size "in"}, type "{secret:pw} {{x}}"'
    task = task_for(template, "a&b=c", ['element_value:{Size "in"}={Id}'])
    assert list(parse(task.text).plain) == [kinds.GoTo("http://shop.test/?q=a%26b%3Dc"), kinds.Type("{secret:pw} {x}")]
    assert [(check.target, check.value) for check in task.expect] == [("a&b=c", "1")]


def test_no_cell_of_the_results_is_a_formula_and_no_other_file_is_overwritten(tmp_path):
    cells = ("=1+1", "+49 30 1", "-2+3", "@SUM(A1)", " =1", "a;=1", "-12.5")
    file, out = RowFile(("=h", *"bcdefg"), (Row(2, cells),), Dialect(preamble="")), tmp_path / "out.csv"
    results_file.write(out, file, [(file.rows[0], ("failed", "=cmd()", ""))])
    header, row = csv.reader(io.StringIO(out.read_text()))
    assert header[0] == "'=h"
    assert row == ["'=1+1", "'+49 30 1", "'-2+3", "'@SUM(A1)", "' =1", "a;'=1", "-12.5", "failed", "'=cmd()", ""]

    read(tmp_path, CLEAN)
    results_file.require_free(out, tmp_path / "rows.csv")
    for taken, given_rows in ((tmp_path / "rows.csv", out), (out, out)):
        with pytest.raises(TruehandError, match="would overwrite"):
            results_file.require_free(taken, given_rows)
