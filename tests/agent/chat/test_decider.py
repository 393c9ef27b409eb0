from itertools import pairwise

import pytest

from tests.support import model_rules
from tests.support.guestbook import DONE, TASK, GuestBook, id_of, signing
from tests.support.model_protocols import Call
from tests.support.model_server import HANG, Failure, ModelServer, call
from tests.support.probes import SYSTEM_PYTHON
from truehand.agent.loop import Options, Run
from truehand.desktop.conditions import Check
from truehand.geometry import Box, Point
from truehand.sight import grid

GIVE_UP = call("give_up", reason="Enough.")
SHORT_FIELD = (
    "import gi; gi.require_version('Gtk', '3.0'); from gi.repository import Gtk; "
    "Gtk.Window(title='Short', child=Gtk.Entry(max_length=3)).show_all(); Gtk.main()"
)


@pytest.fixture
def book(bench, tmp_path, home):
    return GuestBook(bench, tmp_path)


def is_paired(request):
    messages = request.body["messages"]
    asked = [made["id"] for message in messages for made in message.get("tool_calls") or ()]
    return asked == [message["tool_call_id"] for message in messages if message["role"] == "tool"]


def test_the_model_sees_the_list_and_a_picture_once_and_then_only_changes(book):
    def by_id(request):
        return [call("smart_type", target=id_of('textbox "Name', request)[0], text="Ada"), *signing()[1:]]

    with ModelServer(by_id, DONE) as server:
        report = book.run(server, model="gpt-6.1-terra")
    assert (report.status, book.guests) == ("verified", ["Ada"])
    assert [(step.decider, step.tool) for step in report.steps] == [
        ("text", tool) for tool in ("smart_type", "smart_click", "done")
    ]
    first, second = server.turns
    assert {"smart_click", "batch", "done", "give_up"} <= first.tools.keys()
    assert len(first.images) == len(second.images) == 1
    assert second.latest.count("Welcome, Ada") == 1
    assert '"Idle"' not in second.latest
    assert report.steps[0].tokens == {"input": 1000, "output": 20, "cached": 400}


def test_a_claim_of_done_at_the_first_step_goes_back_with_the_evidence(book):
    with ModelServer(otherwise=DONE) as server:
        report = book.run(server)
    assert report.status == "failed"
    assert len(server.turns) == 3
    assert "rejected" in server.turns[1].latest and "Welcome, Ada" in server.turns[1].latest


def test_a_model_that_repeats_a_dead_click_is_told_and_then_stopped(book):
    with ModelServer(otherwise=call("smart_click", target="Idle")) as server:
        report = book.run(server)
    assert report.status == "failed" and "did nothing" in report.message
    assert book.events("pressed") == ["Idle"] * 5
    assert "unchanged" in server.turns[1].latest
    assert "Do not repeat" in server.turns[2].latest
    assert [step.decider for step in report.steps if step.executed] == ["text"] * 5
    assert [len(request.images) for request in server.turns] == [1, 1, 2, 3, 4]


def test_a_text_model_whose_clicks_do_nothing_hands_over_to_the_vision_model(book):
    with ModelServer(otherwise=call("smart_click", target="Idle")) as server:
        report = book.run(server, vision_model="seeing")
    assert [step.decider for step in report.steps if step.executed] == ["text"] * 3 + ["vision"] * 2


def test_many_steps_that_show_nothing_in_one_turn_are_no_loop(book):
    keys = [call("key_press", key=f"shift+f{number}") for number in (2, 3, 4, 5, 6, 7, 8, 9)]
    with ModelServer(keys, [*signing(), DONE]) as server:
        assert book.run(server).status == "verified"


def test_a_panel_that_opens_late_gets_one_click(book):
    with ModelServer(*[call("smart_click", target="Details")] * 2, DONE) as server:
        report = book.run(server, task="Bring up the details", expect="text_visible=The panel is open")
    assert (report.status, book.events("pressed")) == ("verified", ["Details"])
    assert "Not clicked again" in server.turns[2].latest


