"""The file system that a sandbox's apps see: a list of mounts, from which come bubblewrap's flags and our own view."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from truehand import storage
from truehand.errors import TruehandError

_ROOT = Path("/")
_SYSTEM = (
    "/usr", "/etc", "/opt", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/sys/devices/system/cpu",
    "/var/cache/fontconfig", "/var/lib/libreoffice", "/var/spool/libreoffice", "/var/lib/dbus",
)  # fmt: skip
_NEVER_SHARED = ("/proc", "/sys", "/dev", "/run/user", "/run/dbus", "/tmp/.X11-unix")
_MOST_LINKS = 40


class Mount(NamedTuple):
    inside: Path
    source: Path
    writable: bool = False


class SandboxFiles:
    def __init__(self, scratch: Path, home: Path, shares: Sequence[Path], desktop: Iterable[Mount]) -> None:
        """`home` is the folder that stands in for the user's. `desktop` is what the desktop's own servers need."""
        self._scratch = scratch
        self._mounts = {_ROOT: Mount(_ROOT, self._new_folder("root"))}
        system = [Mount(path, path.resolve()) for path in map(Path, _SYSTEM) if path.is_dir()]
        own = [Mount(Path("/tmp"), scratch / "tmp", True), Mount(Path.home(), home, True)]
        shared = _shared(shares, scratch)
        seen = [mount.inside for mount in (*system, *shared)]
        needed = [Mount(path, path.resolve()) for path in _needed() if not any(map(path.is_relative_to, seen))]
        for mount in sorted([*system, *own, *shared, *needed, *desktop], key=_depth):
            self._add(mount)
        self._hide_secrets()
        self._add_working_folder()

    def arguments(self) -> list[str]:
        """For bubblewrap. The root is made read-only last, since mount points are made in it."""
        root, *others = sorted(self._mounts.values(), key=_depth)
        arguments = ["--bind", str(root.source), "/", "--proc", "/proc", "--dev", "/dev"]
        for inside, source, writable in others:
            arguments += ["--bind" if writable else "--ro-bind", str(source), str(inside)]
        return [*arguments, "--remount-ro", "/"]

    def host_path(self, path: Path) -> Path:
        """Where an app's absolute path leads. The result holds no link, so none can lead out of the sandbox."""
        resolved = self._resolve(path)
        return self._source(resolved) if resolved else self._scratch / "nowhere"

    def _resolve(self, path: Path) -> Path | None:
        """Follows links as an app would. None for a loop."""
        current, remaining, links = _ROOT, list(path.parts), 0
        while remaining:
            part = remaining.pop(0)
            step = _ROOT if part.startswith("/") else current.parent if part == ".." else current / part
            try:
                remaining[:0] = self._source(step).readlink().parts
            except (OSError, ValueError):
                current = step
            else:
                if (links := links + 1) > _MOST_LINKS:
                    return None
        return current

    def _source(self, path: Path) -> Path:
        mount = next(self._mounts[place] for place in (path, *path.parents) if place in self._mounts)
        return mount.source / path.relative_to(mount.inside)

    def _add(self, mount: Mount) -> None:
        # A kept home may hold a link where the mount point should be.
        if inside := self._resolve(mount.inside):
            self._mounts[inside] = mount._replace(inside=inside)

    def _hide_secrets(self) -> None:
        folder, file = self._new_folder("hidden"), self._scratch / "hidden-file"
        file.touch(mode=0)
        for secret in (storage.home().resolve(), *_private_files(Path("/etc"))):
            if secret.exists() and self.host_path(secret) == secret:
                self._add(Mount(secret, folder if secret.is_dir() else file))

    def _add_working_folder(self) -> None:
        """Apps start where this process is, so that a relative path means the same to both."""
        here = Path.cwd()
        if here != _ROOT and self.host_path(here).is_relative_to(self._mounts[_ROOT].source):
            self._add(Mount(here, self._new_folder("work"), True))
        self.host_path(here).mkdir(parents=True, exist_ok=True)

    def _new_folder(self, name: str) -> Path:
        (self._scratch / name).mkdir()
        return self._scratch / name


def _depth(mount: Mount) -> int:
    return len(mount.inside.parts)


def _shared(shares: Sequence[Path], scratch: Path) -> list[Mount]:
    never = list(map(Path, _NEVER_SHARED))
    private = {
        storage.home(): "Truehand's home, with its token and settings",
        Path.home(): "your home, with your keys",
        scratch: "the sockets of your desktop",
    }
    for share in shares:
        if not share.is_dir():
            raise TruehandError("bad_arguments", f"--share takes a folder that exists, and {share} is none.")
        real = share.resolve()
        for place, what in private.items():
            if place.resolve().is_relative_to(real):
                raise TruehandError("bad_arguments", f"{share} holds {what}. Share a folder inside it instead.")
        if any(
            real.is_relative_to(place) or place.is_relative_to(real) for place in (*never, storage.home().resolve())
        ):
            raise TruehandError("bad_arguments", f"{share} belongs to Truehand or the system, and cannot be shared.")
    # An app could replace a folder that lies within another share by a link, so only the outer one is mounted.
    reals = {share.resolve() for share in shares}
    outermost = [share for share in shares if not reals & set(share.resolve().parents)]
    return [Mount(place, share.resolve(), True) for share in outermost for place in (share.resolve(), share)]


def _needed() -> list[Path]:
    """The Python that runs the sandbox's first process and the self-test, and the name server's address."""
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), Path(sys.executable).resolve().parent.parent}
    python = [prefix / name for prefix in prefixes for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    package = Path(storage.__file__).parent
    return [path for path in (*python, package, Path("/etc/resolv.conf").resolve()) if path.exists()]


def _private_files(folder: Path) -> Iterator[Path]:
    """What this user may read there and others may not. For root, that is the machine's keys and passwords."""
    for path in folder.iterdir():
        mode = path.lstat().st_mode
        if not mode & stat.S_IROTH:
            if os.access(path, os.R_OK):
                yield path
        elif stat.S_ISDIR(mode) and os.access(path, os.R_OK | os.X_OK):
            yield from _private_files(path)
