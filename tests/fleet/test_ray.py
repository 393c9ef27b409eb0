"""A real Ray, in a network namespace that has only loopback.

Ray has no option that keeps its head from asking cloud metadata addresses, even with usage statistics off.
"""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.support.waiting import until
from truehand.runs import store

pytest.importorskip("ray")

ADDRESS = "127.0.0.1:6379"
UNSHARE = ["unshare", "--map-root-user", "--net", "--mount"]
# An X server in here cannot tell which displays are taken outside, and would replace their sockets.
PREPARE = 'ip link set lo up && mkdir -p /tmp/.X11-unix && mount -t tmpfs none /tmp/.X11-unix && exec "$@"'


class Cluster:
    def __init__(self, folder):
        self.home = folder / "home"
        self._log = folder / "log"
        options = [
            "--head", "--block", "--node-ip-address=127.0.0.1", "--port=6379", "--num-cpus=2", "--num-gpus=0",
            "--include-dashboard=false", "--disable-usage-stats", "--object-store-memory=80000000",
            f"--temp-dir={folder}",
        ]  # fmt: skip
        self.env = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_TMPDIR": str(folder), "HOME": str(folder)}
        self.env |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
        with self._log.open("wb") as log:
            self.head = psutil.Popen(
                [*UNSHARE, "sh", "-c", PREPARE, "sh", sys.executable, "-m", "ray.scripts.scripts", "start", *options],
                env=os.environ | self.env | {"TRUEHAND_HOME": str(self.home), "PYTHONUNBUFFERED": "1"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.enter = ["nsenter", f"--target={self.head.pid}", "--user", "--net", "--preserve-credentials"]

    def is_up(self):
        assert self.head.poll() is None, self._log.read_text()
        return "Ray runtime started" in self._log.read_text()

    def acting_worker(self):
        """The process of a task, once a task has taken a step."""
        if any('"tool"' in path.read_text() for path in self.home.glob("runs/[0-9]*/report.json")):
            return next((each for each in self.family() if "truehand.fleet.job" in each.cmdline()), None)
        return None

    def family(self):
        return self.head.children(recursive=True)

    def close(self):
        for process in [*self.family(), self.head] if self.head.poll() is None else []:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.head.wait()


@pytest.fixture(scope="module")
def running_cluster():
    if not shutil.which("ip") or subprocess.run([*UNSHARE, "sh", "-c", PREPARE, "sh", "true"]).returncode:
        pytest.skip("needs `ip`, and leave to make namespaces")
    # Ray's sockets need a shorter path than pytest's.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        cluster = Cluster(Path(folder))
        try:
            until(cluster.is_up, 150)
            yield cluster
        finally:
            cluster.close()


@pytest.fixture
def cluster(running_cluster, fleet):
    shutil.rmtree(running_cluster.home, ignore_errors=True)
    fleet.prefix = running_cluster.enter
    return running_cluster


def test_reports_come_home_and_the_task_of_a_killed_ray_worker_is_not_repeated(cluster, fleet):
    fleet.write(fleet.endless(), fleet.note("far"))
    fleet.start("--ray", ADDRESS, "--workers", 1, env=cluster.env)
    worker = until(cluster.acting_worker, 120)
    family = [worker, *worker.children(recursive=True)]
    assert worker.parent().cmdline()[0].startswith("ray::")
    worker.parent().kill()
    status, (killed, saved) = fleet.finish()
    assert (status, killed["status"], saved["status"]) == (1, "interrupted", "verified")
    assert (fleet.folder / "far").read_text() == "far"
    fleet.wait_until_gone(family)

    assert len(list(cluster.home.glob("runs/*"))) == 2
    assert store.load(killed["run"]).status == "interrupted"
    report = store.load(saved["run"])
    for name in (report.steps[0].image, report.final_image):
        assert store.image_path(store.folder_of(report.id), name).read_bytes().startswith(b"\xff\xd8")
    assert [task["skipped"] for task in fleet.run("--ray", ADDRESS, env=cluster.env)[1]] == [True, True]


def test_ctrl_c_stops_a_task_on_the_cluster(cluster, fleet):
    fleet.write(fleet.endless(), fleet.brief())
    fleet.start("--ray", ADDRESS, "--workers", 1, env=cluster.env)
    worker = until(cluster.acting_worker, 120)
    family = [worker, *worker.children(recursive=True)]
    fleet.process.send_signal(signal.SIGINT)
    status, tasks = fleet.finish()
    assert (status, [task["status"] for task in tasks]) == (130, ["stopped", "pending"])
    assert store.load(tasks[0]["run"]).status == "stopped"
    fleet.wait_until_gone(family)
