"""A pipeline is an ordered list of deciders, cheapest first. Each is made only when the one before has passed."""

from collections.abc import Iterator

from truehand.agent.deciders.script import ScriptDecider
from truehand.agent.decisions import Decider, Progress

NO_MODEL = (
    "With a model, Truehand takes tasks in any words and recovers from surprises: "
    "set a key such as ANTHROPIC_API_KEY or OPENAI_API_KEY, or start Ollama."
)


def deciders(progress: Progress) -> Iterator[Decider]:
    pipeline = progress.session.settings.pipeline
    if pipeline != "choice":
        yield ScriptDecider(only_trivial=pipeline == "vision")

        from truehand.agent.deciders import chat, skills

        if pipeline == "cascade":
            yield from skills.deciders(progress)
        if models := chat.deciders(progress):
            progress.has_a_model = True
            if progress.verifier:
                progress.verifier.expect_a_model()
            yield from models
            return
        progress.passes.append(NO_MODEL)
    if pipeline != "vision":
        from truehand.agent.deciders import choice

        yield from choice.deciders(progress)
