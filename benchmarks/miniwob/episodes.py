"""Shows MiniWoB++ pages in real Chromium on a virtual desktop. The page's own reward is the judge."""

import json
import queue
import threading
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from truehand import platforms
from truehand.browser import program
from truehand.desktop.client import Client
from truehand.desktop.machine import Machine
from truehand.desktop.session import Session
from truehand.platforms.base import Tree

SCALE = 2
"""The pages are 160x210 with 10 px text, so they are shown as on a high-density screen."""

# Starts one seeded episode, hides the score board, reports to the runner, and waits to be sent to the next page.
_SCRIPT = b"""<style>#reward-display, #click-canvas, #sync-task-cover { display: none !important }</style><script>
addEventListener("load", () => setTimeout(async () => {
  const episode = new URLSearchParams(location.search);
  const tell = (news) => fetch("/tell", {method: "POST", body: JSON.stringify({n: episode.get("n"), ...news})});
  if (episode.has("seed")) {
    core.EPISODE_MAX_TIME = 3600000;
    core.startEpisode = () => tell({reward: WOB_RAW_REWARD_GLOBAL});
    Math.seedrandom(episode.get("seed"));
    core.startEpisodeReal();
    const task = core.getUtterance();
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    tell({task: task.utterance ?? task});
  }
  location.replace(await (await fetch("/next")).text());
}));
</script>"""


class _NoTree:
    def read(self, windows):
        return Tree()

    def menus(self, window):
        return []

    offscreen = menus


class Episodes:
    def __init__(self, settings, *, accessibility):
        spec = find_spec("miniwob")
        if spec is None:
            raise SystemExit("Install the pages first: uv pip install --no-deps miniwob")
        self.pages = Path(spec.origin).parent / "html"
        self._news, self._next, self._number = queue.Queue(), queue.Queue(), 0
        self._cleanup = ExitStack()
        self._server = self._cleanup.enter_context(self._serve())

        def connect():
            platform = platforms.start_virtual(*settings.screen_size)
            return platform if accessibility else replace(platform, accessibility=_NoTree())

        machine = self._cleanup.enter_context(closing(Machine(settings, connect)))
        self.session = Session(Client(machine=machine, settings=settings, origin="miniwob"))
        profile = self.session.platform.scratch / "miniwob"
        # No offer to save the password, which would lie over the next pages.
        program.prepare(profile)
        self.session.platform.apps.launch(
            [
                "chromium",
                f"--user-data-dir={profile}",
                f"--app=http://127.0.0.1:{self._server.server_port}/start.html",
                f"--force-device-scale-factor={SCALE}",
                "--window-size=300,360",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                *("--disable-gpu", "--test-type", "--disable-features=Translate", "--password-store=basic"),
                *("--disable-background-networking", "--disable-component-update", "--no-first-run"),
            ]
        )

    def begin(self, page, seed):
        """Show a fresh episode, and give its instruction."""
        self._number += 1
        self._next.put(f"/miniwob/{page}.html?seed={seed}&n={self._number}")
        task = self._await("task", 60)
        if task is None:
            raise SystemExit(f"{page} did not start.")
        session = self.session
        window = session.poll(lambda: next((w for w in session.sight.windows() if w.active), None), 30)
        session.platform.windows.wait_idle(window, 5)
        # The page has told of itself before the compositor shows it.
        time.sleep(0.5)
        session.view.focus = None
        return task

    def reward(self):
        """None if the episode has not ended."""
        return self._await("reward", 2)

    def close(self):
        self._next.put("about:blank")
        self._server.shutdown()
        self._cleanup.close()

    def _await(self, key, timeout):
        try:
            while (news := self._news.get(timeout=timeout))["n"] != str(self._number) or key not in news:
                pass
        except queue.Empty:
            return None
        return news[key]

    def _serve(self):
        episodes = self

        class Handler(SimpleHTTPRequestHandler):
            def do_GET(self):
                path = urlsplit(self.path).path
                if path == "/next":
                    self.answer(episodes._next.get().encode())
                elif path == "/start.html":
                    self.answer(_SCRIPT)
                elif path.startswith("/miniwob/") and path.endswith(".html"):
                    self.answer(Path(self.translate_path(path)).read_bytes() + _SCRIPT)
                else:
                    super().do_GET()

            def do_POST(self):
                episodes._news.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.answer(b"")

            def answer(self, body):
                self.send_response(200)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.send_header("Cache-Control", "no-store")
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=self.pages))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return server
