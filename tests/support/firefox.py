"""Drives the system's own Firefox by WebDriver BiDi. Playwright needs a build of its own."""

import contextlib
import itertools
import json
import shutil
import socket
import subprocess

from websockets.sync.client import connect

from tests.support.waiting import until

CONTROL, ENTER = "\ue009", "\ue007"
_FIND = """[...document.querySelectorAll(%s)].find(
  (each) => each.checkVisibility() && !each.disabled && each.textContent.includes(%s))"""


class Firefox:
    def __init__(self, connection):
        self._connection = connection
        self._ids = itertools.count()
        self.errors = []
        """Uncaught ones, of any page."""
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def open(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        answer = self._send("script.evaluate", expression=expression, target={"context": self._tab}, awaitPromise=True)
        return answer["result"]

    def find(self, selector, text=""):
        """Waits until such an element shows."""
        expression = _FIND % (json.dumps(selector), json.dumps(text))
        return until(lambda: self.evaluate(expression).get("sharedId"), 60)

    def click(self, selector, text=""):
        origin = {"type": "element", "element": {"sharedId": self.find(selector, text)}}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        self._perform("pointer", move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0})

    def type(self, text, holding=""):
        strokes = [(kind, key) for key in text for kind in ("keyDown", "keyUp")]
        strokes = [("keyDown", holding), *strokes, ("keyUp", holding)] if holding else strokes
        self._perform("key", *({"type": kind, "value": key} for kind, key in strokes))

    def _perform(self, device, *actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._tab, actions=[source])

    def _send(self, method, /, **params):
        number = next(self._ids)
        self._connection.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._connection.recv(60))).get("id") != number:
            if message["params"].get("type") == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@contextlib.contextmanager
def headless_firefox(profile):
    # Whatever is not for loopback goes to a proxy that is bound and never listens.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings = {"type": 1, "socks": "127.0.0.1", "socks_port": closed.getsockname()[1], "failover_direct": False}
        settings |= {"socks5_remote_dns": True, "allow_bypass": False}
        lines = (f'user_pref("network.proxy.{name}", {json.dumps(value)});\n' for name, value in settings.items())
        (profile / "user.js").write_text("".join(lines))
        program = shutil.which("firefox-esr") or "firefox"
        command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                told = profile / "WebDriverBiDiServer.json"
                port = json.loads(until(lambda: told.exists() and told.read_text(), 90))["ws_port"]
                with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as connection:
                    yield Firefox(connection)
            finally:
                process.terminate()
