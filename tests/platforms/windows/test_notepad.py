"""The Windows back end against a classic Notepad, which judges by the file that it saves. See scripts/test-wine."""

import ctypes
import os
import shutil
import string
import sys
from ctypes import byref
from ctypes.wintypes import HANDLE, LPCWSTR, POINT

import psutil
import pytest

from tests.support.waiting import until
from truehand import storage, threads
from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.platforms import connect
from truehand.platforms.base import MenuEntry
from truehand.platforms.windows import api, com, session, shell, toggles, uia

pytestmark = [pytest.mark.opt_in, pytest.mark.skipif(sys.platform != "win32", reason="run it with scripts/test-wine")]

BOM = "\ufeff"


@pytest.fixture(scope="module")
def platform():
    platform = connect()
    yield platform
    platform.close()


class Notepad:
    def __init__(self, platform, path):
        self.platform, self.path = platform, path
        # The byte order mark makes Notepad save in UTF-8.
        path.write_bytes(f"{BOM}first".encode())
        self.process = platform.apps.launch([*platform.apps.find("text editor").command, str(path)])
        until(lambda: self.window)
        self.focus()

    @property
    def window(self):
        return next((window for window in self.windows() if self.path.name in window.title), None)

    def windows(self):
        return [window for window in self.platform.windows.list() if window.pid == self.process.pid]

    def focus(self):
        self.platform.windows.focus(self.window)
        until(lambda: self.window.active and not self.window.minimized)

    def press(self, *keys):
        for key in keys:
            self.platform.input.key(key, True)
        for key in reversed(keys):
            self.platform.input.key(key, False)
        assert self.platform.windows.wait_idle(self.window, 10)

    def type(self, text):
        self.platform.input.type(text, lambda: None)

    def replace(self, text):
        self.press("ctrl", "a")
        self.type(text)

    def click(self, point, button="left", count=1):
        self.platform.input.move(point)
        for down in (True, False) * count:
            self.platform.input.button(button, down)

    @property
    def first_letter(self):
        point = POINT(4, 8)
        api.user32.ClientToScreen(self.window.id, byref(point))
        return Point(point.x, point.y)

    def saved(self):
        self.path.write_bytes(b"")
        self.press("ctrl", "s")
        # Opening the file too soon would keep Notepad from writing it.
        until(lambda: self.path.stat().st_size)
        assert self.platform.windows.wait_idle(self.window, 10)
        return self.path.read_text(encoding="utf-8").removeprefix(BOM)


@pytest.fixture
def notepad(platform, tmp_path):
    notepad = Notepad(platform, tmp_path / "résumé 1.txt")
    yield notepad
    notepad.process.terminate()
    until(lambda: not notepad.windows())


def test_any_text_is_typed_exactly(notepad):
    text = f"Привет Éé ñ ß 漢字 😀\n\t{string.punctuation}{string.ascii_letters}{string.digits} " * 3
    notepad.replace(text)
    assert notepad.saved() == text


def test_caps_lock_does_not_change_typed_text(notepad):
    notepad.press("capslock")
    notepad.replace("MiXed 42 é")
    notepad.press("x")
    notepad.press("capslock")
    assert notepad.saved() == "MiXed 42 éX"


def test_keys_with_shift_or_outside_the_layout_give_their_character(notepad):
    notepad.replace("abc")
    notepad.press("shift", "left")
    for key in "?", "ж", "a", "enter", "+":
        notepad.press(key)
    assert notepad.saved() == "ab?жa\n+"


def test_typing_stops_at_a_checkpoint(notepad):
    allowed = iter(range(4))
    notepad.press("ctrl", "a")
    with pytest.raises(StopIteration):
        notepad.platform.input.type("abcdefghij", lambda: next(allowed))
    assert notepad.saved() in ("a", "ab", "abc", "abcd")


def test_release_all_lets_go_of_shift(notepad):
    notepad.replace("-")
    notepad.platform.input.key("shift", True)
    notepad.platform.input.release_all()
    notepad.press("a")
    assert notepad.saved() == "-a"


def test_the_pointer_lands_on_the_very_pixel(platform):
    screen = platform.screen.monitors()[0].box
    for point in Point(1, 1), Point(333, 777), Point(screen.right - 1, screen.bottom - 1):
        platform.input.move(point)
        assert platform.input.pointer() == point


def test_a_click_places_the_caret(notepad):
    notepad.replace("one two")
    notepad.click(notepad.first_letter)
    notepad.type(">")
    assert notepad.saved() == ">one two"


def test_a_double_click_selects_a_word(notepad):
    notepad.replace("one two")
    notepad.click(notepad.first_letter, count=2)
    notepad.type(">")
    assert notepad.saved().replace(" ", "") == ">two"


