"""Every check kind, on real applications."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.pages import Pages
from truehand import TruehandError
from truehand.desktop import conditions, phrases, urls
from truehand.desktop.conditions import Check


def test_text_shows_and_goes(bench, form):
    check = bench.desktop.check
    assert (check("text_visible", "ready"), check("text_gone", "Ready")) == (True, False)
    form.order("status", "Unsaved changes")
    assert (check("text_visible", "Unsaved changes"), check("text_visible", "Saved")) == (True, False)
    assert check("text_gone", "Ready")


def test_values_and_states_of_controls(bench, gtk_form):
    desktop, check = bench.desktop, bench.desktop.check
    desktop.type("Ada", into="Name")
    assert [check("element_value", "Ada", target=name) for name in ("Name", "", "Email")] == [True, True, False]
    assert check("element_value", "Red", target="Colour")
    assert check("element_value", "", target="Password") is None
    assert check("element_checked", "Send me news") is False
    assert check("element_checked", "Apply") is None
    desktop.click("Order > Urgent")
    assert check("element_checked", "true", target="Order > Urgent")
    assert check("element_checked", "false", target="Send me news")


def test_windows_and_the_clipboard(bench, gtk_form):
    check = bench.desktop.check
    assert (check("window_title", "order form"), check("window_gone", "Order form")) == (True, False)
    assert (check("window_title", "Invoice"), check("window_gone", "Invoice")) == (False, True)
    bench.desktop.write_clipboard("one two")
    assert (check("clipboard", "two"), check("clipboard", "three")) == (True, False)
    assert check("url", "example.com") is None


def test_a_wait_ends_when_the_check_holds_or_says_what_it_saw(bench, gtk_form):
    gtk_form.order("status_later", "Finished")
    bench.desktop.wait_for("text_visible", "Finished")
    with pytest.raises(TruehandError, match='reads "Red"') as caught:
        bench.desktop.wait_for("element_value", "Blue", target="Colour", timeout=0.1)
    assert caught.value.code == "timeout"


def test_a_message_box_that_tells_of_a_failure_ends_a_wait_and_is_quoted(bench):
    bench.launch("zenity", "--error", "--text=The disk is full.")
    result = bench.attempt("wait_for", kind="text_visible", value="Stored", timeout_ms=60_000)
    assert (result.code, "The disk is full." in result.text) == ("failed", True), result.text
    assert bench.attempt("wait_for", kind="text_gone", value="disk is full", timeout_ms=1000).code == "timeout"


def test_the_address_of_a_page(bench):
    with Pages() as pages:
        url = pages.add("<h1>Hello</h1>", path="/shop/kettle")
        bench.call("navigate_browser", url=f"{url}?from=example.com")
        bench.desktop.wait_for("url", url)
        assert [bench.desktop.check("url", wanted) for wanted in ("/shop", "example.com")] == [True, False]


def test_files(bench, tmp_path):
    check, path, picture = bench.desktop.check, tmp_path / "a.txt", tmp_path / "a.png"
    assert (check("file_exists", str(path)), check("file_exists", "false", target=str(path))) == (False, True)
    assert check("file_contains", "é", target=str(path)) is False
    path.write_text("café", encoding="utf-8")
    picture.write_bytes(b"\x89PNG\xff")
    assert (check("file_exists", str(path)), check("file_contains", "é", target=str(path))) == (True, True)
    assert check("file_contains", "tea", target=str(path)) is False
    assert check("file_contains", "PNG", target=str(picture)) is None


@pytest.mark.parametrize(("status", "holds"), [("running", False), ("failed", True)])
def test_a_run_has_finished_whatever_its_end(bench, status, holds):
    runs = SimpleNamespace(summary=lambda _: {"status": status, "steps": 1, "message": ""})
    assert conditions.evaluate(bench.session.with_client(runs=runs), Check("run_finished", "r1")).holds is holds


def test_a_written_check_is_cut_at_the_first_equals_sign_then_the_first_colon():
    assert Check.parse("file_contains:C:\\a.txt=x=1") == Check("file_contains", "x=1", "C:\\a.txt")


@pytest.mark.parametrize(
    "text", ["Saved", "colour=red", "text_visible= ", "file_contains=x", "element_checked:A=maybe"]
)
def test_a_bad_check_is_refused(text):
    with pytest.raises(TruehandError) as caught:
        Check.parse(text)
    assert caught.value.code == "bad_arguments"


@pytest.mark.parametrize(
    ("text", "times"),
    [("= 408.", 1), ("408 or (408)", 2), ("407-408", 1), ("4080", 0), ("408.5", 0), ("1,408", 0), ("-408", 0)],
)
def test_a_number_is_not_found_inside_another(text, times):
    assert phrases.count(text, "408") == times


@pytest.mark.parametrize(
    ("wanted", "address", "holds"),
    [
        ("example.com", "https://www.Example.com:443/en/", True),
        ("http://example.com/a b?x=1", "https://example.com/a%20b/?y=2&x=1#top", True),
        ("bücher.example", "https://xn--bcher-kva.example/", True),
        ("file:///a/b.html", "file:///a/b.html", True),
        ("example.com", "https://evil.test/?q=example.com", False),
        ("example.com", "https://example.com.evil.test/", False),
        ("example.com", "https://example.com@evil.test/", False),
        ("example.com/a", "https://example.com/ab", False),
        ("example.com?x=1", "https://example.com/?x=10", False),
        ("https://example.com", "http://example.com/", False),
        ("localhost:8000", "http://localhost:80001/", False),
    ],
)
def test_addresses_are_compared_by_their_parts(wanted, address, holds):
    assert urls.leads_to(wanted, address) is holds


@given(st.text())
def test_nothing_after_a_host_makes_it_another_host(rest):
    assert not urls.leads_to("example.com", f"https://evil.test/{rest}example.com{rest}")
