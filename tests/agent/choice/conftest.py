import contextlib

import pytest

from tests.support.desktops import Bench
from tests.support.jev_server import KEY, JevServer
from tests.support.pages import Pages
from truehand import Desktop
from truehand.desktop import web


@pytest.fixture
def jev(monkeypatch):
    """Starts a stand-in with this script, and points the SDK at it."""
    with contextlib.ExitStack() as servers:

        def start(*script, **limits):
            server = servers.enter_context(JevServer(*script, **limits))
            monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
            monkeypatch.setenv("TYPESAFE_BASE_URL", server.url)
            return server

        yield start


@pytest.fixture(scope="module")
def lasting_browser(private_environment):
    # Approving everything shows that the guarantee does not lean on the tiers.
    with Pages() as pages, Desktop.virtual(size=(1280, 800), approve="allow") as desktop:
        bench = Bench(desktop)
        bench.pages = pages
        web.navigate(bench.session, pages.add("The user's own page.", title="Mine"))
        bench.own_tabs = web.tab_ids(bench.session)
        yield bench


@pytest.fixture
def browser(lasting_browser):
    """A desktop with a browser in which the user has one tab."""
    session = lasting_browser.session
    session.machine.browser.opened.clear()
    lasting_browser.pages.told.clear()
    yield lasting_browser
    web.close_tabs(session, set(web.tab_ids(session)) - set(lasting_browser.own_tabs))
