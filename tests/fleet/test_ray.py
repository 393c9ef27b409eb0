"""A real Ray, in network namespaces that have no route out.

Ray has no option that keeps its head from asking cloud metadata addresses, even with usage statistics off.
"""

import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests.support.waiting import until
from truehand.runs import store

pytestmark = pytest.mark.slow

pytest.importorskip("ray")

ADDRESS = "127.0.0.1:6379"
UNSHARE = ["unshare", "--map-root-user", "--net", "--mount"]
# An X server in here cannot tell which displays are taken outside, and would replace their sockets.
PREPARE = 'ip link set lo up && mkdir -p /tmp/.X11-unix && mount -t tmpfs none /tmp/.X11-unix && exec "$@"'
HEAD_IP, NODE_IP = "10.77.0.1", "10.77.0.2"
# The cable goes when the node at its far end dies, so the head's address is on loopback too.
WITH_CABLE = (
    f"ip link add head type veth peer name node && ip address add {HEAD_IP}/30 dev head && ip link set head up && "
    f"ip address add {HEAD_IP}/32 dev lo && "
)
ON_THE_CABLE = f"echo && read plugged && ip address add {NODE_IP}/30 dev node && ip link set node up && "


class Node:
    """`ray start` after `command`, with a Truehand home of its own."""

    def __init__(self, folder, command, options, env):
        folder.mkdir(exist_ok=True)
        self.home, self._log, self.env = folder / "home", folder / "log", env
        options = [*options, "--block", "--num-gpus=0", "--disable-usage-stats", "--object-store-memory=80000000"]
        with self._log.open("wb") as log:
            self.process = psutil.Popen(
                [*command, sys.executable, "-m", "ray.scripts.scripts", "start", *options],
                env=os.environ | env | {"TRUEHAND_HOME": str(self.home), "PYTHONUNBUFFERED": "1"},
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
            )
        self.enter = ["nsenter", f"--target={self.process.pid}", "--user", "--net", "--preserve-credentials"]

    def add_node(self, folder):
        """Another, at the far end of this one's cable."""
        command = [*self.enter, "unshare", "--net", "--mount", "sh", "-c", ON_THE_CABLE + PREPARE, "sh"]
        options = [f"--address={HEAD_IP}:6379", f"--node-ip-address={NODE_IP}", "--num-cpus=1"]
        node = Node(folder, command, options, self.env)
        until(node._log.read_text)
        subprocess.run([*self.enter, "ip", "link", "set", "node", "netns", str(node.process.pid)], check=True)
        node.process.stdin.write(b"\n")
        node.process.stdin.flush()
        return node

    def reports(self):
        return [json.loads(path.read_text()) for path in self.home.glob("runs/[0-9]*/report.json")]

    def is_up(self):
        assert self.process.poll() is None, self._log.read_text()
        return "Ray runtime started" in self._log.read_text()

    def acting_worker(self):
        """The process of a task, once a task has taken a step."""
        if any(report["steps"] for report in self.reports()):
            return next((each for each in self.family() if "truehand.fleet.job" in each.cmdline()), None)
        return None

    def family(self):
        return self.process.children(recursive=True)

    def close(self):
        for process in [*self.family(), self.process] if self.process.poll() is None else []:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.stdin.close()
        self.process.wait()


@contextmanager
def head_node(ip, cpus, prepare=PREPARE):
    if not shutil.which("ip") or subprocess.run([*UNSHARE, "sh", "-c", prepare, "sh", "true"]).returncode:
        pytest.skip("needs `ip`, and leave to make namespaces")
    # Ray's sockets need a shorter path than pytest's.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = ["--head", f"--node-ip-address={ip}", "--port=6379", f"--num-cpus={cpus}", f"--temp-dir={folder}"]
        env = {"RAY_TMPDIR": folder, "HOME": folder}
        # Without this, Ray takes 127.0.0.1 to mean the machine's outside address.
        env |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"} if ip == "127.0.0.1" else {}
        env |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
        command = [*UNSHARE, "sh", "-c", prepare, "sh"]
        with closing(Node(Path(folder), command, [*options, "--include-dashboard=false"], env)) as head:
            until(head.is_up, 150)
            yield head


@pytest.fixture(scope="module")
def running_cluster():
    with head_node("127.0.0.1", cpus=2) as head:
        yield head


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


@pytest.mark.opt_in
@pytest.mark.timeout(600)
def test_when_one_of_two_nodes_dies_no_task_is_lost_or_done_twice_and_every_report_comes_home(fleet, tmp_path):
    slow = [fleet.brief() | {"task": f"wait 0.{n} seconds, wait 15 seconds"} for n in (1, 2)]
    tasks = [*slow, fleet.note("first"), fleet.note("second")]
    fleet.write(*tasks)
    with head_node(HEAD_IP, 1, WITH_CABLE + PREPARE) as head, closing(head.add_node(tmp_path / "node")) as node:
        until(node.is_up, 150)
        fleet.prefix, flags = head.enter, ("--ray", f"{HEAD_IP}:6379", "--workers", 2)
        fleet.start(*flags, env=head.env)
        until(lambda: any(report["steps"] for report in head.reports()) and node.acting_worker(), 150)
        (lost,) = node.reports()
        # The fleet gives no sign of having heard of a step, so let the node's report stand for a while.
        until(lambda: time.time() - (node.home / "runs" / lost["id"] / "report.json").stat().st_mtime > 3)
        node.close()
        status, standings = fleet.finish()

        expected = {task["task"]: "interrupted" if task["task"] == lost["task"] else "verified" for task in tasks}
        assert (status, {each["task"]: each["status"] for each in standings}) == (1, expected)
        assert sorted(report["task"] for report in head.reports() + node.reports()) == sorted(expected)
        assert [(fleet.folder / name).read_text() for name in ("first", "second")] == ["first", "second"]
        for each in standings:
            report = store.load(each["run"])
            assert report.status == each["status"]
            assert store.image_path(store.folder_of(report.id), report.steps[0].image)

        status, again = fleet.run(*flags, "--repeat", "interrupted", env=head.env)
        assert (status, [each["task"] for each in again if not each["skipped"]]) == (0, [lost["task"]])
