"""Seeded mixed actions in real apps, some from outside Truehand. After each, the kept tree must equal a fresh read."""

import os
import random
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support import big_apps
from tests.support.pages import Pages
from tests.support.probes import SYSTEM_PYTHON
from tests.support.waiting import until
from truehand.nodes import FIELD_ROLES
from truehand.sight import stack
from truehand.sight.scene import Scene

HERE = Path(__file__).parent
MOVES = ("down", "down", "up", "right", "left", "pagedown", "pageup", "end", "shift+down", "ctrl+home", "backspace")
X_KEYS = {"pagedown": "Next", "pageup": "Prior", "backspace": "BackSpace", "enter": "Return"}


class Player:
    """Acts on one app through the tools or by xdotool. It clicks only fields, cells, tabs and the given names."""

    def __init__(self, bench, window, *, names=(), keys=(), change=None):
        self.bench, self.window = bench, window
        self._names, self._keys, self._change = names, keys, change
        self._chance = random.Random(int(os.environ.get("SEED", 7)))
        self._cover = None
        self.nodes = ()

    def act(self):
        """Says what it did."""
        if any(window.kind == "popup" for window in self.windows()):
            return self.xdotool("key", self._chance.choice(["Down", "Escape", "Escape"]))
        actions = [*[self._press, self._click] * 3, self._write, self._scroll, self._open_menu, self._rearrange]
        return self._chance.choice(actions + [self._change] * (10 if self._change else 0))()

    def windows(self):
        return [window for window in stack.showing(self.bench.session.sight.windows()) if window.pid == self.window.pid]

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.bench.platform.environ, check=True, timeout=30)
        return f"xdotool {words}"

    def _through_tools(self, tool, **args):
        self.bench.session.view.focus = None
        return f"{tool} {args}: {self.bench.attempt(tool, **args).text[:80]}"

    def _press(self):
        key = self._chance.choice([*MOVES, *self._keys])
        if self._chance.random() < 0.3:
            return self._through_tools("key_press", key=key)
        *modifiers, last = key.split("+")
        name = X_KEYS.get(last, last.capitalize() if len(last) > 1 else last)
        return self.xdotool("key", "+".join([*modifiers, name]))

    def _write(self):
        return self.xdotool("type", self._chance.choice(["7", "41", "0.5"]))

    def _click(self):
        kinds = [[node for node in self.nodes if node.role == role] for role in (*FIELD_ROLES, "cell", "tab")]
        kinds += [[node for node in self.nodes if node.name in self._names]] * 3
        kinds = [[node for node in nodes if node.box.y > 90 or node.name in self._names] for nodes in kinds]
        if not (kinds := sorted(filter(None, kinds), key=lambda nodes: nodes[0].role)):
            return self._press()
        x, y = self._chance.choice(self._chance.choice(kinds)).box.center
        if self._chance.random() < 0.3:
            return self._through_tools("mouse_click", x=x, y=y)
        return self.xdotool("mousemove", x, y, "click", 1)

    def _scroll(self):
        x, y = self.windows()[-1].box.center
        return self.xdotool("mousemove", x, y, "click", "--repeat", 2, "--delay", 0, self._chance.choice([4, 5]))

    def _open_menu(self):
        title = next((node for node in self.nodes if node.role == "menuitem" and "View" in node.name), None)
        return self.xdotool("mousemove", *title.box.center, "click", 1) if title else self._scroll()

    def _rearrange(self):
        box = self.windows()[-1].box
        if self._chance.random() < 0.2:
            return self.xdotool("windowmove", self.window.id, self._chance.randrange(30), 0)
        if self._chance.random() < 0.2:
            return self.xdotool("windowsize", self.window.id, box.width + self._chance.choice([-40, 20]), box.height)
        if self._cover:
            self._cover.terminate()
            self._cover = None
            return "uncovered"
        # It takes neither the focus nor a frame.
        program = "import tkinter as t; r = t.Tk(); r.overrideredirect(1); r.geometry('200x90+{}+{}'); r.mainloop()"
        self._cover = self.bench.platform.apps.launch([SYSTEM_PYTHON, "-c", program.format(box.x + 90, box.y + 20)])
        until(lambda: any(window.pid == self._cover.pid for window in self.bench.session.sight.windows()))
        return "covered"


