"""Reaching the browser, and telling which of its tabs a person would say is the current one."""

import contextlib
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from truehand.browser.browser import START_SECONDS
from truehand.browser.endpoint import Endpoint, Tab
from truehand.desktop.gate import Gate
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.platforms.base import Window
from truehand.safety import apps
from truehand.safety.intent import Intent
from truehand.sight import quirks, stack

if TYPE_CHECKING:
    from truehand.browser.page import Page

SHORT_ID = 6
"""Characters of a tab's id that callers are shown."""
_ATTACH_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class Link:
    """A running browser that this session may use."""

    session: Session
    endpoint: Endpoint

    def tabs(self) -> list[Tab]:
        """The current one first."""
        return _current_first(self.endpoint.tabs(), self.windows())

    def tab(self, tab_id: str) -> Tab | None:
        return next((tab for tab in self.endpoint.tabs() if tab.id == tab_id), None)

    def windows(self) -> list[Window]:
        windows = [window for window in self.session.sight.windows() if window.kind == "normal"]
        if pid := self.session.machine.browser.pid(self.endpoint, dict.fromkeys(w.pid for w in windows if w.pid)):
            return [window for window in windows if window.pid == pid]
        tabs = self.endpoint.tabs()
        return [window for window in windows if any(_shows(window, tab) for tab in tabs)]

    def window(self, tab: Tab) -> Window | None:
        windows = self.windows()
        return next((window for window in windows if _shows(window, tab)), windows[0] if windows else None)

    def page(self, tab: Tab) -> "Page":
        from truehand.browser.page import Page

        automation, next_look = self.session.machine.browser.automation, time.monotonic() + _ATTACH_SECONDS

        def while_attaching() -> None:
            nonlocal next_look
            self.session.checkpoint()
            if time.monotonic() > next_look:
                self._require_no_dialog()
                next_look = time.monotonic() + _ATTACH_SECONDS

        return Page(automation, automation.page(self.endpoint, tab.id, while_attaching), self.session.checkpoint)

    def show(self, tab: Tab) -> None:
        """Bring the tab to the front of its window, and that to the front of the desktop."""

        def its_window() -> Window | None:
            now = self.tab(tab.id)
            return next((window for window in self.windows() if now and _shows(window, now)), None)

        self.endpoint.activate(tab.id)
        window = self.session.poll(its_window, 1) or self.window(tab)
        if window and not window.active:
            self.session.platform.windows.focus(window)
            self.session.poll(lambda: any(other.active for other in self.windows()), 2)

    def _require_no_dialog(self) -> None:
        """One that was open before we attached is never announced. It hides the page from the tree, though."""
        for window in self.windows():
            roles = {node.role for node in self.session.platform.accessibility.read([window]).nodes}
            if "dialog" in roles and "document" not in roles:
                raise TruehandError(
                    "covered",
                    "A dialog is open in the browser. See it with read_screen, and answer it with smart_click.",
                )


def connect_to_page(session: Session) -> Link:
    """For work on the page in front. If another browser shows that, ours would answer for a page that is not meant."""
    active = stack.active(session.sight.windows())
    if active and quirks.is_browser(active) and not is_in_front(session):
        raise TruehandError(
            "unavailable",
            f"The browser in front ({quoted(active.app)}) has no debugging port, so the cdp tools cannot reach it. "
            "Use read_screen, smart_read, smart_click and set_value on it, or navigate_browser to open the page in "
            "Truehand's own browser.",
        )
    return connect(session)


def is_in_front(session: Session) -> bool:
    """Whether the active window is one of the browser that the DOM can be reached in. It starts nothing."""
    active = stack.active(session.sight.windows())
    endpoint = session.machine.browser.running() if quirks.is_browser(active) else None
    return endpoint is not None and any(window.active for window in Link(session, endpoint).windows())


def connect(session: Session) -> Link:
    """Attach to the browser, or start it."""
    session.require_unlocked()
    endpoint = session.machine.browser.running() or _start(session)
    link = Link(session, endpoint)
    for window in link.windows():
        if apps.is_denied(window, session.settings.deny_apps):
            raise TruehandError("blocked", f"{quoted(window.app)} is in deny_apps, so it is neither read nor operated.")
    if not endpoint.tabs():
        # On macOS a browser outlives its last window.
        endpoint.open_tab()
    return link


def diagnose(session: Session) -> str:
    """Really attach or start, and reach a page. Says what answered, or raises with the remedy."""
    link = connect(session)
    link.page(link.tabs()[0])
    return f"{link.endpoint.product} on port {link.endpoint.port}"


def current_url(session: Session) -> str | None:
    """The address in the browser's topmost window. None if no browser shows a page that may be read."""
    windows = stack.applications(stack.showing(session.sight.windows()))
    tabs = _current_first(_running_tabs(session), windows)
    is_shown = bool(tabs) and any(_shows(window, tabs[0]) for window in windows)
    return tabs[0].url if is_shown and not apps.is_ours(tabs[0].title) else None


def tab_ids(session: Session) -> list[str]:
    return [tab.id for tab in _running_tabs(session)]


def opened_tabs(session: Session) -> list[str]:
    """The tabs that `navigate` opened or found blank, and that are still open."""
    return [tab_id for tab_id in tab_ids(session) if tab_id in session.machine.browser.opened]


def close_tabs(session: Session, ids: Iterable[str]) -> None:
    """For tidying up, so it works after a stop too, and a tab that has gone already is no fault."""
    wanted = set(ids)
    endpoint = session.machine.browser.running() if wanted else None
    if endpoint is None:
        return
    closing = {tab.id for tab in _running_tabs(session) if tab.id in wanted and not apps.is_ours(tab.title)}
    for tab_id in closing:
        with contextlib.suppress(TruehandError):
            endpoint.close(tab_id)
    with contextlib.suppress(TruehandError):
        session.poll(lambda: closing.isdisjoint(tab_ids(session)), 2)


def _start(session: Session) -> Endpoint:
    browser = session.machine.browser
    # A new window takes the focus, so nobody may be typing.
    with session.holding_input():
        if endpoint := browser.running():
            return endpoint
        app = browser.app()
        Gate(session).authorize(Intent(verb="open", app=app))
        endpoint = browser.start(app, session.checkpoint)
        link = Link(session, endpoint)
        # Where the system lists no windows, they have no pid and none will come.
        session.poll(lambda: link.windows() or any(w.id < 0 for w in session.sight.windows()), START_SECONDS / 4)
        return endpoint


def _running_tabs(session: Session) -> list[Tab]:
    endpoint = session.machine.browser.running()
    with contextlib.suppress(TruehandError):
        return endpoint.tabs() if endpoint else []
    return []


def _current_first(tabs: list[Tab], windows: Sequence[Window]) -> list[Tab]:
    """The port lists a tab that was opened in the background first, so the windows' titles decide."""

    def rank(tab: Tab) -> tuple[int, int]:
        places = (place for place, window in enumerate(windows) if _shows(window, tab))
        return next(((place, -len(tab.title)) for place in places), (len(windows), 0))

    return sorted(tabs, key=rank)


def _shows(window: Window, tab: Tab) -> bool:
    return bool(tab.title) and f"{window.title} ".startswith(f"{tab.title} ")
