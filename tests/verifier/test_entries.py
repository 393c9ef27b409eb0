"""What an app shows after a value was sent, against what was typed."""

import pytest

from tests.verifier.screens import MONITOR, field, screen, window
from truehand.verifier.evidence import Evidence, Input
from truehand.verifier.rows import Row
from truehand.verifier.vetoes import entries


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
