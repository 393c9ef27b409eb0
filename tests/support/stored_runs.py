"""Runs on disk without running anything: copies of the stored run of format 1."""

import json
import shutil
from pathlib import Path

FORMAT_1 = Path(__file__).parent.parent / "fixtures" / "run-format-1"
MARKUP = "</script></title><img src=x onerror=\"document.title='ran'\"><b>[red]bold[/red]</b>\x1b]0;title\x07"


def store_run(home, run_id, **changes):
    """Give its folder."""
    folder = home / "runs" / run_id
    shutil.copytree(FORMAT_1, folder)
    report = json.loads((folder / "report.json").read_bytes())
    (folder / "report.json").write_text(json.dumps(report | {"id": run_id} | changes))
    return folder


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
