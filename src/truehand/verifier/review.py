"""Which runs that code has proved are worth a request to the judge."""

from truehand.desktop import windows
from truehand.instructions import kinds
from truehand.instructions.task import Task, terms_in
from truehand.verifier import titles
from truehand.verifier.evidence import Evidence
from truehand.verifier.messages import messages_in
from truehand.verifier.vetoes import requests

_FEW_WORDS = 2


def is_needed(evidence: Evidence) -> bool:
    """For plain instructions: whether code can tell only a part of their effect."""
    tests = (_used_a_site, _was_told_more, _chose_by_a_part, _altered_a_text, _saved_more)
    return any(test(evidence) for test in tests)


def may_want_an_answer(task: Task) -> bool:
    """In words that code does not parse as a question. Only criteria can tell, and they cost a request."""
    return not (task.plain or task.question) and ("?" in task.outside or task.says("question.wishes"))


def _used_a_site(evidence: Evidence) -> bool:
    """Also if it only went there: a site may show anything under the right address."""
    in_pages = (one for one in evidence.inputs if one.window and one.window.id in evidence.page_windows)
    has_acted = any(one.verb in ("click", "drag", "key", "type") for one in in_pages)
    has_gone = any(isinstance(one, kinds.GoTo) for one in evidence.words.plain)
    return has_acted or has_gone or any(one.is_write for one in requests.of_the_site(evidence))


def _was_told_more(evidence: Evidence) -> bool:
    """Whether an app has said something besides what the task waits for: `Done. 3 files were skipped.`"""
    task, said = evidence.words, {message for message, _ in messages_in(evidence.before.scene)}
    if not any(isinstance(one, kinds.WaitFor | kinds.Click | kinds.Tick | kinds.Choose) for one in task.plain):
        return False
    news = (message.text for message, _ in messages_in(evidence.after.scene) if message not in said)
    return len({term for text in news for term in terms_in(text)} - task.terms) > _FEW_WORDS


def _chose_by_a_part(evidence: Evidence) -> bool:
    """Whether `switch to rota` may have led to `old rota.txt`."""
    names = (one.window for one in evidence.words.plain if isinstance(one, kinds.SwitchTo))
    return any(
        not (titles.names(window.title, name, or_stem=True) or windows.is_of_app(window, name))
        for name in names
        for window in windows.matching(evidence.after.windows, title=name)
    )


def _altered_a_text(evidence: Evidence) -> bool:
    """One that was there before, or the one that was typed, which an editor may correct by itself."""
    now = {node.id: node.value for node in evidence.after.nodes}
    texts = (node for node in evidence.before.nodes if "multiline" in node.states and node.value)
    if any(now.get(node.id, node.value) != node.value for node in texts):
        return True
    held = "\n".join(filter(None, (*now.values(), *(file.text for file in evidence.after.files.values()))))
    typed = (one for one in evidence.inputs if one.verb == "type" and one.target and "multiline" in one.target.states)
    return any(one.text.strip("\n") not in held for one in typed)


def _saved_more(evidence: Evidence) -> bool:
    """Than a new plain text."""
    written = [file.document for file in evidence.after.files.values() if file.written]
    is_altered = bool(written) and any(file.text for file in evidence.before.files.values())
    return is_altered or any(document and document.kind != "text" for document in written)
