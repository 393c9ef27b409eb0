"""Large real applications, each opened on a document and maximised. None of them can reach a network."""

import os

from pptx import Presentation

from tests.support.waiting import until

_OFFICE_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
  <prop oor:name="ShowTipOfTheDay"><value>false</value></prop>
  <prop oor:name="FirstRun"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion"><value>99.9</value></prop></item>
</oor:items>"""
_OFFICE_DOCUMENT = """<?xml version="1.0"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" office:version="1.2"
  xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns:x="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
  office:mimetype="application/vnd.oasis.opendocument.{kind}">
<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"""
_DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" width="600" height="400">
<rect x="60" y="60" width="200" height="120" fill="teal"/><circle cx="420" cy="260" r="80" fill="orange"/></svg>"""
_FIREFOX_SETTINGS = {
    "browser.shell.checkDefaultBrowser": "false",
    "browser.aboutwelcome.enabled": "false",
    "browser.startup.homepage_override.mstone": '"ignore"',
    "datareporting.policy.dataSubmissionEnabled": "false",
    "browser.preonboarding.enabled": "false",
    "termsofuse.bypassNotification": "true",
    "accessibility.force_disabled": "-1",
}
OFFLINE = ("unshare", "-n", *([] if os.geteuid() == 0 else ["--map-current-user"]))


def calc(bench, folder, rows=30):
    cells = (
        "".join(f"<t:table-cell><x:p>r{row}c{column}</x:p></t:table-cell>" for column in range(6))
        for row in range(rows)
    )
    table = "".join(f"<t:table-row>{row}</t:table-row>" for row in cells)
    return office(bench, folder / "stock.fods", "spreadsheet", f'<t:table t:name="Stock">{table}</t:table>')


def writer(bench, folder):
    body = "".join(f"<x:p>Order {n} of {n * 37} crates leaves the depot on day {n * 3}.</x:p>" for n in range(1, 90))
    return office(bench, folder / "letter.fodt", "text", body)


def impress(bench, folder, titles, table=()):
    deck = Presentation()
    for title in titles:
        deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = title
    if table:
        cells = (
            deck.slides[0].shapes.add_table(1, len(table), 500_000, 5_800_000, 4_000_000, 400_000).table.iter_cells()
        )
        for cell, text in zip(cells, table, strict=True):
            cell.text = text
    deck.save(folder / "deck.pptx")
    return office(bench, folder / "deck.pptx")


def inkscape(bench, folder):
    (folder / "drawing.svg").write_text(_DRAWING)
    profile = f"INKSCAPE_PROFILE_DIR={folder / 'inkscape'}"
    return _open(bench, "drawing", "env", profile, "inkscape", folder / "drawing.svg")


def gimp(bench, path):
    return _open(bench, path.stem, "env", f"GIMP2_DIRECTORY={path.with_name('gimp')}", "gimp", "-s", "-n", path)


def firefox(bench, folder, page):
    profile = folder / "firefox"
    profile.mkdir()
    (profile / "user.js").write_text("".join(f'user_pref("{k}", {v});\n' for k, v in _FIREFOX_SETTINGS.items()))
    command = ("env", f"HOME={profile}", "firefox-esr", "--no-remote", "--profile", profile, page.as_uri())
    return _open(bench, page.stem.capitalize(), *command)


def chromium(bench, folder, page):
    flags = ("--no-sandbox", "--test-type", "--no-first-run", "--disable-gpu", "--password-store=basic")
    profile = f"--user-data-dir={folder / 'chromium'}"
    command = ("chromium", profile, "--force-renderer-accessibility", *flags, page.as_uri())
    return _open(bench, page.stem.capitalize(), *command)


def office(bench, path, kind=None, body=None):
    if kind:
        path.write_text(_OFFICE_DOCUMENT.format(kind=kind, body=body))
    profile = path.with_name("office")
    (profile / "user").mkdir(parents=True, exist_ok=True)
    (profile / "user" / "registrymodifications.xcu").write_text(_OFFICE_SETTINGS)
    flags = (f"-env:UserInstallation={profile.as_uri()}", "--norestore", "--nologo")
    return _open(bench, path.name, "env", "SAL_USE_VCLPLUGIN=gtk3", "soffice", *flags, path)


def _open(bench, title, *command):
    window = bench.launch(*OFFLINE, *command, title=title)
    screen = bench.platform.screen.monitors()[0].box
    place = ("windowmove", window.id, 0, 0, "windowsize", window.id, screen.width - 2, screen.height - 26)
    bench.platform.apps.launch(["xdotool", *map(str, place)])
    window = until(
        lambda: next((w for w in bench.windows() if w.id == window.id and w.box.area > 0.9 * screen.area), 0)
    )
    until(lambda: bench.platform.windows.wait_idle(window, 1), 60)
    return window
