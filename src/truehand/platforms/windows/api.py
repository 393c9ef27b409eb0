"""The Win32 calls that this back end makes, each with its types: ctypes would cut an untyped handle to 32 bits."""

import ctypes
import sys
from ctypes import POINTER, Structure, Union, c_int, c_size_t, c_ssize_t, c_void_p
from ctypes.wintypes import (
    BOOL,
    DWORD,
    HANDLE,
    HWND,
    LONG,
    LPARAM,
    LPCWSTR,
    LPWSTR,
    POINT,
    RECT,
    SHORT,
    UINT,
    WCHAR,
    WORD,
    WPARAM,
)  # fmt: skip
from typing import Any

from truehand.geometry import Box

if sys.platform == "win32":
    from ctypes import WINFUNCTYPE as function_type
    from ctypes import WinDLL as _Dll
    from ctypes import get_last_error as last_error
else:
    # Libraries load at first use, so the logic around these calls can be tested on any system.
    from ctypes import CDLL as _Dll
    from ctypes import CFUNCTYPE as function_type
    from ctypes import get_errno as last_error

__all__ = ["function_type", "last_error"]

ERROR_ACCESS_DENIED = 5


class MouseInput(Structure):
    _fields_ = (("dx", LONG), ("dy", LONG), ("data", LONG), ("flags", DWORD), ("time", DWORD), ("extra", c_size_t))


class KeyInput(Structure):
    _fields_ = (("key", WORD), ("scan", WORD), ("flags", DWORD), ("time", DWORD), ("extra", c_size_t))


class _Device(Union):
    _fields_ = (("mouse", MouseInput), ("keyboard", KeyInput))


class Event(Structure):
    """INPUT."""

    _anonymous_ = ("device",)
    _fields_ = (("type", DWORD), ("device", _Device))


class MonitorInfo(Structure):
    _fields_ = (("size", DWORD), ("area", RECT), ("work", RECT), ("flags", DWORD), ("device", WCHAR * 32))


class _Library:
    """Each signature is the result's type, then the arguments'."""

    def __init__(self, name: str, **signatures: tuple[Any, ...]) -> None:
        self._name = name
        self._signatures = signatures

    def __getattr__(self, name: str) -> Any:
        if name not in self._signatures:
            raise AttributeError(name)
        function = getattr(_Dll(self._name, use_last_error=True), name)
        function.restype, *function.argtypes = self._signatures[name]
        setattr(self, name, function)
        return function


WindowVisitor = function_type(BOOL, HWND, LPARAM)
MonitorVisitor = function_type(BOOL, HANDLE, HANDLE, c_void_p, LPARAM)

