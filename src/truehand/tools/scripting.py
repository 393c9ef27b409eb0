"""`run_script`: the tools as functions of a sandboxed Python, for loops and conditions in one turn."""

import concurrent.futures
import json
import textwrap
import time
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic_core import PydanticSerializationError, to_json

from truehand import limits, threads
from truehand.desktop.action import pause
from truehand.desktop.session import Session
from truehand.errors import Code, TruehandError
from truehand.tools import registry, sequence
from truehand.tools.registry import tool
from truehand.tools.results import Result

if TYPE_CHECKING:
    from truehand.tools.sandbox import Execution

# A script cannot catch these, so it cannot be written to work round a refusal.
_REFUSALS = ("blocked", "denied", "needs_approval", "no_consent", "stopped")
_SECONDS_TO_ANSWER = 2.0
_CUT_MARGIN = 400


@tool("operates", "sequence", core=True)
def run_script(session: Session, code: str) -> Result:
    """Run Python, to loop, branch or compute in one turn. Each tool is a function with keyword arguments that returns
    a dict: text; also outcome (actions), columns and rows (read_table; lists of strings), elements (read_screen).
    Actions wait for the app. A failed call raises RuntimeError. Gives what is printed and the last value.
    No variable outlives a call."""
    limits.check_text("code", code, limits.SCRIPT_CHARACTERS)
    deadline, background = time.monotonic() + limits.SCRIPT_SECONDS, session.client.runs
    if background is None or session.deadline > deadline:
        return _Script(replace(session, deadline=min(deadline, session.deadline)), code).run()
    script = _Script(replace(session, deadline=deadline), code)
    work = threads.start(script.run, "script")
    if concurrent.futures.wait([work], session.remaining - _SECONDS_TO_ANSWER).done:
        return work.result()
    script_id = background.adopt(session.stop, partial(script.summary, work))
    return Result(
        f"running: the script goes on, after {script.calls} calls so far. Do not start it again. For its result, call "
        f"wait_for with kind run_finished, value {script_id} and timeout_ms 300000.",
        {"status": "running", "id": script_id, "calls": script.calls},
    )


class _Script:
    def __init__(self, session: Session, code: str) -> None:
        self._session, self._code = session, code
        self._began = time.monotonic()
        self._last_returned: tuple[object, Result] | None = None
        self.calls = 0

    def run(self) -> Result:
        from truehand.tools import sandbox

        with sequence.steps_of(self._session) as steps:
            functions = {name: partial(self._call, steps, name) for name in registry.offered()}
            execution = sandbox.execute(self._code, functions, partial(pause, self._session))
        return self._result(execution, steps)

    def summary(self, work: Future[Result]) -> dict[str, Any]:
        """As a run's, for `run_finished`."""
        status, message = "running", ""
        if work.done() and (error := work.exception()):
            status, message = "failed", str(error)
        elif work.done():
            code, message = work.result().code, work.result().bare_text
            status = "finished" if code is None else "stopped" if code == "stopped" else "failed"
        return {"status": status, "message": message, "steps": self.calls, "seconds": time.monotonic() - self._began}

    def _call(self, steps: sequence.Steps, name: str, /, *positional: object, **named: object) -> object:
        from truehand.tools.sandbox import CallFailed

        self._session.checkpoint()
        if self.calls == limits.SCRIPT_CALLS:
            raise TruehandError("failed", f"The limit of {limits.SCRIPT_CALLS:,} calls in one script was reached.")
        parameters = list(sequence.step_tool(self._session, name).parameters["properties"])
        if len(positional) > len(parameters) or named.keys() & parameters[: len(positional)]:
            raise TruehandError("bad_arguments", f"Give the arguments of {name} by name: {', '.join(parameters)}.")
        self.calls += 1
        result = steps.call(name, _plain(dict(zip(parameters, positional, strict=False)) | named)).result
        if result.code is None:
            returned = _plain({"text": result.bare_text} | result.data)
            self._last_returned = returned, result
            return returned
        if result.code in _REFUSALS:
            raise TruehandError(result.code, f"{name} was refused.")
        raise CallFailed(result.code, result.bare_text)

    def _result(self, execution: "Execution", steps: sequence.Steps) -> Result:
        value, shown_value = self._value(execution.value)
        code, heading = self._ending(execution)
        told = "\n".join([heading, *steps.lines(with_reads=False)])
        room = limits.RESULT_CHARACTERS - len(told) - _CUT_MARGIN
        shown_value = _indented(shown_value, room // 2 if execution.printed else room)
        printed = _indented(execution.printed, room - len(shown_value))
        sections = [told, printed and f"Printed:\n{printed}", shown_value and f"Value:\n{shown_value}"]
        data = {"printed": execution.printed, "value": value, "calls": self.calls}
        data |= {"line": execution.line} if code else {}
        return replace(steps.result("\n".join(filter(None, sections)), data), code=code)

    def _ending(self, execution: "Execution") -> tuple[Code | None, str]:
        calls = f"{self.calls} call{'' if self.calls == 1 else 's'}"
        error = execution.error
        if error is None:
            return None, f"The script finished after {calls}."
        if self._session.stop.is_set() and error.code != "stopped":
            error = TruehandError("stopped", "A person stopped this.")
        lines = self._code.split("\n")
        known = execution.line is not None and execution.line <= len(lines)
        where = f" at line {execution.line} (`{lines[(execution.line or 0) - 1].strip()[:120]}`)" if known else ""
        done = f"after {calls}, which are not undone" if self._session.sent else "and sent no input"
        return error.code, f"{error.code}: the script ended{where}, {done}. {error.message}"

    def _value(self, value: object) -> tuple[object, str]:
        """As data, and as text. A script that ends in a tool's call means that tool's text, not its whole dict."""
        if self._last_returned and value == self._last_returned[0]:
            result = self._last_returned[1]
            return value, "" if result.outcome else result.bare_text
        try:
            value = _plain(value)
            return value, "" if value is None else value if isinstance(value, str) else json.dumps(
                value, ensure_ascii=False
            )
        except ValueError as error:
            return None, f"(It cannot be shown: {str(error)[:100]})"


def _plain(value: object) -> object:
    """As JSON would carry it, so that a date or a Decimal can be typed, and any value can be sent to a client."""
    try:
        return json.loads(to_json(value, fallback=repr, inf_nan_mode="strings", bytes_mode="hex"))
    except PydanticSerializationError as error:
        raise ValueError(str(error)) from None


def _indented(text: str, room: int) -> str:
    """So that it cannot pass for our own words. The end is kept, since it says how far the script came."""
    text = textwrap.indent(text.rstrip(), " ")
    return text if len(text) <= room else f"[Its beginning is cut. Print less at once.]\n {text[-max(room, 1) :]}"