def play(player, actions):
    bench = player.bench
    sight, accessibility = bench.session.sight, bench.platform.accessibility

    def whole(read):
        """A busy machine can cut a read short."""
        return until(lambda: (tree := read(player.windows())).nodes and not tree.notes and tree, 60).nodes

    def kept(windows):
        monitors = tuple(monitor.box for monitor in bench.platform.screen.monitors())
        return sight.trees.read(Scene(windows=sight.windows(), monitors=monitors), windows)

    def compared():
        """Both reads, from a time in which the app stood still."""
        if not bench.platform.windows.wait_idle(player.window, 1):
            return None
        before, live, after = whole(accessibility.read), whole(kept), whole(accessibility.read)
        return before == after and (live, after)

    history = []
    for _ in range(actions):
        # Read at once as well, in the midst of the change: nothing half done may be kept.
        whole(kept)
        until(lambda: bench.platform.windows.wait_idle(player.window, 1), 60)
        live, fresh = whole(kept), whole(accessibility.read)
        if live != fresh:
            live, fresh = until(compared, 60)
        stale, missing = ([node for node in one if node not in other] for one, other in ((live, fresh), (fresh, live)))
        assert live == fresh, f"after {len(history)}: {history[-4:]}\nstale: {stale[:4]}\nmissing: {missing[:4]}"
        player.nodes = [node for node in fresh if node.window == player.window.id]
        history.append(player.act())


def gtk(bench, _):
    window = bench.launch(SYSTEM_PYTHON, HERE / "restless_form.py")
    names = ("Urgent", "Pick", "Rows", "Table")
    return Player(bench, window, names=names, keys=["tab"], change=lambda: os.kill(window.pid, signal.SIGUSR1))


def qt(bench, folder):
    (folder / "notes.txt").write_text("".join(f"Line {number}\n" for number in range(90)))
    window = bench.launch("featherpad", "--standalone", folder / "notes.txt")
    return Player(bench, window, names=("Undo", "Redo", "New"), keys=["ctrl+f", "ctrl+j", "ctrl+z", "ctrl+alt+p"])


def calc(bench, folder):
    window = big_apps.calc(bench, folder)
    return Player(bench, window, names=("Bold", "Italic", "Properties"), keys=["enter", "tab", "ctrl+z", "delete"])


def writer(bench, folder):
    window = big_apps.writer(bench, folder)
    return Player(bench, window, names=("Bold", "Italic", "Center", "Properties"), keys=["enter", "ctrl+z"])


def inkscape(bench, folder):
    return Player(bench, big_apps.inkscape(bench, folder), keys=["tab", "ctrl+z", "ctrl+a", "escape"])


def chromium(bench, folder):
    return in_browser(bench, big_apps.chromium(bench, folder, HERE / "restless.html"))


def browsing(bench, pages):
    """From page to page, by links, redirects, forms, the history and the address."""
    ways = (
        "<a href=/a>Orders</a> <a href=/b>Stock</a> <a href=/old>Moved</a><form action=/b><button>Send</button></form>"
    )
    for path in ("/a", "/b"):
        # The browser keeps a page that may be stored, and its objects go on answering.
        body = f"<h1>Page {path}</h1><br><br>{ways}" + f"<p>Row of {path} <input>" * 30
        pages.add(body, path=path, headers={"Cache-Control": "max-age=600"})
    start = pages.add("", path="/old", status=302, headers={"Location": "/a"})
    bench.call("navigate_browser", url=start)
    chance = random.Random(1)

    def go():
        name = chance.choice(["Orders", "Stock", "Moved", "Send", "Back", "Reload"])
        if node := next((node for node in player.nodes if node.name == name), None):
            return player.xdotool("mousemove", *node.box.center, "click", 1)
        return bench.attempt("navigate_browser", url=start).text[:80]

    player = Player(bench, bench.windows()[0], change=go)
    return player


def firefox(bench, folder):
    return in_browser(bench, big_apps.firefox(bench, folder, HERE / "restless.html"))


def in_browser(bench, window):
    player = Player(bench, window, names=("Urgent", "Pick", "Edit"), change=lambda: player.xdotool("key", "F2"))
    return player


@pytest.mark.parametrize(("start", "actions"), [(gtk, 40), (qt, 15), (calc, 12), (chromium, 25)])
def test_the_kept_tree_equals_a_fresh_read(bench, tmp_path, start, actions):
    play(start(bench, tmp_path), actions)


def test_it_does_so_from_page_to_page(bench):
    with Pages() as pages:
        play(browsing(bench, pages), int(os.environ.get("ACTIONS", 25)))


@pytest.mark.opt_in
@pytest.mark.timeout(900)
@pytest.mark.parametrize("start", [gtk, qt, calc, writer, inkscape, chromium, firefox])
def test_it_stays_so_over_hundreds_of_actions(bench, tmp_path, start):
    play(start(bench, tmp_path), int(os.environ.get("ACTIONS", 200)))
