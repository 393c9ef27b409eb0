"""Playwright on a thread of its own. Callers wait for it in slices, so a stop or a dialog always ends the wait."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple, TypeVar

from playwright import async_api as playwright

from truehand import threads
from truehand.browser import listening
from truehand.browser.activity import Activity
from truehand.browser.endpoint import Endpoint
from truehand.errors import TruehandError
from truehand.names import quoted

ANSWER_SECONDS = 15.0
_START_SECONDS = 30.0
_CLOSED = "has been closed"

_Result = TypeVar("_Result")


class Dialog(NamedTuple):
    kind: str
    message: str

    def __str__(self) -> str:
        kind = "leave-this-page" if self.kind == "beforeunload" else self.kind
        return (
            f"A JavaScript {kind} dialog is open{f': {quoted(self.message, 300)}' if self.message else ''}. "
            "The page is halted until you answer it with smart_click or key_press."
        )


class Automation:
    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._thread = threads.LoopThread("The browser")
        self._started = self._thread.submit(_start_playwright())
        self._connection: tuple[Endpoint, asyncio.Task[_Connection]] | None = None
        self._dialogs: dict[playwright.Page, Dialog] = {}
        self.has_died = False
        """Playwright's own process has gone, and another `Automation` is needed."""

    def wait(
        self, work: Coroutine[Any, Any, _Result], checkpoint: Callable[[], None], seconds: float = ANSWER_SECONDS
    ) -> _Result:
        late = (
            f"The browser did not answer in {seconds:g} s. A page may be busy, or show a dialog: "
            "look with read_screen, and answer it with smart_click."
        )
        try:
            return threads.wait(self._thread.submit(work), checkpoint, seconds=seconds, if_late=late)
        except playwright.Error as error:
            if _CLOSED in error.message:
                self.has_died = not self.wait(self._answers(), checkpoint)
            raise fault(error) from None

    def page(self, endpoint: Endpoint, tab_id: str, checkpoint: Callable[[], None]) -> playwright.Page:
        async def find() -> playwright.Page:
            return await (await self._connected(endpoint)).page(tab_id)

        self.wait(self._playwright(), checkpoint, _START_SECONDS)
        return self.wait(find(), checkpoint)

    def dialog(self, page: playwright.Page) -> Dialog | None:
        return self._dialogs.get(page)

    def close(self) -> None:
        async def stop() -> None:
            await (await self._playwright()).stop()

        with contextlib.suppress(TruehandError):
            self.wait(stop(), lambda: None, 5)
        self._thread.close()

    async def _playwright(self) -> playwright.Playwright:
        return await asyncio.shield(asyncio.wrap_future(self._started))

    async def _answers(self) -> bool:
        try:
            await (await (await self._playwright()).request.new_context()).dispose()
        except playwright.Error:
            return False
        return True

    async def _connected(self, endpoint: Endpoint) -> "_Connection":
        if self._connection is None or self._connection[0] != endpoint or _is_lost(self._connection[1]):
            self._dialogs.clear()
            self._connection = endpoint, asyncio.create_task(self._connect(endpoint))
        # A dialog that was open before we came holds this up. It then goes on, for the next caller.
        return await asyncio.shield(self._connection[1])

    async def _connect(self, endpoint: Endpoint) -> "_Connection":
        # By default Playwright takes over the downloads, the colour scheme and the focus of every tab.
        chromium = (await self._playwright()).chromium
        browser = await chromium.connect_over_cdp(endpoint.socket_url, no_defaults=True, timeout=0)
        context = browser.contexts[0]
        # With no listener, Playwright would answer dialogs itself.
        context.on("dialog", self._on_dialog)
        context.on("dialogclosed", self._on_dialog_closed)
        await listening.listen(browser, self._activity)
        return _Connection(browser)

    def _on_dialog(self, dialog: playwright.Dialog) -> None:
        if dialog.page:
            self._dialogs[dialog.page] = Dialog(dialog.type, dialog.message)

    def _on_dialog_closed(self, dialog: playwright.Dialog) -> None:
        if dialog.page:
            self._dialogs.pop(dialog.page, None)


class _Connection:
    def __init__(self, browser: playwright.Browser) -> None:
        self.browser = browser
        self._pages: dict[str, playwright.Page] = {}

    async def page(self, tab_id: str) -> playwright.Page:
        """Playwright hears of a new tab a little after the port lists it."""
        context = self.browser.contexts[0]
        self._pages = {known: page for known, page in self._pages.items() if not page.is_closed()}
        while tab_id not in self._pages:
            if not self.browser.is_connected():
                raise TruehandError("unavailable", "The browser has closed. Try again, and it is started anew.")
            unknown = [page for page in context.pages if page not in self._pages.values()]
            for page in unknown:
                with contextlib.suppress(playwright.Error):
                    session = await context.new_cdp_session(page)
                    self._pages[(await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]] = page
            await asyncio.sleep(0 if tab_id in self._pages else 0.01)
        return self._pages[tab_id]


async def _start_playwright() -> playwright.Playwright:
    # Work that a caller stopped waiting for may fail later, and nobody need hear of it.
    asyncio.get_running_loop().set_exception_handler(lambda loop, context: None)
    return await playwright.async_playwright().start()


def _is_lost(connecting: asyncio.Task[_Connection]) -> bool:
    return connecting.done() and bool(connecting.exception() or not connecting.result().browser.is_connected())


def reason(error: playwright.Error) -> str:
    """Without the name of Playwright's method, and its log."""
    first = error.message.partition("\n")[0]
    return first.partition(": ")[2] or first


def fault(error: playwright.Error) -> TruehandError:
    said = reason(error)
    if _CLOSED in said:
        return TruehandError("unavailable", "The tab or the browser has closed. Try again.")
    if "crashed" in said:
        return TruehandError("failed", "The page has crashed. Load it again with navigate_browser.")
    if "context was destroyed" in said or "detached" in said:
        return TruehandError("stale", "The page was replaced just then. Look at it again.")
    return TruehandError("failed", f"The browser says {quoted(said, 300)}.")
