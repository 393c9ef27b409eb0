"""A stand-in for xdg-desktop-portal, written from its published D-Bus interfaces, on a private session bus.

It covers what the real one in `gnome.py` is too old for: restore tokens and the clipboard. It gives no pictures.
"""

import asyncio
import os

from dbus_fast import Message, MessageType, Variant, unpack_variants
from dbus_fast.aio import MessageBus

from truehand.platforms.dbus import session_address
from truehand.threads import LoopThread

_PATH = "/org/freedesktop/portal/desktop"
_PREFIX = "org.freedesktop.portal."
_SIGNATURES = {
    "RemoteDesktop.CreateSession": "a{sv}",
    "RemoteDesktop.SelectDevices": "oa{sv}",
    "RemoteDesktop.Start": "osa{sv}",
    "RemoteDesktop.NotifyPointerMotion": "oa{sv}dd",
    "RemoteDesktop.NotifyPointerMotionAbsolute": "oa{sv}udd",
    "RemoteDesktop.NotifyPointerButton": "oa{sv}iu",
    "RemoteDesktop.NotifyPointerAxisDiscrete": "oa{sv}ui",
    "RemoteDesktop.NotifyKeyboardKeycode": "oa{sv}iu",
    "RemoteDesktop.NotifyKeyboardKeysym": "oa{sv}iu",
    "ScreenCast.SelectSources": "oa{sv}",
    "Clipboard.RequestClipboard": "oa{sv}",
    "Clipboard.SetSelection": "oa{sv}",
    "Clipboard.SelectionWrite": "ou",
    "Clipboard.SelectionWriteDone": "oub",
    "Clipboard.SelectionRead": "os",
}
NODE = 57


class PortalStandIn:
    def __init__(self, environ):
        self.answer = "share"
        """What the person does at a prompt: share, view, cancel or ignore."""
        self.has_clipboard = True
        self.prompts = 0
        self.notified = []
        self._tokens = set()
        self._thread = LoopThread("The portal's stand-in")
        self._thread.run(self._serve(session_address(environ)), 20)

    def close(self):
        self._thread.run(self._leave(), 20)
        self._thread.close()

    def stop_sharing(self):
        self._signal(self._session, "Session", "Closed", "a{sv}", [{}])

    def copy(self, kind, content):
        """As another app."""
        self._content = content
        options = {"mime_types": Variant("as", [kind]), "session_is_owner": Variant("b", False)}
        self._signal(_PATH, "Clipboard", "SelectionOwnerChanged", "oa{sv}", [self._session, options])

    def paste(self):
        """As another app."""
        reader, self._writer = os.pipe()
        self._signal(_PATH, "Clipboard", "SelectionTransfer", "osu", [self._session, self._offered[0], 1])
        with os.fdopen(reader, "rb") as pipe:
            return pipe.read()

    async def _serve(self, address):
        self._loop = asyncio.get_running_loop()
        self._bus = await MessageBus(address, negotiate_unix_fd=True).connect()
        self._bus.add_message_handler(self._handle)
        await self._bus.request_name(_PREFIX + "Desktop")

    async def _leave(self):
        await self._bus.release_name(_PREFIX + "Desktop")
        self._bus.disconnect()

    def _signal(self, path, interface, member, signature, body):
        signal = Message.new_signal(path, _PREFIX + interface, member, signature, body)
        signal.destination = self._client
        self._loop.call_soon_threadsafe(self._bus.send, signal)

    def _handle(self, call):
        if call.message_type is not MessageType.METHOD_CALL:
            return None
        name = f"{call.interface.removeprefix(_PREFIX)}.{call.member}"
        if _SIGNATURES.get(name) != call.signature or (name.startswith("Clipboard") and not self.has_clipboard):
            return Message.new_error(call, "org.freedesktop.DBus.Error.UnknownMethod", f"No such method: {name}")
        self._client = call.sender
        values = unpack_variants(call.body)
        if call.member in ("CreateSession", "SelectDevices", "SelectSources", "Start"):
            return self._request(call, values[-1])
        if call.member.startswith("Notify"):
            self.notified.append((call.member.removeprefix("Notify"), *values[2:]))
        elif call.member == "SetSelection":
            self._offered = values[1]["mime_types"]
        elif call.member == "SelectionWrite":
            return self._hand_over(call, self._writer)
        elif call.member == "SelectionRead":
            reader, writer = os.pipe()
            os.write(writer, self._content)
            os.close(writer)
            return self._hand_over(call, reader)
        return Message.new_method_return(call)

    def _hand_over(self, call, descriptor):
        sent = self._bus.send(Message.new_method_return(call, "h", [0], [descriptor]))
        sent.add_done_callback(lambda _: os.close(descriptor))
        return True

    def _request(self, call, options):
        sender = call.sender[1:].replace(".", "_")
        handle = f"{_PATH}/request/{sender}/{options['handle_token']}"
        outcome, results = 0, {}
        if call.member == "CreateSession":
            self._session = f"{_PATH}/session/{sender}/{options['session_handle_token']}"
            results = {"session_handle": Variant("s", self._session)}
        elif call.member == "SelectDevices":
            self._devices = options
        elif call.member == "Start":
            outcome, results = self._start()
        if outcome is not None:
            self._signal(handle, "Request", "Response", "ua{sv}", [outcome, results])
        return Message.new_method_return(call, "o", [handle])

    def _start(self):
        if self._devices.get("restore_token") in self._tokens:
            self._tokens.remove(self._devices["restore_token"])  # It works once.
        else:
            self.prompts += 1
            if self.answer in ("cancel", "ignore"):
                return 1 if self.answer == "cancel" else None, {}
        results = {
            "devices": Variant("u", self._devices["types"] if self.answer == "share" else 0),
            "streams": Variant("a(ua{sv})", [[NODE, {"position": Variant("(ii)", [0, 0])}]]),
            "clipboard_enabled": Variant("b", self.has_clipboard),
        }
        if self._devices.get("persist_mode") == 2:
            results["restore_token"] = Variant("s", os.urandom(8).hex())
            self._tokens.add(results["restore_token"].value)
        return 0, results
