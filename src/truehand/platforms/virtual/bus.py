"""Configures a virtual desktop's own session bus."""

import re
from collections.abc import Mapping
from html import escape
from pathlib import Path
from urllib.parse import quote

from truehand.platforms.freedesktop.entries import data_folders

# Services that would stall an app's start, mount folders, ask for a password, or write beside the user's own copy.
_LEFT_OUT = re.compile(
    r"portal|vfs|systemd|secret|keyring|kwallet|tracker|localsearch|dconf|screensaver|gnome\.shell|plasma|kded|kglobal",
    re.IGNORECASE,
)

_CONFIG = """<busconfig>
  <type>session</type>
  <listen>{address}</listen>
  <auth>EXTERNAL</auth>
  <servicedir>{services}</servicedir>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/>
    <allow eavesdrop="true"/>
    <allow own="*"/>
  </policy>
  <limit name="max_replies_per_connection">50000</limit>
  <limit name="max_match_rules_per_connection">50000</limit>
</busconfig>
"""


def bus_address(scratch: Path) -> str:
    return "unix:path=" + quote(str(scratch / "run" / "bus"))


def write_bus_config(scratch: Path, environ: Mapping[str, str]) -> Path:
    services = scratch / "services"
    services.mkdir()
    for folder in data_folders(environ):
        for service in folder.glob("dbus-1/services/*.service"):
            link = services / service.name
            if not _LEFT_OUT.search(service.name) and not link.is_symlink():
                link.symlink_to(service)
    config = scratch / "bus.xml"
    config.write_text(_CONFIG.format(address=bus_address(scratch), services=escape(str(services))), encoding="utf-8")
    return config
