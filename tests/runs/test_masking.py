from hypothesis import given
from hypothesis import strategies as st

from truehand.names import quoted
from truehand.runs.masking import masked
from truehand.runs.report import Alternative, Report, Signal, Step, Verdict
from truehand.safety.secrets import MASK, Secrets


def knowing(password):
    secrets = Secrets()
    secrets.add(password)
    return secrets


def report_telling(text):
    said = f"It reads {quoted(text)}."
    step = Step(
        n=1,
        decider="chat",
        tool="batch",
        args={"steps": [{"args": {"text": text}}]},
        executed=True,
        text=said,
        alternatives=(Alternative("text", text, 1.0),),
    )
    verdict = Verdict(status="failed", reason=said, signals=(Signal("task_assertions", False, said),))
    return Report(id="run", task="as written", message=said, answer=text, steps=(step,), verdict=verdict)


@given(st.text('x7"\\.*(é\n').map("p${}".format) | st.text("xy7", min_size=130, max_size=200))
def test_a_password_is_masked_wherever_a_report_tells_of_it(password):
    assert masked(report_telling(password), knowing(password)) == report_telling(MASK)


def test_a_short_password_blots_out_no_ordinary_word():
    assert masked(report_telling("a bead"), knowing("ea")) == report_telling("a bead")
