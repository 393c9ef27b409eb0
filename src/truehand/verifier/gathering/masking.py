"""Masks what a page holds or sends that may be a secret, though nobody has said that it is one."""

import re
from urllib.parse import parse_qsl, urlsplit

from truehand.browser.activity import without_secrets
from truehand.names import quoted
from truehand.safety.secrets import MASK, is_secret_name

_SECRET_KEY = re.compile(
    r"token|secret|auth(?!or(?!i[sz]))|[cx]srf|signature|nonce|iban|hash(?!tag)|pw"
    r"|(?<![a-z])(?:ssn|otp)|(?:ssn|otp)(?![a-z])|(?-i:Ssn|Otp|SSN|OTP)",
    re.I,
)
_DOUBTFUL_KEY = re.compile(r"key(?!word)|session|(?<!post)(?<!postal.)(?<!zip)(?<!zip.)code|(?<!as|de)sign", re.I)
"""Under such a name, `EUR` or `3` is no secret, but a longer value may be."""
_OPAQUE = re.compile(r"(?=\S*\d)[\w+/=.-]{16,}|[\w+/=-]{24,}")
_PLAIN_ADDRESS = re.compile(r"/(?:[/.-](?:[a-z]{1,15}|\d{1,4}))+/?")
"""An address of only words and small numbers, after its `https:`."""
PLAIN_VALUES = ("true", "false", "null", "on", "", "[]", "{}")


def masked(text: str) -> str:
    """Without what looks like a token."""
    return _OPAQUE.sub(lambda found: found[0] if _PLAIN_ADDRESS.fullmatch(found[0]) else MASK, text)


def masked_address(url: str, *, with_query: bool = False) -> str:
    """Each part of it is masked by itself, since as a whole it looks like a token."""
    pairs = parse_qsl(urlsplit(url).query) if with_query else []
    query = ", ".join(
        f"{masked(key)}={MASK if may_be_secret(key, value) else quoted(masked(value))}" for key, value in pairs
    )
    return "/".join(map(masked, without_secrets(url).split("/"))) + f" with {query}" * bool(query)


def may_be_secret(key: str, value: str) -> bool:
    is_short = re.fullmatch(r"[^\W\d]{1,12}|\d{1,2}", value) is not None
    # A greeting card has words and few digits.
    is_a_card = re.search("(?<!dis)card", key, re.I) and (" " not in value or sum(map(str.isdigit, value)) > 2)
    is_named_so = (
        is_a_card or _SECRET_KEY.search(key) or is_secret_name(key) or (_DOUBTFUL_KEY.search(key) and not is_short)
    )
    return bool(is_named_so) and value not in PLAIN_VALUES
