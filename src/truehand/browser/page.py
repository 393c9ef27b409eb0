"""One tab: loading it, and sending it input that it cannot tell from a person's."""

import contextlib
import re
from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple, TypeVar

from playwright import async_api as playwright

from truehand.browser.automation import ANSWER_SECONDS, Automation, Dialog, reason
from truehand.errors import TruehandError
from truehand.names import quoted

_RESPONSE_SECONDS = 30.0
_INPUT_SECONDS = ANSWER_SECONDS
_PARSE_SECONDS = 10.0
_LOAD_SECONDS = 2.0
_ALIVE_SECONDS = 3.0
_MOST_KEYSTROKES = 64

_Result = TypeVar("_Result")


class DialogOpen(TruehandError):
    def __init__(self, dialog: Dialog) -> None:
        super().__init__("covered", str(dialog), {"dialog": dialog._asdict()})


class Load(NamedTuple):
    has_page: bool
    trouble: str = ""


class Page:
    def __init__(self, automation: Automation, raw: playwright.Page, checkpoint: Callable[[], None]) -> None:
        self._automation = automation
        self._checkpoint = checkpoint
        self.raw = raw

    @property
    def dialog(self) -> Dialog | None:
        return self._automation.dialog(self.raw)

    @property
    def is_usable(self) -> bool:
        """Not if it asks something, has crashed or is stuck in a script."""
        try:
            return bool(self.ask(self.raw.evaluate("true"), _ALIVE_SECONDS))
        except TruehandError as error:
            self._checkpoint()
            return error.code == "stale"

    def require_no_dialog(self) -> None:
        if dialog := self.dialog:
            raise DialogOpen(dialog)

    def ask(self, work: Coroutine[Any, Any, _Result], seconds: float = ANSWER_SECONDS) -> _Result:
        """A page answers nothing while its dialog is open, so that ends the wait."""

        def checkpoint() -> None:
            self._checkpoint()
            self.require_no_dialog()

        return self._automation.wait(work, checkpoint, seconds)

    def send(self, work: Coroutine[Any, Any, object]) -> None:
        """Input that opens a dialog, or closes its tab, has arrived."""
        try:
            self.ask(work, _INPUT_SECONDS)
        except DialogOpen:
            pass
        except TruehandError as error:
            if error.code == "timeout":
                self._checkpoint()
                raise TruehandError(
                    "timeout",
                    f"The input was sent, and the page has been busy with it for {_INPUT_SECONDS:g} s. "
                    "Do not send it again: wait, and then look at what it did.",
                ) from None
            if error.code != "unavailable" or not self.raw.is_closed():
                raise

    def focus(self) -> None:
        """Show the tab, and take the keys away from the address bar."""
        self.send(self.raw.bring_to_front())

    def load(self, url: str) -> Load:
        with contextlib.suppress(DialogOpen):
            return self.ask(self._load(url), _RESPONSE_SECONDS + _PARSE_SECONDS + _LOAD_SECONDS + 1)
        return Load(False, "a dialog holds it up")

    def follow(self) -> None:
        """If the input just sent began a navigation, wait for its page. A slow server is no fault of the input."""

        async def arrive() -> None:
            # A form is submitted in a later task. From then until the new page comes, the tab answers nothing.
            with contextlib.suppress(playwright.Error):
                await self.raw.evaluate("new Promise((done) => { setTimeout(done); })")
                await self.raw.evaluate("true")
            await self._await_content()

        try:
            self.ask(arrive(), _RESPONSE_SECONDS)
        except TruehandError:
            self._checkpoint()

    def hover(self, x: float, y: float) -> None:
        self.ask(self.raw.mouse.move(x, y))

    def click(self, x: float, y: float) -> None:
        self.send(self.raw.mouse.click(x, y))

    def press(self, key: str) -> None:
        self.send(self.raw.keyboard.press(key))

    def type(self, text: str, new_line: Callable[[], None] | None = None) -> None:
        """Short text goes key by key, for pages that listen to keys. Nothing in it can press a button."""
        for part in text if len(text) <= _MOST_KEYSTROKES else filter(None, re.split("(\n)", text)):
            self._checkpoint()
            if self.dialog:
                return
            if part == "\n" and new_line:
                new_line()
            elif len(part) == 1 and not part.isspace():
                self.send(self.raw.keyboard.type(part))
            else:
                self.send(self.raw.keyboard.insert_text(part))

    async def _load(self, url: str) -> Load:
        try:
            response = await self.raw.goto(url, wait_until="commit", timeout=_RESPONSE_SECONDS * 1000)
        except playwright.TimeoutError:
            raise TruehandError("timeout", f"{quoted(url)} did not answer in {_RESPONSE_SECONDS:g} s.") from None
        except playwright.Error as error:
            if "Download is starting" in error.message:
                return Load(False, "it is a file, which the browser began to download")
            cause = re.search(r"net::\w+", error.message)
            raise TruehandError(
                "failed",
                f"{quoted(url)} did not load: {cause[0] if cause else quoted(reason(error))}. Check the address.",
            ) from None
        if not await self._await_content():
            return Load(False, "it is still loading")
        # One slow image must not hold up a page that can be used.
        with contextlib.suppress(playwright.TimeoutError):
            await self.raw.wait_for_load_state("load", timeout=_LOAD_SECONDS * 1000)
        return Load(True, f"the server answered HTTP {response.status}" if response and response.status >= 400 else "")

    async def _await_content(self) -> bool:
        try:
            await self.raw.wait_for_load_state("domcontentloaded", timeout=_PARSE_SECONDS * 1000)
        except playwright.TimeoutError:
            return False
        return True
