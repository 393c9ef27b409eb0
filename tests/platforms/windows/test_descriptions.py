from types import SimpleNamespace

import pytest
import xa11y

from truehand.errors import TruehandError
from truehand.platforms.windows import uia
from truehand.platforms.windows.apps import WindowsApps, with_accessibility
from truehand.platforms.windows.toplevels import WS_CAPTION, WS_EX_TOOLWINDOW, WS_POPUP, kind_of


@pytest.mark.parametrize(
    ("window_class", "style", "extended", "owned", "active", "kind"),
    [
        ("Chrome_WidgetWin_1", WS_CAPTION, 0, False, True, "normal"),
        ("Chrome_WidgetWin_1", WS_POPUP, WS_EX_TOOLWINDOW, True, False, "popup"),
        ("Chrome_WidgetWin_1", WS_POPUP, 0, True, True, "dialog"),
        ("FullScreenGame", WS_POPUP, 0, False, True, "normal"),
        ("Shell_TrayWnd", WS_POPUP, WS_EX_TOOLWINDOW, False, False, "panel"),
    ],
)
def test_kinds_of_window(window_class, style, extended, owned, active, kind):
    assert kind_of(window_class, style, extended, owned=owned, active=active) == kind


@pytest.mark.parametrize(
    ("label", "parts"),
    [("Save &As...\tCtrl+S", ("Save As...", "Ctrl+S")), ("R && &D", ("R & D", "")), ("保存(&S)", ("保存", ""))],
)
def test_menu_labels_lose_their_access_keys(label, parts):
    assert uia.split_label(label) == parts


@pytest.mark.parametrize(
    ("role", "name", "window_class", "style", "expected"),
    [
        ("text_field", "PIN", "Edit", 0x20, ("text_field", True)),
        ("text_field", "PIN", "WindowsForms10.EDIT.app.0", 0x20, ("text_field", True)),
        ("text_field", "PIN", "PasswordBox", 0, ("text_field", True)),
        ("text_field", "Your password", "", 0, ("text_field", True)),
        ("text_field", "Name", "Other", 0x24, ("text_field", False)),
        ("text_field", "Notes", "Edit", 0x4, ("text_area", False)),
        ("web_area", "passwords.txt", "RichEditD2DPT", 0x4, ("text_area", False)),
        ("web_area", "Page", "Chrome_RenderWidgetHostHWND", 0, ("web_area", False)),
    ],
)
def test_editors_and_password_fields_are_told_apart(monkeypatch, role, name, window_class, style, expected):
    monkeypatch.setattr(uia, "ole32", SimpleNamespace(CoIncrementMTAUsage=lambda _: 0))
    monkeypatch.setattr(uia, "user32", SimpleNamespace(GetWindowLongW=lambda handle, _: {0x1A2: style}[handle]))
    element = SimpleNamespace(role=role, name=name, raw={"class_name": window_class}, stable_id="hwnd:0x1a2")
    dialect = uia.UiaDialect()
    assert (dialect.role(element), dialect.is_password(element)) == expected


def test_an_app_whose_top_element_is_a_pane_is_reached_once_it_has_been_in_front(monkeypatch):
    def by_pid(pid, timeout):
        raise xa11y.SelectorNotMatchedError(f"application[pid={pid}]")

    editor, other = SimpleNamespace(pid=7, windows=lambda: ["pane"]), SimpleNamespace(pid=8)
    in_front = iter([other, editor, other])
    monkeypatch.setattr(xa11y, "App", SimpleNamespace(by_pid=by_pid, foreground=lambda timeout: next(in_front)))
    monkeypatch.setattr(uia, "ole32", SimpleNamespace(CoIncrementMTAUsage=lambda _: 0))
    dialect = uia.UiaDialect()
    assert [dialect.roots(7) for _ in range(3)] == [[], ["pane"], ["pane"]]


def test_a_chromium_browser_is_told_once_to_show_its_tree():
    command = with_accessibility([r"C:\Edge\MSEDGE.exe", "about:blank"])
    assert command[1:] == ["--force-renderer-accessibility", "about:blank"]
    assert with_accessibility(command) == command
    assert with_accessibility(["notepad.exe"]) == ["notepad.exe"]


@pytest.mark.parametrize("command", [[], ["a\0b"], ["run.BAT", "a & b"], ["run.cmd. "]])
def test_what_is_no_program_or_would_need_a_shell_is_refused(command):
    with pytest.raises(TruehandError) as refusal:
        WindowsApps({}).launch(command)
    assert refusal.value.code == "bad_arguments"
