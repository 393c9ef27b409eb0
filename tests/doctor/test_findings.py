from tests.support.waiting import until
from truehand.doctor import findings


def test_a_browser_on_a_blank_page_is_no_fault(bench):
    def roles():
        return {node.role for node in bench.platform.accessibility.read(bench.windows()).nodes}

    bench.call("cdp_connect")
    # Chromium gives an empty page its size only when something happens to it.
    bench.call("mouse_click", x=640, y=500)
    until(lambda: roles() & {"canvas", "document"})
    finding = next(each for each in findings.examine(bench.session) if each.name == "accessibility")
    assert finding.status == "ok", finding.detail
