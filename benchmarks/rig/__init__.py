"""What the whole-product benchmarks share: a desktop with real apps, an app that judges each call, and printing."""

import io
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

from mcp import Client, StdioServerParameters
from PIL import Image

from tests.support.desktops import Bench
from tests.support.probes import SYSTEM_PYTHON
from tests.support.servers import on_desktop
from tests.support.waiting import until
from truehand import Desktop
from truehand.platforms.freedesktop.apps import ACCESSIBLE

FULL_HD = (1920, 1080)
MEGABYTE = 1_000_000
# Five, so that neither the last picture nor the one before it can pass for the present one.
_COLOURS = ((255, 150, 150), (150, 255, 150), (150, 150, 255), (255, 255, 120), (120, 255, 255))


class Panel:
    """`panel.py`: its banner changes on order, and `events` is the input that it has received."""

    def __init__(self, bench: Bench, buttons: int, fields: int) -> None:
        self._width = bench.platform.screen.monitors()[0].box.width
        self._process = subprocess.Popen(
            [SYSTEM_PYTHON, str(Path(__file__).with_name("panel.py")), str(buttons), str(fields)],
            env={**bench.platform.environ, **ACCESSIBLE},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.events: list[dict[str, Any]] = []
        self.centres: dict[str, list[int]] = {}
        self._shown = threading.Semaphore(0)
        self._round = 0
        threading.Thread(target=self._listen, daemon=True).start()
        self.window = until(lambda: next((w for w in bench.windows() if w.title == "Panel" and w.active), None), 60)
        self.change()

    @property
    def banner(self) -> str:
        return f"Round {self._round} begins"

    def change(self) -> None:
        """Returns once a new banner is on the screen. By then all earlier input is in `events`."""
        self._round += 1
        print(json.dumps([_COLOURS[self._round % len(_COLOURS)], self.banner]), file=self._process.stdin, flush=True)
        require(self._shown.acquire(timeout=60), "the panel did not repaint")

    def require_pictured(self, encoded: bytes) -> None:
        image = Image.open(io.BytesIO(encoded)).convert("RGB")
        x, y = self.centres["banner"]
        scale = image.width / self._width
        # Above the banner's text.
        seen = image.getpixel((round(x * scale), round((y - 16) * scale)))
        wanted = _COLOURS[self._round % len(_COLOURS)]
        require(all(abs(a - b) < 40 for a, b in zip(seen, wanted, strict=True)), "a screenshot shows an old banner")

    def require_read(self, text: str) -> None:
        require(self.banner in text, f"a reading lacks {self.banner!r}: {text[:300]}")

    def require_pressed(self, name: str) -> None:
        """That button, once, and nothing else since the last time."""
        until(lambda: self.events, 10)
        self.change()
        require([(event["kind"], event["name"]) for event in self.events] == [("pressed", name)], f"{self.events}")
        self.events.clear()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()

    def _listen(self) -> None:
        for event in map(json.loads, self._process.stdout):
            if event["kind"] == "shown":
                self.centres = event["centres"]
                self._shown.release()
            else:
                self.events.append(event)


@contextmanager
def empty_desk(size: tuple[int, int] = FULL_HD) -> Iterator[tuple[Bench, Path]]:
    """A virtual desktop, and a folder that goes with it. None of the user's settings or state is used."""
    # A browser that was just killed may still be writing its profile.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary)
        environ = {name: value for name, value in os.environ.items() if not name.startswith("TRUEHAND_")}
        environ |= {name: str(folder / name) for name in ("TRUEHAND_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")}
        environ["TRUEHAND_ACCEPT"] = "1"
        with mock.patch.dict(os.environ, environ, clear=True), Desktop.virtual(size=size) as desktop:
            yield Bench(desktop), folder


@contextmanager
def desk(size: tuple[int, int] = FULL_HD, *, buttons: int = 36, fields: int = 2) -> Iterator[tuple[Bench, Panel]]:
    """Mousepad, galculator and PCManFM, with the panel in front."""
    with empty_desk(size) as (bench, folder):
        _open_apps(bench, folder)
        with closing(Panel(bench, buttons, fields)) as panel:
            yield bench, panel


def _open_apps(bench: Bench, folder: Path) -> None:
    letter = folder / "letter.txt"
    letter.write_text("".join(f"Order {n} of {n * 37} crates leaves the depot on day {n * 3}.\n" for n in range(1, 25)))
    for command, corner in (
        (("mousepad", "--disable-server", letter), (10, 30)),
        (("pcmanfm", "/usr"), (10, 570)),
        (("galculator",), (1500, 60)),
    ):
        window = bench.launch(*command)
        xdotool(bench, "windowmove", window.id, *corner)


def xdotool(bench: Bench, *words: object) -> None:
    subprocess.run(["xdotool", *map(str, words)], env=bench.platform.environ, check=True)


def imported(bench: Bench) -> bytes:
    """A PNG of the screen, by ImageMagick."""
    command = ["import", "-window", "root", "png:-"]
    return subprocess.run(command, env=bench.platform.environ, stdout=subprocess.PIPE, check=True).stdout


def truehand_mcp(bench: Bench, *flags: str) -> Client:
    return python_mcp(bench, "-m", "truehand", "mcp", *flags)


def python_mcp(bench: Bench, *arguments: str) -> Client:
    env = dict(os.environ) | on_desktop(bench.platform)
    return Client(StdioServerParameters(command=sys.executable, args=list(arguments), env=env))


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """Milliseconds, and the result."""
    start = time.perf_counter()
    result = work()
    return (time.perf_counter() - start) * 1000, result


def peak_megabytes(pid: int) -> float:
    """The most resident memory that the process has had."""
    kibibytes = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    return int(kibibytes) * 1024 / MEGABYTE


def p95(values: Sequence[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def require(holds: object, fault: str) -> None:
    if not holds:
        raise RuntimeError(f"A call did not do its work, so its time would mean nothing: {fault}")


def at_least(what: str, figure: float, target: float, unit: str = "x") -> None:
    _show(what, figure, f"at least {target:,g}{unit}", unit, is_met=figure >= target)


def at_most(what: str, figure: float, target: float, unit: str = "x") -> None:
    _show(what, figure, f"at most {target:,g}{unit}", unit, is_met=figure <= target)


def _show(what: str, figure: float, target: str, unit: str, *, is_met: bool) -> None:
    digits = 2 if unit == "x" else 0
    print(f"{what}: {figure:,.{digits}f}{unit}, target {target}: {'met' if is_met else 'MISSED'}", flush=True)
