"""The macOS desktop, through pyobjc and AX.

Modules import each pyobjc name at the top: pyobjc binds names at first use, which is not safe across threads.
"""

from collections.abc import Mapping

from truehand.errors import TruehandError
from truehand.platforms.base import Platform


def connect(environ: Mapping[str, str]) -> Platform:
    """A missing permission does not fail here, but in each call that needs it: the rest keeps working."""
    from truehand.platforms.macos.apps import MacApps
    from truehand.platforms.macos.ax_tree import AxDialect
    from truehand.platforms.macos.input import MacInput
    from truehand.platforms.macos.pasteboard import MacClipboard
    from truehand.platforms.macos.screen import MacScreen, session
    from truehand.platforms.macos.toplevels import MacToplevels
    from truehand.platforms.native_tree import NativeTree

    if (details := session()) is None:
        raise TruehandError(
            "unavailable", "This process is in no desktop session. Sign in at the screen and start Truehand there."
        )
    input_, toplevels = MacInput(), MacToplevels()
    return Platform(
        name="macos",
        system="macos",
        identity=f"macos-{details.get('kCGSSessionUserIDKey', 0)}",
        screen=MacScreen(),
        input=input_,
        windows=toplevels,
        accessibility=NativeTree(AxDialect(), toplevels.list),
        clipboard=MacClipboard(),
        apps=MacApps(environ),
        close=input_.release_all,
        environ=dict(environ),
    )
