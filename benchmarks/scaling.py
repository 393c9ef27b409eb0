"""Four times the pixels, and ten times the elements: time and memory are to grow no faster than the work."""

import argparse
import multiprocessing
import os
import statistics
from concurrent.futures import ProcessPoolExecutor

import psutil

from benchmarks import rig

BUTTONS = 40
LARGER = (
    ("3840x2160 against 1920x1080", (3840, 2160), BUTTONS, 4),
    (f"{10 * BUTTONS} buttons against {BUTTONS}", rig.FULL_HD, 10 * BUTTONS, 10),
)


def measure(size: tuple[int, int], buttons: int, rounds: int) -> dict[tuple[str, str], float]:
    """Each figure by its name and unit. Memory is what the calls add to a process that has just connected."""
    with rig.desk(size, buttons=buttons, fields=0) as (bench, panel):
        bench.call("get_windows")
        at_rest = psutil.Process().memory_info().rss / rig.MEGABYTE

        def screenshot(_: str) -> float:
            milliseconds, result = rig.timed(lambda: bench.call("desktop_screenshot"))
            panel.require_pictured(result.image.data)
            return milliseconds

        def read(_: str) -> float:
            milliseconds, result = rig.timed(lambda: bench.call("read_screen", processId=panel.window.pid))
            panel.require_read(result.text)
            found = sum(element["name"].startswith("Key ") for element in result.data["elements"])
            rig.require(found == buttons, f"{found} of {buttons} buttons were read")
            return milliseconds

        def click(name: str) -> float:
            milliseconds, _ = rig.timed(lambda: bench.call("smart_click", target=name))
            panel.require_pressed(name)
            return milliseconds

        def ocr(_: str) -> float:
            milliseconds, result = rig.timed(lambda: bench.call("ocr_read_screen"))
            panel.require_read(result.data["fullText"])
            return milliseconds

        def median(call) -> float:
            times = []
            for number in range(rounds + 1):
                panel.change()
                times.append(call(f"Key {number % BUTTONS}"))
            return statistics.median(times[1:])

        return {
            ("screenshot", "ms"): median(screenshot),
            ("read the window", "ms"): median(read),
            ("click by name", "ms"): median(click),
            ("memory added at the peak", "MB"): rig.peak_megabytes(os.getpid()) - at_rest,
            ("OCR after a change", "ms"): median(ocr),
            ("memory added at the peak, with OCR", "MB"): rig.peak_megabytes(os.getpid()) - at_rest,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = max(parser.parse_args().rounds, 1)
    # A process for each desktop, so that each peak of memory is its own.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        usual = pool.submit(measure, rig.FULL_HD, BUTTONS, rounds).result()
        for title, size, buttons, work in LARGER:
            print(title, flush=True)
            for (name, unit), figure in pool.submit(measure, size, buttons, rounds).result().items():
                base = usual[name, unit]
                rig.at_most(f"  {name}, {figure:.1f} against {base:.1f} {unit}", figure / base, work)


if __name__ == "__main__":
    main()
