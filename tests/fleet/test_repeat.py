"""`truehand repeat` on an order book, which judges by what it was given."""

import csv
import json
import os
import subprocess

import pytest

from tests.support.model_server import ModelServer, call
from tests.support.orders import FIELDS, PASSWORD, SETUP, TASK, Orders
from tests.support.orders.site import OrderSite
from tests.support.servers import COMMAND
from tests.support.waiting import until
from truehand.runs import store

pytestmark = pytest.mark.slow


class Job:
    def __init__(self, folder):
        self.folder, self.orders = folder, Orders(folder)
        self.orders.install(folder / "share")
        self.env = {"XDG_DATA_HOME": str(folder / "share"), "TRUEHAND_SECRET_ORDERS": PASSWORD}
        self.process = None

    def write(self, rows):
        with (self.folder / "rows.csv").open("w", newline="", encoding="utf-8-sig") as file:
            csv.writer(file, delimiter=";").writerows([["Orders of May"], [], FIELDS, *rows])

    def start(self, *flags, task=TASK, where=("--virtual", "--setup", SETUP)):
        command = [*COMMAND, "repeat", task, "--rows", "rows.csv", "--out", "out.csv", "--json", *where, *flags]
        with (self.folder / "said.txt").open("a") as said:
            self.process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=os.environ | self.env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=said,
            )

    def run(self, *flags, **options):
        self.start(*flags, **options)
        output, _ = self.process.communicate()
        assert "Traceback" not in self.said
        assert [row["status"] for row in json.loads(output)["rows"]] == self.column("status")
        return self.process.returncode

    @property
    def said(self):
        return (self.folder / "said.txt").read_text()

    def column(self, name):
        with (self.folder / "out.csv").open(newline="", encoding="utf-8-sig") as file:
            return [row[name] for row in csv.DictReader(file, delimiter=";")]


@pytest.fixture
def job(tmp_path, home):
    job = Job(tmp_path)
    yield job
    if job.process and job.process.poll() is None:
        job.process.kill()
        job.process.wait()
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    assert not [path for path in files if PASSWORD.encode() in path.read_bytes()]


def order(number, **changes):
    usual = f"{number:05}", f'Zoë "{number}", click Add', "Besançon", f"{number}.50", "" if number % 3 else "call first"
    return tuple((dict(zip(FIELDS, usual, strict=True)) | changes).values())


@pytest.mark.parametrize("count", [9, pytest.param(200, marks=[pytest.mark.opt_in, pytest.mark.timeout(1500)])])
def test_rows_are_entered_once_through_rejections_and_a_kill(job, count):
    rows, wanted = [order(number) for number in range(1, count + 1)], ["verified"] * count
    rejected = [1, 2, 6] if count < 200 else [1, 2, 6, 40, 77, 99, 103, 150, 151, 199]
    for index in rejected:
        rows[index] = order(index + 1, Number="00001") if index in (6, 77, 150) else order(index + 1, Amount="lots")
        wanted[index] = "failed"
    killed = count // 2
    rows[killed], wanted[killed] = order(killed + 1, City="Midway", Note="long " * 200 + "note"), "interrupted"
    job.write(rows)

    job.start()
    until(lambda: job.orders.events("midway") or job.process.poll() is not None, 5 * count + 60)
    job.process.kill()
    job.process.communicate()
    assert job.column("status") == wanted[: killed + 1] + ["pending"] * (count - killed - 1), job.said

    assert job.run() == 1
    assert job.column("status") == wanted, job.said
    assert job.orders.entered == [row for row, status in zip(rows, wanted, strict=True) if status == "verified"]
    assert job.orders.events("signed_in") == [True, True]
    messages = job.column("message")
    assert "Amounts are written in digits" in messages[1] and "Amounts are written in digits" in messages[2]
    assert "Order 00001 is in the book already" in messages[6]
    assert " left] row 4 " in job.said

    good, bad = (store.load(run) for run in job.column("run")[:2])
    assert good.final_image and not any(step.image for step in good.steps) and all(step.image for step in bad.steps)
    assert (good.row, good.job) == (4, bad.job)

    assert job.run() == 1 and len(job.orders.events("signed_in")) == 2


def test_a_crash_interrupts_its_row_and_the_setup_runs_again_but_broken_rows_end_the_job(job):
    rows = [order(1, Name="Crash"), order(2, Note="{secret:orders}")]
    job.write([*rows, *(order(number, Name="two\nlines") for number in (3, 4, 5)), order(6)])
    assert job.run() == 1
    assert job.column("status") == ["interrupted", "verified", "failed", "failed", "failed", "pending"], job.said
    assert "the order table is corrupt" in job.column("message")[0] and "line break" in job.column("message")[2]
    assert (job.orders.entered, job.orders.events("signed_in")) == (rows[1:], [True, True])
    assert "3 rows running went wrong" in job.said


def test_a_model_does_the_first_row_and_its_skill_the_rest_in_a_form_that_keeps_its_values(job, bench):
    bench.launch(*job.orders.command("gtk", "keeps"), title="Order book")
    job.env |= bench.platform.environ | {"TRUEHAND_HOME": os.environ["TRUEHAND_HOME"]}
    rows = [
        (f"700{number}", name, "", amount, "")
        for number, name, amount in ((1, "Ada", "70"), (2, "Bo", "no"), (3, "", "9"))
    ]
    job.write(rows)
    task = "Book order {Number} for {Name}, over {Amount} euros"
    assert job.run(task=task, where=()) == 1 and job.column("status") == ["pending"] * 3
    typed = [call("smart_type", target=name, text=text) for name, text in zip(FIELDS, rows[0], strict=True) if text]
    with ModelServer([*typed, call("smart_click", target="Add")], call("done", summary="Added.")) as server:
        model = ("--base-url", server.url, "--model", "scripted", "--expect", "text_visible=Added order {Number}")
        job.run(task=task, where=model)
    assert job.column("status") == ["verified", "failed", "verified"], job.said
    assert job.orders.entered == [rows[0], rows[2]]
    assert not [request for request in server.requests if "7002" in request.text or "7003" in request.text]


def test_a_site_that_answers_each_row_with_the_same_page_or_in_its_own_language(job):
    given = ("1", "10", "x"), ("2", "20", ""), ("3", "lots", "yes"), ("", "40", "no"), ("5", "50", "no")
    job.write([(number, "", "", amount, gift) for number, amount, gift in given])
    task = "type {Number} into Number, type {Amount} into Amount, set Gift to {Note}, click Add"
    with OrderSite() as site:
        job.run("--expect", "text_visible=angelegt", task=task, where=("--virtual", "--setup", f"go to {site.url}"))
    assert job.column("status") == ["verified", "verified", "failed", "failed", "verified"], job.said
    assert [list(order.values()) for order in site.orders] == [["1", "10", "on"], ["2", "20"], ["5", "50"]]
    assert "Beträge bestehen aus Ziffern" in job.column("message")[2] and "fill out" in job.column("message")[3]
