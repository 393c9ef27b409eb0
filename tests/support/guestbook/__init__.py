"""A small app for the agent's tests, and a scripted model to drive it."""

import json
import re
import tempfile
from pathlib import Path

from tests.support.model_server import call
from tests.support.probes import SYSTEM_PYTHON
from truehand.agent.loop import Options, Run
from truehand.desktop.conditions import Check

TASK = 'Get "{}" into the guest book'


class GuestBook:
    def __init__(self, bench, folder, *, sign="Sign", place=(40, 40, 420, 360), ticked=False):
        self.bench = bench
        self._log = Path(tempfile.mkdtemp(dir=folder), "log")
        self._log.touch()
        script = Path(__file__).with_name("app.py")
        bench.launch(SYSTEM_PYTHON, script, self._log, sign, *place, *(["news"] if ticked else []), title="Guest book")

    def events(self, kind):
        records = map(json.loads, self._log.read_bytes().split(b"\n")[:-1])
        return [record[kind] for record in records if kind in record]

    @property
    def guests(self):
        return [entry["name"] for entry in self.events("signed")]

    def centre(self, name):
        x, y, width, height = self.bench.call("find_element", name=name).data["elements"][0]["box"]
        return round(x + width / 2), round(y + height / 2)

    def run(self, server, guest="Ada", *, task=None, expect=None, dry_run=False, approvers=(), **settings):
        session = self.bench.using(**{"base_url": server.url, "model": "scripted"} | settings)
        options = Options(expect=(Check.parse(expect or f"text_visible=Welcome, {guest}"),), dry_run=dry_run)
        return Run(task or TASK.format(guest), session.with_client(approvers=approvers), options).execute()


def signing(guest="Ada", button="Sign"):
    return [call("smart_type", target="Name", text=guest), call("smart_click", target=button)]


def id_of(description, request):
    """The id that the model was shown for an element such as `button "Sign"`."""
    return re.findall(rf"(e\d+) {re.escape(description)}", request.text)


DONE = call("done", summary="Done.")