def test_a_drag_selects_a_line(notepad):
    notepad.replace("one two\nthree")
    start, pointer = notepad.first_letter, notepad.platform.input
    pointer.move(start)
    pointer.button("left", True)
    pointer.move(Point(start.x + 300, start.y))
    pointer.button("left", False)
    notepad.type(">")
    assert notepad.saved() == ">\nthree"


def test_three_notches_scroll_nine_lines(notepad):
    notepad.platform.clipboard.write("\r\n".join(map(str, range(200))))
    for chord in ("ctrl", "a"), ("ctrl", "v"), ("ctrl", "home"):
        notepad.press(*chord)
    notepad.platform.input.move(notepad.window.box.center)
    notepad.platform.input.scroll("down", 3)
    notepad.click(notepad.first_letter)
    notepad.type(">")
    assert ">9" in notepad.saved().split()


def test_the_clipboard_goes_both_ways(notepad):
    clipboard = notepad.platform.clipboard
    clipboard.write("pasted ☃\n😀")
    notepad.press("ctrl", "a")
    notepad.press("ctrl", "v")
    assert notepad.saved() == "pasted ☃\n😀"
    assert b"\r\n" in notepad.path.read_bytes()
    notepad.replace("copied\nж")
    notepad.press("ctrl", "a")
    notepad.press("ctrl", "c")
    assert until(lambda: clipboard.read() == "copied\nж")
    clipboard.write("a\r\nb\n")
    assert clipboard.read() == "a\r\nb\n"


def test_the_capture_shows_the_page_and_a_selection_in_blue_green_red_order(notepad):
    screen, corner = notepad.platform.screen, notepad.first_letter
    notepad.replace(" " * 40)
    spot = Box(corner.x + 20, corner.y, 3, 2)
    until(lambda: (screen.capture(spot)[..., :3] == 255).all())
    notepad.press("ctrl", "a")
    until(lambda: screen.capture(spot)[0, 0, 0] > screen.capture(spot)[0, 0, 2])
    assert screen.capture(spot).shape == (2, 3, 4)
    assert not screen.capture(Box(-5000, -5000, 4, 4))[..., :3].any()
    assert not screen.locked()


def test_the_list_has_the_window_and_its_dialog(notepad):
    window = notepad.window
    assert (window.app, window.app_id, window.kind) == ("notepad", "Notepad", "normal")
    assert window.frame.encloses(window.box)
    assert window.box.y > window.frame.y
    notepad.press("ctrl", "o")
    dialog = until(lambda: next((each for each in notepad.windows() if each.kind == "dialog" and each.active), None))
    assert (dialog.modal, dialog.parent) == (True, window.id)
    assert notepad.windows()[0].id == dialog.id


def test_a_context_menu_is_a_popup(notepad):
    notepad.click(notepad.window.box.center, "right")
    assert until(lambda: [window for window in notepad.windows() if window.kind == "popup"])


def test_focus_sends_the_typing_to_a_minimised_window(notepad, tmp_path):
    other = Notepad(notepad.platform, tmp_path / "other.txt")
    try:
        notepad.platform.windows.minimize(notepad.window)
        until(lambda: notepad.window.minimized)
        notepad.focus()
        notepad.replace("here")
        assert notepad.saved() == "here"
        other.focus()
        assert other.saved() == "first"
    finally:
        other.process.terminate()


def test_a_window_is_moved_maximized_restored_and_closed(notepad):
    windows, frame = notepad.platform.windows, Box(70, 90, 600, 400)
    windows.move(notepad.window, frame)
    until(lambda: notepad.window.frame == frame)
    windows.maximize(notepad.window)
    until(lambda: notepad.window.maximized and notepad.window.frame.width >= 1280)
    windows.restore(notepad.window)
    until(lambda: not notepad.window.maximized and notepad.window.frame == frame)
    windows.close(notepad.window)
    until(lambda: notepad.process.poll() == 0)


def test_closing_lets_the_app_ask_about_unsaved_work(notepad):
    notepad.type("unsaved")
    until(lambda: notepad.platform.windows.wait_idle(notepad.window, 1))
    main = notepad.window
    notepad.platform.windows.close(main)
    until(lambda: any(window.modal for window in notepad.windows()))
    with pytest.raises(TruehandError, match="waits for a dialog"):
        notepad.platform.windows.close(main)
    assert notepad.process.poll() is None


def test_a_stored_file_is_replaced_while_it_is_being_read(tmp_path):
    report = tmp_path / "report.json"
    storage.write_json(report, {"format": 1, "step": 1})
    with report.open("rb"):
        with pytest.raises(PermissionError):
            shutil.copy(report, tmp_path / "draft").replace(report)
        storage.write_json(report, {"format": 1, "step": 2})
    assert storage.read_json(report, 1)["step"] == 2


