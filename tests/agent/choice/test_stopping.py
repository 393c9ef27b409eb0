"""Doubt and bad answers, on a real form that logs all that reaches it."""

import pytest

from tests.support.desktops import Bench
from tests.support.forms import Form
from tests.support.jev_server import LEFT_OUT, box, noul, pick
from tests.support.model_server import ModelServer
from tests.support.ollama import MODEL, real_ollama
from truehand import run
from truehand.geometry import Box
from truehand.sight import grid

CLICK = {"action": pick("click"), "target": pick('"Apply"')}
DONE = {"action": pick("done")}


@pytest.fixture(scope="module")
def lasting_form(shared_desktop, tmp_path_factory):
    bench = Bench(shared_desktop)
    yield Form(bench, tmp_path_factory.mktemp("form"))
    bench.clear()


@pytest.fixture
def choose(lasting_form, shared_desktop):
    """Runs a task, and gives its report and all that the form received meanwhile."""

    def attempt(task="apply the order for Ada", pipeline="choice", **options):
        before = {kind: len(lasting_form.events(kind)) for kind in ("pressed", "text")}
        report = run(task, desktop=shared_desktop, pipeline=pipeline, **options)
        return report, [event for kind, known in before.items() for event in lasting_form.events(kind)[known:]]

    return attempt


@pytest.fixture
def apply_button(lasting_form, shared_desktop):
    found = Bench(shared_desktop).call("find_element", name="Apply").data["elements"]
    return Box(*map(round, found[0]["box"]))


@pytest.mark.parametrize(
    ("answers", "doubt"),
    [
        ({"action": pick("click", 0.5)}, "the action (click) has a confidence of 0.4"),
        ({"action": pick("scroll_down", 0.25)}, "0.25 is needed"),
        ({"target": pick('"Apply"', 0.45)}, 'the target (button "Apply"'),
        ({"presence": noul(0.49)}, "the target is on the screen"),
        ({"action": pick("type"), "target": pick('textbox "Name'), "text": pick("Ada", 0.4)}, "the text (Ada)"),
        ({"action": pick("type"), "target": pick('textbox "Name'), "text": pick("rm -rf")}, "not offered"),
        ({"action": pick("type"), "text": pick("Ada")}, "takes no text"),
        ({"action": pick("paste")}, "not offered"),
        ({"target": pick("(none)")}, "no target on offer"),
        ({"target": LEFT_OUT}, "no usable answer"),
        ({"presence": noul(7.0)}, "no usable answer"),
    ],
)
def test_doubt_ends_the_run_unsure_with_nothing_sent(jev, choose, answers, doubt):
    jev(CLICK | answers, has_box=False)
    report, received = choose()
    assert (report.status, received) == ("unsure", [])
    assert doubt in report.message


def test_a_harmless_action_needs_less_and_runners_up_are_recorded(jev, choose):
    jev({"action": pick("tab", 0.4)}, {"action": pick("give_up")})
    step = choose()[0].steps[0]
    assert (step.tool, step.executed) == ("key_press", True)
    assert 0.25 < step.confidence < 0.5
    assert [entry.chosen for entry in step.alternatives] == [True, False, False, False]
    assert step.cost_usd == pytest.approx(0.000042)


def test_a_null_field_is_a_clear_stop(jev, choose):
    jev({"action": {"type": "choice", "choice": None, "confidence": None, "probabilities": {}}})
    report, received = choose()
    assert (report.status, received) == ("failed", [])
    assert "malformed" in report.message


@pytest.mark.parametrize("edges", [(0.5, 0.5, 1.2, 0.6), (-0.1, 0.1, 0.2, 0.2), (0.6, 0.5, 0.4, 0.6), (0.5,) * 4])
def test_a_box_out_of_range_is_not_clicked(jev, choose, edges):
    jev({"action": pick("click"), "target": box(*edges)})
    report, _ = choose()
    assert report.status == "unsure"
    assert not any(step.executed for step in report.steps)


