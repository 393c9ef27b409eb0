"""`AsyncDesktop`: each verb of `Desktop` on a worker thread, with a stop of its own."""

import copy
import functools
import threading
from collections.abc import Callable, Coroutine, Generator
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import anyio
import anyio.to_thread

from truehand.desktop.api import Names
from truehand.library.desktop import Desktop
from truehand.settings import Approve

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


def _awaitable(
    method: Callable[Concatenate[Desktop, _Parameters], _Result],
) -> Callable[Concatenate["AsyncDesktop", _Parameters], Coroutine[Any, Any, _Result]]:
    @functools.wraps(method)
    async def verb(self: "AsyncDesktop", /, *args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        return await self._on_a_thread(lambda desktop: method(desktop, *args, **kwargs))

    return verb


class AsyncDesktop:
    """`Desktop` for asyncio and trio: the same verbs, awaited. It connects at `async with`, `await` or first use.

    Cancelling a verb stops its input. The cancellation goes on only when no more is sent and no key is held.
    """

    def __init__(
        self, *, approve: Approve | None = None, allow: Names | None = None, deny_apps: Names | None = None
    ) -> None:
        """The arguments are those of `Desktop`."""
        self._connect = functools.partial(Desktop, approve=approve, allow=allow, deny_apps=deny_apps)
        self._connecting = threading.Lock()
        self._desktop: Desktop | None = None

    @classmethod
    def virtual(cls, **options: Any) -> Self:
        """A private desktop on Linux. The arguments are those of `Desktop.virtual`."""
        desktop = cls()
        desktop._connect = functools.partial(Desktop.virtual, **options)
        return desktop

    async def close(self) -> None:
        """Disconnect. A virtual desktop ends, with its apps. Closing twice does no harm."""
        if self._desktop:
            with anyio.CancelScope(shield=True):
                await anyio.to_thread.run_sync(self._desktop.close)

    async def __aenter__(self) -> Self:
        try:
            await self._on_a_thread(lambda desktop: None)
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def __await__(self) -> Generator[Any, None, Self]:
        return self.__aenter__().__await__()

    screenshot = _awaitable(Desktop.screenshot)
    elements = _awaitable(Desktop.elements)
    find = _awaitable(Desktop.find)
    read = _awaitable(Desktop.read)
    table = _awaitable(Desktop.table)
    windows = _awaitable(Desktop.windows)
    click = _awaitable(Desktop.click)
    hover = _awaitable(Desktop.hover)
    scroll = _awaitable(Desktop.scroll)
    drag = _awaitable(Desktop.drag)
    type = _awaitable(Desktop.type)
    set_value = _awaitable(Desktop.set_value)
    press = _awaitable(Desktop.press)
    open_app = _awaitable(Desktop.open_app)
    launch = _awaitable(Desktop.launch)
    navigate = _awaitable(Desktop.navigate)
    focus = _awaitable(Desktop.focus)
    minimize = _awaitable(Desktop.minimize)
    read_clipboard = _awaitable(Desktop.read_clipboard)
    write_clipboard = _awaitable(Desktop.write_clipboard)
    check = _awaitable(Desktop.check)
    wait_for = _awaitable(Desktop.wait_for)
    tools = _awaitable(Desktop.tools)
    call = _awaitable(Desktop.call)

    async def _on_a_thread(self, work: Callable[[Desktop], _Result]) -> _Result:
        stop, running = threading.Event(), threading.Lock()

        def run() -> _Result:
            with running:
                if stop.is_set():
                    raise InterruptedError  # Cancelled before it began, so nobody hears this.
                with self._connecting:
                    self._desktop = self._desktop or self._connect()
                # A copy shares the connection and the view, and differs only in what stops it.
                desktop = copy.copy(self._desktop)
                desktop._stop = stop
                return work(desktop)

        def await_its_end() -> None:
            with running:
                pass

        try:
            return await anyio.to_thread.run_sync(run, abandon_on_cancel=True)
        except anyio.get_cancelled_exc_class():
            stop.set()
            with anyio.CancelScope(shield=True):
                await anyio.to_thread.run_sync(await_its_end)
            raise