def test_a_toggle_that_cannot_be_read_has_no_state(notepad):
    uia.UiaDialect()
    assert toggles.state_at(notepad.window.box) is None


def test_a_frozen_app_is_listed_but_not_idle_and_takes_no_typing(notepad, monkeypatch):
    monkeypatch.setattr("truehand.platforms.windows.input.STALL_SECONDS", 0.3)
    psutil.Process(notepad.process.pid).suspend()
    assert not notepad.platform.windows.wait_idle(notepad.window, 0.2)
    with pytest.raises(TruehandError, match="after 0 characters"):
        notepad.type("lost")


def test_menus_are_listed_without_opening_them(platform):
    # A window of our own, because Wine keeps one process's menus from another.
    user32 = ctypes.WinDLL("user32")
    user32.CreateMenu.restype = HANDLE
    bar, file = HANDLE(user32.CreateMenu()), HANDLE(user32.CreateMenu())
    greyed, checked, submenu, separator = 0x1, 0x8, 0x10, 0x800
    for flags, label in (0, "&Save\tCtrl+S"), (separator, None), (greyed, "Cut && &Run"), (checked, "Wrap"):
        user32.AppendMenuW(file, flags, 1, label)
    user32.AppendMenuW(bar, submenu, file, "&File")
    handle = api.user32.CreateWindowExW(0, "STATIC", "Menus", 0x10CF0000, 50, 50, 300, 200, None, bar, None, None)
    try:
        window = next(window for window in platform.windows.list() if window.id == handle)
        assert platform.accessibility.menus(window) == [
            MenuEntry(("File", "Save"), shortcut="Ctrl+S"),
            MenuEntry(("File", "Cut & Run"), enabled=False),
            MenuEntry(("File", "Wrap"), checked=True),
        ]
        client = POINT()
        api.user32.ClientToScreen(handle, byref(client))
        assert window.frame.y < window.box.y < client.y
    finally:
        api.user32.DestroyWindow(handle)


def test_without_xa11y_a_read_gives_a_note(notepad, monkeypatch):
    monkeypatch.setitem(sys.modules, "xa11y", None)
    tree = notepad.platform.accessibility.read([notepad.window])
    assert not tree.nodes
    assert "xa11y did not load" in tree.notes[0]


def test_notepad_has_our_own_integrity_level(notepad):
    assert 0x1000 <= session.integrity(notepad.process.pid) == session.integrity(os.getpid()) <= 0x4000


def test_a_start_menu_shortcut_resolves_to_its_program(platform, tmp_path):
    folder = tmp_path / "Microsoft/Windows/Start Menu/Programs/Tools"
    folder.mkdir(parents=True)
    program = platform.apps.find("notepad").command[0]
    make_shortcut(folder / "Shopping List.lnk", program, '/A "my list.txt"')
    make_shortcut(folder / "Uninstall Shopping.lnk", program, "")
    (folder / "Broken.lnk").write_bytes(b"no shortcut")
    apps = connect({**os.environ, "APPDATA": str(tmp_path)}).apps
    found, *arguments = apps.find("shopping").command
    assert (found.lower(), arguments) == (program.lower(), ["/A", "my list.txt"])
    assert not {"Broken", "Uninstall Shopping"} & {app.name for app in apps.installed()}


def test_a_shell_folder_is_listed(tmp_path):
    for name in "Один", "Two":
        (tmp_path / name).mkdir()
    assert sorted(in_apartment(lambda: shell.folder_items(str(tmp_path)))) == [("Two", "Two"), ("Один", "Один")]


def test_a_missing_program_is_not_found(platform):
    with pytest.raises(TruehandError) as refusal:
        platform.apps.launch(["no-such-program"])
    assert refusal.value.code == "not_found"


def in_apartment(work):
    def run():
        with shell.apartment():
            return work()

    return threads.with_timeout(run, 30, "the shell did not answer")


def make_shortcut(path, program, arguments):
    set_arguments, set_path, save = 11, 20, 6

    def make():
        with com.Interface() as link, com.Interface() as file:
            api.ole32.CoCreateInstance(shell._SHELL_LINK, None, 1, shell._I_SHELL_LINK, byref(link))
            assert link.call(set_path, LPCWSTR(program))
            assert link.call(set_arguments, LPCWSTR(arguments))
            assert link.call(0, shell._I_PERSIST_FILE, byref(file))
            assert file.call(save, LPCWSTR(str(path)), 1)

    in_apartment(make)
