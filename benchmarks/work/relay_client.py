"""`look` prints what is being asked. `send` answers it with standard input, and prints what is asked next.

One line a call: the tool's name, then its arguments as JSON. Where a JSON object is asked for, send only that.
"""

import json
import re
import sys
import time
from pathlib import Path

WAIT_SECONDS = 540
_NAME = re.compile(r"\s*([A-Za-z_]\w*)[ \t]*")


def parse(text: str) -> dict:
    """Line breaks may stand unescaped in a string."""
    decoder, calls, position = json.JSONDecoder(strict=False), [], 0
    if text.lstrip().startswith("{"):
        return {"calls": [], "text": json.dumps(decoder.decode(text), ensure_ascii=False)}
    while text[position:].strip():
        if not (name := _NAME.match(text, position)):
            raise ValueError(f"a tool's name is expected at {text[position : position + 40]!r}")
        args, position = {}, name.end()
        if text.startswith("{", position):
            args, position = decoder.raw_decode(text, position)
        elif text[position : position + 1] not in ("", "\n"):
            raise ValueError(f"{name[1]} must be followed by a JSON object")
        calls.append([name[1], args])
    if not calls:
        raise ValueError("it is empty")
    return {"calls": calls, "text": ""}


def is_open(queue: Path) -> bool:
    """Whether a play is using this relay, or none has begun yet."""
    plays = [Path("/proc", mark.stem).exists() and not mark.read_text() for mark in queue.glob("*.play")]
    return any(plays) or not plays


def look(queue: Path) -> str:
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        if asked := sorted(queue.glob("*.ask")):
            (queue / "shown").write_text(asked[0].name)
            return asked[0].read_text()
        if not is_open(queue):
            return "ALL FINISHED. There is nothing more to answer."
        time.sleep(0.05)
    return f"Nothing is asked yet. Run {queue.parent}/look to go on waiting."


def send(queue: Path, text: str) -> str:
    try:
        answer = parse(text)
    except ValueError as error:
        return f"Not sent, and not counted: {error}. Send it again."
    shown = queue / "shown"
    if not (shown.exists() and (asked := queue / shown.read_text()).exists()):
        return f"Not sent: you have not seen this yet.\n\n{look(queue)}"
    asked.write_text(json.dumps(answer))
    asked.rename(asked.with_suffix(".answer"))
    return look(queue)


if __name__ == "__main__":
    command = Path(sys.argv[0]).absolute()
    folder = command.with_name("queue")
    print(send(folder, sys.stdin.read()) if command.name == "send" else look(folder))