user32 = _Library(
    "user32",
    ClientToScreen=(BOOL, HWND, POINTER(POINT)),
    CloseClipboard=(BOOL,),
    CloseDesktop=(BOOL, HANDLE),
    CreateWindowExW=(HWND, DWORD, LPCWSTR, LPCWSTR, DWORD, c_int, c_int, c_int, c_int, HWND, HANDLE, HANDLE, c_void_p),
    DestroyWindow=(BOOL, HWND),
    EmptyClipboard=(BOOL,),
    EnumDisplayMonitors=(BOOL, HANDLE, c_void_p, MonitorVisitor, LPARAM),
    EnumWindows=(BOOL, WindowVisitor, LPARAM),
    FindWindowExW=(HWND, HWND, HWND, LPCWSTR, LPCWSTR),
    GetAncestor=(HWND, HWND, UINT),
    GetAwarenessFromDpiAwarenessContext=(c_int, HANDLE),
    GetClassNameW=(c_int, HWND, LPWSTR, c_int),
    GetClientRect=(BOOL, HWND, POINTER(RECT)),
    GetClipboardData=(HANDLE, UINT),
    GetClipboardSequenceNumber=(DWORD,),
    GetCursorPos=(BOOL, POINTER(POINT)),
    GetForegroundWindow=(HWND,),
    GetKeyboardLayout=(HANDLE, DWORD),
    GetMenu=(HANDLE, HWND),
    GetMenuItemCount=(c_int, HANDLE),
    GetMenuItemRect=(BOOL, HWND, HANDLE, UINT, POINTER(RECT)),
    GetMenuState=(UINT, HANDLE, UINT, UINT),
    GetMenuStringW=(c_int, HANDLE, UINT, LPWSTR, c_int, UINT),
    GetMonitorInfoW=(BOOL, HANDLE, POINTER(MonitorInfo)),
    GetSubMenu=(HANDLE, HANDLE, c_int),
    GetSystemMetrics=(c_int, c_int),
    GetThreadDesktop=(HANDLE, DWORD),
    GetThreadDpiAwarenessContext=(HANDLE,),
    GetUserObjectInformationW=(BOOL, HANDLE, c_int, c_void_p, DWORD, POINTER(DWORD)),
    GetWindow=(HWND, HWND, UINT),
    GetWindowLongW=(DWORD, HWND, c_int),
    GetWindowRect=(BOOL, HWND, POINTER(RECT)),
    GetWindowThreadProcessId=(DWORD, HWND, POINTER(DWORD)),
    InternalGetWindowText=(c_int, HWND, LPWSTR, c_int),
    IsClipboardFormatAvailable=(BOOL, UINT),
    IsIconic=(BOOL, HWND),
    IsWindow=(BOOL, HWND),
    IsWindowEnabled=(BOOL, HWND),
    IsWindowVisible=(BOOL, HWND),
    IsZoomed=(BOOL, HWND),
    MapVirtualKeyExW=(UINT, UINT, UINT, HANDLE),
    OpenClipboard=(BOOL, HWND),
    OpenInputDesktop=(HANDLE, DWORD, BOOL, DWORD),
    PostMessageW=(BOOL, HWND, UINT, WPARAM, LPARAM),
    SendInput=(UINT, UINT, POINTER(Event), c_int),
    SendMessageTimeoutW=(c_ssize_t, HWND, UINT, WPARAM, LPARAM, UINT, UINT, c_void_p),
    SetClipboardData=(HANDLE, UINT, HANDLE),
    SetCursorPos=(BOOL, c_int, c_int),
    SetForegroundWindow=(BOOL, HWND),
    SetProcessDpiAwarenessContext=(BOOL, HANDLE),
    SetWindowPos=(BOOL, HWND, HWND, c_int, c_int, c_int, c_int, UINT),
    ShowWindowAsync=(BOOL, HWND, c_int),
    SwitchToThisWindow=(None, HWND, BOOL),
    VkKeyScanExW=(SHORT, WORD, HANDLE),
    WindowFromPoint=(HWND, POINT),
)
kernel32 = _Library(
    "kernel32",
    CloseHandle=(BOOL, HANDLE),
    GetCurrentThreadId=(DWORD,),
    GlobalAlloc=(HANDLE, UINT, c_size_t),
    GlobalFree=(HANDLE, HANDLE),
    GlobalLock=(c_void_p, HANDLE),
    GlobalSize=(c_size_t, HANDLE),
    GlobalUnlock=(BOOL, HANDLE),
    LocalFree=(HANDLE, c_void_p),
    OpenProcess=(HANDLE, DWORD, BOOL, DWORD),
    ProcessIdToSessionId=(BOOL, DWORD, POINTER(DWORD)),
    QueryFullProcessImageNameW=(BOOL, HANDLE, DWORD, LPWSTR, POINTER(DWORD)),
)
advapi32 = _Library(
    "advapi32",
    GetSidSubAuthority=(POINTER(DWORD), c_void_p, DWORD),
    GetTokenInformation=(BOOL, HANDLE, c_int, c_void_p, DWORD, POINTER(DWORD)),
    OpenProcessToken=(BOOL, HANDLE, DWORD, POINTER(HANDLE)),
)
dwmapi = _Library("dwmapi", DwmGetWindowAttribute=(LONG, HWND, DWORD, c_void_p, DWORD))
shcore = _Library("shcore", GetDpiForMonitor=(LONG, HANDLE, c_int, POINTER(UINT), POINTER(UINT)))
wtsapi32 = _Library(
    "wtsapi32",
    WTSFreeMemory=(None, c_void_p),
    WTSQuerySessionInformationW=(BOOL, HANDLE, DWORD, c_int, POINTER(c_void_p), POINTER(DWORD)),
)
ole32 = _Library(
    "ole32",
    CoCreateInstance=(LONG, c_void_p, c_void_p, DWORD, c_void_p, POINTER(c_void_p)),
    CoIncrementMTAUsage=(LONG, POINTER(c_void_p)),
    CoInitializeEx=(LONG, c_void_p, DWORD),
    CoTaskMemFree=(None, c_void_p),
    CoUninitialize=(None,),
)
shell32 = _Library(
    "shell32",
    CommandLineToArgvW=(POINTER(LPWSTR), LPCWSTR, POINTER(c_int)),
    SHCreateItemFromParsingName=(LONG, LPCWSTR, c_void_p, c_void_p, POINTER(c_void_p)),
    SHCreateShellItem=(LONG, c_void_p, c_void_p, c_void_p, POINTER(c_void_p)),
)


def box_of(rect: RECT) -> Box:
    return Box.from_edges(rect.left, rect.top, rect.right, rect.bottom)


def text_from(function: Any, *arguments: Any) -> str:
    """For the many calls whose last arguments are a buffer and its length."""
    buffer = ctypes.create_unicode_buffer(1024)
    function(*arguments, buffer, len(buffer))
    return buffer.value
