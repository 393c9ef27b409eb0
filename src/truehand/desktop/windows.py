"""Opening apps, and choosing among their windows."""

import contextlib
from collections.abc import Callable, Sequence

import psutil

from truehand import limits
from truehand.desktop import describe
from truehand.desktop.action import Step, perform
from truehand.desktop.outcome import Proof
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.geometry import Pixels
from truehand.names import plain, quoted
from truehand.platforms.base import App, Process, Window
from truehand.safety.intent import Intent
from truehand.sight import regions, stack

LAUNCH_SECONDS = 30.0
_SMALLEST_WINDOW = 100


def matching(windows: Sequence[Window], *, title: str = "", app: str = "", pid: int | None = None) -> list[Window]:
    """Topmost first. A whole title beats part of one."""
    found = [
        window
        for window in stack.applications(windows)
        if plain(title) in plain(window.title) and pid in (None, window.pid) and (not app or is_of_app(window, app))
    ]
    return [window for window in found if title and plain(window.title) == plain(title)] or found


def is_of_app(window: Window, name: str) -> bool:
    wanted = _squeezed(name)
    return bool(wanted) and any(wanted in _squeezed(known) for known in (window.app, window.app_id))


def find(session: Session, *, title: str = "", app: str = "", pid: int | None = None) -> Window:
    """With nothing to go by, the active window."""
    windows = session.sight.windows()
    if not (title or app or pid is not None):
        found = [window for window in windows if window.active]
    else:
        # People name a window by its app as often as by its title.
        found = matching(windows, title=title, app=app, pid=pid) or matching(windows, title=app, app=title, pid=pid)
    if len(found) == 1 or (found and len({window.pid for window in found}) == 1 and not title):
        return found[0]
    listed = "\n".join(describe.window_line(w, session.viewport()) for w in found or stack.applications(windows))
    if found:
        raise TruehandError("ambiguous", f"{len(found)} windows match. Give the whole title or a processId:\n{listed}")
    raise TruehandError("not_found", f"No window matches. The windows are:\n{listed or '(none)'}")


def focus(session: Session, choose: Callable[[], Window]) -> Outcome:
    def has_focus(window: Window, windows: Sequence[Window]) -> bool:
        # A window with a modal dialog hands the focus on to it.
        active = stack.active(windows)
        return active is not None and (active.id == window.id or (active.modal and active.parent == window.id))

    return _arrange(session, choose, "focused", session.platform.windows.focus, has_focus)


def minimize(session: Session, choose: Callable[[], Window]) -> Outcome:
    def is_away(window: Window, windows: Sequence[Window]) -> bool:
        return any(other.id == window.id and other.minimized for other in windows)

    return _arrange(session, choose, "minimized", session.platform.windows.minimize, is_away)


def open_app(session: Session, name: str) -> Outcome:
    limits.check_text("name", name, 200)
    app = session.platform.apps.find(name)

    def resolve() -> Step:
        scene = session.sight.look(lambda windows: ())
        opened: list[Window] = []

        def send() -> None:
            # Where windows are not listed, only the screen can show that one has opened.
            unlisted = None if session.sight.lists_windows() else session.sight.capture(session.viewport().area)
            process = session.platform.apps.launch(app.command)
            if unlisted is None:
                opened.append(_await_window(session, app, process, scene.windows))
            else:
                _await_drawing(session, app, process, unlisted)

        def read_back() -> Proof:
            shown = [window for window in stack.showing(session.sight.windows()) if window.id in [w.id for w in opened]]
            return Proof(bool(shown), f"it shows {describe.title(shown[0])}" if shown else "")

        intent = Intent(verb="open", app=app)
        return Step(intent=intent, scene=scene, did=f"opened {quoted(app.name)}", send=send, read_back=read_back)

    return perform(session, resolve)


def _arrange(
    session: Session,
    choose: Callable[[], Window],
    did: str,
    request: Callable[[Window], None],
    is_done: Callable[[Window, Sequence[Window]], bool],
) -> Outcome:
    def resolve() -> Step:
        window = choose()

        def read_back() -> Proof:
            holds = is_done(window, session.sight.windows())
            return Proof(holds, "" if holds else "but the window manager did not agree")

        def send() -> None:
            request(window)
            session.poll(lambda: read_back().holds, 2, interval=0.005)

        return Step(
            intent=Intent(verb="window", windows=(window,)),
            scene=session.sight.look(lambda windows: ()),
            did=f"{did} {describe.title(window)}",
            send=send,
            window=window,
            read_back=read_back,
        )

    return perform(session, resolve)


def _await_window(session: Session, app: App, process: Process, before: Sequence[Window]) -> Window:
    known = {window.id: window for window in before}
    names = (app.name, app.command[0].replace("\\", "/").rpartition("/")[2], *app.aliases)

    def its_window() -> Window | None:
        family = {process.pid}
        with contextlib.suppress(psutil.Error):
            family |= {child.pid for child in psutil.Process(process.pid).children(recursive=True)}
        status = process.poll()
        for window in stack.applications(stack.showing(session.sight.windows())):
            is_named = any(_squeezed(name) in (_squeezed(window.app), _squeezed(window.app_id)) for name in names)
            if window.id not in known:
                if window.pid in family or is_named or plain(app.name) in plain(window.title):
                    return window
            # An app that runs once hands the request to its first process, and leaves.
            elif is_named and status == 0 and (window.active or window.title != known[window.id].title):
                return window
        _require_alive(app, process)
        return None

    window = session.poll(its_window, LAUNCH_SECONDS)
    if window is None:
        raise TruehandError("timeout", f"{quoted(app.name)} was started, but has shown no window.")
    session.platform.windows.wait_idle(window, 1)
    if not session.poll(lambda: any(w.active and w.pid == window.pid for w in session.sight.windows()), 0.3):
        session.platform.windows.focus(window)
    return window


def _await_drawing(session: Session, app: App, process: Process, before: Pixels) -> None:
    def is_drawn() -> bool:
        _require_alive(app, process)
        changed = regions.changed_regions(before, session.sight.capture(session.viewport().area))
        return any(min(box.width, box.height) >= _SMALLEST_WINDOW for box in changed)

    if not session.poll(is_drawn, LAUNCH_SECONDS, interval=0.05):
        raise TruehandError("timeout", f"{quoted(app.name)} was started, but nothing has appeared.")


def _require_alive(app: App, process: Process) -> None:
    if status := process.poll():
        raise TruehandError("failed", f"{quoted(app.name)} exited with status {status} before it showed a window.")


def _squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold().removesuffix(".exe")))
