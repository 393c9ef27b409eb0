"""Windows on GNOME while Truehand's extension does not run: before `truehand grant`, and until the next login.

Accessibility still tells each app's titles, and which window is active: enough for the rules about which app may be
typed in. It does not tell where a window is, so each is given the whole desktop and no process, and is read by OCR.
"""

import asyncio
import zlib
from collections.abc import Mapping, Sequence

from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.platforms.atspi.items import fetch_all
from truehand.platforms.atspi.remote import Application
from truehand.platforms.atspi.session import Session, responds
from truehand.platforms.atspi.vocabulary import Is
from truehand.platforms.base import Window, Windows
from truehand.platforms.processes import process_name
from truehand.platforms.wayland.outputs import Outputs
from truehand.threads import LoopThread

_LIST_SECONDS = 3.0
_UNKNOWN_ID = -1


class UnplacedWindows:
    """Passes everything to the compositor's own windows, and lists by accessibility while they are unavailable."""

    def __init__(self, compositor: Windows, outputs: Outputs, environ: Mapping[str, str]) -> None:
        self._compositor = compositor
        self._outputs = outputs
        self._thread = LoopThread("Accessibility")
        self._session = Session(environ)
        self._last_seen: dict[str, Sequence[Window]] = {}
        """By app. One that is frozen keeps its windows, so that the rules go on holding for it."""
        self.focus, self.minimize, self.close = compositor.focus, compositor.minimize, compositor.close
        self.maximize, self.restore, self.move = compositor.maximize, compositor.restore, compositor.move
        self.wait_idle = compositor.wait_idle

    def list(self) -> list[Window]:
        try:
            return self._compositor.list()
        except TruehandError as error:
            if error.code != "unavailable":
                raise
            desktop = Box.around(output.monitor.box for output in self._outputs.list())
            try:
                windows = self._thread.run(self._accessible(desktop), _LIST_SECONDS)
            except TruehandError:
                raise error from None
        # It stands for the apps that have no accessibility, and is on top when none of the others is active.
        elsewhere = not any(window.active for window in windows)
        rest = Window(id=_UNKNOWN_ID, title="Other apps", app="", pid=0, box=desktop, frame=desktop, active=elsewhere)
        return sorted([*windows, rest], key=lambda window: not window.active)

    def disconnect(self) -> None:
        self._thread.close()

    async def _accessible(self, desktop: Box) -> Sequence[Window]:
        apps = [app for app in await self._session.applications() if process_name(app.pid) != "gnome-shell"]
        found = await asyncio.gather(*(self._windows_of(app, desktop) for app in apps))
        self._last_seen = {app.bus_name: own for app, own in zip(apps, found, strict=True)}
        return [window for own in found for window in own]

    async def _windows_of(self, app: Application, desktop: Box) -> Sequence[Window]:
        if not await responds(app):
            return self._last_seen.get(app.bus_name, ())
        app_id = app.root.get("Accessible.Name", "")
        return [
            Window(
                id=zlib.crc32(f"{app.bus_name}{top.remote.path}".encode()),
                title=top.name,
                app=process_name(app.pid),
                app_id=await app_id,
                pid=0,
                box=desktop,
                frame=desktop,
                active=bool(top.states & Is.ACTIVE),
            )
            for top in await fetch_all(await app.root.children())
            if top.showing
        ]
