"""A stand-in for pyobjc, with the call shapes and constants of its metadata. It proves our logic, not macOS's."""

import contextlib
import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest

collect_ignore_glob = ["*"] if sys.platform == "darwin" else []

CONSTANTS = {
    "kCGEventLeftMouseDown": 1, "kCGEventLeftMouseUp": 2, "kCGEventRightMouseDown": 3, "kCGEventRightMouseUp": 4,
    "kCGEventMouseMoved": 5, "kCGEventLeftMouseDragged": 6, "kCGEventRightMouseDragged": 7,
    "kCGEventOtherMouseDown": 25, "kCGEventOtherMouseUp": 26, "kCGEventOtherMouseDragged": 27,
    "kCGMouseEventClickState": 1, "kCGMouseEventButtonNumber": 3, "kCGMouseEventDeltaX": 4, "kCGMouseEventDeltaY": 5,
    "kCGHIDEventTap": 0, "kCGEventSourceStateCombinedSessionState": 0, "kCGScrollEventUnitLine": 1,
    "kCGBitmapByteOrder32Little": 8192, "kCGBitmapByteOrderMask": 28672, "kCGNullWindowID": 0,
    "kCGWindowImageBestResolution": 8, "kCGWindowListOptionAll": 0, "kCGWindowListOptionOnScreenOnly": 1,
    "kAXErrorSuccess": 0, "kAXValueCGPointType": 1, "kAXValueCGSizeType": 2, "NSEventTypeSystemDefined": 14,
    "kCGColorSpaceSRGB": "kCGColorSpaceSRGB",
    "kAXTrustedCheckOptionPrompt": "AXTrustedCheckOptionPrompt", "NSPasteboardTypeString": "public.utf8-plain-text",
}  # fmt: skip
NO_VALUE = -25212


class Mac:
    def __init__(self):
        self.trusted = self.may_record = True
        self.prompts, self.posted, self.windows = [], [], []
        self.displays = {1: ((0, 0), (1440, 900), 2), 2: ((-1000, 100), (1000, 800), 1)}
        self.pointer = (0.0, 0.0)
        self.layout = {0: "a", 1: "s", 12: "q"}
        self.session = {"kCGSSessionOnConsoleKey": True, "kCGSSessionUserIDKey": 501}
        self.front = None
        self.apps = {}
        """AX elements, each a dict of its attributes, by pid."""
        self.pasteboard = {}
        self.capture_error = ""

    def post(self, _tap, event):
        self.posted.append(event)
        self.pointer = getattr(event, "position", self.pointer)

    def image(self, rect, *_):
        """Each pixel's blue and green are its column and row on its display. Rows are padded."""
        (x, y), (width, height) = rect
        (left, top), _, scale = self.displays[1 if x >= 0 else 2]
        rows = np.zeros((height * scale, width * scale + 3, 4), np.uint8)
        rows[..., 0] = (np.arange(rows.shape[1]) + (x - left) * scale) % 256
        rows[..., 1] = (np.arange(rows.shape[0])[:, None] + (y - top) * scale) % 256
        rows[..., 2] = scale
        return rows


class StreamConfiguration:
    alloc = classmethod(lambda cls: cls())

    def init(self):
        self.values = {"ShowsCursor": True}
        return self

    def __getattr__(self, setter):
        return lambda value: self.values.update({setter.removeprefix("set").removesuffix("_"): value})


def screen_capture_kit(mac):
    """As on macOS 14. Its handlers are called on other threads, and a source rectangle is relative to its display."""

    def answer(handler, result):
        refusal = SimpleNamespace(localizedDescription=lambda: mac.capture_error)
        threading.Thread(target=handler, args=(None, refusal) if mac.capture_error else (result, None)).start()

    def screenshot(display, settings, handler):
        (left, top), _, scale = mac.displays[display.displayID()]
        (x, y), (width, height) = settings.values["SourceRect"]
        assert (settings.values["Width"], settings.values["Height"]) == (width * scale, height * scale)
        assert not settings.values["ShowsCursor"]
        answer(handler, mac.image(((left + x, top + y), (width, height))))

    content = SimpleNamespace(displays=lambda: [SimpleNamespace(displayID=lambda n=n: n) for n in mac.displays])
    blank_filter = SimpleNamespace(initWithDisplay_excludingApplications_exceptingWindows_=lambda display, *_: display)
    return SimpleNamespace(
        SCStreamConfiguration=StreamConfiguration,
        SCContentFilter=SimpleNamespace(alloc=lambda: blank_filter),
        SCShareableContent=SimpleNamespace(getShareableContentWithCompletionHandler_=lambda to: answer(to, content)),
        SCScreenshotManager=SimpleNamespace(captureImageWithFilter_configuration_completionHandler_=screenshot),
    )


def event(kind, **details):
    return SimpleNamespace(kind=kind, fields={}, flags=None, text=None, **details)


def set_text(key_event, length, text):
    key_event.text = text.encode("utf-16-le")[: 2 * length].decode("utf-16-le")


