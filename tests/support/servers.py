"""The real `truehand` command, as a process of its own."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support.waiting import until

COMMAND = [sys.executable, "-m", "truehand"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def truehand(*arguments, env=None, **options):
    """Run a command to its end. `env` is added to the test's environment."""
    command = [*COMMAND, *map(str, arguments)]
    options.setdefault("stdin", None if "input" in options else subprocess.DEVNULL)
    return subprocess.run(command, env=os.environ | (env or {}), capture_output=True, text=True, timeout=120, **options)


def on_desktop(platform):
    """The variables that put another process on this virtual desktop."""
    names = ("DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "AT_SPI_BUS_ADDRESS")
    return {name: platform.environ[name] for name in names if name in platform.environ}


@asynccontextmanager
async def over_http(server):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {server.token}"}, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(f"{server.url}/mcp", http_client=http)) as client,
    ):
        yield client


class Server:
    """`truehand start` or `serve` on a free port, with a home of its own. `http` carries the token."""

    def __init__(self, *arguments, env=None, port=None):
        self._folder = tempfile.TemporaryDirectory()
        self.home = Path(self._folder.name, "home")
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {"TRUEHAND_HOME": str(self.home), "TRUEHAND_PORT": str(self.port)} | (env or {})
        self.output = Path(self._folder.name, "output")
        with self.output.open("wb") as output:
            self.process = subprocess.Popen(
                [*COMMAND, *arguments],
                env=os.environ | self.env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        self.anonymous = httpx2.Client(base_url=self.url, timeout=90, trust_env=False)
        until(self._is_up, timeout=60)
        self.token = (Path(self.env["TRUEHAND_HOME"]) / "token").read_text()
        headers = {"Authorization": f"Bearer {self.token}"}
        self.http = httpx2.Client(base_url=self.url, headers=headers, timeout=90, trust_env=False)

    def execute(self, tool, **args):
        return self.http.post(f"/execute/{tool}", json=args).json()

    def status(self):
        return self.http.get("/status").json()

    def finished(self, run_id):
        return until(lambda: (run := self.http.get(f"/runs/{run_id}").json())["status"] != "running" and run, 90)

    def truehand(self, *arguments, **options):
        return truehand(*arguments, env=self.env, **options)

    def close(self):
        self.http.close()
        self.anonymous.close()
        self.process.terminate()
        self.process.wait(30)
        self._folder.cleanup()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _is_up(self):
        assert self.process.poll() is None, self.output.read_text()
        try:
            return self.anonymous.get("/health").is_success
        except httpx2.TransportError:
            return False