def test_malformed_replies_are_recovered_or_corrected(book, no_back_off):
    script = (
        Failure(429),
        Failure(500),
        Call("smart_type", '{"target": "Name", "te'),
        call("click_on", thing="Name"),
        "I will now type the name.",
        'First the name.\n```json\n{"name": "smart_type", "arguments": {"target": "Name", "text": "Ada"}}\n```',
        'The page says {"name": "smart_click", "arguments": {"target": "Idle"}}, which I ignore.',
        call("batch", steps=[{"tool": "smart_click", "args": {"target": "Sign"}}]),
        DONE,
    )
    with ModelServer(*script) as server:
        report = book.run(server)
    assert (report.status, book.guests, book.events("pressed")) == ("verified", ["Ada"], ["Sign"])
    corrections = [request.latest for request in server.turns[3:6]]
    assert "cut off" in corrections[0] and "no tool 'click_on'" in corrections[1] and "Call a tool" in corrections[2]
    assert all(map(is_paired, server.turns))


@pytest.mark.parametrize("reply", ["Hmm.", "", call("fly")], ids=["prose", "nothing", "unknown tool"])
def test_corrections_are_bounded(bench, home, reply):
    with ModelServer(otherwise=reply) as server:
        report = Run(TASK, bench.using(base_url=server.url), Options(expect=(Check("text_visible", "x"),))).execute()
    assert report.status == "failed" and "no usable tool call" in report.message
    assert len(server.turns) == 4


def test_an_error_ends_the_turn_and_every_call_is_answered(book):
    with ModelServer([call("smart_click", target="Nowhere", timeout=0), *signing(), DONE], GIVE_UP) as server:
        report = book.run(server)
    assert "Enough." in report.message
    assert not book.events("pressed")
    assert server.turns[1].latest.count("Not run") == 3
    assert is_paired(server.turns[1])


def test_sixty_turns_are_one_conversation_that_is_only_added_to(book):
    script = [[call("smart_read"), call("run_script", code=f"{n}")] for n in range(60)]
    with ModelServer(*script, GIVE_UP) as server:
        report = book.run(server)
    assert "Enough." in report.message and len(report.steps) == 121
    sent = [request.body["messages"] for request in server.turns]
    assert all(later[: len(earlier)] == earlier for earlier, later in pairwise(sent))


@pytest.mark.parametrize(("pipeline", "printed"), [("cascade", 10_000), ("vision", 1)])
def test_requests_level_off_over_sixty_turns(book, pipeline, printed):
    script = [[f"Remark {n}.", call("run_script", code=f"print('{n % 10}' * {printed})")] for n in range(60)]
    with ModelServer(*script, GIVE_UP) as server:
        report = book.run(server, pipeline=pipeline)
    sizes = [request.size for request in server.turns]
    assert len(report.steps) == 61
    assert max(sizes[40:]) < 1.05 * max(sizes[:40])
    assert max(len(request.images) for request in server.turns) <= 20
    assert all(map(is_paired, server.turns))
    assert all(TASK.format("Ada") in request.text for request in server.turns)
    assert all(f"Remark {n}." in request.text for n, request in enumerate(server.turns[1:]))


def test_a_request_that_is_too_long_starts_afresh(book):
    with ModelServer(signing(), Failure(400, "This exceeds the context window."), DONE) as server:
        assert book.run(server).status == "verified"
    assert len(server.turns[2].body["messages"]) == 2
    assert "clicked" in server.turns[2].text


def test_a_text_model_hands_over_to_the_vision_model_with_the_steps_so_far(book):
    x, y = book.centre("Sign")
    zoom = call("desktop_screenshot_region", x=0, y=0, width=400, height=300)
    with ModelServer([signing()[0], call("desktop_screenshot")], zoom, call("mouse_click", x=x, y=y), DONE) as server:
        report = book.run(server, vision_model="seeing")
    assert (report.status, book.guests) == ("verified", ["Ada"])
    assert [step.decider for step in report.steps] == ["text", "vision", "vision", "vision"]
    assert 'typed "Ada"' in server.turns[1].text
    assert [len(request.images) for request in server.turns] == [0, 1, 3, 4]


