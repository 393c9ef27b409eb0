"""The passwords that a task's own words give, so that they are masked before any is typed."""

import re

from truehand.safety.secrets import SECRET_NAME, is_secret_name

_QUOTED = r""""([^"]+)"|“([^”]+)”|⟦([^⟧]+)⟧|(?<!\w)['‘](.+?)['’](?!\w)"""
_NAME = rf"(?:{SECRET_NAME})(?: (?:field|box|code))?"
# type "x" into the Password field
_BEFORE_ITS_FIELD = re.compile(rf"(?:{_QUOTED}) +(?:into|in|as|for) +(?:the |my )?[\"“]?((?:[\w-]+ ?){{1,3}})", re.I)
# with the password "x"; fill "Password" with "x"
_AFTER_ITS_NAME = re.compile(rf"{_NAME}[\"”]? *(?:is|of|to|with|as|[:=])? *(?<![\w\"])(?:{_QUOTED})", re.I)
# password: x; my PIN is 4711. Without quotes, only a sign or a character that words lack tells it from the sentence.
_BARE = re.compile(rf"{_NAME}(?: *[:=] *|(?: is| to| with)? +(?=\S*[\d!@#$%&*_+]))([^\s\"“]\S*?)[.,;]?(?!\S)", re.I)


def passwords_in(task: str) -> list[str]:
    found = [
        match.groups()[:-1]
        for match in _BEFORE_ITS_FIELD.finditer(task)
        if is_secret_name(re.split(r" (?:and|then)\b", match.groups()[-1])[0])
    ]
    found += [match.groups() for pattern in (_AFTER_ITS_NAME, _BARE) for match in pattern.finditer(task)]
    return [text for groups in found for text in groups if text and not text.startswith("{")]
