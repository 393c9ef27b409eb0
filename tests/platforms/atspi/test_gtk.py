import pytest

from tests.support.waiting import until
from truehand.errors import TruehandError
from truehand.platforms.atspi import AtSpi


@pytest.fixture(scope="class", params=[3, 4], ids=["gtk3", "gtk4"])
def form(request, desk):
    with desk.form(request.param) as form:
        form.find("button", "Save")
        yield form


@pytest.fixture(scope="class")
def gtk3(desk):
    with desk.form(3) as form:
        form.find("button", "Save")
        yield form


class TestBothVersions:
    def test_fields_have_their_labels_and_values(self, form):
        assert form.find("textbox", "Full name", "editable").value == "Ada"
        assert form.find("spinbutton", "Copies").value == "3"

    def test_a_password_is_never_read(self, desk, form):
        field = form.find("textbox", "Passphrase", "password")
        assert field.value is None
        assert desk.atspi.refresh(field).value is None
        assert "hunter2" not in repr(form.nodes())

    def test_states(self, form):
        states = {node.name: node.states for node in form.nodes()}
        assert "checked" in states["Remember"] & states["Bold"]
        assert "disabled" in states["Locked"] - states["Save"]
        assert "collapsed" in states["Details"]
        assert "selected" in states["First"] - states["Second"]

    def test_scaffolding_is_left_out(self, form):
        assert form.names("text") == ["Full name"]
        assert not [node.name for node in form.nodes() if node.name.startswith("Gtk")]

    def test_a_spinner_and_a_drawing_are_marked(self, form):
        assert form.names("progressbar")
        assert (90, 90) in [node.box[2:] for node in form.nodes() if node.role == "canvas"]

    def test_a_long_text_is_cut_in_a_read_and_whole_on_refresh(self, desk, form):
        view = form.find("textbox", "", "multiline")
        assert "editable" not in view.states
        assert len(view.value) == 2000
        assert desk.atspi.refresh(view).value == "Terms apply\n" * 400

    def test_a_scrolled_view_cuts_what_it_holds(self, desk, form):
        steps = [node for node in form.nodes() if node.name.startswith("Step")]
        assert [step.name for step in steps] == ["Step 0", "Step 1", "Step 2"]
        assert steps[2].box.height < steps[1].box.height
        away = {node.name for node in desk.atspi.offscreen(form.window())}
        assert "Step 11" in away
        assert not away & {"Step 0", "On second tab", "Small print", "Save"}

    def test_only_the_open_tab_shows(self, desk, form):
        first = form.find("button", "On first tab")
        assert "On second tab" not in form.names("button")
        desk.click(form.find("tab", "Second"))
        form.find("button", "On second tab")
        assert "On first tab" not in form.names("button")
        assert desk.atspi.refresh(first) is None

    def test_the_focus_is_told(self, desk, form):
        desk.click(form.find("textbox", "Full name"))
        until(lambda: [node.name for node in form.nodes() if "focused" in node.states] == ["Full name"])

    def test_a_control_is_followed_when_its_window_moves(self, desk, form):
        before = form.find("button", "Save")
        desk.move(form.window(), 500, 300)
        after = until(lambda: (node := desk.atspi.refresh(before)).box != before.box and node)
        assert after == form.find("button", "Save")
        desk.click(after)
        form.logged("clicked Save")

    def test_values_are_set(self, desk, form):
        desk.atspi.perform(form.find("textbox", "Full name"), "set-value", "Zoë 世界")
        form.logged("name Zoë 世界")
        desk.atspi.perform(form.find("spinbutton"), "set-value", "12")
        form.logged("copies 12")

    @pytest.mark.parametrize("value", ["51", "many", "nan"])
    def test_a_number_out_of_range_is_refused(self, desk, form, value):
        with pytest.raises(TruehandError, match="from 3 to 50") as refusal:
            desk.atspi.perform(form.find("spinbutton"), "set-value", value)
        assert refusal.value.code == "bad_arguments"

    def test_an_action_that_a_control_lacks_is_refused(self, desk, form):
        with pytest.raises(TruehandError) as refusal:
            desk.atspi.perform(form.find("button", "Save"), "expand")
        assert refusal.value.code == "unavailable"
        with pytest.raises(TruehandError, match="disabled"):
            desk.atspi.perform(form.find("button", "Locked"), "click")

    def test_a_click_that_opens_a_modal_dialog_returns_and_the_dialog_is_read(self, desk, form):
        desk.atspi.perform(form.find("button", "Ask"), "click")
        agree = form.find("button", "Agree")
        assert agree.window == form.window("dialog").id
        desk.atspi.perform(agree, "click")
        form.logged("answered 2")
        until(lambda: desk.atspi.refresh(agree) is None)

    def test_expanding_and_collapsing(self, desk, form):
        for _ in range(2):
            desk.atspi.perform(form.find("button", "Details"), "expand")
            form.find("button", "Details", "expanded")
        form.find("text", "Small print")
        desk.atspi.perform(form.find("button", "Details"), "collapse")
        until(lambda: "Small print" not in form.names("text"))


