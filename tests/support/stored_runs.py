"""Runs on disk without running anything: copies of the stored run of format 1."""

import json
import shutil
from pathlib import Path

from truehand.runs import jobs, ledger

FORMAT_1 = Path(__file__).parent.parent / "fixtures" / "run-format-1"
MARKUP = "</script></title><img src=x onerror=\"document.title='ran'\"><b>[red]bold[/red]</b>\x1b]0;title\x07"


def store_run(home, run_id, **changes):
    """Give its folder."""
    folder = home / "runs" / run_id
    shutil.copytree(FORMAT_1, folder)
    report = json.loads((folder / "report.json").read_bytes())
    (folder / "report.json").write_text(json.dumps(report | {"id": run_id} | changes))
    return folder


def store_skill(home):
    shutil.copytree(FORMAT_1.with_name("skill-format-1"), home / "skills", dirs_exist_ok=True)
    return home / "skills" / "8b9f00497e.json"


def store_job(home, statuses):
    """A `repeat` job with a setup, whose rows have these statuses; None is one still to do. Give its ledger's path."""
    path, rows = home / "jobs" / "job1.progress.json", dict(enumerate(statuses, 2))
    about = {"id": "job1", "task": 'Book order "{Number}"', "file": "orders.csv", "started": "2026-05-04T09:00:00Z"}
    jobs.save(jobs.JobRecord(**about, ledger=str(path), rows={str(row): row for row in rows}))
    store_run(home, "001", task="open Order book", job="job1", row=0)
    with ledger.opened(path) as progress:
        progress.put(jobs.SETUP, ledger.Entry("verified", "001"))
        for row, status in rows.items():
            if status:
                store_run(home, f"{row:03}", task=f'Book order "{row}"', status=status, job="job1", row=row)
                progress.put(str(row), ledger.Entry(status, f"{row:03}"))
    return path


def store_long_run(home, run_id, **changes):
    """A model's run of 26 steps, with tokens and cost, of which the last is refused."""
    step = json.loads((FORMAT_1 / "report.json").read_bytes())["steps"][1]
    spent = {"decider": "text", "tokens": {"input": 1000, "output": 50, "cached": 800}, "cost_usd": 0.002}
    steps = [step | spent | {"n": n} for n in range(1, 27)]
    steps[-1] |= {"outcome": "needs_approval", "executed": False}
    ending = {"status": "needs_approval", "message": "Nobody approved this:\nSend", "verdict": None, "cost_usd": 0.052}
    return store_run(home, run_id, **{"task": "Pay the March invoice", "steps": steps} | ending | changes)


def store_judged_run(home, run_id):
    """A question, whose answer a model has judged."""
    verdict = json.loads((FORMAT_1 / "report.json").read_bytes())["verdict"] | {
        "basis": "model",
        "tokens": {"input": 900, "output": 100},
        "criteria": [
            {
                "text": "The answer is the invoice's total",
                "met": True,
                "detail": "The total is given once.",
                "citations": [{"source": "screen at the end", "quote": "Total: <b>$120</b>"}],
            },
            {"text": "Nothing was changed", "met": None, "detail": "", "citations": []},
        ],
    }
    return store_run(home, run_id, task="What is the total of invoice 1042?", answer="$120", verdict=verdict)


def store_run_of_markup(home, run_id):
    """Markup in every text that a task, a screen or a model can supply."""
    step = json.loads((FORMAT_1 / "report.json").read_bytes())["steps"][1] | {
        "n": 1,
        "tool": MARKUP,
        "args": {MARKUP: MARKUP},
        "text": MARKUP,
        "confidence": 0.75,
        "alternatives": [
            {"question": "target", "option": MARKUP, "confidence": 0.75, "chosen": True},
            {"question": "target", "option": "Cancel", "confidence": 0.25},
        ],
        "tokens": {"input": 1200, "output": 34, "cached": 0},
    }
    verdict = {"status": "failed", "reason": MARKUP, "signals": [{"name": MARKUP, "value": None, "detail": MARKUP}]}
    texts = dict.fromkeys(("task", "message", "answer"), MARKUP)
    return store_run(home, run_id, steps=[step], verdict=verdict, expect=[MARKUP], **texts)
