"""A pipeline is an ordered list of deciders, cheapest first. Each is made only when the one before has passed."""

from collections.abc import Iterator

from truehand.agent.deciders import skills
from truehand.agent.deciders.script import ScriptDecider
from truehand.agent.decisions import Decider, Progress

NO_MODEL = (
    "With a model, Truehand takes tasks in any words and recovers from surprises: "
    "set a key such as ANTHROPIC_API_KEY or OPENAI_API_KEY, or start Ollama."
)


def deciders(progress: Progress, *, may_guess: bool = True) -> Iterator[Decider]:
    """Without `may_guess`, the chooser is no fallback for a missing model."""
    pipeline = progress.session.settings.pipeline
    if pipeline != "choice":
        # A person who recorded plain instructions has shown how they are meant.
        if not (pipeline == "cascade" and skills.has_recording(progress.task)):
            yield ScriptDecider(only_trivial=pipeline == "vision")

        from truehand.agent.deciders import chat

        if pipeline == "cascade":
            yield from skills.deciders(progress)
        if models := chat.deciders(progress):
            progress.has_a_model = True
            if progress.verifier:
                progress.verifier.expect_a_model()
            yield from models
            return
        progress.passes.append(NO_MODEL)
    if pipeline == "choice" or (pipeline == "cascade" and may_guess):
        from truehand.agent.deciders import choice

        yield from choice.deciders(progress)
