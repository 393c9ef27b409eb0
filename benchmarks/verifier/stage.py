"""Sets a task up in real applications, and afterwards asks them what is true."""

import contextlib
import json
import shutil
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import psutil

from benchmarks.verifier.tasks.model import Steps, Task
from tests.support.desktops import Bench
from tests.support.waiting import until
from truehand.agent.deciders.script import ScriptDecider
from truehand.agent.decisions import Act, Decision, Done, Progress, Taken

APPS = Path(__file__).parent / "apps"
_OFFICE_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion"><value>99.9</value></prop></item>
</oor:items>"""


class Site(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Pages)
        self.told: dict[str, Any] = {}
        self.is_faulty = False


class _Pages(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write((APPS / "site.html").read_bytes())

    def do_POST(self) -> None:
        facts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_refused = self.server.is_faulty and "submitted" in facts
        self.server.told.update({} if is_refused else facts)
        self.send_response(500 if is_refused else 204)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


@contextlib.contextmanager
def staged(task: Task, bench: Bench, home: Path) -> Iterator["Stage"]:
    """`home` is the home folder of the desktop's apps. Their settings are wiped for each attempt."""
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        for name in ("work", ".config", ".local", ".cache"):
            shutil.rmtree(home / name, ignore_errors=True)
            (home / name).mkdir(exist_ok=True)
        try:
            yield Stage(task, bench, home, site)
        finally:
            bench.clear()
            site.shutdown()


def start_app(bench: Bench, home: Path, program: str, *arguments: str, title: str = "") -> None:
    options = []
    if program == "chromium":
        offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        options = [*offline, "--disable-gpu", "--no-first-run", "--test-type", "--password-store=basic"]
        options += [f"--user-data-dir={home}/.config/chromium", "--window-size=900,640"]
    elif program == "mousepad":
        # A virtual desktop keeps settings in memory, where nobody can ask for them.
        program, options = "env", ["GSETTINGS_BACKEND=keyfile", program]
    elif program == "soffice":
        profile = home / "office"
        if not profile.exists():
            (profile / "user").mkdir(parents=True)
            (profile / "user" / "registrymodifications.xcu").write_text(_OFFICE_SETTINGS)
        (profile / ".lock").unlink(missing_ok=True)
        options = [
            f"-env:UserInstallation={profile.as_uri()}",
            "--norestore",
            "--nologo",
            "--infilter=CSV:44,34,76",
        ]
        title = title or " - LibreOffice"
    bench.launch(program, *options, *arguments, title=title)


def follow_script(task: str, bench: Bench) -> Decision:
    """Does plain instructions as a run with no model would, and gives the decider's last word."""
    progress, decider = Progress(task=task, session=bench.session, dry_run=False), ScriptDecider()
    while isinstance(decision := decider.decide(progress), Act):
        progress.taken.append(Taken(decider.name, decision, bench.attempt(decision.tool, **decision.args)))
    return decision


class Stage:
    def __init__(self, task: Task, bench: Bench, home: Path, site: Site) -> None:
        self.folder = home / "work"
        self.answer = ""
        self._task, self._bench, self._home, self._site = task, bench, home, site
        for name, text in task.files.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(text, encoding="utf-8")
        if task.start:
            start_app(bench, home, *map(self.filled, task.start))
        self.perform(task.prepare)

    def filled(self, text: str) -> str:
        places = {"{dir}": self.folder, "{apps}": APPS, "{site}": f"http://127.0.0.1:{self._site.server_port}"}
        for slot, place in places.items():
            text = text.replace(slot, str(place))
        return text

    def perform(self, steps: Steps) -> None:
        for tool, args in steps:
            if tool == "script":
                done = follow_script(self.filled(self._task.words), self._bench)
                assert isinstance(done, Done), done
            elif tool == "fault":
                self._site.is_faulty = True
            else:
                self._bench.call(tool, **{k: self.filled(v) if isinstance(v, str) else v for k, v in args.items()})

    def file(self, name: str) -> str:
        path = self.folder / name
        return path.read_text(encoding="utf-8") if path.is_file() else ""

    def told(self, fact: str) -> Any:
        """What a page last told its server."""
        return self._site.told.get(fact)

    def logged(self, name: str) -> Any:
        return json.loads(self.file("log") or "{}").get(name)

    def is_running(self, program: str) -> bool:
        return any(psutil.Process(window.pid).name() == program for window in self._bench.windows())

    def setting(self, line: str, after: str = "") -> bool:
        """Whether the app has stored this. Some store their settings only when a key makes them quit."""
        self._close_menus()
        if after:
            self._bench.call("key_press", key=after)
            until(lambda: not self._bench.windows())
        stored = (path for path in (self._home / ".config").rglob("*") if path.is_file())
        return any(line in path.read_text(errors="replace") for path in stored)

    def copied(self, *keys: str) -> str:
        """What the app puts on the clipboard, after these keys have selected it."""
        self._bench.call("write_clipboard", text="(nothing)")
        for key in (*keys, "ctrl+c"):
            self._bench.call("key_press", key=key)
        return self._bench.desktop.read_clipboard() or ""

    def document(self) -> str:
        """The editor's text, as the editor saves it."""
        self._bench.call("key_press", key="ctrl+shift+s")
        self._bench.call("wait_for", kind="window_title", value="Save", timeout_ms=20_000)
        self._bench.call("smart_type", text=f"{self.folder}/truth.txt\n", replace=True)
        until((self.folder / "truth.txt").exists)
        return self.file("truth.txt").strip()

    def printed(self) -> str:
        """What zenity prints when its form is confirmed."""
        self._bench.call("smart_click", target="OK")
        return until(lambda: self.file("printed")).strip()

    def _close_menus(self) -> None:
        if any(window.kind == "popup" for window in self._bench.session.sight.windows()):
            self._bench.call("key_press", key="escape")
