"""The pytest fixture `desktop`. Every test suite on the machine loads this module, so it imports nothing more."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from truehand import Desktop
    from truehand.library.filmstrip import Filmstrip

_FILMSTRIP = pytest.StashKey["Filmstrip"]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "desktop(**options): the arguments of Desktop.virtual for the desktop fixture")


@pytest.fixture
def desktop(request: pytest.FixtureRequest) -> Iterator["Desktop"]:
    """A fresh virtual desktop. If the test fails, a report with a picture of each action is kept."""
    from truehand import Desktop
    from truehand.library.filmstrip import Filmstrip

    marker = request.node.get_closest_marker("desktop")
    with Desktop.virtual(**(marker.kwargs if marker else {})) as virtual:
        request.node.stash[_FILMSTRIP] = Filmstrip(virtual)
        yield virtual
        del request.node.stash[_FILMSTRIP]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and (filmstrip := item.stash.get(_FILMSTRIP, None)):
        report.sections.append(
            ("Truehand", _keep(filmstrip, item.nodeid, call.excinfo.exconly() if call.excinfo else ""))
        )
    return report


def _keep(filmstrip: "Filmstrip", test: str, failure: str) -> str:
    from truehand import storage
    from truehand.errors import TruehandError
    from truehand.runs import store
    from truehand.server.dashboard import export

    try:
        report = filmstrip.keep(test, failure)
        page = store.folder_of(report.id) / "report.html"
        storage.write_bytes(page, export.as_html(report.id))
    except TruehandError as error:
        return f"No report could be kept: {error}"
    return "\n".join([*filmstrip.crashes, f"Report with pictures: {page}"])
