"""Learning from a model, and replaying without one, on a real app."""

import shutil
from pathlib import Path

import pytest

from tests.support.forms import Form
from tests.support.guestbook import DONE, TASK, GuestBook, id_of, signing
from tests.support.judge import judging
from tests.support.model_server import ModelServer, call
from truehand import run
from truehand.agent.deciders.skills import store

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "skill-format-1"
ELSEWHERE = (500, 250, 700, 480)
TWO_TURNS_AND_A_REVIEW = (2, 4)
"""The decider's requests, and all of them: the judge writes its criteria, and then rules."""


@pytest.fixture
def open_book(bench, tmp_path, home):
    def afresh(**options):
        bench.clear()
        return GuestBook(bench, tmp_path, **options)

    return afresh


def teach(book, *script, **options):
    with ModelServer(*script, DONE) as server:
        report = book.run(server, **options)
    assert report.status == "verified", report.message
    return report


def replay(book, *arguments, **options):
    with ModelServer() as server:
        report = book.run(server, *arguments, **options)
    assert not server.requests, report.message
    assert {step.decider for step in report.steps} == {"skill"}
    return report


def stored(home):
    return "".join(path.read_text() for path in (home / "skills").iterdir())


def test_clicks_by_pixel_replay_with_other_values_in_a_moved_and_resized_window(open_book, home):
    book = open_book()
    clicks = [call("mouse_click", x=x, y=y) for x, y in map(book.centre, ("Name", "Sign"))]
    teach(book, call("desktop_screenshot"), [clicks[0], call("type_text", text="Ada"), clicks[1]])
    assert "Ada" not in stored(home) and '"x"' not in stored(home)

    book = open_book(place=ELSEWHERE)
    assert replay(book, "Grace {2} Ü").status == "verified"
    assert book.guests == ["Grace {2} Ü"]


def test_a_task_with_no_expectations_replays_without_the_verifiers_model_call_too(open_book):
    for guest, script, calls, basis in (("Ada", (signing(), DONE), 4, "model"), ("Joan", (), 0, "checks")):
        book = open_book()
        with ModelServer(*script, answers=judging("Welcome, Ada")) as server:
            report = run(TASK.format(guest), desktop=book.bench.desktop, base_url=server.url, model="scripted")
        assert (report.status, book.guests, len(server.requests)) == ("verified", [guest], calls)
        assert report.verdict.basis == basis


def test_the_checks_that_format_1_kept_still_prove_a_replay(open_book, home):
    shutil.copytree(FORMAT_1, home / "skills")
    shutil.copytree(FORMAT_1.with_name("checks-format-1"), home / "checks")
    book = open_book()
    report = run(TASK.format("Joan"), desktop=book.bench.desktop)
    assert (report.status, book.guests) == ("verified", ["Joan"]), report.message


def test_a_tick_that_a_form_kept_is_set_where_the_task_speaks_of_it_and_else_stops_the_replay(open_book):
    task = 'Get "{}" into the guest book, with news "no"'
    teach(
        open_book(),
        call("batch", steps=[{"tool": step.tool, "args": step.args} for step in signing()]),
        task=task.format("Ada"),
    )
    book = open_book(ticked=True)
    assert replay(book, "Joan", task=task.format("Joan")).status == "verified"
    assert book.events("signed") == [{"name": "Joan", "password": "", "news": False}]

    teach(open_book(), signing())
    book = open_book(ticked=True)
    with ModelServer() as server:
        report = book.run(server, "Joan")
    assert (report.status, book.guests) == ("failed", []) and "Send me news" in server.turns[0].text


def test_neither_a_run_that_was_put_right_nor_a_row_picked_by_comparison_is_learned(open_book):
    def greet_lee(request):
        return call("smart_click", target=id_of('button "Greet"', request)[1])

    book = open_book()
    teach(book, greet_lee, task="Be kind to the newest guest", expect="text_visible=Hello to Lee")
    teach(book, signing()[0], DONE, signing()[1])
    assert not store.ids()


def test_a_renamed_button_hands_over_and_the_skill_is_repaired(open_book, home):
    shutil.copytree(FORMAT_1, home / "skills")
    book = open_book(sign="Sign in")
    with ModelServer(call("smart_click", target="Sign in"), DONE) as server:
        report = book.run(server, "Grace")
    assert (report.status, book.guests) == ("verified", ["Grace"])
    assert [step.decider for step in report.steps] == ["skill", "text", "text"]
    assert 'no button "Sign"' in server.turns[0].text

    book = open_book(sign="Sign in")
    assert replay(book, "Joan").status == "verified"
    assert book.guests == ["Joan"]
    assert len(store.ids()) == 1


def test_an_editor_is_opened_and_a_note_is_saved_through_its_dialog(bench, tmp_path, home):
    def jot(text, path, *script):
        bench.clear()
        with ModelServer(*script) as server:
            task, expect = f'Jot "{text}" down and keep it in "{path}"', [f"file_contains:{path}={text}"]
            report = run(task, desktop=bench.desktop, expect=expect, base_url=server.url, model="scripted")
        assert (report.status, path.read_text()) == ("verified", text), report.message
        return len(server.turns), len(server.requests)

    first = tmp_path / "first.txt"
    steps = [
        call("open_app", name="mousepad"),
        call("smart_type", text="Buy milk"),
        call("smart_click", target="File > Save As"),
        call("smart_type", target="Name", text=str(first), replace=True),
        call("key_press", key="enter"),
    ]
    assert jot("Buy milk", first, steps, DONE) == TWO_TURNS_AND_A_REVIEW
    assert jot("Call Joan", tmp_path / "second.txt") == (0, 0)


