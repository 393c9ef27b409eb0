"""Tools that do several things in one call."""

from dataclasses import replace
from typing import Annotated, Any

from truehand import limits
from truehand.desktop import conditions, menus, pointer, targets, web, windows
from truehand.desktop.action import pause
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.platforms.base import Button
from truehand.tools import registry, results
from truehand.tools.parameters import Count, ProcessId
from truehand.tools.registry import tool
from truehand.tools.results import Result
from truehand.tools.schemas import Arguments, doc

_ANSWERS = {True: "true", False: "false", None: "unknown"}


class BatchStep(Arguments):
    tool: str
    args: dict[str, Any] | None = None


class WrittenCheck(Arguments):
    kind: conditions.Kind
    value: str
    target: str = ""


@tool("operates", "click", core=True)
def smart_click(
    session: Session,
    target: Annotated[str, doc("An id (e12), name (Save), menu path (File > Save As) or description (red circle).")],
    processId: ProcessId = None,
    timeout: Annotated[int, doc("Milliseconds to wait for it to appear.", ge=0, le=50_000)] = 1000,
    button: Button = "left",
    count: Count = 1,
) -> Result:
    """Find an element and click it with the real pointer. The best way to click. It says what changed, so no
    screenshot is needed after it."""
    press, within = pointer.Press(button, count), targets.of_process(processId)
    return results.of_outcome(menus.click_target(session, target, press, within, timeout / 1000))


@tool("arranges", "open", core=True)
def open_app(session: Session, name: Annotated[str, doc("Its name, command or kind (text editor).")]) -> Result:
    """Start an app, wait for its window, and list what it shows. For one that is open, use focus_window."""
    return results.of_outcome(windows.open_app(session, name))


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
    """Run several tools in order, with nobody else's input between them. Stops at the first error. Use it when
    you already know the steps, such as filling a form."""
    # All are checked first, so that a slip in step 9 does not leave eight done.
    for number, step in enumerate(steps, 1):
        try:
            chosen = registry.find(step.tool, session.settings.tools)
            if chosen.kind in ("sequence", "task"):
                raise TruehandError("bad_arguments", f"{step.tool} cannot be part of a batch.")
            chosen.validate(step.args or {})
        except TruehandError as error:
            raise TruehandError("bad_arguments", f"steps.{number - 1}: {error} Nothing was done.") from None
    done: list[Result] = []
    with session.holding_input():
        for step in steps:
            done.append(registry.call(session, step.tool, step.args or {}))
            if done[-1].code:
                break
    return _batch_result(steps, done)


@tool("reads", "wait", core=True)
def wait_for(
    session: Session,
    kind: conditions.Kind,
    value: Annotated[str, doc("The text, value, title, address, path or run id.")],
    target: Annotated[str, doc("The element; for file_contains, the path.")] = "",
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


def _batch_result(steps: list[BatchStep], done: list[Result]) -> Result:
    last = done[-1]
    lines = []
    for number, (step, result) in enumerate(zip(steps, done, strict=False), 1):
        # What an earlier action changed has been overtaken; what a read found has not.
        text = result.text.partition("\n")[0] if result.outcome and result is not last else result.text
        lines.append(f"{number}. {step.tool}: {text.removesuffix(results.QUOTED_NOTICE).rstrip()}")
    if last.code:
        lines.insert(0, f"{last.code}: stopped at step {len(done)} of {len(steps)}.")
    data: dict[str, Any] = {
        "completed": len(done) - bool(last.code),
        "steps": [replace(result, image=None).to_json(step.tool) for step, result in zip(steps, done, strict=False)],
    }
    if statuses := {result.outcome.status for result in done if result.outcome}:
        data["outcome"] = statuses.pop() if len(statuses) == 1 else "changed"
    image = next((result.image for result in reversed(done) if result.image), None)
    return replace(results.quoting("\n".join(lines), data), image=image, code=last.code)
