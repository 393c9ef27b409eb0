"""Finding, starting and losing the browser; opening addresses; tabs."""

import socket
from contextlib import closing, suppress
from dataclasses import replace

import psutil
import pytest

from tests.support.waiting import until
from truehand import TruehandError
from truehand.browser import program
from truehand.browser.endpoint import Endpoint
from truehand.desktop import web
from truehand.desktop.client import Client
from truehand.desktop.machine import Machine
from truehand.desktop.session import Session


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def borrowed(surfer, **changes):
    return replace(surfer.platform, close=lambda: None, **changes)


def as_a_persons_desktop(surfer, **settings):
    """A session to which the private desktop does not look virtual."""
    chosen = surfer.session.settings.overridden(**settings)
    platform = borrowed(surfer, scratch=None)
    return Session(Client(machine=Machine(chosen, lambda: platform), settings=chosen))


def test_no_browser_is_started_on_a_port_that_another_program_has(surfer):
    before = surfer.windows()
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        session = as_a_persons_desktop(surfer, browser_port=taken.getsockname()[1])
        with closing(session.machine):
            assert "TRUEHAND_BROWSER_PORT" in surfer.refused("unavailable", "cdp_connect", session)
    assert len(surfer.windows()) == len(before)


def test_a_frozen_browser_is_not_taken_for_another_program(surfer):
    port = free_port()
    session = as_a_persons_desktop(surfer, browser_port=port)
    known = {window.id for window in surfer.windows()}
    with closing(session.machine):
        surfer.call("cdp_connect", session)
        browser = psutil.Process(until(lambda: [w.pid for w in surfer.windows() if w.id not in known])[0])
        family = [browser, *browser.children(recursive=True)]
        try:
            browser.suspend()
            with pytest.raises(TruehandError, match=f"browser on port {port} .* is not responding"):
                session.machine.browser.start(session.machine.browser.app(), session.checkpoint)
        finally:
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
    until(lambda: {window.id for window in surfer.windows()} == known)


def test_navigating_lists_the_page_and_reuses_its_own_tab(surfer):
    surfer.open("<button>First</button>")
    before = web.tab_ids(surfer.session)
    url = surfer.pages.add("<button>Second</button>", title="Two & more")
    outcome = web.navigate(surfer.session, url.removeprefix("http://"))
    assert outcome.status == "confirmed"
    assert ("button", "Second") in [(element.role, element.name) for element in outcome.appeared]
    assert web.current_url(surfer.session) == url
    assert web.tab_ids(surfer.session) == web.opened_tabs(surfer.session) == before
    assert "Two & more" in surfer.call("cdp_connect").text
    assert "Chrome/" in web.diagnose(surfer.session)


def test_a_load_that_fails_says_why(surfer):
    missing = surfer.open("Gone", status=404)
    assert missing.status != "confirmed"
    assert "HTTP 404" in missing.text
    with socket.socket() as closed, pytest.raises(TruehandError, match="ERR_CONNECTION_REFUSED"):
        closed.bind(("127.0.0.1", 0))
        web.navigate(surfer.session, f"127.0.0.1:{closed.getsockname()[1]}")
    assert surfer.open("Back").status == "confirmed"


def test_the_current_tab_is_the_one_in_front(surfer):
    other = surfer.pages.add("Other text", title="Other")
    surfer.open(f'Home text <a href="{other}" target=_blank>Away</a>', title="Home")
    surfer.call("smart_click", target="Away", button="middle")
    until(lambda: surfer.titles() == ["Home", "Other"])
    assert "Home text" in surfer.call("cdp_read_text").text
    assert surfer.outcome("cdp_switch_tab", target="other").status == "confirmed"
    assert "Other text" in surfer.call("cdp_read_text").text
    surfer.refused("ambiguous", "cdp_switch_tab", target="127.0.0.1")
    assert '"Home"' in surfer.refused("not_found", "cdp_switch_tab", target="absent")
    surfer.call("key_press", key="ctrl+1")
    assert surfer.titles() == ["Home", "Other"]


def test_a_minimized_browser_is_brought_back_for_a_click(surfer):
    surfer.open("<button onclick=\"tell('pressed')\">Go</button>")
    surfer.call("minimize_window")
    surfer.call("cdp_click", text="Go")
    assert surfer.told == ["pressed"]
    assert surfer.windows()[0].active


def test_a_killed_browser_is_started_again_but_not_by_a_question(surfer):
    surfer.open("Before")
    surfer.clear()
    assert (web.current_url(surfer.session), web.tab_ids(surfer.session), surfer.windows()) == (None, [], [])
    surfer.open("After")
    assert surfer.call("cdp_read_text").data["text"] == "After"


def test_the_tools_recover_when_playwrights_own_process_dies(surfer):
    def drivers():
        children = [child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE]
        return {child for child in children if "run-driver" in child.cmdline()}

    surfer.open("Still here")
    others = drivers()
    session = surfer.session.with_client(machine=Machine(surfer.session.settings, lambda: borrowed(surfer)))
    with closing(session.machine):
        surfer.call("cdp_read_text", session)
        (ours,) = drivers() - others
        ours.kill()
        until(lambda: not ours.is_running())
        until(lambda: surfer.attempt("cdp_read_text", session).data.get("text") == "Still here")


def test_a_listening_browser_is_attached_to_and_its_page_is_kept(surfer, tmp_path):
    port = free_port()
    theirs = surfer.pages.add("<script>tell('loaded'); alert('Hello')</script>", title="Theirs")
    *command, _ = program.command(surfer.session.machine.browser.app(), tmp_path, port, throwaway=True)
    surfer.clear()
    surfer.launch(*command, theirs, title="Theirs")
    session = as_a_persons_desktop(surfer, browser_port=port)
    with closing(session.machine):
        # The dialog was open before anything attached.
        surfer.call("wait_for", kind="text_visible", value="Hello")
        assert "Theirs" in surfer.call("cdp_list_tabs", session).text
        assert "dialog" in surfer.refused("covered", "cdp_read_text", session)
        surfer.call("key_press", key="escape")
        web.navigate(session, surfer.pages.add("Ours", title="Ours"))
        assert [tab.title for tab in Endpoint.at(port).tabs()] == ["Ours", "Theirs"]
        web.close_tabs(session, web.opened_tabs(session))
    assert [tab.url for tab in Endpoint.at(port).tabs()] == [theirs]
    assert surfer.told == ["loaded"]
    # A virtual desktop never takes the browser on the port that is set.
    virtual = Machine(session.settings, lambda: borrowed(surfer))
    with closing(virtual):
        assert virtual.browser.running() is None
    surfer.clear()


def test_on_a_persons_desktop_the_browser_has_a_lasting_profile_and_stays_open(surfer, home, tmp_path):
    offline = "--disable-background-networking --disable-component-update --disable-sync --password-store=basic"
    port = free_port()
    session = as_a_persons_desktop(surfer, browser=surfer.wrapped_browser(tmp_path, offline), browser_port=port)
    with closing(session.machine):
        assert web.navigate(session, surfer.pages.add("Hello", title="Kept")).status == "confirmed"
    assert [tab.title for tab in Endpoint.at(port).tabs()] == ["Kept"]
    assert (home / "browser" / "chromium" / "Default" / "History").exists()
    surfer.clear()


def test_a_missing_browser_is_told_with_the_remedy(surfer):
    session = as_a_persons_desktop(surfer, browser="/nowhere/chrome")
    with closing(session.machine):
        assert "browser setting" in surfer.refused("unavailable", "cdp_connect", session)
