"""What a browser may do with each answer.

The agent can open any address in a browser where a person is signed in. So nothing but the dashboard, which takes no
input from it, runs in the dashboard's origin: other answers are sandboxed, and the trainer goes by another host name.
"""

from truehand.server.dashboard import access

TRAINER_PATH = "/trainer"
_TRAINER_HOST = "localhost"
_NEVER = "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
_DASHBOARD = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
    f"require-trusted-types-for 'script'; {_NEVER}"
)
_TRAINER = f"default-src 'self'; img-src 'self' data: blob:; object-src 'none'; {_NEVER}"
_DATA = f"default-src 'none'; sandbox allow-downloads; {_NEVER}"


def is_trainer(path: str) -> bool:
    return f"{path}/".startswith(f"{TRAINER_PATH}/")


def host_name(path: str) -> str | None:
    """The only name by which this path is served, if it matters."""
    return _TRAINER_HOST if is_trainer(path) else access.HOST if path in ("/", "/sign-in") else None


def headers(path: str) -> dict[str, str]:
    return {
        "Content-Security-Policy": _DASHBOARD if path == "/" else _TRAINER if is_trainer(path) else _DATA,
        "X-Frame-Options": "DENY",
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "same-origin",
        "Cross-Origin-Resource-Policy": "same-origin",
        # A page that opens the dashboard gets no handle on it. Browsers show no sandboxed answer that has this.
        **({"Cross-Origin-Opener-Policy": "same-origin"} if path == "/" else {}),
        "Cache-Control": "no-store",
    }
