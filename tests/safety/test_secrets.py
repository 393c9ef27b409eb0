"""A secret is in no result, report, log or skill, by whatever route it came."""

import json
import logging
import random
import string
from urllib.parse import quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from truehand import TruehandError, run
from truehand.instructions.passwords import passwords_in
from truehand.names import quoted
from truehand.safety.secrets import MASK, Secrets

CORE = 12
"""Each secret has this many plain letters in its middle, which survive any escaping and show a leak."""


def new_secret(rng):
    odd = " !#%&'()*+,./:;<=>?@[\\]^_{|}~éß密"
    core = "".join(rng.choices(string.ascii_lowercase, k=CORE))
    return core, f"{rng.choice('Xz7')}{rng.choice(odd)}{core}{rng.choice(odd)}9"


def typing(secret, target="Password"):
    return {"tool": "smart_type", "args": {"target": target, "text": secret, "replace": True}}


def stored(home):
    return "".join(
        path.read_text(errors="ignore") for path in home.rglob("*") if path.is_file() and path.suffix != ".jpg"
    )


def in_library(act):
    try:
        return act()
    except TruehandError as error:
        return error


ROUTES = {
    "by name": lambda b, s: b.call("smart_type", target="Password", text=s, replace=True),
    "at the focus": lambda b, s: (b.desktop.click("Password"), b.call("type_text", text=s)),
    "after a tab": lambda b, s: b.call("smart_type", target="Email", text=f"ada\t{s}"),
    "as a value": lambda b, s: b.call("set_value", target="Password", value=s),
    "by accessibility": lambda b, s: b.call("invoke_element", name="Password", action="set-value", value=s),
    "in a batch": lambda b, s: b.call("batch", steps=[typing(s)]),
    "in a batch as a string": lambda b, s: b.call("batch", steps=json.dumps([typing(s)])),
    "in a script": lambda b, s: b.call("run_script", code=f"print(smart_type(target='Password', text={s!r}), {s!r})"),
    "in the library": lambda b, s: b.desktop.type(s, into="Password", replace=True),
    "in a task": lambda b, s: run(f'type "{s}" into Password', desktop=b.desktop),
}
UNSENT_ROUTES = {
    "to a mistyped field": lambda b, s: run(f'type "{s}" into Pasword', desktop=b.desktop),
    "after a step that fails": lambda b, s: run(f'click Absent, then type "{s}" into Password', desktop=b.desktop),
    "in a dry run": lambda b, s: run(f'type "{s}" into Password', desktop=b.desktop, dry_run=True),
    "in free words": lambda b, s: run(f'somehow log in as ada with the password "{s}"', desktop=b.desktop),
    "under a wrong key": lambda b, s: b.attempt("smart_type", target="Password", txt=s),
    "in broken steps": lambda b, s: b.attempt("batch", steps=json.dumps([typing(s)])[:-1]),
    "in a broken script": lambda b, s: b.attempt("run_script", code=f"smart_type(target='Password', text={s!r}"),
    "in a script that ends early": lambda b, s: b.attempt(
        "run_script", code=f"word = {s!r}\nsmart_click(target='Absent')\nsmart_type(target='Password', text=word)"
    ),
    "to a missing field": lambda b, s: in_library(lambda: b.desktop.type(s, into="PIN")),
}


def test_a_secret_sent_by_any_route_is_in_no_result_report_log_or_skill(bench, form, home, caplog):
    caplog.set_level(logging.DEBUG, "truehand")
    rng = random.Random(7)
    for route, send in (ROUTES | UNSENT_ROUTES).items():
        core, secret = new_secret(rng)
        told = [send(bench, secret)]
        assert (secret in form.text("Password")) == (route in ROUTES), route
        # It outlasts the call, so it is masked even where the app shows it.
        form.order("status", f"Wrong: {secret}")
        known = [bench.call("read_screen"), bench.desktop.read()] if route in ROUTES and form.toolkit == "gtk" else []
        form.order("status", "Ready")
        for place, text in {"result": repr([*told, *known]), "file": stored(home), "log": caplog.text}.items():
            assert core not in text, f"{route}: in a {place}"
    assert "target:" in caplog.text and "audit.jsonl" in {path.name for path in home.iterdir()}


def test_keys_pressed_in_a_password_field_are_masked_and_spoil_nothing_else(bench, gtk_form, home):
    # An earlier try in the same place is no part of it.
    bench.desktop.click("Password")
    for key in ("x", "backspace"):
        bench.desktop.press(key)
    bench.desktop.click("Password")
    report = run("press e, press q, press 7, press z", desktop=bench.desktop)
    assert gtk_form.text("Password") == "eq7z"
    assert [step.args["key"] for step in report.steps] == [MASK] * 4
    gtk_form.order("status", "hello there, e, eq7z")
    assert f"hello there, e, {MASK}" in bench.desktop.read()


@given(st.text(string.printable + "é密", min_size=8, max_size=400).filter(lambda text: len(text.strip()) >= 8))
def test_a_secret_is_masked_however_it_is_quoted(secret):
    secrets = Secrets()
    secrets.add(secret)
    told = {"text": f"= {quoted(secret)}", "more": [(secret, f"?pw={quote_plus(secret)}")]}
    assert secrets.redact(told) == {"text": f'= "{MASK}"', "more": [(MASK, f"?pw={MASK}")]}


@pytest.mark.parametrize(("secret", "text"), [("e", "hello there"), ("4711", "Invoice 147110"), ("pass", "compass")])
def test_masking_leaves_other_words_and_numbers_whole(secret, text):
    secrets = Secrets()
    secrets.add(secret)
    assert secrets.redact([text, {"x": 4711}]) == [text, {"x": 4711}]


@pytest.mark.parametrize(
    ("task", "found"),
    [
        ('type "ada" into Name and "s3 cret" into the Password field', ["s3 cret"]),
        ('fill "Password" with "hunter"', ["hunter"]),
        ("sign in as ada with password hunter2, then pay", ["hunter2"]),
        ("user: ada, password: swordfish", ["swordfish"]),
        ("my PIN is 4711.", ["4711"]),
        ("log in using 'open sesame' as the password", ["open sesame"]),
        ("open the password settings and pin the tab", []),
        ('type "ada" into Name and click Password', []),
        ('click "Forgot password" and type "ada" into Email', []),
        ('type "{secret:bank}" into Password', []),
    ],
)
def test_the_passwords_in_a_tasks_words_are_found(task, found):
    assert list(dict.fromkeys(passwords_in(task))) == found
