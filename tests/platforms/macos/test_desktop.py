import threading
from types import SimpleNamespace

import pytest
import xa11y

from tests.support.waiting import until
from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.platforms.base import MenuEntry, Window
from truehand.platforms.macos.layout import Display, Layout
from truehand.platforms.macos.stacking import Front, arrange

EDITOR = Window(id=1, title="Notes", app="Editor", pid=7, box=Box(20, 60, 800, 600), frame=Box(20, 60, 800, 600))


def entry(number, title, bounds, layer=0, pid=7, shows=True, alpha=1):
    return {
        "kCGWindowNumber": number,
        "kCGWindowName": title,
        "kCGWindowBounds": dict(zip(("X", "Y", "Width", "Height"), map(float, bounds), strict=True)),
        "kCGWindowLayer": layer,
        "kCGWindowOwnerPID": pid,
        "kCGWindowOwnerName": "Editor" if pid == 7 else "System",
        "kCGWindowIsOnscreen": shows,
        "kCGWindowAlpha": alpha,
    }


@pytest.mark.parametrize(
    ("missing", "name", "use"),
    [
        ("may_record", "Screen Recording", lambda p: p.screen.capture(Box(0, 0, 9, 9))),
        ("may_record", "Screen Recording", lambda p: p.windows.list()),
        ("may_record", "Screen Recording", lambda p: p.accessibility.read([])),
        ("trusted", "Accessibility", lambda p: p.accessibility.read([])),
        ("trusted", "Accessibility", lambda p: p.accessibility.menus(EDITOR)),
        ("trusted", "Accessibility", lambda p: p.input.move(Point(1, 1))),
        ("trusted", "Accessibility", lambda p: p.input.button("left", True)),
        ("trusted", "Accessibility", lambda p: p.input.key("a", True)),
        ("trusted", "Accessibility", lambda p: p.input.type("a", lambda: None)),
        ("trusted", "Accessibility", lambda p: p.windows.focus(EDITOR)),
    ],
)
def test_a_missing_permission_is_an_error_with_its_remedy(platform, mac, missing, name, use):
    setattr(mac, missing, False)
    with pytest.raises(TruehandError, match=f"Privacy & Security > {name}") as refusal:
        use(platform)
    assert (refusal.value.code, mac.posted) == ("unavailable", [])


def test_only_a_missing_permission_is_prompted_for_and_only_on_request(mac):
    from truehand.platforms.macos import privacy

    mac.may_record = False
    assert [(each.name, each.granted) for each in privacy.check(False)] == [
        ("Accessibility", True),
        ("Screen Recording", False),
    ]
    assert not mac.prompts
    privacy.check(True)
    assert mac.prompts == ["screen"]


def test_the_permission_belongs_to_the_outermost_app(mac):
    from truehand.platforms.macos.privacy import responsible_app

    helper = "/Applications/Visual Studio Code.app/Contents/Frameworks/Code Helper.app/Contents/MacOS/Code Helper"
    python = "/Library/Frameworks/Python.framework/Resources/Python.app/Contents/MacOS/Python"
    assert responsible_app([python, "/bin/zsh", helper, "/sbin/launchd"]) == "Visual Studio Code"
    assert "terminal" in responsible_app(["/sbin/launchd"])


@pytest.mark.parametrize("platform", [14, 13, 11], indirect=True)
def test_a_capture_across_displays_has_each_at_its_own_scale(platform):
    assert [(monitor.box, monitor.scale) for monitor in platform.screen.monitors()] == [
        (Box(0, 0, 2880, 1800), 2),
        (Box(-2000, 200, 1000, 800), 1),
    ]
    picture = platform.screen.capture(Box(-1002, 201, 1008, 4))[..., :3]
    assert picture[0, 0].tolist() == [998 % 256, 1, 1]
    assert not picture[:, 2:1002].any()
    assert picture[3, 1007].tolist() == [5, 204, 2]
    assert platform.screen.capture(Box(3, 5, 1, 1))[0, 0, :2].tolist() == [3, 5]


