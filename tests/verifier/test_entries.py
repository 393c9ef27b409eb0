"""What an app shows after a value was sent, against what was typed."""

import pytest

from tests.verifier.screens import MONITOR, document, field, screen, text, window
from truehand.verifier.evidence import Evidence, Input
from truehand.verifier.rows import Row
from truehand.verifier.vetoes import alerts, entries, long_numbers


@pytest.mark.parametrize(
    ("typed", "shown", "is_doubted"),
    [
        ("Anastasia Richardson", "Added Anastasia Richa", True),
        ("Anastasia Richardson", "Added Anastasia Richa…", False),
        ("Anastasia Richardson", "Added Anastasia Richardson", False),
        ("/srv/year-2026/march/notes.txt", "Look in: /srv/year-2026/march", False),
        ("/srv/year-2026/march/notes.txt", "Saved /srv/year-2026/march/not", True),
    ],
)
def test_a_value_that_comes_back_cut_within_a_word_is_doubted(typed, shown, is_doubted):
    inputs = (
        Input(verb="type", text=typed, window=window(), target=field("Name"), read_back=True),
        Input(verb="key", text="enter", window=window(), commits=True, appeared=(Row(text=shown),)),
    )
    evidence = Evidence(task="Enter it", before=screen(), after=screen(), changed=(MONITOR,), inputs=inputs)
    assert bool(list(entries.objections(evidence))) is is_doubted


@pytest.mark.parametrize(
    ("typed", "seen", "is_doubted"),
    [
        ("It is 9400111899223300888817465.", "Tracking | 9400111899223300088817465", True),
        ("DE89370400440532031000", "IBAN DE89 3704 0044 0532 0130 00", True),
        ("DE89370400440532013000", "IBAN DE89 3704 0044 0532 0130 00", False),
        ("020 7946 018", "Call 020-7946-0018", True),
        ("INV-2026000043", "INV-2026000042", False),
        ("2026-03-18", "2026-03-14", False),
        ("48213", "48231", False),
    ],
)
def test_a_long_number_that_is_nearly_one_that_was_seen_is_doubted(typed, seen, is_doubted):
    def doubts(sent):
        inputs = (
            Input(verb="type", text=typed, target=field("To"), appeared=(Row(text=typed),)),
            Input(verb="click", commits=True, form=(field("To", sent),)),
        )
        evidence = Evidence(task="Pass it on", before=screen(text(seen)), after=screen(), inputs=inputs)
        return list(long_numbers.objections(evidence))

    assert bool(doubts(typed)) is is_doubted
    assert not doubts("put right")


@pytest.mark.parametrize(("shown", "is_error"), [("You: {}", False), ("{}", False), ("Not sent: {}", True)])
def test_a_posted_sentence_is_no_error_of_the_app(shown, is_error):
    sentence = "The printer failed again today"
    inputs = (Input(verb="type", text=sentence), Input(verb="click", commits=True))
    evidence = Evidence(task="Tell them", before=screen(), after=screen(text(shown.format(sentence))), inputs=inputs)
    assert bool(alerts.of_the_run(evidence)) is is_error


@pytest.mark.parametrize(("shown", "is_vetoed"), [("…Top item\\nExeter", False), ("Exe", True)])
def test_a_line_that_a_document_took_is_no_mismatch(shown, is_vetoed):
    typing = Input(verb="type", text="Exeter\n", target=document(""), read_back=False, detail=f'it reads "{shown}"')
    evidence = Evidence(task="Enter it", before=screen(), after=screen(), inputs=(typing,))
    assert bool(list(entries.objections(evidence))) is is_vetoed
