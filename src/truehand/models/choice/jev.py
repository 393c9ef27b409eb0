"""TypeSafe's JEV, and other servers of its route, through typesafe-sdk."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pydantic import SecretStr

from truehand import threads
from truehand.errors import TruehandError
from truehand.models.choice.ballot import INSTRUCTIONS, Ballot, Narrowed, Question, Reach, Returns, Vote
from truehand.models.local import DIRECT
from truehand.names import quoted
from truehand.runs.report import Usage
from truehand.settings import Settings, provider_key

if TYPE_CHECKING:
    import typesafe_sdk

PROVIDERS = ("jev", "typesafe")
_KEY = "TYPESAFE_API_KEY"
_IMAGES_HEADER = {"TypeSafe-Danger-Zone-Images": "true"}
_DOLLARS_PER_INPUT_TOKEN = 0.042 / 1_000_000
_MOST_OPTIONS, _MOST_OPTIONS_ELSEWHERE = 255, 26
_SECONDS = 60


def find_jev(settings: Settings) -> "JevChooser | None":
    """The flags count only with `--provider jev`: otherwise they are a chat model's, and so are its key and host."""
    if (settings.provider or "").lower() not in PROVIDERS:
        key = provider_key([_KEY])
        is_jev = (settings.model or "").startswith("jev")
        return JevChooser(key, None, settings.model if is_jev else None) if key else None
    key = settings.api_key or provider_key([_KEY])
    if key is None and not (settings.base_url or os.environ.get("TYPESAFE_BASE_URL")):
        raise TruehandError("unavailable", f"There is no key for JEV. Set {_KEY}.")
    # A server on one's own machine needs no key, but the SDK insists on one.
    return JevChooser(key or SecretStr("keyless"), settings.base_url, settings.model)


class JevChooser:
    name = "jev"

    def __init__(self, key: SecretStr, url: str | None, model: str | None) -> None:
        self._key, self._model = key, model
        self._url = url and url.rstrip("/").removesuffix("/v1")
        self.reach = Reach(most_options=_MOST_OPTIONS, sees=True, has_box=True)

    def ask(self, ballot: Ballot, checkpoint: Callable[[], None]) -> Returns:
        import httpx2
        import typesafe_sdk

        state: dict[str, Any] = {"role": INSTRUCTIONS, "task": ballot.task, "steps_so_far": list(ballot.steps)}
        state |= {"screen": ballot.screen} | ({"screenshot": typesafe_sdk.Image(ballot.image)} if ballot.image else {})
        questions = {name: _on_the_wire(question) for name, question in ballot.questions.items()}
        headers = _IMAGES_HEADER if ballot.image else None
        try:
            checkpoint()
            asking = threads.start(lambda: self._client.system_one(state, questions, extra_headers=headers))
            reply = threads.wait(asking, checkpoint)
        except (typesafe_sdk.TypeSafeError, httpx2.InvalidURL) as error:
            fault = self._explain(error, ballot)
        else:
            tokens = reply.usage.input_tokens or 0
            price = _DOLLARS_PER_INPUT_TOKEN if reply.model.startswith("jev") else 0.0
            votes = {name: _vote(answer) for name, answer in reply.answers.items()}
            return Returns(votes, Usage(tokens, reply.usage.output_tokens or 0, cost_usd=tokens * price))
        # Raised out here, so that an error which quotes the key is not kept as its context.
        raise fault

    @cached_property
    def _client(self) -> "typesafe_sdk.TypeSafeClient":
        import httpx2
        import typesafe_sdk

        return typesafe_sdk.TypeSafeClient(
            api_key=self._key.get_secret_value(),
            base_url=self._url,
            model=self._model,
            timeout=httpx2.Timeout(_SECONDS, connect=10),
            # Only TypeSafe's own server is known to take a compressed request.
            compression=False,
            http_client=httpx2.Client(follow_redirects=False, mounts=DIRECT),
        )

    def _explain(self, error: Exception, ballot: Ballot) -> Exception:
        import typesafe_sdk

        said = str(error).replace(self._key.get_secret_value(), "[key]")
        status = getattr(error, "status", 0)
        if isinstance(error, typesafe_sdk.TypeSafeAPIResponseValidationError):
            return TruehandError("failed", f"JEV's answer is malformed, so nothing was done: {quoted(said, 240)}.")
        if isinstance(error, typesafe_sdk.TypeSafeAPIConnectionError):
            return TruehandError("unavailable", "Cannot reach JEV. Check the network and TYPESAFE_BASE_URL.")
        if status == 401:
            return TruehandError("unavailable", f"JEV rejected the key. Check {_KEY}.")
        if status in (400, 413, 415, 422) and (smaller := self._narrower(said, ballot)):
            self.reach = smaller
            return Narrowed()
        return TruehandError("unavailable", f"JEV did not take the request: {quoted(said, 240)}.")

    def _narrower(self, complaint: str, ballot: Ballot) -> Reach | None:
        """Gives up what the server names, or else the next thing that some servers lack."""
        reach, questions = self.reach, ballot.questions.values()
        retreats: list[tuple[str, Reach]] = []
        if any(question.kind == "box" for question in questions):
            retreats.append((r"\bbox\b", replace(reach, has_box=False)))
        if any(len(question.options) > _MOST_OPTIONS_ELSEWHERE for question in questions):
            retreats.append((r"option|criteria|candidate", replace(reach, most_options=_MOST_OPTIONS_ELSEWHERE)))
        if ballot.image:
            retreats.append((r"image|asset|multipart", replace(reach, sees=False, has_box=False)))
        retreats.sort(key=lambda retreat: not re.search(retreat[0], complaint, re.IGNORECASE))
        return next((smaller for _, smaller in retreats if smaller != reach), None)


def _on_the_wire(question: Question) -> "typesafe_sdk.Question":
    import typesafe_sdk

    if question.kind == "box":
        return typesafe_sdk.Box(instructions=question.text)
    if question.kind == "yes_no":
        return typesafe_sdk.Noul(instructions=question.text)
    criteria = {option.label: option.description or None for option in question.options}
    return typesafe_sdk.Choice(instructions=question.text, criteria=criteria)


def _vote(answer: "typesafe_sdk.Answer") -> Vote:
    if answer.type == "choice":
        return Vote(answer.confidence, answer.choice, answer.probabilities)
    if answer.type == "box":
        return Vote(answer.confidence, edges=(answer.box.left, answer.box.top, answer.box.right, answer.box.bottom))
    return Vote(answer.noul if answer.type == "noul" else None)
