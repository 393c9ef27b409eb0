"""Truehand's OCR beside stock RapidOCR, on one 1920x1080 desktop of real windows that show known text.

Both sides have their models loaded before they are timed. Every cold read of Truehand's starts with empty caches,
and also finds the controls and shapes. Run it with `python -m benchmarks.ocr`.
"""

import multiprocessing
import os
import random
import resource
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import psutil

from tests.support.waiting import until
from truehand.geometry import Box
from truehand.platforms import start_virtual
from truehand.sight.pixels import PixelReader

SCREEN = Box(0, 0, 1920, 1080)
ROUNDS = 5
VOCABULARY = """
the of and to in is for with on that by this from or as at be are not your all new more an was we will home can about
Account Settings Invoice Printer Network Password Download Calendar Message Window Quarterly Budget Shipping Library
report folder picture music project meeting summary customer delivery payment review update archive journey quickly
408 2026 17 3.14 $59.90 10:45 75% v2.1 notes.txt user@example.com /usr/share (draft) e-mail it's Total: done. first,
""".split()  # noqa: SIM905


def sentences(chance, count, words):
    return [" ".join(chance.choices(VOCABULARY, k=chance.randint(2, words))) for _ in range(count)]


def quiet_picture(platform):
    recent = []

    def is_quiet():
        time.sleep(0.2)
        recent.append(platform.screen.capture(SCREEN))
        # The allowance is for a caret.
        return len(recent) > 3 and all((recent[-1] != other).any(axis=2).sum() < 60 for other in recent[-4:-1])

    until(is_quiet, timeout=60)
    return recent[-1]


def photograph_desktop(folder):
    """Pictures that each differ from the one before by a line, and the words known to be in the first."""
    chance = random.Random(1)
    texts = {name: sentences(chance, count, 8) for name, count in [("notes", 20), ("manual", 16), ("log", 18)]}
    for name, lines in texts.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines))
    files = chance.sample([word for word in VOCABULARY if word.istitle() and word.isalpha()], 10)
    for name in files:
        (folder / "files" / name).mkdir(parents=True)
    follow = ["-e", "tail", "-n+1", "-f"]
    commands = [
        ["mousepad", f"{folder}/notes"],
        ["pcmanfm", f"{folder}/files"],
        ["galculator"],
        ["xterm", *follow, f"{folder}/manual"],
        ["xterm", "-fa", "Mono", "-fs", "10", "-bg", "black", "-fg", "gray90", *follow, f"{folder}/log"],
    ]
    with closing(start_virtual(SCREEN.width, SCREEN.height)) as platform:
        for opened, command in enumerate(commands):
            platform.apps.launch(command)
            until(lambda opened=opened: len(platform.windows.list()) > opened, timeout=60)
        pictures = [quiet_picture(platform)]
        for line in sentences(chance, ROUNDS, 8):
            with (folder / "log").open("a") as log:
                log.write(f"{line}\n")
            until(lambda: (platform.screen.capture(SCREEN) != pictures[-1]).any(axis=2).sum() > 60)
            pictures.append(quiet_picture(platform))
    return pictures, Counter([*files, *(word for lines in texts.values() for line in lines for word in line.split())])


def timed(read, pictures):
    """The median wall and processor time in milliseconds."""
    walls, processors = [], []
    for picture in pictures:
        wall, processor = time.perf_counter(), time.process_time()
        read(picture)
        walls.append(time.perf_counter() - wall)
        processors.append(time.process_time() - processor)
    return 1000 * statistics.median(walls), 1000 * statistics.median(processors)


def footprint(picture):
    """Peak and resting megabytes after 3840x2160 reads, and the processor time of an idle second."""
    reader = PixelReader()
    large = cv2.resize(picture, None, fx=2, fy=2)
    noise = np.random.default_rng(1).integers(0, 256, large.shape, np.uint8)
    for surface, pixels in enumerate([np.tile(picture, (2, 2, 1)), large, noise]):
        reader.read(pixels, surface)
    busy = time.process_time()
    time.sleep(1)
    idle = time.process_time() - busy
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, psutil.Process().memory_info().rss / 2**20, idle


def main():
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    # Started now, because a child's peak memory counts its parent's at the time.
    apart = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    apart.submit(int).result()
    from rapidocr import RapidOCR

    with tempfile.TemporaryDirectory() as folder:
        (first, *changed), known = photograph_desktop(Path(folder))
    engine, reader = RapidOCR(params={"Global.log_level": "error"}), PixelReader()

    def stock(picture):
        return engine(np.ascontiguousarray(picture[..., :3])).txts

    found = {"stock": stock(first), "Truehand": [node.name for node in reader.read_text(first, "screen")]}
    rows = {
        "stock RapidOCR, any read": timed(stock, [first, *changed[:2]]),
        "Truehand, cold": timed(lambda picture: PixelReader().read(picture, "screen"), [first] * ROUNDS),
        "Truehand, one line changed": timed(lambda picture: reader.read(picture, "screen"), changed),
        "Truehand, nothing changed": timed(lambda picture: reader.read(picture, "screen"), changed[-1:] * ROUNDS),
    }
    stock_wall, stock_processor = next(iter(rows.values()))
    print(f"{'':28}{'wall ms':>9}{'faster':>9}{'CPU ms':>9}{'less':>9}")
    for name, (wall, processor) in rows.items():
        print(f"{name:28}{wall:9.1f}{stock_wall / wall:8.1f}x{processor:9.1f}{stock_processor / processor:8.1f}x")
    for name, lines in found.items():
        print(f"{name} found {(known & Counter(' '.join(lines).split())).total()} of {known.total()} known words")
    with apart:
        peak, resting, idle = apart.submit(footprint, first).result()
    print(f"After three 3840x2160 reads: {peak:.0f} MB at the peak, {resting:.0f} MB at rest")
    print(f"Processor time in an idle second: {1000 * idle:.1f} ms")


if __name__ == "__main__":
    main()