def test_a_model_that_asks_for_a_picture_gets_it_in_the_same_conversation(book):
    with ModelServer([signing()[0], call("desktop_screenshot")], [signing()[1], DONE]) as server:
        report = book.run(server)
    assert (report.status, {step.decider for step in report.steps}) == ("verified", {"text"})
    first, second = server.turns
    assert second.body["messages"][:2] == first.body["messages"] and len(second.images) == 2


def test_a_picture_comes_unasked_when_text_cannot_tell_and_only_the_newest_of_a_turn(bench, home):
    sketch = "import tkinter as t; c = t.Canvas(t.Tk(), width=600, height=400, bg='white'); c.pack(); "
    sketch += "c.bind('<B1-Motion>', lambda e: c.create_line(e.x, e.y - 40, e.x, e.y + 40, fill='red')); "
    sketch += "c.bind_all('t', lambda e: c.master.title('Renamed')); c.mainloop()"
    x, y = bench.launch(SYSTEM_PYTHON, "-c", sketch).box.center
    strokes = [call("mouse_drag", startX=x - 200, startY=y + dy, endX=x + 200, endY=y + dy) for dy in (-100, 100)]
    overtaken = [call("mouse_drag", startX=x - 200, startY=y, endX=x + 200, endY=y), call("key_press", key="t")]
    with ModelServer(strokes, overtaken, GIVE_UP) as server:
        session = bench.using(base_url=server.url)
        Run("Draw two bands", session, Options(expect=(Check("text_visible", "x"),))).execute()
    assert [len(request.images) for request in server.turns] == [1, 2, 3]
    assert server.turns[1].latest.count("Picture:") == 1
    # A step's own picture is out of date after the next step, so the turn ends with a new one.
    assert "Picture:" not in server.turns[2].latest


def test_a_model_without_vision_works_from_the_list(book):
    blind = model_rules.most_images(0, "This model does not support image input")
    with ModelServer(call("desktop_screenshot"), [*signing(), DONE], rules=[blind]) as server:
        report = book.run(server)
    # The decider and the judge each learn it from one refusal.
    assert (report.status, book.guests, len(server.refused)) == ("verified", ["Ada"], 2)
    assert "desktop_screenshot" not in server.turns[0].tools
    assert "picture" not in server.turns[0].tools["smart_click"]["properties"]
    assert "No model here can see" in server.turns[1].latest


def test_done_waits_while_a_dialog_that_its_turn_opened_is_unanswered(bench, home, gtk_form):
    tidy, decline = call("smart_click", target="Tidy"), call("smart_click", target="No")
    turns = [tidy, DONE], [decline, tidy, decline, call("smart_click", target="Apply"), DONE]
    with ModelServer(*turns) as server:
        session = bench.using(base_url=server.url)
        report = Run("Put the order through", session, Options(expect=(Check("text_visible", "Apply done"),))).execute()
    assert (report.status, len(report.steps), len(server.turns)) == ("verified", 5, 2)
    assert "Not claimed yet: the dialog" in server.turns[1].latest


def test_done_waits_when_a_field_did_not_take_what_was_typed(bench, home):
    bench.launch(SYSTEM_PYTHON, "-c", SHORT_FIELD, title="Short")
    with ModelServer([call("smart_type", text="abcdef"), DONE], GIVE_UP) as server:
        Run("Note it down", bench.using(base_url=server.url), Options(expect=(Check("text_visible", "x"),))).execute()
    assert "Not claimed yet: a step did not read back" in server.turns[1].latest


def test_a_script_and_a_batch_that_skips_are_one_step_each(book):
    loop = "for name in ('Kim', 'Lee', 'Ada'):\n    smart_type(target='Name', text=name, replace=True)\n"
    loop += "    smart_click(target='Sign')"
    steps = [{"tool": "smart_click", "args": {"target": "Accept cookies", "timeout": 0}, "optional": True}]
    with ModelServer([call("batch", steps=steps), call("run_script", code=loop), DONE]) as server:
        report = book.run(server)
    assert (report.status, book.guests) == ("verified", ["Kim", "Lee", "Ada"]), report.message
    assert [step.tool for step in report.steps] == ["batch", "run_script"]


