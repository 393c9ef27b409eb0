"""The locker and logind are stand-ins on the virtual desktop's own bus."""

import asyncio
import contextlib

import pytest
from dbus_fast import Message, Variant
from dbus_fast.aio import MessageBus

from truehand.platforms.freedesktop.lock import SessionLock


@pytest.mark.parametrize(
    ("name", "path", "reply"),
    [
        ("org.gnome.ScreenSaver", "/org/gnome/ScreenSaver", lambda locked: ("b", [locked])),
        (
            "org.freedesktop.login1",
            "/org/freedesktop/login1/session/_312",
            lambda locked: ("v", [Variant("b", locked)]),
        ),
    ],
)
def test_the_lock_is_what_the_locker_or_logind_says(platform, name, path, reply):
    address = platform.environ["DBUS_SESSION_BUS_ADDRESS"]
    environ = {"DBUS_SESSION_BUS_ADDRESS": address, "DBUS_SYSTEM_BUS_ADDRESS": address, "XDG_SESSION_ID": "12"}
    states = iter((True, False))

    def answer(call):
        return Message.new_method_return(call, *reply(next(states))) if call.path == path else None

    async def ask_twice(lock):
        bus = await MessageBus(address).connect()
        bus.add_message_handler(answer)
        await bus.request_name(name)
        answers = [await asyncio.to_thread(lock.locked) for _ in range(2)]
        bus.disconnect()
        await bus.wait_for_disconnect()
        return answers

    with contextlib.closing(SessionLock(environ)) as lock:
        assert not lock.locked()
        assert asyncio.run(ask_twice(lock)) == [True, False]


def test_without_a_bus_the_screen_counts_as_unlocked(tmp_path):
    with contextlib.closing(SessionLock({"DBUS_SESSION_BUS_ADDRESS": f"unix:path={tmp_path}/none"})) as lock:
        assert not lock.locked()
