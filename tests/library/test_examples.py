"""The programs in `examples/`, run as their own words say."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.model_server import ModelServer, call
from tests.support.orders import Orders

EXAMPLES = Path(__file__).parents[2] / "examples"
pytestmark = pytest.mark.slow


def python(*words, **env):
    return subprocess.run([sys.executable, *words], env=os.environ | env, capture_output=True, text=True)


def test_data_entry(tmp_path):
    orders, rows = Orders(tmp_path), tmp_path / "orders.csv"
    rows.write_text('Number,Name,Amount\n1,Bo,lots\n00420,"Lovelace, Ada",70\n')
    ran = python(EXAMPLES / "data_entry.py", rows, *orders.command())
    assert (ran.returncode, orders.entered) == (1, [("00420", "Lovelace, Ada", "", "70", "")]), ran.stderr
    assert "Amounts are written in digits" in ran.stdout and "00420 entered" in ran.stdout


def test_the_gui_test(home):
    ran = python("-m", "pytest", "-p", "no:cacheprovider", EXAMPLES / "test_editor.py")
    assert "1 passed" in ran.stdout, ran.stdout


def test_another_frameworks_agent(tmp_path):
    orders = Orders(tmp_path)
    orders.install(tmp_path)
    script = call("open_app", name="Order book"), call("smart_click", target="Sign in", picture="always"), "Tried it."
    with ModelServer(*script) as server:
        env = {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "none", "XDG_DATA_HOME": str(tmp_path)}
        ran = python(EXAMPLES / "pydantic_ai_agent.py", "openai-chat:scripted", "Try to sign in", **env)
    assert (ran.stdout, orders.events("signed_in")) == ("Tried it.\n", [False]), ran.stderr
    assert "data:image/jpeg" in str(server.requests[-1].body)
