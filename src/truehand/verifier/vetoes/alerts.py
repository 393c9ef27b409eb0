"""Error messages and alerts that the run brought up, also those that have gone again."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from truehand.desktop import phrases
from truehand.names import plain, quoted
from truehand.verifier import messages
from truehand.verifier.assertions.base import Assessment, Standing
from truehand.verifier.evidence import Evidence, Input, Message
from truehand.vocabulary import words


class Alert(NamedTuple):
    assessment: Assessment
    message: Message
    is_error: bool
    """It reads as one. If that is all that speaks against a run whose checks hold, the run does not fail."""


def of_the_run(evidence: Evidence) -> list[Alert]:
    showing = list(_new_on_the_screen(evidence))
    found = [alert for message in showing if (alert := _weighed(message, evidence, is_gone=False))]
    texts = {message.text for message in showing} | {node.name for node in evidence.before.nodes}
    for index, one in enumerate(evidence.inputs):
        for message in one.messages if one.commits and not _is_link(one) else ():
            alert = None if message.text in texts else _weighed(message, evidence, is_gone=True)
            if alert and not _was_repaired(one, message, evidence.inputs[index + 1 :]):
                found.append(alert)
    return found


def busy(evidence: Evidence) -> list[str]:
    """New signs on the last screen that the app is still at work."""
    old = {(node.role, node.name) for node in evidence.before.nodes}
    fresh = (n for n in evidence.after.scene.nodes if (n.role, n.name) not in old and evidence.was_in_view(n))
    return [n.name for n in fresh if n.role in ("text", "heading", "alert", "button") and messages.is_busy(n.name)]


def _new_on_the_screen(evidence: Evidence) -> Iterator[Message]:
    old = Counter(node.name for node in evidence.before.nodes)
    old.update(
        message.text for message, node in messages.messages_in(evidence.before.scene) if node.name != message.text
    )
    # A message from before the run that went, and came back, is new.
    again = {message.text for one in evidence.since_the_last_commit for message in one.messages}
    for message, node in messages.messages_in(evidence.after.scene, evidence.red):
        old[message.text] -= 1
        if (old[message.text] < 0 or (message.text in again and node.handle is not None)) and evidence.was_in_view(
            node
        ):
            yield message


def _weighed(message: Message, evidence: Evidence, *, is_gone: bool) -> Alert | None:
    """Structure comes first: an error dialog, an alert's role, red ink. Wording only doubts."""
    text, wanted = message.text, _wanted(evidence)
    is_awaited = any(messages.tells_of_failure(one) and phrases.count(text, one) for one in wanted)
    if is_awaited or _is_echo(message, evidence):
        return None
    is_article = message.kind == "text" and not is_gone and _was_navigated_to(message, evidence)
    is_error = message.kind == "error dialog" or (
        messages.is_error_page(text) if is_article else messages.tells_of_failure(text)
    )
    is_wanted = any(phrases.count(text, one) for one in wanted)
    is_good_news = messages.tells_of_success(text) or (is_wanted and not words("any.denial").occur_in(text))
    standing: Standing = "doubtful"
    if is_error:
        is_plain_error = message.kind == "error dialog" or (message.kind == "alert" and not is_good_news)
        if (is_plain_error or (is_article and _is_error_address(evidence))) and not evidence.words.question:
            standing = "doubtful" if is_gone else "broken"
        detail = f"an error {'showed' if is_gone else 'has appeared'}: {quoted(text, 200)}"
    elif message.kind == "text" or is_good_news or _says_nothing(text) or _came_with_its_app(message, evidence):
        return None
    else:
        detail = f"{'an alert' if message.kind == 'alert' else 'a text in red'} is not understood: {quoted(text, 200)}"
    return Alert(Assessment(standing, detail), message, is_error and not is_gone)


def _says_nothing(text: str) -> bool:
    """A red star or price is no message, and one that says to wait is waited for."""
    return messages.is_busy(text) or not re.search(r"[^\W\d]{2}\W+\w|[^\W\d]{6}|[^\x00-\u024f\W]", text)


def _came_with_its_app(message: Message, evidence: Evidence) -> bool:
    """A banner that a window has from the start is no answer to anything that the run did."""
    # It is seen anew whenever a dialog has hidden it, so only its first showing counts.
    cause = next((one for one in evidence.inputs if any(said.text == message.text for said in one.messages)), None)
    is_new_window = any(window.id == message.window and window.kind == "normal" for window in evidence.opened)
    was_navigated = bool(evidence.inputs) and evidence.before.url != evidence.after.url
    return (is_new_window or was_navigated) and not (cause and cause.commits and not _is_link(cause))


def _wanted(evidence: Evidence) -> list[str]:
    """What the task waits for or is to type. To expect `Saved` is not to ask for `Not saved`."""
    checks = (*evidence.expect, *evidence.proof)
    return [*(check.value for check in checks if check.kind == "text_visible"), *evidence.words.values]


def _is_echo(message: Message, evidence: Evidence) -> bool:
    """The task's own words, or a sentence that the run typed, which a chat shows with little but its sender."""
    text = message.text
    typed = (one.text.strip() for one in evidence.inputs if one.verb == "type" and len(one.text.split()) > 3)
    rests = (text.replace(sentence, "") for sentence in typed if sentence in text and message.kind == "text")
    is_typed = any(len(rest.split()) < 2 and not messages.tells_of_failure(rest) for rest in rests)
    return is_typed or bool(phrases.count(evidence.task, text))


def _is_link(one: Input) -> bool:
    return one.target is not None and one.target.role == "link"


def _was_navigated_to(message: Message, evidence: Evidence) -> bool:
    """A page that was opened may be about errors. One that answers a form is not."""
    before, after = evidence.before, evidence.after
    window = after.scene.window(message.window)
    if after.url is None or _page(after.url) == _page(before.url or "") or (window and window.kind == "dialog"):
        return False
    last = next((one for one in reversed(evidence.inputs) if one.commits or one.verb == "open"), None)
    was_sent = last is not None and any(r.is_write and r.started >= last.seconds for r in evidence.requests)
    was_pressed = last is not None and last.target is not None and last.target.role == "button"
    return not (was_sent or was_pressed)


def _is_error_address(evidence: Evidence) -> bool:
    """Where the task was only to go there, a page that says it is an error page is one."""
    return not evidence.expect and bool(evidence.words.plain)


def _was_repaired(one: Input, message: Message, later: tuple[Input, ...]) -> bool:
    """Whether the same was tried again, and the app did not say so again."""

    def is_retry(other: Input) -> bool:
        if not (other.commits and other.window and one.window and other.window.pid == one.window.pid):
            return False
        names = {plain(each.target.name) if each.target and each.verb == "click" else "" for each in (one, other)}
        return len(names) == 1 or ("" in names and other.window.id == one.window.id and bool(other.form))

    retries = list(filter(is_retry, later))
    return bool(retries) and all(again.text != message.text for again in retries[-1].messages)


def _page(url: str) -> str:
    """A form that comes back with a complaint often changes only the query."""
    return re.split(r"[?#]", url)[0]
