"""Shows a value as a spreadsheet's format code does, in English. An xlsx file stores the code, and not the result.

Fractions and conditions are not understood: such a value is shown as General shows it.
"""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|am/pm|y+|m+|d+|h+|s+|[0#?][0#?,.]*(?:e[+-]0+)?|\.[0#?]+|.', re.I)
_DIGITS = re.compile(r"\.?[0#?]")
_DATE_PARTS = {
    "yy": "{0:%y}", "yyyy": "{0.year}", "m": "{0.month}", "mm": "{0:%m}", "mmm": "{0:%b}", "mmmm": "{0:%B}",
    "d": "{0.day}", "dd": "{0:%d}", "ddd": "{0:%a}", "dddd": "{0:%A}", "s": "{0.second}", "ss": "{0:%S}",
    "am/pm": "{0:%p}",
}  # fmt: skip
_DAY_ZERO = datetime(1899, 12, 31)
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}


def shown(value: object, code: str = "General") -> str:
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value).upper()
    if isinstance(value, timedelta):
        return _elapsed(value, _sections("[h]:mm:ss" if code == "General" else code)[0])
    if isinstance(value, time) and code != "General":
        value = datetime.combine(date.min, value)
    # A sum of times that passes a day is stored as a date in January 1900.
    if isinstance(value, datetime) and code == "General" and timedelta() < value - _DAY_ZERO < timedelta(days=60):
        return shown(value - _DAY_ZERO)
    if isinstance(value, datetime) and code != "General":
        # Excel shows its built-in date format in the user's own way.
        return _date(value, _sections("m/d/yyyy" if code == "mm-dd-yy" else code)[0])
    if isinstance(value, int | float):
        return _number(Decimal(f"{value:.15g}"), _sections(code))
    return str(value)


def unless_shown(stored: str, text: str) -> str:
    """The stored number or date, if the cell's text leaves some of it out: `1.0817` for `1.08`. Otherwise nothing."""
    if date := re.fullmatch(r"(\d{4})-\d\d-\d\d(?:[ T](\d\d:\d\d).*)?", stored):
        lacks_the_time = date[2] not in (None, "00:00") and ":" not in text
        return stored if lacks_the_time or date[1][2:] not in text else ""
    if re.fullmatch(r"\d+:\d\d:\d\d", stored):
        hours, minutes, _ = stored.split(":")
        return stored if int(hours) >= 24 and f"{hours}:{minutes}" not in text else ""
    ours, theirs = (re.sub(r"\D", "", one).strip("0") for one in (stored, text))
    return stored if re.fullmatch(r"-?[\d.]+", stored) and ours not in theirs else ""


def _sections(code: str) -> list[list[str]]:
    """The tokens for a positive number, for a negative one, and for zero."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    if token[0] == "[":
        currency = re.match(r"\[\$([^\]-]*)", token)
        return currency[1] if currency else ""
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": ""}.get(token[0], token)


def _date(moment: datetime, tokens: list[str]) -> str:
    units = [token.lower() for token in tokens if token[0].isalpha()]
    hour = (moment.hour - 1) % 12 + 1 if "am/pm" in units else moment.hour
    pieces, position = [], 0
    for token in tokens:
        unit = token.lower()
        # `m` is the minute after an hour or before a second, and the month elsewhere.
        is_minute = unit in ("m", "mm") and (
            "h" in "".join(units[max(0, position - 1) : position]) or "s" in "".join(units[position + 1 : position + 2])
        )
        if is_minute or unit in ("h", "hh"):
            pieces.append(f"{moment.minute if is_minute else hour:0{len(unit)}}")
        else:
            pieces.append(_DATE_PARTS[unit].format(moment) if unit in _DATE_PARTS else _literal(token))
        position += token[0].isalpha()
    return "".join(pieces)


def _elapsed(span: timedelta, tokens: list[str]) -> str:
    """The unit in brackets goes on counting past a day or an hour."""
    seconds, pieces = round(span.total_seconds()), []
    for token in tokens:
        unit = token.strip("[]").lower()
        if re.fullmatch("h+|m+|s+", unit):
            count = abs(seconds) // _SECONDS_IN[unit[0]]
            pieces.append(f"{count if token[0] == '[' else count % 60:0{len(unit)}}")
        else:
            pieces.append(_literal(token))
    return "-" * (seconds < 0) + "".join(pieces)


def _number(value: Decimal, sections: list[list[str]]) -> str:
    index = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    tokens = sections[index]
    patterns = [token for token in tokens if _DIGITS.match(token)]
    if not value.is_finite() or "/" in tokens or (not patterns and index == 0) or len(patterns) > 1:
        return f"{value:f}" if 1e-9 < abs(value) < 1e15 else str(value)
    size = abs(value) * 100 ** tokens.count("%")
    text = "".join(_digits(size, token) if token in patterns else _literal(token) for token in tokens).strip()
    return f"-{text}" if value < 0 and index == 0 and re.search("[1-9]", text) else text


def _digits(size: Decimal, pattern: str) -> str:
    pattern, _, exponent = pattern.upper().partition("E")
    whole, _, fraction = pattern.rstrip(",").partition(".")
    if exponent:
        return f"{float(size):.{len(fraction)}E}"
    # Each comma at the end divides by a thousand.
    size /= 1000 ** (len(pattern) - len(pattern.rstrip(",")))
    rounded = size.quantize(Decimal(1).scaleb(-len(fraction)), ROUND_HALF_UP, Context(prec=400))
    before, _, after = f"{rounded:{',' if ',' in whole else ''}f}".partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    return before.lstrip("0").zfill(whole.count("0")) + (f".{after}" if after else "")