def bindings(mac):
    pasteboard = SimpleNamespace(
        stringForType_=lambda kind: mac.pasteboard.get(kind),
        clearContents=lambda: mac.pasteboard.clear(),
        setString_forType_=lambda text, kind: mac.pasteboard.update({kind: text}) or True,
    )
    # Under a menu bar of 25 points, and over a Dock of 70.
    main_screen = SimpleNamespace(frame=lambda: ((0, 0), (1440, 900)), visibleFrame=lambda: ((0, 70), (1440, 805)))
    return SimpleNamespace(
        **CONSTANTS,
        autorelease_pool=contextlib.nullcontext,
        AXIsProcessTrusted=lambda: mac.trusted,
        AXIsProcessTrustedWithOptions=lambda options: mac.prompts.append(options),
        AXUIElementCreateApplication=lambda pid: mac.apps.get(pid, {}),
        AXUIElementSetMessagingTimeout=lambda element, seconds: 0,
        AXUIElementCopyAttributeValue=lambda element, name, out: (
            0 if name in element else NO_VALUE,
            element.get(name),
        ),
        AXUIElementSetAttributeValue=lambda element, name, value: element.update({name: value}) or 0,
        AXUIElementPerformAction=lambda element, action: element.update(performed=action) or 0,
        AXValueCreate=lambda kind, value: value,
        AXValueGetValue=lambda value, kind, out: (True, value),
        CGPreflightScreenCaptureAccess=lambda: mac.may_record,
        CGRequestScreenCaptureAccess=lambda: mac.prompts.append("screen"),
        CGSessionCopyCurrentDictionary=lambda: mac.session,
        CGGetActiveDisplayList=lambda most, ids, count: (0, tuple(mac.displays), len(mac.displays)),
        CGDisplayBounds=lambda display: mac.displays[display][:2],
        CGDisplayCopyDisplayMode=lambda display: mac.displays[display],
        CGDisplayModeGetWidth=lambda mode: mode[1][0],
        CGDisplayModeGetPixelWidth=lambda mode: mode[1][0] * mode[2],
        CGWindowListCreateImage=lambda rect, option, window, resolution: mac.image(rect),
        CGImageGetWidth=lambda image: image.shape[1] - 3,
        CGImageGetHeight=lambda image: image.shape[0],
        CGImageGetBytesPerRow=lambda image: image.strides[0],
        CGImageGetBitsPerPixel=lambda image: 32,
        CGImageGetBitmapInfo=lambda image: 8194,
        CGImageGetDataProvider=lambda image: image,
        CGDataProviderCopyData=lambda image: image.tobytes(),
        CGWindowListCopyWindowInfo=lambda shown, _: [w for w in mac.windows if w["kCGWindowIsOnscreen"] or not shown],
        CGEventCreate=lambda source: None,
        CGEventGetLocation=lambda _: mac.pointer,
        CGEventGetType=lambda event: event.kind,
        CGEventCreateMouseEvent=lambda source, kind, position, button: event(kind, position=position),
        CGEventCreateKeyboardEvent=lambda source, code, down: event(10 if down else 11, code=code),
        CGEventCreateScrollWheelEvent2=lambda source, unit, count, one, two, three: event(22, wheels=(one, two)),
        CGEventKeyboardGetUnicodeString=lambda event, most, length, out: (1, mac.layout.get(event.code, "")),
        CGEventKeyboardSetUnicodeString=set_text,
        CGEventSetFlags=lambda event, flags: setattr(event, "flags", flags),
        CGEventSetIntegerValueField=lambda event, field, value: event.fields.update({field: value}),
        CGEventPost=lambda tap, event: mac.post(tap, event),
        CGEventSourceCounterForEventType=lambda state, kind: len(mac.posted),
        NSEvent=SimpleNamespace(doubleClickInterval=lambda: 60),
        NSScreen=SimpleNamespace(screens=lambda: [main_screen]),
        NSPasteboard=SimpleNamespace(generalPasteboard=lambda: pasteboard),
        NSWorkspace=SimpleNamespace(sharedWorkspace=lambda: SimpleNamespace(activeApplication=lambda: mac.front)),
        NSRunningApplication=SimpleNamespace(
            runningApplicationsWithBundleIdentifier_=lambda identifier: [],
            runningApplicationWithProcessIdentifier_=lambda pid: SimpleNamespace(bundleIdentifier=lambda: f"app.{pid}"),
        ),
    )


@pytest.fixture(scope="session")
def only_mac():
    """One for the session, because the back end keeps the functions that it imports."""
    mac = Mac()
    with pytest.MonkeyPatch.context() as patch:
        for name in "Quartz", "AppKit", "ApplicationServices", "objc":
            patch.setitem(sys.modules, name, bindings(mac))
        yield mac


@pytest.fixture
def mac(only_mac):
    only_mac.__init__()
    return only_mac


@pytest.fixture
def platform(mac, monkeypatch, request):
    """On macOS 14, unless the test gives another version as this fixture's parameter."""
    from truehand.platforms import macos

    kits = {14: screen_capture_kit(mac), 13: SimpleNamespace(), 11: None}
    monkeypatch.setitem(sys.modules, "ScreenCaptureKit", kits[getattr(request, "param", 14)])
    return macos.connect({})
