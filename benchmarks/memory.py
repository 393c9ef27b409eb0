"""The whole server's peak memory at 3840x2160, while OCR reads windows that fill the screen.

Run it with `python -m benchmarks.memory`. The server speaks MCP on stdio, the route that takes most memory.
"""

import argparse
import asyncio

import psutil

from benchmarks import rig
from tests.support.desktops import Bench
from tests.support.probes import SYSTEM_PYTHON

SCREEN = (3840, 2160)
# A window with no tree: lines of text, and beside them a picture of noise, which goes to the text detector.
BOARD = """
import random, tkinter as tk
root = tk.Tk(); root.title("Board"); root.geometry("3800x2100+0+0")
tk.Button(root, text="Next page", command=lambda: show(), font=("DejaVu Sans", -28)).pack()
noise = tk.PhotoImage(data=b"P6 1200 1900 255 " + random.randbytes(1200 * 1900 * 3))
tk.Label(root, image=noise).pack(side="right")
text = tk.Label(root, font=("DejaVu Sans", -28), justify="left"); text.pack(fill="both", expand=True)
def show():
    line = lambda: " and ".join(f"{random.randrange(9999)} crates leave the depot" for _ in range(4))
    text["text"] = "\\n".join(line() for _ in range(40))
show(); root.mainloop()
"""


async def measure(bench: Bench, rounds: int) -> None:
    bench.launch(SYSTEM_PYTHON, "-c", BOARD, title="Board")
    async with rig.truehand_mcp(bench) as client:
        (pid,) = (child.pid for child in psutil.Process().children() if "mcp" in child.cmdline())
        calls = [("desktop_screenshot", {}, "1280"), ("read_screen", {}, "depot"), ("ocr_read_screen", {}, "depot")]
        for tool, args, expected in [*calls, ("smart_click", {"target": "Next page"}, "changed")] * rounds:
            text = (await client.call_tool(tool, args)).content[0].text
            rig.require(expected in text, text)
        rig.at_most("Peak memory of the server at 3840x2160, with OCR", rig.peak_megabytes(pid), 700, " MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    with rig.desk(SCREEN) as (bench, _):
        asyncio.run(measure(bench, max(parser.parse_args().rounds, 1)))


if __name__ == "__main__":
    main()