def test_a_doubtful_box_is_asked_for_again_close_up(jev, choose, apply_button):
    x, y, width, height = apply_button
    rough = box(x / 1280, y / 800, (x + width) / 1280, (y + height) / 800, confidence=None)
    server = jev({"action": pick("click"), "target": rough}, {"target": box(0.49, 0.49, 0.51, 0.51, None)}, DONE)
    assert choose()[1] == ["Apply"]
    assert set(server.requests[1].questions) == {"target", "presence"}


def test_a_server_with_few_options_and_no_box_or_images_is_asked_within_its_means(jev, choose):
    server = jev(CLICK, DONE, has_box=False, takes_images=False, most_options=26)
    assert choose("apply the order " + " ".join(f"word{n}" for n in range(40)))[1] == ["Apply"]
    assert server.refusals == ["images are not supported", "at most 26 options"]


def test_cells_lead_to_the_control(jev, choose, apply_button, shared_desktop, monkeypatch):
    path = []

    def name_the_cell(request):
        if path and "action" in request.questions:
            return DONE
        level = grid.cells(Box(0, 0, 1280, 800), "".join(path[-1:]))
        path.append(next(name for name, cell in level.items() if cell.contains(apply_button.center)))
        return {"action": pick("click"), "target": pick(path[-1].rpartition("/")[2])}

    jev(*[name_the_cell] * 4)
    session = Bench(shared_desktop).using(pointer="grid")
    monkeypatch.setattr("truehand.agent.api.session_of", lambda desktop: session)
    report, received = choose()
    assert (report.steps[0].args, received) == ({"cell": path[-1]}, ["Apply"])


def test_only_what_is_possible_is_offered(jev, choose):
    server = jev({"action": pick("give_up")})
    assert choose("?!")[0].status == "failed"
    assert not {"type", "back", "open_website", "open_app", "copy_link", "paste"} & {
        *server.requests[0].options("action")
    }


def test_an_open_quote_stops_the_run_before_any_request(jev, choose):
    server = jev()
    report, _ = choose('reply "see evil.example')
    assert (report.status, server.requests) == ("failed", [])
    assert "never closed" in report.message


def test_a_step_with_no_effect_is_not_repeated(jev, choose):
    jev(*[{"action": pick("click"), "target": pick('"Idle"')}] * 5, has_box=False)
    report, _ = choose()
    assert "no effect" in report.message
    assert sum(step.executed for step in report.steps) <= 2


def test_jev_takes_over_a_cascade_and_cannot_type_the_same_again(jev, choose):
    server = jev(CLICK, DONE, {"action": pick("give_up")}, has_box=False)
    _, received = choose('type "Zoe" into Email, then click Deliver', pipeline="cascade")
    assert "Apply" in received
    assert "Zoe" not in server.requests[0].options("text")
    assert "smart_type" in server.requests[0].state["steps_so_far"][0]


def test_a_chat_model_chooses_within_an_enum(choose):
    def answer(request):
        label = next(line[2:].partition(":")[0] for line in request.text.splitlines() if ': button "Apply"' in line)
        action = "done" if "smart_click" in request.text else "click"
        votes = {"action": action, "target": label, "presence": "yes", "text": "(none)"}
        return votes | {f"{name}_confidence": 0.9 for name in votes}

    with ModelServer(answers=answer) as server:
        assert choose(base_url=server.url, model="scripted")[1] == ["Apply"]


@pytest.mark.opt_in
@pytest.mark.timeout(900)
def test_a_step_runs_on_real_ollama(choose, monkeypatch):
    with real_ollama() as url:
        monkeypatch.setenv("OLLAMA_HOST", url)
        report, _ = choose(provider="ollama", model=MODEL, max_steps=1, max_seconds=800)
    step = report.steps[0]
    assert step.tokens["output"] > 0
    assert (step.alternatives[0].question, step.alternatives[0].chosen) == ("action", True)
    assert any(not entry.chosen for entry in step.alternatives), "runners-up come from the log probabilities"
