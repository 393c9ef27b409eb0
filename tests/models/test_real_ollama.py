import pytest

from tests.support.guestbook import TASK, GuestBook
from tests.support.ollama import MODEL, real_ollama
from truehand import TruehandError, models, run, settings

pytestmark = [pytest.mark.opt_in, pytest.mark.timeout(900)]
SCHEMA = {"type": "object", "properties": {"colour": {"enum": ["red", "blue"]}}, "required": ["colour"]}


@pytest.fixture(scope="module", autouse=True)
def ollama():
    with real_ollama() as url, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OLLAMA_HOST", url)
        # This model never stops by itself, and on a CPU a whole reply takes minutes.
        patch.setattr("truehand.models.ollama._REPLY_TOKENS", 40)
        yield


def ask(prompt):
    chat = models.find_chat(settings.load())
    return chat.ask(system="Answer in JSON.", prompt=prompt, schema=SCHEMA, checkpoint=lambda: None)


def test_it_is_found_and_held_to_a_schema(home):
    assert f"ollama:{MODEL}:latest answers, and there is no vision model" in models.diagnose(settings.load())
    answer = ask("What colour is the sky?")
    assert answer.value["colour"] in ("red", "blue")
    assert answer.logprobs[0].rivals and answer.usage.output_tokens


def test_a_prompt_that_does_not_fit_is_refused_and_not_cut(home):
    with pytest.raises(TruehandError, match="do not fit"):
        ask("one two three " * 8000)


def test_a_run_ends_cleanly_with_a_true_status(bench, tmp_path, home):
    book = GuestBook(bench, tmp_path)
    report = run(TASK.format("Ada"), desktop=bench.desktop, expect=["text_visible=Welcome, Ada"], max_seconds=800)
    print(report.status, report.message, report.steps)
    assert report.status == ("verified" if "Ada" in book.guests else "failed")
    assert "unexpected" not in report.message
    assert any(step.tokens for step in report.steps)
