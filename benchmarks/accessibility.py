"""The element list of GTK 3 apps: ours against xa11y's, side by side on one 1920x1080 virtual desktop."""

import contextlib
import os
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

from truehand.platforms import start_virtual
from truehand.platforms.base import Platform, Window

APPS = (("galculator",), ("mousepad", "--disable-server"))
ROUNDS = 15
TARGET = 5


def peer_elements(element: Any) -> Iterator[Any]:
    """xa11y fetches an element's role, name, states and bounds as it lists it."""
    for child in element.children():
        yield child
        yield from peer_elements(child)


def opened(platform: Platform, pid: int) -> list[Window]:
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        windows = [window for window in platform.windows.list() if window.pid == pid]
        if windows and platform.accessibility.read(windows).nodes:
            return windows
        time.sleep(0.05)
    raise SystemExit("The app showed no accessible window.")


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def compare(platform: Platform, command: tuple[str, ...]) -> None:
    import xa11y

    process = platform.apps.launch(command)
    windows = opened(platform, process.pid)
    app = xa11y.App.by_pid(process.pid)

    def ours() -> int:
        return len(platform.accessibility.read(windows).nodes)

    def theirs() -> int:
        return len(list(peer_elements(app)))

    counts = ours(), theirs()
    # In turn, so that any load on the machine falls on both.
    rounds = [(milliseconds(ours), milliseconds(theirs)) for _ in range(ROUNDS)]
    our_time, their_time = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(
        f"{command[0]}: Truehand {our_time:.1f} ms ({counts[0]} elements that show), "
        f"xa11y {their_time:.1f} ms ({counts[1]} in the whole tree): {their_time / our_time:.1f}x, target {TARGET}x"
    )
    process.terminate()


def main() -> None:
    with contextlib.closing(start_virtual(1920, 1080)) as platform:
        # xa11y finds the desktop through this process's environment.
        os.environ.clear()
        os.environ.update(platform.environ)
        for command in APPS:
            compare(platform, command)


if __name__ == "__main__":
    main()
