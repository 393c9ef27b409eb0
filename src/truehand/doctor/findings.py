"""The doctor's examination."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from truehand import platforms, storage
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.geometry import Point
from truehand.platforms import permissions
from truehand.platforms.base import Platform, SandboxOptions
from truehand.safety import consent
from truehand.sight import regions, stack

Status = Literal["ok", "warn", "fail"]
_START_SECONDS = 10
_OCR_SAMPLE = "Truehand reads 408"


@dataclass(frozen=True, slots=True)
class Finding:
    name: str
    status: Status
    """`warn`: Truehand works without it, but does less."""
    detail: str
    """What was seen, or the fault and its remedy."""


def examine(session: Session, *, self_test: bool = False) -> Iterator[Finding]:
    yield _attempt("consent", _consent, "warn", session)
    for permission in permissions.check():
        yield Finding(
            permission.name,
            "ok" if permission.granted else "fail",
            "granted" if permission.granted else permission.remedy,
        )
    desktop = _attempt("desktop", _desktop, "fail", session)
    yield desktop
    if desktop.status == "ok":
        for name, probe, if_faulty in _ON_A_DESKTOP:
            yield _attempt(name, probe, if_faulty, session)
    if platforms.SYSTEM == "linux":
        yield _attempt("sandbox", _sandbox, "fail" if session.settings.sandbox else "warn", session)
    yield _attempt("ocr", _ocr, "fail", session)
    yield _attempt("model", _model, "warn", session)
    if self_test and desktop.status == "ok":
        from truehand.doctor import selftest

        with session.holding_input():
            for check in selftest.self_test(session.platform):
                yield Finding(f"test {check.name}", "ok" if check.passed else "fail", check.detail)


def _attempt(name: str, probe: Callable[[Session], str], if_faulty: Status, session: Session) -> Finding:
    session.checkpoint()
    try:
        return Finding(name, "ok", probe(session))
    except TruehandError as error:
        if error.code == "stopped":
            raise
        return Finding(name, if_faulty, error.message)


def _consent(session: Session) -> str:
    consent.require()
    return "given"


def _desktop(session: Session) -> str:
    session.require_unlocked()
    monitors = ", ".join(f"{m.box.width}x{m.box.height}" for m in session.platform.screen.monitors())
    return f"{session.platform.name}{' (virtual)' if session.platform.scratch else ''}, {monitors}"


def _capture(session: Session) -> str:
    start = time.monotonic()
    pixels = session.sight.capture(session.viewport().area)
    took = f"{(time.monotonic() - start) * 1000:.0f} ms"
    if regions.is_flat(pixels) and stack.applications(stack.showing(session.sight.windows())):
        raise TruehandError("failed", "Windows are open, but the picture is one colour. Check the screen permission.")
    return f"a frame in {took}"


def _input(session: Session) -> str:
    """One pixel there and back."""
    platform, pointer, area = session.platform, session.connection.pointer, session.viewport().area
    with session.holding_input():
        origin = platform.input.pointer()
        start = origin if origin and area.grown(-4).contains(origin) else area.center
        goal = Point(start.x + 2, start.y)
        pointer.move(goal)
        arrived = session.poll(lambda: platform.input.pointer() in (goal, None), 1)
        pointer.move(origin or start)
    if not arrived:
        raise TruehandError("failed", "The pointer did not go where it was sent. Run `truehand grant`.")
    return "the pointer moved" if origin else "a move was accepted; --self-test proves that input arrives"


def _windows(session: Session) -> str:
    windows = session.platform.windows.list()
    if not session.sight.lists_windows():
        raise TruehandError("unavailable", "Only their titles are known. Run `truehand grant`, then log out and in.")
    return f"{len(stack.applications(windows))} open"


def _accessibility(session: Session) -> str:
    windows = stack.applications(stack.showing(session.sight.windows()))
    read = session.platform.accessibility.read
    # An app that has just started, such as the browser of the last check, takes a moment to describe itself.
    session.poll(lambda: not windows or ((tree := read(windows)).nodes and not tree.notes), _START_SECONDS, 0.1)
    tree = read(windows)
    if tree.notes:
        raise TruehandError("unavailable", " ".join(tree.notes))
    if not windows:
        return "no window is open to try it on; --self-test opens one"
    return f"{len(tree.nodes)} elements in {len({node.window for node in tree.nodes})} of {len(windows)} windows"


def _clipboard(session: Session) -> str:
    session.platform.clipboard.read()
    return "it can be read"


def _apps(session: Session) -> str:
    return f"{len(session.platform.apps.installed())} installed"


def _browser(session: Session) -> str:
    from truehand.desktop import web

    return web.diagnose(session)


def _sandbox(session: Session) -> str:
    if session.settings.sandbox:
        return _try_sandbox(session, session.platform)
    with closing(platforms.start_virtual(320, 240, SandboxOptions())) as platform:
        return _try_sandbox(session, platform)


def _try_sandbox(session: Session, platform: Platform) -> str:
    """A program in there looks for a folder that is certainly here."""
    hidden = storage.folder("locks")
    probe = platform.apps.launch(["test", "-e", str(hidden)])
    session.poll(lambda: probe.poll() is not None, _START_SECONDS)
    if probe.poll() != 1:
        raise TruehandError("failed", f"A program in the sandbox could not be shown to be kept from {hidden}.")
    return "a program in it could not see Truehand's home"


def _ocr(session: Session) -> str:
    import numpy as np
    from PIL import Image, ImageDraw

    from truehand.sight.pixels import PixelReader

    sample = Image.new("RGBA", (320, 60), "white")
    ImageDraw.Draw(sample).text((12, 16), _OCR_SAMPLE, fill="black", font_size=20)
    text = " ".join(line.name for line in PixelReader().read_text(np.array(sample), "doctor"))
    if text != _OCR_SAMPLE:
        raise TruehandError("failed", f"It read {text!r} for {_OCR_SAMPLE!r}. Reinstall onnxruntime and rapidocr.")
    return "it read a sample"


def _model(session: Session) -> str:
    from truehand import models

    if (answer := models.diagnose(session.settings)) is None:
        raise TruehandError(
            "unavailable",
            "None is set, so `run` takes only simple tasks. Set a key such as ANTHROPIC_API_KEY, or start Ollama.",
        )
    return answer


_ON_A_DESKTOP: tuple[tuple[str, Callable[[Session], str], Status], ...] = (
    ("capture", _capture, "fail"),
    ("input", _input, "fail"),
    ("windows", _windows, "warn"),
    ("clipboard", _clipboard, "warn"),
    ("apps", _apps, "warn"),
    # The browser comes first: its window gives accessibility something to read.
    ("browser", _browser, "warn"),
    ("accessibility", _accessibility, "warn"),
)
