"""Choosing a window, and focusing, moving or closing it."""

import re
from collections.abc import Callable, Sequence

from truehand.desktop import describe
from truehand.desktop.action import Step, perform
from truehand.desktop.outcome import Proof
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.keys import Chord
from truehand.names import plain
from truehand.platforms.base import Window
from truehand.safety.intent import Intent
from truehand.sight import stack

_ANSWER_SECONDS = 2
_SIZE_STEP = 32
"""A terminal or an editor rounds its size to whole characters."""


def matching(windows: Sequence[Window], *, title: str = "", app: str = "", pid: int | None = None) -> list[Window]:
    """Topmost first. A whole title beats a whole name in one, and that a part of a name."""
    found = [
        window
        for window in stack.applications(windows)
        if plain(title) in plain(window.title) and pid in (None, window.pid) and (not app or is_of_app(window, app))
    ]
    whole = [window for window in found if title and plain(window.title) == plain(title)]
    return whole or [window for window in found if title and has_whole_name(window, title)] or found


def has_whole_name(window: Window, name: str) -> bool:
    """`budget.txt` is only a part of `old-budget.txt`, and `invoice 104` of `invoice 1042`."""
    return re.search(rf"(?<![\w-]){re.escape(plain(name))}(?![\w-])", plain(window.title)) is not None


def is_of_app(window: Window, name: str) -> bool:
    wanted = squeezed(name)
    return bool(wanted) and any(wanted in squeezed(known) for known in (window.app, window.app_id))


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
    is_away = _is_now(lambda window: window.minimized)
    return _arrange(session, choose, "minimized", session.platform.windows.minimize, is_away)


def close(session: Session, choose: Callable[[], Window]) -> Outcome:
    """As its close button does. An app that asks about unsaved work keeps the window, and its question is told."""

    def resolve() -> Step:
        window, scene = choose(), session.sight.look(lambda windows: ())

        def is_gone() -> bool:
            return all(other.id != window.id for other in session.sight.windows())

        def send() -> None:
            session.platform.windows.close(window)
            known = {other.id for other in scene.windows}
            session.poll(lambda: is_gone() or any(w.id not in known for w in session.sight.windows()), _ANSWER_SECONDS)

        return Step(
            intent=Intent(verb="window", windows=(window,), chord=Chord(("alt",), "f4")),
            scene=scene,
            did=f"asked {describe.title(window)} to close",
            send=send,
            window=window,
            read_back=lambda: Proof(is_gone(), "it has gone" if is_gone() else "but it is still open"),
        )

    return perform(session, resolve)


def maximize(session: Session, choose: Callable[[], Window]) -> Outcome:
    def request(window: Window) -> None:
        session.platform.windows.maximize(_shown(session, window))

    return _arrange(session, choose, "maximized", request, _is_now(lambda window: window.maximized))


def restore(session: Session, choose: Callable[[], Window]) -> Outcome:
    """Neither minimized nor maximized."""
    is_restored = _is_now(lambda window: not (window.maximized or window.minimized))
    return _arrange(session, choose, "restored", lambda window: _restored(session, window), is_restored)


def move(session: Session, choose: Callable[[], Window], place: Callable[[Box], Box]) -> Outcome:
    """`place` gives the frame that is wanted, from the one that the window has."""
    wanted: list[Box] = []

    def request(window: Window) -> None:
        window = _restored(session, window)
        wanted[:] = [place(window.frame)]
        session.platform.windows.move(window, wanted[0])

    def is_there(window: Window) -> bool:
        x, y, width, height = (abs(now - asked) for now, asked in zip(window.frame, wanted[0], strict=True))
        return max(x, y) <= 2 and max(width, height) < _SIZE_STEP

    return _arrange(session, choose, "moved", request, _is_now(is_there))


def _is_now(test: Callable[[Window], bool]) -> Callable[[Window, Sequence[Window]], bool]:
    return lambda window, windows: any(other.id == window.id and test(other) for other in windows)


def _awaited(session: Session, window: Window, test: Callable[[Window], bool]) -> Window:
    def listed() -> Window | None:
        return next((other for other in session.sight.windows() if other.id == window.id and test(other)), None)

    return session.poll(listed, _ANSWER_SECONDS) or window


def _shown(session: Session, window: Window) -> Window:
    if window.minimized:
        session.platform.windows.focus(window)
    return _awaited(session, window, lambda now: not now.minimized)


def _restored(session: Session, window: Window) -> Window:
    window = _shown(session, window)
    if not window.maximized:
        return window
    session.platform.windows.restore(window)
    return _awaited(session, window, lambda now: not now.maximized and now.frame != window.frame)


def _arrange(
    session: Session,
    choose: Callable[[], Window],
    did: str,
    request: Callable[[Window], object],
    is_done: Callable[[Window, Sequence[Window]], bool],
) -> Outcome:
    def resolve() -> Step:
        window = choose()

        def read_back() -> Proof:
            holds = is_done(window, session.sight.windows())
            return Proof(holds, "" if holds else "but the app or the window manager did not agree")

        def send() -> None:
            request(window)
            session.poll(lambda: read_back().holds, _ANSWER_SECONDS, interval=0.005)

        return Step(
            intent=Intent(verb="window", windows=(window,)),
            scene=session.sight.look(lambda windows: ()),
            did=f"{did} {describe.title(window)}",
            send=send,
            window=window,
            read_back=read_back,
        )

    return perform(session, resolve)


def squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold().removesuffix(".exe")))
