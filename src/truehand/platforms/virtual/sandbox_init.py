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
from typing import Any, NamedTuple

LARGEST_MESSAGE = 1 << 18
OLD_KERNEL = 3
"""The exit status when Landlock cannot scope sockets."""

_LANDLOCK_CREATE_RULESET, _LANDLOCK_RESTRICT_SELF, _LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET = 444, 446, 1
_KEYCTL_JOIN_SESSION_KEYRING = 1
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 22, 2


class _Architecture(NamedTuple):
    audit_id: int
    keyctl: int
    setgroups: int


_ARCHITECTURES = {"x86_64": _Architecture(0xC000003E, 250, 116), "aarch64": _Architecture(0xC00000B7, 219, 159)}


def main(control: socket.socket, has_network: bool) -> None:
    syscall = ctypes.CDLL(None).syscall
    if has_network:
        # Abstract sockets belong to the network, not the file system. The user's X server listens on one.
        ruleset = struct.pack("=3Q", 0, 0, _LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET)
        descriptor = syscall(_LANDLOCK_CREATE_RULESET, ruleset, ctypes.c_size_t(len(ruleset)), 0)
        if descriptor < 0 or syscall(_LANDLOCK_RESTRICT_SELF, descriptor, 0):
            sys.exit(OLD_KERNEL)
    if architecture := _ARCHITECTURES.get(os.uname().machine):
        # The user's kernel keyring is inherited, whatever the namespaces.
        syscall(architecture.keyctl, _KEYCTL_JOIN_SESSION_KEYRING, None)
        if os.getuid() == 0:
            _skip_setgroups(architecture)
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


def _skip_setgroups(architecture: _Architecture) -> None:
    """Make the call succeed and do nothing. As root, xterm sets its shell's groups, and quits if that is refused."""
    load, skip_unless, give, succeed, allow = 0x20, 0x15, 0x06, 0x0005_0000, 0x7FFF_0000
    instructions = [
        (load, 0, 0, 4), (skip_unless, 0, 3, architecture.audit_id),
        (load, 0, 0, 0), (skip_unless, 0, 1, architecture.setgroups),
        (give, 0, 0, succeed), (give, 0, 0, allow),
    ]  # fmt: skip
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *each) for each in instructions))
    program = struct.pack("HP", len(instructions), ctypes.addressof(code))
    ctypes.CDLL(None).prctl(_PR_SET_SECCOMP, ctypes.c_ulong(_SECCOMP_MODE_FILTER), program)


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
