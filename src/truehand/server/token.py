"""The bearer token, and the proof by which a client knows our server before it shows that token."""

import hmac
import secrets

from filelock import FileLock

from truehand import storage
from truehand.settings import Settings


def load(settings: Settings) -> str:
    return settings.token.get_secret_value() if settings.token else stored_secret("token")


def stored_secret(name: str) -> str:
    """Made at first use, private to the user, and kept across restarts."""
    path = storage.folder() / name
    with FileLock(storage.folder("locks") / f"{name}.lock"):
        if not path.is_file() or not path.read_bytes().strip():
            storage.write_bytes(path, secrets.token_urlsafe(32).encode())
        return path.read_text(encoding="utf-8-sig").strip()


def proof(token: str, port: int, challenge: str) -> str:
    """With the port in it, a stranger cannot pass the challenge on to a real server elsewhere."""
    return hmac.new(token.encode(), f"{port}:{challenge}".encode(errors="replace"), "sha256").hexdigest()
