"""Asks the Windows shell what shortcuts point at and what folders hold, through COM and no helper process."""

import ctypes
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_int, c_void_p
from ctypes.wintypes import LPCWSTR, LPWSTR
from pathlib import Path

from truehand.platforms.windows.api import kernel32, ole32, shell32
from truehand.platforms.windows.com import IN_PROCESS, QUERY_INTERFACE, Interface

_SHELL_LINK = uuid.UUID("00021401-0000-0000-c000-000000000046").bytes_le
_I_SHELL_LINK = uuid.UUID("000214f9-0000-0000-c000-000000000046").bytes_le
_I_PERSIST_FILE = uuid.UUID("0000010b-0000-0000-c000-000000000046").bytes_le
_I_SHELL_ITEM = uuid.UUID("43826d1e-e718-42ee-bc55-a1e261c37bfe").bytes_le
_AS_FOLDER = uuid.UUID("3981e224-f559-11d3-8e3a-00c04f6837d5").bytes_le
_I_SHELL_FOLDER = uuid.UUID("000214e6-0000-0000-c000-000000000046").bytes_le

# Each method's place in its interface's table.
_GET_PATH, _GET_ARGUMENTS, _LOAD = 3, 10, 5
_BIND_TO_HANDLER, _GET_DISPLAY_NAME = 3, 5
_ENUM_OBJECTS, _NEXT = 4, 3

_APARTMENT_THREADED = 0x2
_FILES_AND_FOLDERS = 0x60
_DISPLAY_NAME, _PARSING_NAME = 0, 0x80018001


@contextmanager
def apartment() -> Iterator[None]:
    """The other functions here need this round them, on a thread that has not used COM."""
    ole32.CoInitializeEx(None, _APARTMENT_THREADED)
    try:
        yield
    finally:
        ole32.CoUninitialize()


def shortcut_command(shortcut: Path) -> tuple[str, ...]:
    """The file that it opens and its arguments; empty if it is broken or points at no file."""
    target, arguments = ctypes.create_unicode_buffer(1024), ctypes.create_unicode_buffer(4096)
    with Interface() as link, Interface() as file:
        if (
            ole32.CoCreateInstance(_SHELL_LINK, None, IN_PROCESS, _I_SHELL_LINK, byref(link)) == 0
            and link.call(QUERY_INTERFACE, _I_PERSIST_FILE, byref(file))
            and file.call(_LOAD, LPCWSTR(str(shortcut)), 0)
            and link.call(_GET_PATH, target, len(target), None, 0)
            and link.call(_GET_ARGUMENTS, arguments, len(arguments))
        ):
            return (target.value, *_split(arguments.value))
    return ()


def folder_items(path: str) -> list[tuple[str, str]]:
    """The shown name and the inner name of each thing in a shell folder; none if there is no such folder."""
    found = []
    with Interface() as root, Interface() as folder, Interface() as children:
        opened = (
            shell32.SHCreateItemFromParsingName(path, None, _I_SHELL_ITEM, byref(root)) == 0
            and root.call(_BIND_TO_HANDLER, None, _AS_FOLDER, _I_SHELL_FOLDER, byref(folder))
            and folder.call(_ENUM_OBJECTS, None, _FILES_AND_FOLDERS, byref(children))
        )
        child = c_void_p()
        while opened and children.call(_NEXT, 1, byref(child), byref(c_int())):
            with Interface() as item:
                if shell32.SHCreateShellItem(None, folder, child, byref(item)) == 0:
                    found.append((_name(item, _DISPLAY_NAME), _name(item, _PARSING_NAME)))
            ole32.CoTaskMemFree(child)
    return found


def _name(item: Interface, form: int) -> str:
    text = LPWSTR()
    item.call(_GET_DISPLAY_NAME, form, byref(text))
    name = text.value or ""
    ole32.CoTaskMemFree(text)
    return name


def _split(arguments: str) -> list[str]:
    count = c_int()
    # The first word is split by other rules, so a dummy takes its place.
    words = shell32.CommandLineToArgvW(f"program {arguments}", byref(count))
    try:
        return list(words[1 : count.value])
    finally:
        kernel32.LocalFree(words)
