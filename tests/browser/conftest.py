import pytest

from tests.support.desktops import Bench
from tests.support.pages import Pages
from truehand import Desktop
from truehand.desktop import web


class Surfer(Bench):
    """A desktop whose browser lasts from test to test."""

    def __init__(self, desktop, pages):
        super().__init__(desktop)
        self.pages = pages
        self.told = pages.told

    def open(self, body, **options):
        return web.navigate(self.session, self.pages.add(body, **options))

    def refused(self, code, tool, session=None, **args):
        result = self.attempt(tool, session, **args)
        assert result.code == code, result.text
        return result.text

    def outcome(self, tool, session=None, **args):
        return self.call(tool, session, **args).outcome

    def wrapped_browser(self, folder, flags):
        """A program that starts the browser with further flags."""
        wrapper = folder / "chromium"
        wrapper.write_text(f'#!/bin/sh\nexec {self.session.machine.browser.app().command[0]} {flags} "$@"\n')
        wrapper.chmod(0o755)
        return str(wrapper)

    def titles(self):
        return [tab["title"] for tab in self.call("cdp_list_tabs").data["tabs"]]


@pytest.fixture(scope="package")
def lasting_surfer(private_environment):
    with Pages() as pages, Desktop.virtual(size=(1280, 800), approve="deny") as desktop:
        yield Surfer(desktop, pages)


@pytest.fixture
def surfer(lasting_surfer):
    lasting_surfer.told.clear()
    lasting_surfer.session.secrets.clear()
    lasting_surfer.session.stop.clear()
    yield lasting_surfer
    web.close_tabs(lasting_surfer.session, web.tab_ids(lasting_surfer.session)[1:])
