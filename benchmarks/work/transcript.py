"""Stands between a way and its players: counts turns and tokens, and writes down all that was said."""

import json
from collections import Counter
from pathlib import Path

from benchmarks.work import conversation
from benchmarks.work.conversation import Call, Message, Request


class Transcript:
    def __init__(self, folder: Path, title: str) -> None:
        self._folder = folder
        self._previous: dict[str, Request] = {}
        self.counts: Counter[str] = Counter()
        self.turns: list[list[Call]] = []
        (folder / "pictures").mkdir(parents=True, exist_ok=True)
        self.write(f"# {title}")

    def add(self, role: str, request: Request, reply: Message) -> None:
        """`role` is `player` or `judge`."""
        previous = self._previous.get(role)
        self._previous[role] = request
        news = conversation.news(request, previous)
        sections = conversation.instructions(request)
        fixed = sum(map(conversation.text_tokens, sections.values()))
        text, pictures = conversation.tokens([*conversation.news(request, None), reply])
        is_new = news == conversation.news(request, None)
        self.counts.update(
            {"turns" if role == "player" else "judge_turns": 1},
            text_tokens=fixed + text,
            picture_tokens=pictures,
            tokens_once=fixed * is_new + sum(conversation.tokens([*news, reply])),
        )
        if is_new:
            with (self._folder / "instructions.md").open("a") as file:
                file.writelines(f"## {heading} ({role})\n\n{body}\n\n" for heading, body in sections.items())
        self.told(news, role)
        calls = conversation.calls_of(reply)
        self.turns += [calls] if calls and role == "player" else []
        said = [*conversation.parts_of(reply), *(f"{c.tool} {json.dumps(c.args, ensure_ascii=False)}" for c in calls)]
        self.write(f"## Turn {self.counts['turns']}" if role == "player" else "## The judge answers")
        self.write(_fenced("\n".join(said)))

    def told(self, messages: list[Message], role: str = "player") -> None:
        if messages:
            self.write(f"To the {role}:")
        for part in (part for message in messages for part in conversation.parts_of(message)):
            if isinstance(part, str):
                self.write(_fenced(part))
            else:
                self.counts["pictures"] += 1
                name = f"pictures/{self.counts['pictures']:03}{part.suffix}"
                (self._folder / name).write_bytes(part.data)
                self.write(f"![]({name})")

    def write(self, block: str) -> None:
        with (self._folder / "transcript.md").open("a") as file:
            file.write(f"{block}\n\n")


def _fenced(text: str) -> str:
    return f"`````\n{text}\n`````"
