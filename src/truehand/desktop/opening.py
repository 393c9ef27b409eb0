"""Starting an app, perhaps with a document, and waiting for its window."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import psutil

from truehand import limits
from truehand.desktop import describe
from truehand.desktop.action import Step, perform
from truehand.desktop.outcome import Proof
from truehand.desktop.programs import Program, ending_of
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.desktop.windows import squeezed
from truehand.errors import TruehandError
from truehand.geometry import Pixels
from truehand.names import plain, quoted
from truehand.platforms.base import App, Window
from truehand.safety import programs
from truehand.safety.intent import Intent
from truehand.sight import regions, stack

LAUNCH_SECONDS = 30.0
_SMALLEST_WINDOW = 100


def open_app(session: Session, name: str, file: str = "") -> Outcome:
    limits.check_text("name", name, 200)
    app = _with_file(session, name, file) if file else session.platform.apps.find(name)
    document = Path(file).stem

    def resolve() -> Step:
        scene = session.sight.look(lambda windows: ())
        opened: list[Window] = []

        def send() -> None:
            # Where windows are not listed, only the screen can show that one has opened.
            unlisted = None if session.sight.lists_windows() else session.sight.capture(session.viewport().area)
            process = session.machine.programs.start(session.platform, app.command)
            if unlisted is None:
                opened.append(_await_window(session, app, process, scene.windows, document))
            else:
                _await_drawing(session, app, process, unlisted)

        def read_back() -> Proof:
            shown = [window for window in stack.showing(session.sight.windows()) if window.id in [w.id for w in opened]]
            return Proof(bool(shown), f"it shows {describe.title(shown[0])}" if shown else "")

        did = f"opened {f'{quoted(file)} in ' if file else ''}{quoted(app.name)}"
        intent = Intent(verb="open", app=app)
        return Step(intent=intent, scene=scene, did=did, send=send, read_back=read_back)

    return perform(session, resolve)


def launch(session: Session, argv: Sequence[str], env: Mapping[str, str], cwd: str | None, seconds: float) -> Program:
    """Start any program, and wait up to `seconds` for its window or its end. No model can, so no gate asks."""
    if not argv or any("\0" in text for text in (*argv, *env, *env.values(), cwd or "")) or "=" in "".join(env):
        raise TruehandError("bad_arguments", "argv needs a program. No text may hold NUL, and no variable's name =.")
    session.checkpoint()
    before = session.sight.windows()
    program = session.machine.programs.start(session.platform, argv, env, cwd)
    app = App(Path(argv[0]).name, tuple(argv))

    def has_news() -> bool:
        return program.returncode == 0 or _window_of(session, app, program, before, "") is not None

    if seconds and session.poll(has_news, seconds) and (window := _window_of(session, app, program, before, "")):
        _await_ready(session, window)
    session.view.focus = None
    return program


def _with_file(session: Session, name: str, file: str) -> App:
    limits.check_text("file", file, 4096)
    apps, ours = session.platform.apps, session.platform.host_path(file)
    try:
        ours.stat()
        is_program = programs.is_program(ours)
        app = apps.find(name) if name else None if is_program else apps.for_file(ours)
    except OSError as error:
        raise TruehandError("not_found", f"Cannot open {quoted(file)}: {error.strerror}.") from None
    # A bare command could do anything with its argument: `rm` is on the PATH too.
    if app and name and (programs.runs_its_file(app) or app not in apps.installed()):
        raise TruehandError("blocked", f"{quoted(app.name)} is not an app for documents, so it is given no file.")
    if app is None or (is_program and not programs.only_edits_text(app)):
        raise TruehandError("blocked", f"{quoted(file)} would be run as a program. To read it, name a text editor.")
    # Absolute, so that it cannot pass for an option.
    return replace(app, command=(*app.command, str(Path(os.path.expanduser(file)).absolute())))  # noqa: PTH111


def _await_window(session: Session, app: App, process: Program, before: Sequence[Window], document: str) -> Window:
    window = session.poll(lambda: _window_of(session, app, process, before, document), LAUNCH_SECONDS)
    if window is None:
        raise TruehandError("timeout", f"{quoted(app.name)} was started, but has shown no window.")
    _await_ready(session, window)
    return window


def _window_of(session: Session, app: App, process: Program, before: Sequence[Window], document: str) -> Window | None:
    known = {window.id: window for window in before}
    names = (app.name, app.command[0].replace("\\", "/").rpartition("/")[2], *app.aliases)
    family = {process.pid}
    with contextlib.suppress(psutil.Error):
        family |= {child.pid for child in psutil.Process(process.pid).children(recursive=True)}
    status = process.returncode
    for window in stack.applications(stack.showing(session.sight.windows())):
        is_named = any(squeezed(name) in (squeezed(window.app), squeezed(window.app_id)) for name in names)
        has_document = bool(document) and plain(document) in plain(window.title)
        if window.id not in known:
            if window.pid in family or is_named or has_document or plain(app.name) in plain(window.title):
                return window
        # An app that runs once hands the request to its first process, and leaves.
        elif (is_named or has_document) and status == 0 and (window.active or window.title != known[window.id].title):
            return window
    _require_alive(session, app, process)
    return None


def _await_ready(session: Session, window: Window) -> None:
    session.platform.windows.wait_idle(window, 1)
    if not session.poll(lambda: any(w.active and w.pid == window.pid for w in session.sight.windows()), 0.3):
        session.platform.windows.focus(window)


def _await_drawing(session: Session, app: App, process: Program, before: Pixels) -> None:
    def is_drawn() -> bool:
        _require_alive(session, app, process)
        changed = regions.changed_regions(before, session.sight.capture(session.viewport().area))
        return any(min(box.width, box.height) >= _SMALLEST_WINDOW for box in changed)

    if not session.poll(is_drawn, LAUNCH_SECONDS, interval=0.05):
        raise TruehandError("timeout", f"{quoted(app.name)} was started, but nothing has appeared.")


def _require_alive(session: Session, app: App, process: Program) -> None:
    if process.returncode:
        session.machine.programs.forget(process)
        raise TruehandError("failed", ending_of(process, app.name, " before it showed a window"))
