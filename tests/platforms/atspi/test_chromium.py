import pytest

from tests.support.waiting import until


@pytest.fixture(scope="module")
def page(desk):
    with desk.chromium("--force-device-scale-factor=1.5", lines=3000) as page:
        page.find("button", "Pay")
        yield page


def told(page, text):
    return until(lambda: page.window().title.startswith(f"Order: {text}"))


def test_the_page_has_its_address_and_its_text(page):
    assert page.find("document").value.endswith("page.html?lines=3000")
    assert page.names("heading") == ["Your order"]
    assert {"Read the", "before paying.", "Free returns", "Top of box", "Line 0"} <= set(page.names("text"))
    assert "terms" in set(page.names("link")) - set(page.names("text"))
    assert page.names("cell") == ["Tea", "4.50"]
    assert (page.names("alert"), page.names("dialog")) == (["Card expired"], ["Survey"])


def test_fields(desk, page):
    street = page.find("textbox", "Street")
    assert (street.value, street.automation_id) == ("High St", "street")
    assert page.find("textbox", "PIN", "password").value is None
    assert page.find("textbox", "Note", "multiline").value == "Ring\ntwice"
    assert page.find("slider", "Tip").value == "30"
    assert not page.names("option")
    desk.atspi.perform(street, "focus")
    until(lambda: [node.name for node in page.nodes() if "focused" in node.states] == ["Street"])


def test_a_drawing_is_left_to_pixels(page):
    note, table = page.find("textbox", "Note"), page.find("columnheader", "Thing")
    canvas = page.find("canvas").box
    assert note.box.bottom <= canvas.y < canvas.bottom <= table.box.y
    assert canvas.width >= 300 and canvas.height >= 90


def test_clicks_land_in_the_page_and_on_what_is_pinned_to_it(desk, page):
    desk.click(page.find("button", "Pay"))
    told(page, "paid")
    desk.click(page.find("button", "Accept cookies"))
    told(page, "cookies")


def test_a_select_list_belongs_to_its_popup(desk, page):
    desk.click(page.find("combobox", "Size"))
    popup = page.window("popup")
    desk.click(until(lambda: (node := page.find("option", "Large")).window == popup.id and node))
    told(page, "size Large")
    until(lambda: page.find("combobox", "Size").value == "Large")


def test_the_browsers_menu_belongs_to_its_popup(desk, page):
    desk.click(page.find("heading"), "right")
    popup = page.window("popup")
    until(lambda: [node for node in page.nodes() if node.name == "Reload" and node.window == popup.id])
    desk.press("escape")
    until(lambda: not page.names("menuitem"))


def test_what_is_scrolled_away_is_listed_apart_and_can_be_reached(desk, page):
    assert not {"Deep in box", "Far below", "Line 100"} & set(page.names("button", "text"))
    far = until(lambda: [node for node in desk.atspi.offscreen(page.window()) if node.name == "Far below"])[0]
    desk.atspi.perform(far, "scroll-into-view")
    page.find("link", "link 2999")
    lines = [int(name.removeprefix("link ")) for name in page.names("link")]
    assert lines == list(range(lines[0], 3000)) and 10 < len(lines) < 30