class TestGtk3:
    def test_rows_trees_and_icons(self, desk, gtk3):
        assert gtk3.names("cell")[:4] == ["Row 0", "0 kB", "Row 1", "1 kB"]
        assert gtk3.names("option") == ["Icon 0", "Icon 1", "Icon 2", "Icon 3"]
        desk.atspi.perform(gtk3.find("treeitem", "Fruit", "collapsed"), "expand")
        desk.click(gtk3.find("treeitem", "Pear"))
        gtk3.logged("selected Pear")
        gtk3.find("treeitem", "Pear", "selected", "focused")

    def test_a_combo_box_list_belongs_to_its_popup(self, desk, gtk3):
        desk.click(gtk3.find("combobox"))
        popup = gtk3.window("popup")
        blue = gtk3.find("option", "Blue")
        assert [node.name for node in gtk3.nodes() if node.window == popup.id] == ["Red", "Green", "Blue"]
        assert desk.atspi.refresh(blue).box == blue.box
        desk.atspi.perform(blue, "click")
        gtk3.logged("colour Blue")
        until(lambda: gtk3.find("combobox").value == "Blue")
        until(lambda: len(gtk3.windows()) == 1)

    def test_a_context_menu_belongs_to_its_popup(self, desk, gtk3):
        desk.click(gtk3.find("textbox", "Full name"), "right")
        assert gtk3.window("popup").id == gtk3.find("menuitem", "Select All").window
        desk.press("escape")
        until(lambda: not gtk3.names("menuitem"))

    def test_a_dialogs_default_button_and_its_going(self, desk, gtk3):
        desk.click(gtk3.find("button", "Ask"))
        agree = gtk3.find("button", "Agree", "default")
        desk.click(agree)
        gtk3.logged("answered 2")
        until(lambda: desk.atspi.refresh(agree) is None)
        with pytest.raises(TruehandError) as refusal:
            desk.atspi.perform(agree, "click")
        assert refusal.value.code == "stale"

    @pytest.mark.parametrize("name", ["Step 9", "Row 120"])
    def test_scrolling_into_view(self, desk, gtk3, name):
        away = until(lambda: [node for node in desk.atspi.offscreen(gtk3.window()) if node.name == name])[0]
        desk.atspi.perform(away, "scroll-into-view")
        assert gtk3.find(away.role, name).handle == away.handle

    def test_a_move_is_followed_without_a_list_of_windows(self, desk, gtk3):
        alone = AtSpi(desk.platform.environ)
        before = until(lambda: [node for node in alone.read(gtk3.windows()).nodes if node.name == "Save"])[0]
        desk.move(gtk3.window(), 90, 70)
        until(lambda: alone.refresh(before).box == gtk3.find("button", "Save").box)
        alone.close()


@pytest.mark.parametrize(("version", "settings"), [(3, {}), (3, {"GTK_CSD": "1"}), (4, {"GTK_CSD": "1"})])
def test_clicks_land_at_double_scale(desk, version, settings):
    with desk.form(version, GDK_SCALE="2", **settings) as form:
        desk.move(form.window(), 500, 300)
        for name in ("Step 2", "Save", "Ask"):
            desk.click(form.find("button", name))
            form.logged(f"clicked {name}")
        desk.click(form.find("button", "Refuse"))
        form.logged("answered 1")


def test_a_list_of_100_000_rows_gives_those_that_show(desk):
    with desk.form(3, rows=100_000) as form:
        desk.click(form.find("cell", "Row 1"))
        form.logged("selected Row 1")
        desk.press("end")
        form.logged("selected Row 99999")
        form.find("cell", "Row 99999", "selected")
        assert len(form.names("cell")) <= 8
        assert len(desk.atspi.offscreen(form.window())) < 2000
        desk.click(form.find("button", "Save"))
        form.logged("clicked Save")


def test_a_file_chooser_shows_part_of_a_large_folder(desk, tmp_path):
    for number in range(3000):
        (tmp_path / f"note-{number:04}.txt").touch()
    with desk.run("zenity", "--file-selection", f"--filename={tmp_path}/") as chooser:
        chooser.find("cell", "note-0001.txt")
        names = chooser.names("cell")
        assert names.count("note-0001.txt") == 1
        assert "note-2999.txt" not in names
        assert "Cancel" in chooser.names("button")


def test_menus_are_listed_shut_and_read_open(desk):
    with desk.run("mousepad", "--disable-server") as editor:
        assert editor.find("textbox", None, "focused", "multiline").value == ""
        entries = {entry.path: entry for entry in desk.atspi.menus(editor.window())}
        assert entries["File", "New"].shortcut == "ctrl+n"
        assert entries["File", "New"].description == "Create a new document"
        assert not entries["Edit", "Undo"].enabled
        assert entries["Document", "Tab Size", "4"].enabled
        assert len(editor.windows()) == 1

        desk.click(editor.find("menuitem", "Document"))
        menu = editor.window("popup")
        desk.click(editor.find("menuitem", "Tab Size"))
        (submenu,) = until(lambda: [w for w in editor.windows() if w.kind == "popup" and w.id != menu.id])
        assert editor.find("menuitem", "Tab Size").window == menu.id
        assert editor.find("menuitem", "4").window == submenu.id
