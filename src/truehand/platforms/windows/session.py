"""The walls that Windows puts round input. SendInput reports success when one of them drops its events."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_void_p, sizeof
from ctypes.wintypes import DWORD, HANDLE
from pathlib import PureWindowsPath

from truehand.errors import TruehandError
from truehand.platforms.windows.api import ERROR_ACCESS_DENIED, advapi32, kernel32, last_error, user32, wtsapi32

_DESKTOP_READOBJECTS = 0x1
_UOI_NAME = 2
_PROCESS_QUERY_LIMITED_INFORMATION = 0x1000
_TOKEN_QUERY = 0x8
_TOKEN_INTEGRITY_LEVEL = 25
_ABOVE_ALL = 0xFFFF
_WTS_CURRENT_SESSION = 0xFFFFFFFF
_WTS_SESSION_INFO_EX = 25
_SESSION_FLAGS_OFFSET = 16
_WTS_SESSIONSTATE_LOCK = 0


def identity() -> str:
    session = DWORD()
    kernel32.ProcessIdToSessionId(os.getpid(), byref(session))
    return f"windows-{session.value}"


def on_secure_desktop() -> bool:
    """Whether input goes to a desktop other than ours: a UAC prompt, Ctrl+Alt+Del or the sign-in screen."""
    desktop = user32.OpenInputDesktop(0, False, _DESKTOP_READOBJECTS)
    if not desktop:
        return True
    try:
        return _desktop_name(desktop) != _desktop_name(user32.GetThreadDesktop(kernel32.GetCurrentThreadId()))
    finally:
        user32.CloseDesktop(desktop)


def is_locked() -> bool:
    """The lock screen's picture is shown on the ordinary desktop, so only the session knows of it."""
    info = c_void_p()
    if not wtsapi32.WTSQuerySessionInformationW(
        None, _WTS_CURRENT_SESSION, _WTS_SESSION_INFO_EX, byref(info), byref(DWORD())
    ):
        return False
    try:
        return DWORD.from_address((info.value or 0) + _SESSION_FLAGS_OFFSET).value == _WTS_SESSIONSTATE_LOCK
    finally:
        wtsapi32.WTSFreeMemory(info)


def require_own_desktop() -> None:
    if on_secure_desktop():
        raise TruehandError(
            "unavailable",
            "Windows is showing the secure desktop (a UAC prompt, Ctrl+Alt+Del or the sign-in screen), or this "
            "session has no screen. No program can see or use it: a person must answer it or sign in.",
        )


def require_reach(window: int | None) -> None:
    """Refuse a window that runs with more rights than we do."""
    pid = pid_of(window) if window else 0
    if pid and integrity(pid) > integrity(os.getpid()):
        raise TruehandError(
            "unavailable",
            f"{process_name(pid) or 'This window'} runs as administrator, so Windows drops input that is sent to it "
            "or while it is active. Switch away from it by hand, or start Truehand as administrator too.",
        )


def pid_of(window: int) -> int:
    pid = DWORD()
    user32.GetWindowThreadProcessId(window, byref(pid))
    return pid.value


def process_name(pid: int) -> str:
    path = ctypes.create_unicode_buffer(1024)
    with _process(pid) as process:
        if process:
            kernel32.QueryFullProcessImageNameW(process, 0, path, byref(DWORD(len(path))))
    return PureWindowsPath(path.value).stem


def integrity(pid: int) -> int:
    """The process's integrity level; 0 if it has gone. One that we may not even ask about is above us."""
    token = HANDLE()
    with _process(pid) as process:
        if not process or not advapi32.OpenProcessToken(process, _TOKEN_QUERY, byref(token)):
            return _ABOVE_ALL if last_error() == ERROR_ACCESS_DENIED else 0
    try:
        # The label starts with a pointer to its SID, whose one sub-authority is the level.
        label = (c_void_p * 16)()
        if not advapi32.GetTokenInformation(token, _TOKEN_INTEGRITY_LEVEL, label, sizeof(label), byref(DWORD())):
            return 0
        return int(advapi32.GetSidSubAuthority(label[0], 0)[0])
    finally:
        kernel32.CloseHandle(token)


@contextmanager
def _process(pid: int) -> Iterator[int | None]:
    process = kernel32.OpenProcess(_PROCESS_QUERY_LIMITED_INFORMATION, False, pid)
    try:
        yield process
    finally:
        if process:
            kernel32.CloseHandle(process)


def _desktop_name(desktop: int) -> str:
    name = ctypes.create_unicode_buffer(256)
    user32.GetUserObjectInformationW(desktop, _UOI_NAME, name, sizeof(name), None)
    return name.value