def test_a_refused_screenshot_gives_the_systems_reason_and_the_next_one_works(platform, mac):
    mac.capture_error = "The user declined"
    with pytest.raises(TruehandError, match="The user declined"):
        platform.screen.capture(Box(0, 0, 9, 9))
    mac.capture_error = ""
    assert platform.screen.capture(Box(0, 0, 9, 9)).any()


@pytest.mark.parametrize("platform", [13], indirect=True)
def test_no_capture_begins_while_a_stalled_one_is_under_way(platform, mac, monkeypatch):
    from truehand.platforms.macos import screen

    image, begun, unstalled = mac.image, [], threading.Event()
    with monkeypatch.context() as patch:
        patch.setattr(screen, "CAPTURE_SECONDS", 0.05)
        patch.setattr(mac, "image", lambda rect: (begun.append(rect), unstalled.wait(), image(rect))[-1])
        for _ in range(3):
            with pytest.raises(TruehandError, match="no picture in time"):
                platform.screen.capture(Box(0, 0, 9, 9))
        assert len(until(lambda: begun)) == 1
        unstalled.set()
    assert platform.screen.capture(Box(0, 0, 9, 9)).any()


def test_the_lock_screen_is_noticed(platform, mac):
    assert not platform.screen.locked()
    mac.session["CGSSessionScreenIsLocked"] = True
    assert platform.screen.locked()


def test_the_pasteboard_holds_only_the_new_text(platform, mac):
    mac.pasteboard["public.png"] = b"picture"
    assert platform.clipboard.read() is None
    platform.clipboard.write("é😀")
    assert (platform.clipboard.read(), len(mac.pasteboard)) == ("é😀", 1)


def test_a_sheet_is_the_active_modal_dialog_of_its_window(platform, mac):
    mac.front = {"NSApplicationProcessIdentifier": 7, "NSApplicationName": "Editor"}
    mac.apps[7] = {"AXFocusedWindow": {"AXRole": "AXSheet", "AXPosition": (50, 60), "AXSize": (200, 100)}}
    mac.windows = [
        entry(4, "Old", (0, 0, 300, 300), shows=False),
        entry(3, "", (12, 300, 90, 20)),
        entry(2, "", (50, 60, 200, 100)),
        entry(1, "Notes", (10, 30, 400, 300)),
    ]
    bubble, sheet, main, old = platform.windows.list()
    assert (bubble.kind, bubble.active) == ("popup", False)
    assert (sheet.kind, sheet.active, sheet.modal, sheet.parent) == ("dialog", True, True, 1)
    assert (main.box, main.active, main.app_id) == (Box(20, 60, 800, 600), False, "app.7")
    assert old.minimized


def test_clear_overlays_hide_nothing_and_the_menu_bar_is_the_front_apps():
    screen = Box(0, 0, 1440, 900)
    entries = [
        entry(1, "Cursor", (5, 5, 20, 20), layer=2147483630, pid=2),
        entry(2, "", (40, 24, 100, 200), layer=101),
        entry(3, "Menubar", (0, 0, 1440, 24), layer=24, pid=2),
        entry(4, "Notification Center", screen, layer=23, pid=3),
        entry(5, "Dock", screen, layer=20, pid=4),
        entry(6, "Faded", screen, alpha=0),
        entry(7, "", screen, shows=False),
        entry(8, "Wallpaper", screen, layer=-2147483624, pid=4),
    ]
    windows = arrange(entries, Front(7, "Editor"), Layout([Display(1, screen, 1)]), Box(400, 840, 640, 60))
    assert [(w.id, w.kind, w.pid) for w in windows] == [(2, "popup", 7), (3, "panel", 7), (5, "panel", 4)]
    assert windows[-1].frame == Box(400, 840, 640, 60)


