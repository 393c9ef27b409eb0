"""The parts of the library beyond the plain verbs."""

import asyncio
import inspect
import os
import subprocess
import sys

import pytest

from tests.support.orders import Orders
from tests.support.waiting import until
from truehand import AsyncDesktop, Desktop, TruehandError
from truehand.runs import store


def test_launch_gives_the_process_and_its_output(bench, tmp_path):
    script = 'echo "$GREETING in $PWD on ${DISPLAY:+a display}"; echo careful >&2'
    program = bench.desktop.launch(["sh", "-c", script], env={"GREETING": "Grüß $HOME"}, cwd=tmp_path)
    assert (program.wait(), program.stdout, program.stderr) == (
        0,
        f"Grüß $HOME in {tmp_path} on a display\n",
        "careful\n",
    )

    sleeper = bench.desktop.launch(["sleep", "60"], timeout=0)
    assert sleeper.returncode is None
    sleeper.terminate()
    assert sleeper.wait() == -15

    for argv, options, code, words in (
        (["sh", "-c", "echo no licence >&2; exit 3"], {}, "failed", 'status 3 before it showed a window.*"no licence"'),
        (["no-such-program"], {}, "not_found", "not installed"),
        (["true"], {"cwd": tmp_path / "gone"}, "failed", "gone"),
        ("sh -c true", {}, "bad_arguments", "argv"),
        ([], {}, "bad_arguments", "argv"),
    ):
        with pytest.raises(TruehandError, match=words) as caught:
            bench.desktop.launch(argv, **options)
        assert caught.value.code == code


def test_tools_are_called_in_process_and_a_crash_is_told_with_its_error_output(bench, tmp_path):
    desktop, orders = bench.desktop, Orders(tmp_path)
    program = desktop.launch(orders.command())
    assert [(window.title, window.pid, window.active) for window in desktop.windows()] == [
        ("Order book", program.pid, True)
    ]

    assert {"smart_click", "cdp_click"} <= {tool["name"] for tool in desktop.tools()}
    assert all(
        "input_schema" in tool and "cdp" not in tool["name"] for tool in desktop.tools(only="core", format="anthropic")
    )
    assert desktop.call("smart_type", '{"target": "Name", "text": "Crash"}').data["outcome"] == "confirmed"
    codes = [desktop.call(*call).code for call in (("smart_clik",), ("smart_click", "{"), ("smart_click", {"x": 1}))]
    assert codes == ["not_found", "bad_arguments", "bad_arguments"]

    told = desktop.click("Add").text
    assert program.wait() == 70
    with pytest.raises(TruehandError) as caught:
        desktop.find("Name", timeout=0)
    assert f"{told} {caught.value}".count("fatal: the order table is corrupt") == 1


def test_every_verb_can_be_awaited():
    verbs = {name for name, _ in inspect.getmembers(Desktop, inspect.isfunction) if not name.startswith("_")}
    assert all(inspect.iscoroutinefunction(getattr(AsyncDesktop, name)) for name in verbs)
    assert inspect.signature(AsyncDesktop.click) == inspect.signature(Desktop.click)


@pytest.mark.slow
def test_cancelling_a_verb_stops_its_input_and_spares_the_next(tmp_path):
    async def main():
        async with AsyncDesktop.virtual() as desktop:
            await desktop.launch(Orders(tmp_path).command())
            pressing = asyncio.create_task(desktop.press("x", repeat=100, hold_ms=100))
            while not (await desktop.find("Number")).value:
                pass
            pressing.cancel()
            with pytest.raises(asyncio.CancelledError):
                await pressing
            assert (await desktop.type("Ada", into="Name")).status == "confirmed"
            assert (await desktop.find("Name")).value == "Ada"
            assert 0 < len((await desktop.find("Number")).value) < 100

    asyncio.run(main())


@pytest.mark.slow
def test_the_fixture_costs_nothing_until_used_and_a_failed_test_leaves_its_filmstrip(tmp_path, home):
    (tmp_path / "test_app.py").write_text(f"""
import sys, pytest

def test_other():
    assert {{name for name in sys.modules if name.startswith("truehand")}} == {{"truehand", "truehand.errors", "truehand.pytest_plugin"}}

@pytest.mark.desktop(size=(800, 600))
def test_order(desktop):
    desktop.launch({Orders(tmp_path).command("gtk", "locked")})
    desktop.type("hunter" + "2!x", into="Password")
    assert desktop.screenshot().width == 1
""")  # noqa: E501
    command = [sys.executable, "-m", "pytest", "-p", "truehand.pytest_plugin", "--strict-markers", "-q"]
    ran = subprocess.run(command, cwd=tmp_path, env=os.environ, capture_output=True, text=True, check=False)
    assert "1 failed, 1 passed" in ran.stdout and "assert 800 == 1" in ran.stdout, ran.stdout

    (report,) = map(store.load, until(store.newest_ids))
    assert (report.task, report.status, [step.tool for step in report.steps]) == (
        "test_app.py::test_order",
        "failed",
        ["type"],
    )
    page = store.folder_of(report.id) / "report.html"
    assert str(page) in ran.stdout and page.read_text().count("data:image/jpeg") >= 2
    assert "hunter2!x" not in page.read_text()
