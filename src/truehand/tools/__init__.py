"""The tools: one typed function each, one module a category. Importing a module registers its tools."""

from truehand.tools import browser, clipboard, keyboard, mouse, orchestration, perception, scripting, window  # noqa: F401
from truehand.tools.registry import Called, Tool, call, find, offered
from truehand.tools.results import Result

__all__ = ["Called", "Result", "Tool", "call", "find", "offered"]
