"""A private X11 desktop. Its apps have the user's own files and rights, unless it is a sandbox."""

import contextlib
import dataclasses

from truehand.errors import TruehandError
from truehand.platforms import x11
from truehand.platforms.base import Platform, SandboxOptions
from truehand.platforms.virtual.sandbox import SandboxedSession
from truehand.platforms.virtual.session import VirtualSession

_SMALLEST, _LARGEST = 100, 10_000


def start(width: int, height: int, options: SandboxOptions | None = None) -> Platform:
    if not (min(width, height) >= _SMALLEST and max(width, height) <= _LARGEST):
        raise TruehandError(
            "bad_arguments", f"Each side of a desktop is {_SMALLEST} to {_LARGEST:,} pixels, not {width}x{height}."
        )
    with contextlib.ExitStack() as cleanup:
        sandbox = SandboxedSession(options) if options else None
        session = cleanup.enter_context(contextlib.closing(sandbox or VirtualSession()))
        environ = session.start(width, height)
        platform = x11.connect(environ, scratch=session.scratch, spawn=session.spawn, sandbox=sandbox)
        cleanup.callback(platform.close)
        return dataclasses.replace(platform, close=cleanup.pop_all().close)
