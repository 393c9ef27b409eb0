"""The requests to a model, each in a conversation of its own. None holds a word of the decider's."""

import base64
from collections.abc import Sequence
from importlib import resources
from typing import Any, NamedTuple

from truehand.verifier import exhibits
from truehand.verifier.evidence import Criteria, Evidence, Ruling
from truehand.verifier.model import rulings

_LONGEST_TEXT = 600


class ModelRequest(NamedTuple):
    system: str
    prompt: str
    schema: dict[str, Any]
    images: tuple[bytes, ...] = ()


def for_criteria(evidence: Evidence) -> ModelRequest:
    """It depends only on the task and the first screen, whenever it is made."""
    prompt = f"# The task\n{evidence.task}\n\n# The screen\n{exhibits.first_screen(evidence)}"
    schema = _object(criteria=_list({"type": "string"}), wants_answer={"type": "boolean"})
    return ModelRequest(_instructions("criteria"), prompt, schema)


def criteria_in(answer: dict[str, Any]) -> Criteria | None:
    texts = tuple(dict.fromkeys(filter(None, (" ".join(text.split()) for text in answer["criteria"]))))
    return Criteria(texts, answer["wants_answer"]) if texts else None


def for_rulings(evidence: Evidence, asked: Sequence[str]) -> ModelRequest:
    citation = _object(line={"type": "integer"}, quote={"type": "string"})
    ruling = _object(
        question={"type": "integer"},
        citations=_list(citation),
        reason={"type": "string"},
        met={"type": "string", "enum": ["yes", "no", "unclear"]},
    )
    lines = exhibits.select(evidence).lines
    images = tuple(base64.b64decode(line.picture) for line in lines if line.picture)
    prompt = rulings.prompt(evidence, lines, asked)
    # The suspicions are there to be written before the rulings. Code does not read them.
    schema = _object(suspicions=_list({"type": "string"}), show=_list({"type": "integer"}), rulings=_list(ruling))
    return ModelRequest(_instructions("judge"), prompt, schema, images)


def asked_for(answer: dict[str, Any], evidence: Evidence) -> tuple[str, ...]:
    """What it wants to see before it rules, of all that it was offered."""
    lines = exhibits.select(evidence).lines if answer["show"] else []
    return tuple(dict.fromkeys(line.offer for n, line in enumerate(lines, 1) if n in answer["show"] and line.offer))


def rulings_in(answer: dict[str, Any], asked: Sequence[str]) -> tuple[Ruling, ...]:
    """Where it rules twice on a question, the last word that is not yes stands."""
    given = [one for one in answer["rulings"] if 0 < one["question"] <= len(asked)]
    return tuple(
        Ruling(
            subject=asked[int(one["question"]) - 1],
            met=one["met"],
            reason=" ".join(one["reason"].split())[:_LONGEST_TEXT],
            citations=tuple((int(cited["line"]), cited["quote"][:_LONGEST_TEXT]) for cited in one["citations"]),
        )
        for one in sorted(given, key=lambda one: one["met"] != "yes")
    )


def _instructions(name: str) -> str:
    return resources.files(__package__).joinpath(f"{name}.md").read_text(encoding="utf-8")


def _object(**properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _list(item: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": item}
