"""The first process in a sandbox, which starts every other. When it ends, the kernel ends them all.

It runs as a script, on the standard library alone: `sandbox_init.py CONTROL_FD network|no-network`. Each request on the
control socket is JSON, with a socket for the answers as its first descriptor:

- `{"command", "environ", "cwd"}`, with descriptors for stdout and stderr. The new process itself sends `{}`, so that
  the kernel tells the owner its pid. Then comes `{"errno", "filename"}` if it could not start, or else `{}` and, when
  it ends, `{"status"}`.
- `{}` is answered with a TCP socket of the sandbox's network.
"""

import ctypes
import json
import os
import signal
import socket
import struct
import subprocess
import sys
from typing import Any

LARGEST_MESSAGE = 1 << 18
OLD_KERNEL = 3
"""The exit status when Landlock cannot scope sockets."""

_LANDLOCK_CREATE_RULESET, _LANDLOCK_RESTRICT_SELF, _LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET = 444, 446, 1
_KEYCTL = {"x86_64": 250, "aarch64": 219, "riscv64": 219}
_KEYCTL_JOIN_SESSION_KEYRING = 1


def main(control: socket.socket, has_network: bool) -> None:
    syscall = ctypes.CDLL(None).syscall
    if has_network:
        # Abstract sockets belong to the network, not the file system. The user's X server listens on one.
        ruleset = struct.pack("=3Q", 0, 0, _LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET)
        descriptor = syscall(_LANDLOCK_CREATE_RULESET, ruleset, ctypes.c_size_t(len(ruleset)), 0)
        if descriptor < 0 or syscall(_LANDLOCK_RESTRICT_SELF, descriptor, 0):
            sys.exit(OLD_KERNEL)
    if keyctl := _KEYCTL.get(os.uname().machine):
        # The user's kernel keyring is inherited, whatever the namespaces.
        syscall(keyctl, _KEYCTL_JOIN_SESSION_KEYRING, None)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # Orphans come to this process. The kernel then collects them.
    control.send(b"{}")
    while True:
        message, descriptors, _, _ = socket.recv_fds(control, LARGEST_MESSAGE, 3)
        if not message:
            return
        if os.fork() == 0:
            try:
                control.close()
                _answer(json.loads(message), socket.socket(fileno=descriptors[0]), descriptors[1:])
            finally:
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)


def _answer(request: dict[str, Any], reply: socket.socket, streams: list[int]) -> None:
    def tell(**facts: object) -> None:
        reply.send(json.dumps(facts).encode())

    if not request:
        with socket.socket() as unconnected:
            socket.send_fds(reply, [b"{}"], [unconnected.fileno()])
        return
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        process = subprocess.Popen(
            request["command"],
            env=request["environ"],
            cwd=request["cwd"],
            stdin=subprocess.DEVNULL,
            stdout=streams[0],
            stderr=streams[1],
            start_new_session=True,
            preexec_fn=tell,
        )
    except OSError as error:
        tell(errno=error.errno, filename=error.filename)
        return
    for stream in streams:
        os.close(stream)
    tell()
    tell(status=process.wait())


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), sys.argv[2] == "network")