def test_focus_raises_the_right_one_of_two_windows_in_one_place(platform, mac):
    other, notes = ({"AXTitle": title, "AXPosition": (10, 30), "AXSize": (400, 300)} for title in ("Notes 2", "Notes"))
    mac.apps[7] = {"AXWindows": [other, notes]}
    platform.windows.focus(EDITOR)
    assert (notes["performed"], notes["AXMinimized"], mac.apps[7]["AXFrontmost"]) == ("AXRaise", False, True)
    assert "performed" not in other


def test_a_window_is_maximized_restored_moved_and_closed(platform, mac):
    notes = {"AXTitle": "Notes", "AXPosition": (10, 30), "AXSize": (400, 300), "AXCloseButton": {"AXRole": "AXButton"}}
    mac.apps[7] = {"AXWindows": [notes]}

    def listed():
        mac.windows = [entry(1, "Notes", (*notes["AXPosition"], *notes["AXSize"]))]
        return platform.windows.list()[0]

    platform.windows.maximize(listed())
    assert (listed().frame, listed().maximized) == (Box(0, 50, 2880, 1610), True)
    platform.windows.restore(listed())
    assert (listed().frame, listed().maximized) == (EDITOR.frame, False)
    platform.windows.move(listed(), on_the_other_display := Box(-1900, 300, 500, 400))
    assert listed().frame == on_the_other_display
    platform.windows.close(listed())
    assert notes["AXCloseButton"]["performed"] == "AXPress"


def test_menus_have_marks_and_shortcuts_and_leave_out_the_apple_menu(platform, mac):
    def menu(title, *items):
        return {"AXTitle": title, "AXChildren": [{"AXChildren": items}]}

    save_as = {"AXTitle": "Save As…", "AXEnabled": False, "AXMenuItemCmdChar": "S", "AXMenuItemCmdModifiers": 1}
    file = menu("File", save_as, {"AXTitle": ""}, menu("Wrap", {"AXTitle": "On", "AXMenuItemMarkChar": "✓"}))
    mac.apps[7] = {"AXMenuBar": {"AXChildren": [menu("Apple", {"AXTitle": "Shut Down"}), file]}}
    assert platform.accessibility.menus(EDITOR) == [
        MenuEntry(("File", "Save As…"), enabled=False, shortcut="shift+super+s"),
        MenuEntry(("File", "Wrap", "On"), checked=True),
    ]


def test_ax_elements_are_placed_in_pixels_and_secure_fields_are_known(mac):
    from truehand.platforms.macos.ax_tree import AxDialect

    dialect = AxDialect()
    field = SimpleNamespace(bounds=Box(10, 20, 30, 40), raw={"ax_subrole": "AXSecureTextField"}, actions=[])
    assert (dialect.box(field), dialect.is_password(field)) == (Box(20, 40, 60, 80), True)
    with pytest.raises(TruehandError, match="wheel"):
        dialect.scroll_into_view(field)


def test_an_app_is_asked_for_its_tree_as_electron_needs(mac, monkeypatch):
    from truehand.platforms.macos.ax_tree import AxDialect

    electron = mac.apps[7] = {}
    app = SimpleNamespace(windows=lambda: ["the page"] if electron.get("AXManualAccessibility") else [])
    monkeypatch.setattr(xa11y, "App", SimpleNamespace(by_pid=lambda pid, timeout: app))
    assert AxDialect().roots(7) == ["the page"]


def test_an_empty_title_gives_way_to_the_description_and_a_switch_has_its_state(mac):
    from truehand.platforms.macos.ax_tree import AxDialect

    def element(role, name, **raw):
        return SimpleNamespace(role=role, name=name, raw=raw, checked=None)

    dialect = AxDialect()
    assert dialect.name(element("button", "", AXTitle="", AXDescription="Share")) == "Share"
    assert dialect.name(element("button", "Send", AXTitle="Send", AXDescription="Arrow")) == "Send"
    assert [dialect.checked(element("switch", "Wi-Fi", AXValue=value)) for value in (1.0, 0.0)] == [True, False]
