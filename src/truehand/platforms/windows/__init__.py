"""The Windows desktop, through Win32 and UI Automation."""

from collections.abc import Mapping

from truehand.platforms.base import Platform
from truehand.platforms.native_tree import NativeTree
from truehand.platforms.windows import session
from truehand.platforms.windows.apps import WindowsApps
from truehand.platforms.windows.clipboard import WindowsClipboard
from truehand.platforms.windows.input import WindowsInput
from truehand.platforms.windows.screen import WindowsScreen, claim_physical_pixels
from truehand.platforms.windows.toplevels import WindowsToplevels
from truehand.platforms.windows.uia import UiaDialect


def connect(environ: Mapping[str, str]) -> Platform:
    claim_physical_pixels()
    input_, toplevels = WindowsInput(), WindowsToplevels()
    return Platform(
        name="windows",
        system="windows",
        identity=session.identity(),
        screen=WindowsScreen(),
        input=input_,
        windows=toplevels,
        accessibility=NativeTree(UiaDialect(), toplevels.list),
        clipboard=WindowsClipboard(),
        apps=WindowsApps(environ),
        close=input_.release_all,
        environ=dict(environ),
    )