def test_an_app_with_no_accessibility_tree_is_replayed_from_its_pixels(bench, tmp_path, home):
    def order(name, *script):
        bench.clear()
        (tmp_path / name).mkdir()
        form = Form(bench, tmp_path / name, "tk")
        with ModelServer(*script) as server:
            options = {"expect": ["text_visible=Apply done"], "base_url": server.url, "model": "scripted"}
            report = run(f'Place an order for "{name}"', desktop=bench.desktop, **options)
        assert (report.status, form.text("Name"), form.events("pressed")) == ("verified", name, ["Apply"])
        return len(server.turns), len(server.requests)

    assert order("Ada", signing(button="Apply"), DONE) == TWO_TURNS_AND_A_REVIEW
    assert order("Joan") == (0, 0)


def test_scrolling_hovering_and_a_target_out_of_view_replay_behind_another_window(bench, tmp_path, home):
    def pick(row, *script):
        with ModelServer(*script) as server:
            options = {"expect": [f"text_visible={row} done"], "base_url": server.url, "model": "scripted"}
            report = run(f'Go for "{row}"', desktop=bench.desktop, **options)
        assert (report.status, form.events("pressed")[-1]) == ("verified", row), report.message
        return [(step.decider, step.tool) for step in report.steps]

    form = Form(bench, tmp_path)
    (x, y), (left, top) = (bench.desktop.find(name).center for name in ("Row 2", "Idle"))
    steps = [call("mouse_scroll", x=x, y=y, direction="down", amount=1), call("mouse_hover", x=left, y=top)]
    pick("Row 20", [*steps, call("smart_click", target="Row 20")], DONE)
    GuestBook(bench, tmp_path)
    assert pick("Row 35") == [
        ("skill", tool) for tool in ("focus_window", "mouse_scroll", "mouse_hover", "smart_click")
    ]


def test_a_skill_of_format_1_still_replays(open_book, home):
    shutil.copytree(FORMAT_1, home / "skills")
    book = open_book()
    planned = replay(book, "Joan", dry_run=True)
    assert (planned.status, [step.tool for step in planned.steps]) == ("dry_run", ["smart_type", "smart_click"])
    assert replay(book, "Joan").status == "verified"
    assert book.guests == ["Joan"]


def test_a_run_that_is_not_verified_teaches_nothing(open_book):
    with ModelServer(signing("Bob"), otherwise=DONE) as server:
        assert open_book().run(server).status == "failed"
    assert not store.ids()


def test_a_password_is_a_parameter_or_else_nothing_is_learned(open_book, home):
    def logging_in(password):
        return [call("smart_type", target="Password", text=password), *signing()]

    teach(open_book(), logging_in("swordfish"), task='Get "Ada" in with the word swordfish')
    assert not store.ids()

    teach(open_book(), logging_in("swordfish"), task='Get "Ada" in with the word "swordfish"')
    assert "swordfish" not in stored(home)
    book = open_book()
    report = replay(book, "Joan", task='Get "Joan" in with the word "open sesame"')
    assert book.events("signed") == [{"name": "Joan", "password": "open sesame", "news": False}]
    assert "open sesame" not in repr(report.steps)


def test_what_is_already_ticked_is_not_unticked(open_book):
    ticks = [call("smart_click", target=target) for target in ("Send me news", "Book > Private")]
    teach(open_book(), [*ticks, *signing()])
    book = open_book(ticked=True)
    assert replay(book).status == "verified"
    assert book.events("signed")[0]["news"] and not book.events("private")
    book = open_book()
    assert replay(book).status == "verified"
    assert book.events("signed")[0]["news"] and book.events("private") == [True]


def test_twin_buttons_are_told_apart_by_their_row(open_book):
    def greet_kim(request):
        return call("smart_click", target=id_of('button "Greet"', request)[0])

    book = open_book()
    teach(book, greet_kim, task='Be kind to "Kim"', expect="text_visible=Hello to Kim")
    assert replay(book, task='Be kind to "Lee"', expect="text_visible=Hello to Lee").status == "verified"
    assert book.events("greeted") == ["Kim", "Lee"]


def test_a_replay_is_gated_like_any_other_step(open_book):
    book = open_book(sign="Send")
    with ModelServer(signing(button="Send"), DONE) as server:
        assert book.run(server, approve="allow").status == "verified"
    with ModelServer() as server:
        report = book.run(server, "Joan", approve="deny")
    assert (report.status, report.steps[-1].decider, report.steps[-1].outcome) == ("failed", "skill", "denied")
    assert book.guests == ["Ada"]


@pytest.mark.parametrize(
    ("task", "typed"),
    [("Put the first guest into the book", "Kim"), ('Get "Ada" into the book and tell me what it says', "Ada")],
    ids=["text copied from the screen", "a question"],
)
def test_what_would_be_stale_is_not_learned(open_book, task, typed):
    with ModelServer(signing(typed), call("done", summary=f"Welcome, {typed}")) as server:
        assert open_book().run(server, typed, task=task).status == "verified"
    assert not store.ids()
