"""How the server knows a person: a one-time link, then a cookie and its proof.

All three are signed with a key of their own, since whoever holds the bearer token may be the model that is asking for
approval. Browsers send a cookie to every port of a host, so any local server could collect and replay it. It counts
only together with its proof, which the page keeps in storage that no other port can read.
"""

import hmac
import secrets
import time

from truehand.server import token

HOST = "127.0.0.1"
LINK_SECONDS = 300
COOKIE_SECONDS = 30 * 86_400


class Access:
    def __init__(self, port: int) -> None:
        self.cookie_name = f"truehand-{port}"
        self._port = port
        self._key = token.stored_secret("dashboard-key")
        self._since = time.time_ns()
        self._used: set[str] = set()

    def link(self) -> str:
        """For a server that is already running."""
        return f"http://{HOST}:{self._port}/sign-in?code={self._issue('link')}"

    def redeem(self, code: str) -> str | None:
        """A cookie, the first time that a fresh link's code is shown."""
        issued = self._issued("link", code, LINK_SECONDS)
        # Which links an earlier server took is not known, so none of that time counts.
        if issued is None or issued < self._since or code in self._used:
            return None
        self._used.add(code)
        return self._issue("cookie")

    def knows(self, cookie: str) -> bool:
        return self._issued("cookie", cookie, COOKIE_SECONDS) is not None

    def proof(self, cookie: str) -> str:
        return self._signature("proof", cookie)

    def is_person(self, cookie: str, proof: str) -> bool:
        return self.knows(cookie) and _same(proof, self.proof(cookie))

    def _issue(self, purpose: str) -> str:
        claim = f"{time.time_ns()}.{secrets.token_hex(4)}"
        return f"{claim}.{self._signature(purpose, claim)}"

    def _issued(self, purpose: str, ticket: str, seconds: int) -> int | None:
        """When, if it is ours and has not expired."""
        claim, _, signature = ticket.rpartition(".")
        if not _same(signature, self._signature(purpose, claim)):
            return None
        issued = int(claim.partition(".")[0])
        return issued if time.time_ns() - issued < seconds * 10**9 else None

    def _signature(self, purpose: str, claim: str) -> str:
        return token.proof(self._key, self._port, f"{purpose}:{claim}")[:32]


def _same(offered: str, expected: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), expected.encode())
