import time

import psutil

from tests.support.waiting import until
from truehand.platforms.atspi import sheets


def test_calc_gives_the_cells_that_show_and_stays_small(desk, tmp_path, monkeypatch):
    book = tmp_path / "book.fods"
    book.write_text(BOOK)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    with desk.run("soffice", profile, "--norestore", "--nologo", book, SAL_USE_VCLPLUGIN="gtk3") as calc:
        # Calc shows its sheet first. Then its toolbars come, and push the sheet down.
        calc.find("button", "Save")
        until(lambda: desk.platform.windows.wait_idle(calc.window(), 1) and calc.nodes() == calc.nodes(), 60)
        far = calc.find("cell", "L3")
        assert far.value == "tea"
        assert calc.find("cell", "B2").value == ""
        assert desk.atspi.refresh(far) == far == calc.find("cell", "L3")
        assert not [node for node in desk.atspi.offscreen(calc.window()) if node.role == "cell"]
        assert ("File", "Save As...") in [entry.path for entry in desk.atspi.menus(calc.window())]

        desk.click(far)
        until(lambda: "L3" in [node.value for node in calc.nodes() if node.role == "textbox"])
        desk.platform.input.type("coffee\n", lambda: None)
        until(lambda: calc.find("cell", "L3").value == "coffee")
        # From here, since the first typing loads whichever fonts and dictionaries are installed.
        process = psutil.Process(calc.window().pid)
        memory, made, start = process.memory_info().rss, far.handle.remote.app.cells_made, time.monotonic()
        for _ in range(7):
            calc.nodes()
        # Cells lapse after 15 s, which may end at any time. Each screenful that is made anew takes 9 MB.
        screenfuls = 1 + (time.monotonic() - start) // 15
        assert process.memory_info().rss - memory < (10 + 10 * screenfuls) * 2**20
        assert far.handle.remote.app.cells_made - made <= screenfuls * 1400

        desk.press("pagedown")
        until(lambda: (names := calc.names("cell")) and "B2" not in names)

        monkeypatch.setattr(sheets, "_MOST_CELLS", 0)
        desk.press("pagedown")
        calc.find("canvas", "Sheet Stock")


def test_a_scaled_qt_app(desk):
    with desk.run("featherpad", "--standalone", QT_SCALE_FACTOR="1.5") as editor:
        desk.atspi.perform(editor.find("textbox", "", "multiline"), "set-value", "Héllo")
        until(lambda: editor.find("textbox", "", "multiline", "focused").value == "Héllo")
        entries = {entry.path: entry for entry in desk.atspi.menus(editor.window())}
        assert entries["File", "New"].shortcut == "ctrl+n"
        assert entries["Options", "Wrap Lines"].checked

        desk.click(editor.find("menuitem", "File"))
        popup = editor.window("popup")
        new = editor.find("menuitem", "New")
        assert new.window == popup.id
        desk.click(new)
        until(lambda: len(editor.names("tab")) == 2)


BOOK = """<?xml version="1.0"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" office:version="1.2"
  xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
  xmlns:x="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
  office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body>
<office:spreadsheet><t:table t:name="Stock">
<t:table-row t:number-rows-repeated="2"><t:table-cell/></t:table-row>
<t:table-row><t:table-cell t:number-columns-repeated="11"/><t:table-cell><x:p>tea</x:p></t:table-cell></t:table-row>
</t:table></office:spreadsheet></office:body></office:document>"""
