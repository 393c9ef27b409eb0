"""Our end of the socket to a sandbox's first process: it starts programs there, and reaches their ports."""

import contextlib
import json
import os
import select
import signal
import socket
import struct
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Unpack

import psutil

from truehand.errors import TruehandError
from truehand.platforms.freedesktop.apps import SpawnOptions, not_started

_ANSWER_SECONDS = 30.0
_CREDENTIALS = struct.Struct("3i")
_LOOPBACK = "127.0.0.1"


class SandboxProcess:
    def __init__(self, pid: int, answers: socket.socket) -> None:
        self.pid = pid
        self._status: int | None = None
        self._process: psutil.Process | None = None
        with contextlib.suppress(psutil.Error):
            self._process = psutil.Process(pid)
        threading.Thread(target=self._await_end, args=(answers,), name=f"truehand-reap-{pid}", daemon=True).start()

    def poll(self) -> int | None:
        return self._status

    def terminate(self) -> None:
        self.send_signal(signal.SIGTERM)

    def send_signal(self, number: int) -> None:
        with contextlib.suppress(psutil.Error):
            if self._process:
                self._process.send_signal(number)

    def _await_end(self, answers: socket.socket) -> None:
        with answers:
            answers.settimeout(None)
            # With no word, the whole sandbox was killed.
            self._status = json.loads(answers.recv(4096) or '{"status": -9}')["status"]


class SandboxLink:
    def __init__(self, control: socket.socket) -> None:
        self._control = control
        self._listeners: dict[int, socket.socket] = {}
        self._guard = threading.Lock()

    def spawn(
        self, command: Sequence[str], environ: Mapping[str, str], **options: Unpack[SpawnOptions]
    ) -> SandboxProcess:
        request = {"command": list(command), "environ": dict(environ), "cwd": options.get("cwd")}
        with open(os.devnull, "wb") as null:  # noqa: PTH123
            streams = options.get("stdout", subprocess.DEVNULL), options.get("stderr", subprocess.DEVNULL)
            with self._asking(request, *(null.fileno() if each < 0 else each for each in streams)) as answers:
                answer, ancillary, _, _ = answers.recvmsg(4096, socket.CMSG_SPACE(_CREDENTIALS.size))
                if not (fault := json.loads(answer) or json.loads(answers.recv(4096))):
                    return SandboxProcess(_CREDENTIALS.unpack(ancillary[0][2])[0], answers.dup())
        raise not_started(command[0], OSError(fault["errno"], os.strerror(fault["errno"]), fault["filename"]))

    def forward(self, port: int) -> int:
        """A port of our loopback whose connections go on to this port in the sandbox."""
        with self._guard:
            if port not in self._listeners:
                self._listeners[port] = listener = socket.create_server((_LOOPBACK, 0))
                threading.Thread(target=self._accept, args=(listener, port), name="truehand-port", daemon=True).start()
            return int(self._listeners[port].getsockname()[1])

    def close(self) -> None:
        with self._guard:
            for listener in self._listeners.values():
                with contextlib.suppress(OSError):
                    listener.shutdown(socket.SHUT_RDWR)
                listener.close()
        self._control.close()

    @contextlib.contextmanager
    def _asking(self, request: dict[str, Any], *descriptors: int) -> Iterator[socket.socket]:
        answers, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        try:
            with answers:
                answers.settimeout(_ANSWER_SECONDS)
                answers.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, bool(request))
                with theirs:
                    socket.send_fds(self._control, [json.dumps(request).encode()], [theirs.fileno(), *descriptors])
                yield answers
        except (OSError, ValueError) as error:
            raise TruehandError("unavailable", f"The sandbox has ended, or does not answer ({error}).") from None

    def _accept(self, listener: socket.socket, port: int) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = listener.accept()
                threading.Thread(target=self._relay, args=(client, port), name="truehand-relay", daemon=True).start()

    def _relay(self, client: socket.socket, port: int) -> None:
        with client, contextlib.suppress(TruehandError, OverflowError), self._asking({}) as answers:
            (descriptor,) = socket.recv_fds(answers, 4096, 1)[1]
            # A socket stays in the network where it was made, whoever connects it.
            with socket.socket(fileno=descriptor) as server:
                server.connect((_LOOPBACK, port))
                _copy_both_ways(client, server)


def _copy_both_ways(one: socket.socket, other: socket.socket) -> None:
    """Until either end closes."""
    ends = {one.fileno(): (one, other), other.fileno(): (other, one)}
    poller = select.poll()
    for end in (one, other):
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        poller.register(end, select.POLLIN)
    while True:
        for descriptor, _ in poller.poll():
            source, sink = ends[descriptor]
            if not (chunk := source.recv(1 << 16)):
                return
            sink.sendall(chunk)
