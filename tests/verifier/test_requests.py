"""What a page sent, and what its server answered."""

import pytest

from tests.verifier.screens import field, node, screen, text, verdict, window
from truehand.browser.activity import Activity, Request
from truehand.verifier.evidence import Input
from truehand.verifier.gathering import bodies

URL = "http://shop.test/save"


def sending(value, body):
    """Types a value and a name, and sends the form with that body."""
    form = field("Amount", value), field("Name", "Ada King")
    typed = [Input(verb="type", text=one.value, target=one, read_back=True) for one in form]
    request = Activity().add_request("POST", URL, body and body.encode())
    return [*typed, Input(verb="click", commits=True, form=form)], [request]


@pytest.mark.parametrize(
    ("value", "body", "is_missed"),
    [
        ("12", '{"amount": 5, "n": "Ada King"}', True),
        ("12", "a=120&n=Ada+King", True),
        ("Zoë", '{"a": "Zoe", "n": "Ada King"}', True),
        ("Zoë", '{"a": "Zo\\u00eb", "n": "Ada King"}', False),
        ("Zoë & Jo", "a=Zo%C3%AB+%26+Jo&n=Ada+King", False),
        ("one\ntwo", '{"a": "one\\ntwo", "n": "Ada King"}', False),
        ("1,250.50", '{"amount": 1250.5, "n": "Ada King"}', False),
        ("12.50", '{"amount": 1250, "n": "Ada King"}', False),
        ("12", '{"amount": 1200, "n": "Ada King"}', False),
        ("555 0199", "a=5550199&n=Ada+King", False),
        ("14/03/2026", '{"a": 1773446400, "n": "Ada King"}', False),
        ("12", "bm90IGluIGNsZWFy", False),
        ("12", None, False),
    ],
)
def test_a_typed_value_is_missed_only_in_a_body_that_can_be_read(value, body, is_missed):
    assert list(bodies.unsent(*sending(value, body))) == [0] * is_missed


def test_no_body_gets_into_the_evidence():
    requests = [Activity().add_request("POST", f"{URL}?key=k3y", body) for body in (b"hunter2", b"other", b"hunter2")]
    assert [request.body for request in bodies.numbered(requests)] == ["0", "1", "0"]
    assert "hunter2" not in f"{requests[0]} {requests[0]!r}"


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ({"ok": False, "why": "secret"}, '"ok": false'),
        ({"data": {"save": {"userErrors": [{"message": "secret"}]}}}, '"userErrors"'),
        ([{"status": "done"}, {"status": "rejected"}], '"status": "rejected"'),
        ({"ok": True, "error": None, "errors": [], "failed": 0, "title": "error"}, ""),
        ("error", ""),
    ],
)
def test_an_answer_may_say_no_in_its_body(body, complaint):
    request = Request(method="POST", url=URL)
    request.note_body(body)
    assert request.complaint == complaint


@pytest.mark.parametrize(
    ("first", "second_body", "expected"),
    [(503, "0", "verified"), (422, "1", "unverified"), (504, "0", "unverified"), (200, "0", "unverified")],
)
def test_a_later_write_repairs_only_the_same_write_that_surely_failed(first, second_body, expected):
    inputs = (
        Input(verb="type", text="Ada", window=window()),
        Input(verb="click", seconds=1, window=window(), target=node("button", "Go"), commits=True),
    )
    requests = (
        Request(method="POST", url=URL, started=1.1, status=first, body="0"),
        Request(method="POST", url=URL, started=1.5, status=200, body=second_body),
    )
    found = verdict(
        "invite them", screen(), screen(text("Sent")), expect=["text_visible=Sent"], inputs=inputs, requests=requests
    )
    assert found.status == expected, found.reason
