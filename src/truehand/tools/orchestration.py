"""Tools that do several things in one call."""

from dataclasses import replace
from typing import Annotated, Any

from truehand import limits
from truehand.desktop import conditions, menus, opening, pointer, targets, web
from truehand.desktop.action import pause
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.platforms.base import Button
from truehand.tools import results, sequence
from truehand.tools.parameters import Count, ProcessId
from truehand.tools.registry import tool
from truehand.tools.results import Result
from truehand.tools.schemas import Arguments, doc

_ANSWERS = {True: "true", False: "false", None: "unknown"}


class BatchStep(Arguments):
    tool: str
    args: dict[str, Any] | None = None
    optional: bool = False


class WrittenCheck(Arguments):
    kind: conditions.Kind
    value: str
    target: str = ""


@tool("operates", "click", core=True)
def smart_click(
    session: Session,
    target: Annotated[
        str, doc("An id (e12), name (Save), menu path (File > Save As), row and name (Bob > Edit) or description.")
    ],
    processId: ProcessId = None,
    timeout: Annotated[int, doc("Milliseconds to wait for it to appear.", ge=0, le=50_000)] = 1000,
    button: Button = "left",
    count: Count = 1,
) -> Result:
    """Find an element, click it, and say what changed. The best way to click."""
    press, within = pointer.Press(button, count), targets.of_process(processId)
    return results.of_outcome(menus.click_target(session, target, press, within, timeout / 1000))


@tool("arranges", "open", core=True)
def open_app(
    session: Session,
    name: Annotated[str, doc("Its name, command or kind (text editor).")] = "",
    file: Annotated[str, doc("A document to open; name is then optional.")] = "",
) -> Result:
    """Start an app, wait for its window, and list what it shows. For one that is open, use focus_window."""
    return results.of_outcome(opening.open_app(session, name, file))


@tool("arranges", "open", core=True)
def navigate_browser(session: Session, url: str) -> Result:
    """Open an address, starting the browser if need be, and list what the page shows. The user's own tabs are left
    as they are."""
    return results.of_outcome(web.navigate(session, url))


@tool("reads", "wait")
def wait(session: Session, seconds: Annotated[float, doc("", ge=0.1, le=30)]) -> Result:
    """Do nothing for a time. Actions already wait for the screen to settle, and wait_for is quicker."""
    pause(session, seconds)
    return Result(f"Waited {seconds:g} s.")


@tool("operates", "task")
def delegate_to_agent(
    session: Session, task: str, timeout: Annotated[float, doc("Seconds.", gt=0, le=86_400)] = 300
) -> Result:
    """Hand a whole task to Truehand's own agent, whose result is verified independently. If it is still running
    when this returns, pass its id to wait_for with kind run_finished."""
    runs = session.require_runs()
    run_id = runs.start(task, session, timeout)
    session.poll(lambda: runs.summary(run_id)["status"] != "running", timeout + 10, interval=0.05)
    run = runs.summary(run_id)
    return results.as_json(
        {
            "success": run["status"] == "verified",
            "verified": run["status"] == "verified",
            "steps": run["steps"],
            "duration": run["seconds"],
            "id": run_id,
            "status": run["status"],
            "message": run["message"],
        },
        from_screen=True,
    )


@tool("operates", "sequence", core=True)
def batch(
    session: Session, steps: Annotated[list[BatchStep], doc("", min_length=1, max_length=limits.BATCH_STEPS)]
) -> Result:
    """Run several tools in one turn. Each finds its target when its time comes. The first error stops the rest, and
    shows the screen. An optional step is skipped if its target does not appear."""
    # All are checked first, so that a slip in step 9 does not leave eight done.
    for number, step in enumerate(steps):
        try:
            sequence.step_tool(session, step.tool).validate(step.args or {})
        except TruehandError as error:
            raise TruehandError("bad_arguments", f"steps.{number}: {error} Nothing was done.") from None
    code = None
    with sequence.steps_of(session) as done:
        for step, then in zip(steps, [*(later.tool for later in steps[1:]), ""], strict=True):
            taken = done.call(step.tool, step.args or {}, optional=step.optional, then=then)
            if code := None if taken.is_skipped else taken.result.code:
                break
    heading = [f"{code}: stopped at step {len(done.taken)} of {len(steps)}."] if code else []
    data = {"completed": len(done.taken) - bool(code), "steps": [_step_data(taken) for taken in done.taken]}
    return replace(done.result("\n".join([*heading, *done.lines()]), data), code=code)


@tool("reads", "wait", core=True)
def wait_for(
    session: Session,
    kind: conditions.Kind,
    value: Annotated[str, doc("The text, value, title, address, path or run id.")],
    target: Annotated[str, doc("The element; for file_contains, the path; for cell_value, PATH#B3.")] = "",
    timeout_ms: Annotated[int, doc("", ge=0, le=300_000)] = 10_000,
) -> Result:
    """Return as soon as a condition holds. Use it after starting something slow, instead of acting again."""
    check = conditions.Check(kind, value, target)
    finding = conditions.require(session, check, timeout_ms / 1000)
    return results.quoting(f"true: {check}: {finding.detail}", {"holds": True, "detail": finding.detail})


@tool("reads", "look")
def verify(session: Session, checks: Annotated[list[WrittenCheck], doc("", min_length=1, max_length=50)]) -> Result:
    """Test conditions (as in wait_for) on fresh evidence; each answers true, false or unknown. Use it before you
    tell the user that something is done."""
    parsed = [conditions.Check(check.kind, check.value, check.target) for check in checks]
    findings = [conditions.evaluate(session, check) for check in parsed]
    answers = [finding.holds for finding in findings]
    overall = False if False in answers else None if None in answers else True
    lines = [f"{_ANSWERS[f.holds]}: {check}: {f.detail}" for check, f in zip(parsed, findings, strict=True)]
    data = {
        "holds": overall,
        "checks": [dict(check) | finding._asdict() for check, finding in zip(checks, findings, strict=True)],
    }
    return results.quoting("\n".join(lines), data)


def _step_data(taken: sequence.Taken) -> dict[str, Any]:
    if taken.is_skipped:
        return {"tool": taken.tool, "text": taken.result.text, "data": {}, "skipped": True}
    return replace(taken.result, image=None).to_json(taken.tool)