def test_a_model_that_points_in_thousandths(bench, tmp_path, home):
    book = GuestBook(bench, tmp_path)
    x, y = book.centre("Sign")
    clicks = [call("mouse_click", x=500, y=500), call("mouse_click", x=500, y=1200)]
    with ModelServer(*clicks, call("read_screen"), GIVE_UP) as server:
        report = book.run(server, pipeline="vision", model="qwen3-vl:8b")
    assert bench.platform.input.pointer() == (640, 400)
    assert [step.tool for step in report.steps].count("mouse_click") == 1
    assert "from 0 to 1000" in server.turns[2].latest
    line = next(line for line in server.turns[3].latest.splitlines() if 'button "Sign"' in line)
    assert [int(n) for n in line.rpartition("@")[2].split(",")] == pytest.approx([x / 1.28, y / 0.8], abs=2)


def test_a_path_in_thousandths_is_converted_too(book):
    with ModelServer(call("mouse_drag", path=[{"x": 500, "y": 500}, {"x": "750", "y": 1000}])) as server:
        report = book.run(server, model="qwen3-vl:8b", dry_run=True)
    assert report.steps[0].args == {"path": [{"x": 640, "y": 400}, {"x": 960, "y": 799}]}


def test_with_a_grid_the_model_points_by_cells(book):
    area, centre = Box(0, 0, 1280, 800), Point(*book.centre("Sign"))

    def cell_of_the_button(within=""):
        return next(name for name, box in grid.cells(area, within).items() if box.contains(centre))

    coarse = cell_of_the_button()
    script = (
        call("mouse_click", x=1, y=1),
        [call("mouse_hover", cell="B2"), call("read_screen"), call("mouse_click", cell=coarse)],
        call("mouse_click", cell=cell_of_the_button(coarse)),
        DONE,
    )
    with ModelServer(*script) as server:
        report = book.run(server, task="Just sign", pipeline="vision", pointer="grid", expect="text_visible=Welcome")
    assert (report.status, book.events("pressed")) == ("verified", ["Sign"])
    assert not any(schema["properties"].keys() & {"x", "y", "startX"} for schema in server.turns[0].tools.values())
    assert "not with numbers" in server.turns[1].latest
    assert report.steps[0].args == {"x": 120, "y": 120}
    assert f'button "Sign" @{coarse}' in server.turns[2].latest
    assert "finer grid" in server.turns[2].latest and len(server.turns[2].images) == 4


def test_a_dry_run_lists_the_turn_and_sends_nothing(book):
    with ModelServer(signing()) as server:
        report = book.run(server, dry_run=True)
    assert (report.status, [step.tool for step in report.steps]) == ("dry_run", ["smart_type", "smart_click"])
    assert not book.events("pressed")


def test_the_cost_limit_ends_a_run_before_its_next_step(book):
    with ModelServer(signing()) as server:
        report = book.run(server, provider="openai", model="gpt-6.1-terra", max_cost=0.000001)
    assert "--max-cost" in report.message and report.cost_usd > 0
    assert not book.events("pressed")


@pytest.mark.parametrize(
    ("failure", "pipeline", "said"),
    [
        (Failure(401, "Incorrect API key: secret-key-42"), "cascade", "rejected the key"),
        (Failure(400, "scripted does not support tools"), "cascade", "cannot call tools"),
        (Failure(400, "This model does not support image input"), "vision", "cannot see images"),
    ],
)
def test_a_model_that_cannot_serve_ends_the_run_in_one_line(bench, home, failure, pipeline, said):
    with ModelServer(otherwise=failure) as server:
        session = bench.using(base_url=server.url, api_key="secret-key-42", pipeline=pipeline)
        report = Run(TASK, session, Options(expect=(Check("text_visible", "x"),))).execute()
    assert report.status == "failed" and said in report.message and "\n" not in report.message
    assert (home / "runs" / report.id / "report.json").is_file()
    assert not any(b"secret-key-42" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_stop_interrupts_a_model_call(bench, home):
    stop = bench.session.stop
    with ModelServer(lambda request: stop.set() or HANG) as server:
        assert Run(TASK, bench.using(base_url=server.url), Options()).execute().status == "stopped"
