"""How each app is started, with a profile that has no first-run dialogs. It is the default profile, so an app that a
player starts has it too.
"""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.work.apps import site
from benchmarks.work.tasks.task import HOME, STOCK
from tests.support.probes import SYSTEM_PYTHON

_LIBREOFFICE = {
    "Office.Common/Misc": {"FirstRun": "false", "ShowTipOfTheDay": "false"},
    "Setup/Product": {"ooSetupLastVersion": "99.9", "LastTimeDonateShown": "4000000000",
                      "LastTimeGetInvolvedShown": "4000000000"},
    "Setup/Office": {"ooSetupInstCompleted": "true"},
}  # fmt: skip
_FIREFOX = {
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.translations.enable": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.manage-offline-status": False,
    "security.sandbox.warn_unprivileged_namespaces": False,
    "termsofuse.bypassNotification": True,
    "toolkit.telemetry.reportingpolicy.firstRun": False,
}
_CHROMIUM = {"credentials_enable_service": False, "autofill": {"profile_enabled": False}}
# The debugging port is for whichever way can use it.
_CHROMIUM_FLAGS = ("--remote-debugging-port=9223", "--test-type", "--disable-gpu", "--password-store=basic")


class App(NamedTuple):
    name: str
    command: Callable[[str], list[str]]
    """For a path under the home folder, or of the web app."""
    title: str = ""
    """A part of its window's title, if that is not the file's name."""


def _config() -> Path:
    return Path(os.environ["XDG_CONFIG_HOME"])


def _opening(*command: str) -> Callable[[str], list[str]]:
    return lambda path: [*command, str(HOME / path)]


def _office(path: str) -> list[str]:
    profile = (_config() / "libreoffice/4").as_uri()
    return ["soffice", f"-env:UserInstallation={profile}", "--nologo", "--norestore", str(HOME / path)]


def _chromium(page: str) -> list[str]:
    return ["chromium", f"--user-data-dir={_config() / 'chromium'}", *_CHROMIUM_FLAGS, site.URL + page]


def _firefox(page: str) -> list[str]:
    return ["firefox-esr", "--profile", str(_config() / "firefox"), site.URL + page]


def _stockroom(_: str) -> list[str]:
    return [SYSTEM_PYTHON, str(Path(__file__).with_name("stockroom.py")), str(HOME / STOCK)]


APPS = {
    "calc": App("LibreOffice Calc", _office),
    "writer": App("LibreOffice Writer", _office),
    "impress": App("LibreOffice Impress", _office),
    "gimp": App("GIMP", _opening("gimp", "--no-splash")),
    "inkscape": App("Inkscape", _opening("inkscape")),
    "firefox": App("Firefox", _firefox, site.NAME),
    "chromium": App("Chromium", _chromium, site.NAME),
    "pdf": App("the PDF viewer", _opening("evince")),
    "files": App("the file manager", _opening("pcmanfm")),
    "database": App("DB Browser for SQLite", _opening("sqlitebrowser")),
    "stockroom": App("Stockroom", _stockroom, "Stockroom"),
}


def prepare_profiles(config: Path) -> None:
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, values in _LIBREOFFICE.items()
        for name, value in values.items()
    )
    profiles = {
        "libreoffice/4/user/registrymodifications.xcu": (
            f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
        ),
        "firefox/user.js": "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _FIREFOX.items()),
        "chromium/Default/Preferences": json.dumps(_CHROMIUM),
        "libfm/libfm.conf": "[ui]\nshow_thumbnail=0\n",
        "sqlitebrowser/sqlitebrowser.conf": "[checkversion]\nenabled=false\n",
    }
    for name, text in profiles.items():
        (config / name).parent.mkdir(parents=True, exist_ok=True)
        (config / name).write_text(text)
