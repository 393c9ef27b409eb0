"""What a page sent, and what its server answered."""

import re
from dataclasses import astuple, replace

import pytest

from tests.verifier.screens import field, node, screen, text, verdict, window
from truehand.browser.activity import Activity, Request
from truehand.verifier.evidence import Evidence, Input
from truehand.verifier.gathering import bodies

URL = "http://shop.test/save"
PAGE = screen(node("document", "Shop", URL), node("combobox", "Delivery", "Standard"))


def sending(body, *form, answer=None, later=0):
    """The evidence after each of these controls was set, and a name typed, and the page has sent that body."""
    form = (*form, field("Name", "Ada King"))
    entered = [
        Input(verb="type" if one.role == "textbox" else "click", text=one.value or "", target=one, read_back=True)
        for one in form
    ]
    inputs = tuple(replace(one, window=window()) for one in (*entered, Input(verb="click", commits=True, form=form)))
    request = replace(Activity().add_request("POST", URL, body and body.encode()), started=later)
    request.note_body(answer)
    return bodies.digested(Evidence(task="order", before=PAGE, after=PAGE, inputs=inputs, requests=(request,)))


@pytest.mark.parametrize(
    ("value", "body", "is_missed"),
    [
        ("12", '{"amount": 5, "n": "Ada King"}', True),
        ("-25", '{"amount": 25, "n": "Ada King"}', True),
        ("-25", "a=-25&n=Ada+King", False),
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
    assert bool(sending(body, field("Amount", value)).missent) == is_missed


def test_ticks_choices_and_answers_are_compared_too():
    tick, choice = node("checkbox", "Private", None, "checked"), node("combobox", "Delivery", "Express")
    assert sending("n=Ada+King", tick).missent and not sending("n=Ada+King&p=on", tick).missent
    assert sending("n=Ada+King&d=standard", choice).missent and not sending("n=Ada+King&d=2", choice).missent
    radios = node("radio", "Standard"), node("radio", "Express", None, "checked")
    assert sending("d=standard", *radios).missent and not sending("d=express", *radios).missent
    ordered = '{"count": "24", "n": "Ada King"}', field("Count", "24")
    assert sending(*ordered, answer={"count": 10}).missent and not sending(*ordered, answer={"count": 24.0}).missent


def test_the_evidence_has_what_else_was_sent_and_no_secret():
    body = '{"n": "Ada King", "to": ["all-staff"], "csrf": "hunter2", "ref": "a1b2c3d4e5f6a7b8c9"}'
    request = sending(body, answer={"state": "queued", "auth": {"value": "hunter2"}}).requests[0]
    assert 'to="all-staff"' in request.besides and 'state="queued"' in request.answer
    assert not re.search("hunter2|a1b2|Ada", str(astuple(request)))
    unseen = (
        sending("user=ada&p=hunter2", node("textbox", "Password", None, "password")),
        sending("user=ada&password=hunter2"),
        sending("user=ada&p=hunter2", later=60),
    )
    assert not any("hunter2" in str(astuple(one.requests[0])) for one in unseen)


def test_of_a_request_with_a_password_only_what_open_fields_showed_is_told():
    form = node("combobox", "Role", "Editor"), node("textbox", "Password", None, "password")
    answer = {"user": {"role": "Viewer", "p": "hunter2"}, "t": "abc", "note": "No seats left", "hint": "It is hunter2"}
    (request,) = sending('{"role": "Editor", "p": "hunter2"}', *form, answer=answer).requests
    assert request.besides == 'role=(the field "Role"), (what may be secret)=••••••'
    assert request.answer == 'note="No seats left", user.role="Viewer"'


def test_a_long_list_is_tallied_and_an_empty_one_or_a_short_code_is_told():
    answer = {
        "groups": [],
        "currency_code": "USD",
        "code": "482913",
        "sent": [{"is": "ok"}] * 61 + [{"is": "over"}] * 3,
    }
    told = sending("n=Ada+King", answer=answer).requests[0].answer
    assert told == 'groups="[]", currency_code="USD", code=••••••, sent.is="ok" (61 times) "over" (3 times)'


@pytest.mark.parametrize("body", [b'{"businessName": "Alder Books"}', None])
def test_the_query_of_a_write_is_told_like_its_body(body):
    request = replace(Activity().add_request("POST", f"{URL}?sms=true&userOtp=481516", body), started=0)
    evidence = Evidence(task="", before=PAGE, after=PAGE, inputs=(Input(verb="click"),), requests=(request,))
    (told,) = bodies.digested(evidence).requests
    assert 'sms="true"' in told.besides and "481516" not in str(astuple(told))
    assert ("Alder Books" in told.besides) == bool(body)


def test_the_last_answer_of_a_slow_job_is_told_and_no_heartbeat_is():
    def poll(url, second):
        return Request(method="GET", url=url, started=second, answer=f'{{"done": {second}}}', is_background=second > 6)

    polls = (*(poll(URL, second) for second in (2, 7, 12)), *(poll(f"{URL}/beat", second) for second in (0, 11)))
    inputs = (Input(verb="click", commits=True, seconds=1),)
    told = bodies.digested(Evidence(task="", before=PAGE, after=PAGE, inputs=inputs, requests=polls)).requests
    assert [one.answer for one in told] == ['done="2"', "", 'done="12"', "", ""]


@pytest.mark.parametrize(("statuses", "is_missed"), [((401, 401), True), ((401, 200), False)])
def test_a_text_that_only_a_refused_autosave_carried_is_missed(statuses, is_missed):
    typed = Input(verb="type", text="Call Ada", target=field("Notes"), read_back=True, window=window())
    saves = (Request(method="PUT", url=URL, body='{"t": "Call Ada"}', status=n, is_background=True) for n in statuses)
    evidence = bodies.digested(Evidence(task="", before=PAGE, after=PAGE, inputs=(typed,), requests=tuple(saves)))
    assert any("HTTP 401" in detail for detail in evidence.missent) == is_missed


def test_a_name_that_only_contains_a_secrets_name_is_not_masked():
    answer = {"assignee": "Dana Wolfe", "postcode": "ZZ3 9XY", "discarded": "17 rows", "apiKey": "abc 123"}
    assert sending("n=Ada+King", answer=answer).requests[0].answer.count("••••••") == 1


def test_a_form_with_a_file_is_read():
    parts = {'name="n"': "Ada King", 'name="receipt"; filename="taxi.txt"\r\nContent-Type: text/plain': ""}
    body = "".join(f"--x\r\nContent-Disposition: form-data; {head}\r\n\r\n{text}\r\n" for head, text in parts.items())
    assert sending(f"{body}--x--").requests[0].besides == 'n=(the field "Name"), receipt="the file taxi.txt"'


def test_the_evidence_tells_under_which_key_each_field_went_and_cuts_the_innermost_first():
    answer = {"course": {f"part{n}": "First aid, part one" for n in range(90)}, "assignee": None, "status": "waiting"}
    request = sending('{"from": "York", "to": "Hull"}', field("From", "Hull"), field("To", "York"), answer=answer)
    assert request.requests[0].besides == 'from=(the field "To"), to=(the field "From")'
    assert request.requests[0].answer.startswith('assignee="null", status="waiting", course.part0=')


@pytest.mark.parametrize(
    ("said", "complaint", "is_kept"),
    [
        ("Error: locked", '"Error"', True),
        ("No errors", "", True),
        ("<p>Error</p>", '"Error"', True),
        ("<script>a=1</script>", "", False),
    ],
)
def test_an_answer_in_text_or_markup_is_read(said, complaint, is_kept):
    request = Request(method="POST", url=URL)
    request.note_text(said)
    assert (request.complaint, bool(request.answer)) == (complaint, is_kept)


@pytest.mark.parametrize(("query", "complaint"), [("error=secret", '"error"'), ("error=0", ""), ("id=secret", "")])
def test_a_redirect_may_say_no_in_its_query(query, complaint):
    request = Request(method="POST", url=URL)
    request.note_answer(303, f"/form?{query}")
    assert request.complaint == complaint and "secret" not in str(request)


def test_an_answer_in_xml_may_say_no_in_an_attribute():
    request = Request(method="POST", url=URL)
    request.note_xml(b'<reply><order status="rejected">Out of stock</order></reply>')
    assert request.complaint == '"status": "rejected"' and "Out of stock" in request.answer


def test_what_is_only_read_says_no_only_at_its_top():
    job, history = Request(method="GET", url=URL), Request(method="GET", url=URL)
    job.note_body({"status": "failed"})
    history.note_body({"jobs": [{"status": "failed"}]})
    assert job.complaint and not history.complaint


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


@pytest.mark.parametrize(
    ("address", "is_told"),
    [("https://club.test/dinner-2025", True), ("https://club.test/reset/k3J9x0Qp2Lm8Zr4T", False)],
)
def test_an_address_is_masked_only_if_a_token_may_be_in_it(address, is_told):
    (request,) = sending(f'{{"html": "<a href={address!r}>Dinner</a>"}}').requests
    assert (address.rpartition("/")[2] in request.besides) is is_told
