"""A player with a shell: a folder with two commands, `look` and `send`. Several plays may share one."""

import hashlib
import json
import os
import sys
import textwrap
import time
from pathlib import Path

from benchmarks.work import conversation, relay_client
from benchmarks.work.conversation import Call, Message, Picture, Request

# What a model's shell prints without cutting it, and what its file viewer shows.
_MOST_PRINTED, _MOST_VIEWED = 28_000, 80_000


class Relay:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._queue = self._folder / "queue"
        self._queue.mkdir(parents=True, exist_ok=True)
        self._previous: Request | None = None
        self._mark = self._queue / f"{os.getpid()}.play"
        self._mark.write_text("")
        for command in (self._folder / "look", self._folder / "send"):
            command.write_text(f"#!{Path(sys.executable).resolve()} -IS\n{Path(relay_client.__file__).read_text()}")
            command.chmod(0o755)

    def __call__(self, request: Request) -> Message:
        asked = self._queue / f"{time.time_ns()}-{os.getpid()}.ask"
        draft, answered = asked.with_suffix(".draft"), asked.with_suffix(".answer")
        draft.write_text(self._shown(request))
        draft.rename(asked)
        while not answered.exists():
            time.sleep(0.02)
        answer = json.loads(answered.read_text())
        answered.unlink()
        return conversation.reply([Call(*call) for call in answer["calls"]], answer["text"])

    def close(self) -> None:
        for asked in self._queue.glob(f"*-{os.getpid()}.ask"):
            asked.unlink()
        self._mark.write_text("ended")

    def _shown(self, request: Request) -> str:
        messages, previous = conversation.news(request, self._previous), self._previous
        self._previous = request
        is_new = messages == conversation.news(request, None)
        blocks = ["======== NEW CONVERSATION ========"] if is_new else []
        known = conversation.instructions(previous) if previous and not is_new else {}
        for heading, text in conversation.instructions(request).items():
            if known.get(heading) != text:
                blocks.append(self._section(heading, text))
        names = {c["id"]: c["function"]["name"] for m in request["messages"] for c in m.get("tool_calls") or ()}
        for message in messages:
            label = [f"[{names[message['tool_call_id']]}]"] if message["role"] == "tool" else []
            parts = [part if isinstance(part, str) else self._picture(part) for part in conversation.parts_of(message)]
            blocks.append("\n".join(label + parts))
        text = "\n\n".join(blocks)
        return text if len(text) <= _MOST_PRINTED else f"Too long to print. View all of: {self._files(text)}"

    def _section(self, heading: str, text: str) -> str:
        is_known = self._path(text.encode(), "-1.txt").exists()
        files = self._files(text)
        if is_known:
            return f"## {heading}: as before ({files})"
        return f"## {heading}\n{text}" if len(text) < _MOST_PRINTED * 0.6 else f"## {heading}: view all of {files}"

    def _files(self, text: str) -> str:
        pieces = textwrap.wrap(text, _MOST_VIEWED, replace_whitespace=False, expand_tabs=False, break_on_hyphens=False)
        paths = [self._path(text.encode(), f"-{number}.txt") for number in range(1, len(pieces) + 1)]
        for path, piece in zip(paths, pieces, strict=True):
            path.write_text(piece)
        return " ".join(map(str, paths))

    def _picture(self, picture: Picture) -> str:
        path = self._path(picture.data, picture.suffix)
        path.write_bytes(picture.data)
        return f"PICTURE: {path}"

    def _path(self, content: bytes, ending: str) -> Path:
        return self._folder / f"{hashlib.sha256(content).hexdigest()[:8]}{ending}"
