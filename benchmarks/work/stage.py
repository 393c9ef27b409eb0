"""A fresh desktop with a task's files made and its apps open, each filling the screen, the last in front."""

import io
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import xcffib
from PIL import Image, ImageChops, ImageGrab
from xcffib import xproto

from benchmarks.work.apps import launchers, site
from benchmarks.work.tasks.task import DOCUMENTS, HOME, Task
from tests.support.waiting import until
from truehand.platforms import virtual
from truehand.platforms.base import Platform
from truehand.platforms.freedesktop.apps import ACCESSIBLE

SIZE = (1280, 800)
_START_SECONDS = 240
_CARET_WIDTH = 3


@contextmanager
def staged(task: Task, scratch: Path, truehand_home: Path) -> Iterator[dict[str, str]]:
    """Gives the environment of that desktop. It takes over this process's own."""
    task.make(HOME)
    kept = {name: value for name, value in os.environ.items() if name in ("PATH", "USER", "LOGNAME")}
    os.environ.clear()
    os.environ.update(
        kept | {f"XDG_{kind}_HOME": str(scratch / kind.lower()) for kind in ("CONFIG", "DATA", "CACHE", "STATE")},
        HOME=str(HOME),
        LANG="C.UTF-8",
        HF_HUB_OFFLINE="1",
        TRUEHAND_HOME=str(truehand_home),
        TRUEHAND_ACCEPT="1",
        TRUEHAND_APPROVE="allow",
        TRUEHAND_KEEP_EVIDENCE="1",
    )
    # File dialogs begin in the working folder.
    os.chdir(HOME / DOCUMENTS)
    with site.serving(HOME), closing(virtual.start(*SIZE)) as platform:
        launchers.prepare_profiles(scratch / "config")
        for app, target in task.opens:
            _open(platform, launchers.APPS[app], target)
        environ = dict(platform.environ) | ACCESSIBLE
        still_screenshot(environ, quiet=2, longest=30)
        yield environ


def still_screenshot(environ: dict[str, str], quiet: float = 0.4, longest: float = 3) -> bytes:
    """A PNG, once nothing but a caret has changed for `quiet` seconds."""
    os.environ["XAUTHORITY"] = environ["XAUTHORITY"]
    began = changed = time.monotonic()
    screen: Image.Image = ImageGrab.grab(xdisplay=environ["DISPLAY"])
    while (now := time.monotonic()) - changed < quiet and now - began < longest:
        time.sleep(quiet / 4)
        before, screen = screen, ImageGrab.grab(xdisplay=environ["DISPLAY"])
        if (box := ImageChops.difference(before, screen).getbbox()) and box[2] - box[0] > _CARET_WIDTH:
            changed = time.monotonic()
    encoded = io.BytesIO()
    screen.save(encoded, "PNG", compress_level=1)
    return encoded.getvalue()


def _open(platform: Platform, app: launchers.App, target: str) -> None:
    platform.apps.launch(app.command(target))
    title = app.title or Path(target).stem

    def its_window():
        time.sleep(0.2)
        return next((window for window in platform.windows.list() if title in window.title), None)

    window = until(its_window, _START_SECONDS)
    still_screenshot(dict(platform.environ), quiet=1, longest=10)
    _maximize(window.id, platform.environ["DISPLAY"])
    subprocess.run(["xdotool", "windowactivate", str(window.id)], env=platform.environ, check=True)


def _maximize(window: int, display: str) -> None:
    """Debian 12's xdotool cannot."""
    with ExitStack() as stack:
        x11 = xcffib.connect(display)
        stack.callback(x11.disconnect)
        names = ("_NET_WM_STATE", "_NET_WM_STATE_MAXIMIZED_VERT", "_NET_WM_STATE_MAXIMIZED_HORZ")
        state, tall, wide = (x11.core.InternAtom(False, len(name), name).reply().atom for name in names)
        data = xproto.ClientMessageData.synthetic([1, tall, wide, 0, 0], "I" * 5)
        message = xproto.ClientMessageEvent.synthetic(32, window, state, data).pack()
        x11.core.SendEventChecked(
            False, x11.setup.roots[0].root, xproto.EventMask.SubstructureRedirect, message
        ).check()
