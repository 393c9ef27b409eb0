"""Runs a model's Python in pydantic-monty, a separate interpreter whose only way out is the functions it is given."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pydantic_monty as monty

from truehand import limits
from truehand.errors import Code, TruehandError

Function = Callable[..., object]

_SLEEPS = ("time.sleep", "asyncio.sleep")
_NO_SYSTEM = "A script has no files, network or processes. Use the tools."
_LIMITS: monty.ResourceLimits = {
    "max_memory": limits.SCRIPT_BYTES,
    "max_turn_duration_secs": limits.SCRIPT_COMPUTING_SECONDS,
    # Sleeps, imports and names count too, so this only backs up the caller's own limit on calls.
    "max_suspensions": 10 * limits.SCRIPT_CALLS,
}


class CallFailed(Exception):
    """Raised by a function. The script sees a `RuntimeError`, which it may catch."""

    def __init__(self, code: Code, text: str) -> None:
        super().__init__(text)
        self.code = code


@dataclass(slots=True)
class Execution:
    """How far a script came."""

    printed: str = ""
    """Only the end is kept of more than a result could hold."""
    value: object = None
    """Of its last expression."""
    error: TruehandError | None = None
    line: int | None = None
    """Where the error arose, if that is known."""


def execute(code: str, functions: Mapping[str, Function], sleep: Callable[[float], None]) -> Execution:
    """Run `code` to its end or its first uncaught error.

    A `TruehandError` from a function or from `sleep` ends the script at once, and cannot be caught in it.
    """
    return _Interpreter(code, functions, sleep).run()


class _Interpreter:
    def __init__(self, code: str, functions: Mapping[str, Function], sleep: Callable[[float], None]) -> None:
        self._code, self._functions, self._sleep = code, functions, sleep
        self._execution = Execution()
        self._last_failure: CallFailed | None = None

    def run(self) -> Execution:
        execution = self._execution
        policy: monty.OSPolicy = {"sleep": "call_host", "timezone": _local_zone()}
        try:
            with monty.Monty(max_processes=1) as pool, pool.checkout(limits=_LIMITS, os_policy=policy) as worker:
                paused = worker.feed_start(self._code, print_callback=self._print)
                while not isinstance(paused, monty.MontyComplete):
                    paused = self._resume(paused)
                execution.value, execution.line = paused.output, None
        except TruehandError as error:
            execution.error = error
        except monty.MontySyntaxError as error:
            execution.error = TruehandError("bad_arguments", f"SyntaxError: {error}")
            execution.line = _line_of(error)
        except monty.MontyRuntimeError as error:
            execution.error, execution.line = _explained(error), _line_of(error)
            if self._last_failure and str(error.exception()) == str(self._last_failure):
                execution.error = TruehandError(self._last_failure.code, "A call failed.")
        except monty.MontyError as error:
            execution.error, execution.line = TruehandError("failed", f"The interpreter gave up: {error}"), None
        return execution

    def _resume(self, paused: monty.SyncSnapshot) -> monty.SyncSnapshot:
        if isinstance(paused, monty.NameLookupSnapshot) and paused.variable_name in self._functions:
            return paused.resume(value=_named(paused.variable_name))
        if not isinstance(paused, monty.FunctionSnapshot):
            assert not isinstance(paused, monty.MontyComplete)
            return paused.resume_auto()
        name = paused.function_name
        self._execution.line = self._code.encode()[: paused.position.start].count(b"\n") + 1
        if paused.is_os_function and name in _SLEEPS:
            self._sleep(paused.args[0])
            return paused.resume({"return_value": None})
        if paused.is_os_function and name != "import":
            return paused.resume({"exception": PermissionError(_NO_SYSTEM)})
        if paused.is_os_function or name not in self._functions:
            # With nothing to look in, this raises ModuleNotFoundError or NameError.
            return paused.resume_auto()
        try:
            value = self._functions[name](*paused.args, **paused.kwargs)
        except CallFailed as failure:
            self._last_failure = failure
            return paused.resume({"exception": RuntimeError(str(failure))})
        return paused.resume({"return_value": value})

    def _print(self, stream: str, text: str) -> None:
        self._execution.printed = (self._execution.printed + text)[-2 * limits.RESULT_CHARACTERS :]


def _named(name: str) -> Function:
    """A function as a value in the script. Calling it pauses the script under this name."""

    def function() -> None: ...

    function.__name__ = name
    return function


def _line_of(error: monty.MontySyntaxError | monty.MontyRuntimeError) -> int | None:
    return next((frame.line for frame in reversed(error.traceback())), None)


def _explained(error: monty.MontyRuntimeError) -> TruehandError:
    cause = error.exception()
    if isinstance(cause, TimeoutError) and "time limit" in str(cause):
        seconds = limits.SCRIPT_COMPUTING_SECONDS
        return TruehandError("timeout", f"It computed for {seconds} s without calling a tool, which is the limit.")
    if isinstance(cause, MemoryError):
        return TruehandError("failed", f"It needs more than the limit of {limits.SCRIPT_BYTES >> 20} MB of memory.")
    return TruehandError("failed", error.display("type-msg")[:500])


def _local_zone() -> monty.TimeZone:
    """So that `date.today()` is the user's date."""
    now = time.localtime()
    return {"offset_seconds": now.tm_gmtoff, "name": now.tm_zone}
