"""Runs `scripts/kwin.js` inside KWin for as long as this process needs it. Nothing is installed."""

import asyncio
import contextlib
import json
import secrets
import tempfile
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from dbus_fast import Message

from truehand.errors import TruehandError
from truehand.platforms.dbus import DAEMON, Connection, session_address
from truehand.threads import LoopThread

PROTOCOL = "org_kde_plasma_shell"
"""Only KWin offers it."""

_KWIN = "org.kde.KWin"
_SCRIPTING = (_KWIN, "/Scripting", "org.kde.kwin.Scripting")
_SCRIPT = Path(__file__).parent / "scripts" / "kwin.js"
_ASK_VERSION = '{"action": "version"}'
_ANSWER_SECONDS = 5.0
_KEEP_ALIVE_SECONDS = 10.0  # Qt gives a call up after 25 s, which would end the script.


class KWinScript:
    """The script is loaded at first use, and afresh after any request that it did not answer."""

    def __init__(self, environ: Mapping[str, str]) -> None:
        self._environ = environ
        self._thread = LoopThread("KWin")
        self._one_at_a_time = asyncio.Lock()
        self._name = ""
        self._bus: Connection | None = None
        self._calls: asyncio.Queue[Message] = asyncio.Queue()
        self._waiting_call: Message | None = None
        """The script's call for its next request. Our reply to it is that request."""
        self._keep_alive: asyncio.Task[None] | None = None

    def ask(self, request: str) -> str:
        return self._thread.run(self._ask(request), _ANSWER_SECONDS)

    @cached_property
    def major_version(self) -> int:
        return int(json.loads(self.ask(_ASK_VERSION))["result"])

    def close(self) -> None:
        if self._bus:
            with contextlib.suppress(TruehandError):
                self._thread.run(self._unload(), _ANSWER_SECONDS)
        self._thread.close()

    async def _ask(self, request: str) -> str:
        async with self._one_at_a_time:
            call, self._waiting_call = self._waiting_call, None
            if not (call and self._bus and self._bus.connected):
                call = await self._load()
            assert self._bus
            self._bus.bus.send(Message.new_method_return(call, "s", [request]))
            self._waiting_call = await self._calls.get()
            return str(self._waiting_call.body[0])

    async def _load(self) -> Message:
        """Gives the script's first call. A new connection keeps an earlier script's late answer out."""
        await self._unload()
        bus = self._bus = await Connection.open(session_address(self._environ))
        calls = self._calls = asyncio.Queue()
        try:
            (kwin,) = await bus.call(*DAEMON, "GetNameOwner", "s", [_KWIN])

            def receive(message: Message) -> bool:
                if from_script := (message.sender, message.member) == (kwin, "Next"):
                    calls.put_nowait(message)
                return from_script

            bus.bus.add_message_handler(receive)
            self._name = f"truehand-{secrets.token_hex(4)}"  # KWin frees a name only some time after unloading.
            with tempfile.NamedTemporaryFile("w", suffix=".js", dir=self._environ.get("XDG_RUNTIME_DIR")) as file:
                file.write(f"const TRUEHAND = {json.dumps(bus.bus.unique_name)};\n{_SCRIPT.read_text()}")
                file.flush()
                await bus.call(*_SCRIPTING, "loadScript", "ss", [file.name, self._name])
                # Not the script's own `run`: KWin may give its path to two scripts once another has been unloaded.
                await bus.call(*_SCRIPTING, "start")
                first = await calls.get()
        except (TruehandError, OSError) as error:
            raise TruehandError(
                "unavailable",
                f"KWin does not run Truehand's script, so its windows are unknown: {error}. Set "
                "DBUS_SESSION_BUS_ADDRESS and XDG_RUNTIME_DIR as the desktop has them, or use --virtual.",
            ) from error
        self._keep_alive = self._keep_alive or asyncio.create_task(self._stay_loaded())
        return first

    async def _unload(self) -> None:
        if bus := self._bus:
            self._bus = None
            with contextlib.closing(bus):
                await bus.send(*_SCRIPTING, "unloadScript", "s", [self._name])

    async def _stay_loaded(self) -> None:
        while True:
            await asyncio.sleep(_KEEP_ALIVE_SECONDS)
            with contextlib.suppress(TruehandError, TimeoutError):
                await asyncio.wait_for(self._ask(_ASK_VERSION), _ANSWER_SECONDS)
