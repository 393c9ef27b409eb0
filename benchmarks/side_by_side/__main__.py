"""Truehand beside cua-driver, xdotool and Playwright. The screen changes before each call, and the app confirms it."""

import argparse
import asyncio
import shutil
import sys
import time
import traceback
from pathlib import Path

from benchmarks.side_by_side import bulk_input, growth, real_apps, recorded_work, small_window
from benchmarks.side_by_side.clients import PEER

_PROGRAMS = ("soffice", "inkscape", "firefox-esr", "chromium", "xdotool", "xterm", "import")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"small, {', '.join(real_apps.APPS).lower()}, bulk, page, dry-run, work"
    )
    parser.add_argument("--before", default=recorded_work.BEFORE, help="the commit that `work` compares with")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--peer", default=str(Path(sys.executable).with_name(PEER)), help="cua-driver's program")
    options = parser.parse_args()
    peer, rounds = options.peer, max(options.rounds, 2)
    parts = {
        "small": lambda: small_window.measure(peer, rounds),
        **{name.lower(): lambda name=name: real_apps.measure(peer, rounds, name) for name in real_apps.APPS},
        "bulk": bulk_input.measure,
        "page": lambda: growth.measure_page(min(rounds, 3)),
        "dry-run": growth.measure_dry_run,
        "work": lambda: recorded_work.measure(options.before),
    }
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"There is no part called {', '.join(sorted(unknown))}.")
    if missing := [program for program in (peer, *_PROGRAMS) if not shutil.which(program)]:
        parser.error(f"Missing: {', '.join(missing)}. docs/benchmarks.md says what to install.")
    start, failed = time.monotonic(), []
    for name in options.parts or parts:
        print(f"\n== {name}, at {time.monotonic() - start:.0f} s", flush=True)
        try:
            asyncio.run(parts[name]())
        except Exception:  # One part's fault must not cost the figures of the others.
            traceback.print_exc()
            failed.append(name)
    print(f"\nDone in {time.monotonic() - start:.0f} s." + f" No figures for: {', '.join(failed)}." * bool(failed))
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
