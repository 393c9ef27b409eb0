"""Shows the window with GTK 3 where that is installed, as it is native to Wayland and has a tree; else with Tk."""

import sys
from importlib import import_module
from pathlib import Path

from truehand.doctor.selftest.window import Log


def main(path: str, reader: str, *toolkits: str) -> None:
    log = Log(Path(path), int(reader))
    faults = []
    for toolkit in toolkits:
        try:
            window = import_module(f"truehand.doctor.selftest.window.{toolkit}").Window(log)
        except Exception as error:  # This program has no standard streams: the log is its only voice.
            faults.append(f"{toolkit}: {error}")
        else:
            window.run()
            return
    log.write("error", message="; ".join(faults))


main(*sys.argv[1:])
