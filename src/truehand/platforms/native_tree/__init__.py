"""Accessibility through xa11y: UI Automation on Windows and AX on macOS."""

from truehand.platforms.native_tree.dialect import Dialect
from truehand.platforms.native_tree.reader import NativeTree

__all__ = ["Dialect", "NativeTree"]
