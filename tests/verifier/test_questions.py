"""An answer is verified only where the screen ties it to what was asked."""

import pytest

from tests.verifier.screens import document, field, node, screen, status, text
from truehand.instructions.task import parse

PRICES = screen(document("Tea 3.50\nCoffee 4.20"), node("checkbox", "Gift wrap", None, "checked"), title="Menu")


@pytest.mark.parametrize(
    ("task", "work", "question"),
    [
        ("What are the name and price?", "", "What are the name and price?"),
        ('open "a, what" and tell me its size', 'open "a, what"', "tell me its size"),
        ("On which day does it come?", "", "On which day does it come?"),
        ("By when is it due?", "", "By when is it due?"),
        ("In Mousepad, save it?", "In Mousepad, save it?", ""),
        ("Can you open the editor?", "Can you open the editor?", ""),
        ("tell me the price, then buy it", "tell me the price, then buy it", ""),
        ("open the file, which is new", "open the file, which is new", ""),
    ],
)
def test_a_question_is_told_from_work(task, work, question):
    assert (parse(task).work.text, parse(task).question) == (work, question)


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("How much is the coffee?", "The coffee is 4.20.", "verified"),
        ("How much is the coffee?", "3.50", "unverified"),
        ("How much is the coffee?", "4.20, or maybe 3.50", "unverified"),
        ("How much is the coffee?", "It is not 4.20", "unverified"),
        ("How much is the coffee?", "4.2", "unverified"),
        ("How much is the cocoa?", "4.20", "unverified"),
        ("How much is the coffee?", "Done.", "unverified"),
        ("How much is the coffee?", "", "failed"),
        ("Which is cheapest?", "Coffee", "unverified"),
        ("What is the window's title?", "Menu", "verified"),
        ("Is Gift wrap ticked?", "Yes, it is.", "verified"),
        ("Is Gift wrap off?", "Yes.", "failed"),
        ("Is the tea good?", "Yes.", "unverified"),
    ],
)
def test_with_nothing_changed(question, answer, expected):
    assert status(question, PRICES, PRICES, answer=answer) == expected


def test_an_answer_cannot_be_typed_onto_the_screen():
    before, after = screen(field("Total")), screen(field("Total", "99"))
    assert status("What is the total?", before, after, answer="99") == "unverified"
    assert status("What is the total?", after, after, answer="99") == "verified"


def test_a_true_answer_does_not_prove_the_work_before_it():
    before, after = screen(text("Total 5")), screen(text("Total 7"))
    assert status("pay the bills and tell me the total", before, after, answer="7") == "unverified"
