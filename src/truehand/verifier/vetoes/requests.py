"""Requests that a server refused or has not answered, or that lack what was typed, and downloads that did not end."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from truehand.browser.activity import Request
from truehand.names import plain
from truehand.verifier.assertions.base import Assessment
from truehand.verifier.evidence import Evidence
from truehand.vocabulary import words

_MAY_HAVE_ARRIVED = (502, 504)
"""A gateway gave up, which the server behind it need not have."""
LOGIN = re.compile(r"\b(?:(?:log|sign)[-_ ]?(?:in|on|out|up)|sso|o?auth2?)\b", re.IGNORECASE)


def objections(evidence: Evidence) -> Iterator[Assessment]:
    requests = [request for request in evidence.requests if not request.is_background]
    own = of_the_site(evidence)
    has_written = any(request.is_write and request.status and not request.has_failed for request in own)
    for index, request in enumerate(requests):
        later = [other for other in requests[index + 1 :] if other.status and not other.has_failed]
        again = [other for other in later if _route(other) == _route(request) and not _may_be_refused(other, evidence)]
        if again:
            yield from _despite(again, request, evidence) if request.is_write and request in own else ()
        elif not (request.has_failed or request.is_pending):
            yield from [Assessment("doubtful", str(request))] if _may_be_refused(request, evidence) else []
        elif request not in own:
            # A blocked tracker is no fault, but a form may also be sent to another site.
            yield from [Assessment("doubtful", str(request))] if request.is_write and not has_written else []
        elif request.is_write:
            is_last_word = request.status is not None and not any(other.is_write for other in later)
            yield Assessment("broken" if is_last_word else "vetoed", str(request))
        elif request.has_failed and request.url == (evidence.after.url or "").partition("?")[0].partition("#")[0]:
            yield Assessment("broken", str(request))
        elif request.has_failed and request.started >= _last_commit(evidence):
            yield Assessment("doubtful", str(request))
    done = {download.url for download in evidence.downloads if download.state == "done"}
    yield from (Assessment("vetoed", str(download)) for download in evidence.downloads if download.url not in done)
    yield from (Assessment("doubtful", detail) for detail in evidence.missent)


def _despite(again: list[Request], request: Request, evidence: Evidence) -> Iterator[Assessment]:
    """What may still be wrong after a later write to the same address was taken."""
    twin = next((other for other in again if other.body == request.body != ""), None)
    is_unprompted = twin and not any(request.started < one.seconds < twin.started for one in evidence.inputs)
    # Some sites also read by POST.
    is_meant = any(
        one.verb == "type" or (one.target and words("control.creates").begin(plain(one.target.name)))
        for one in evidence.inputs
        if one.seconds < request.started
    )
    if request.method == "POST" and is_unprompted and is_meant and not (request.has_failed or request.complaint):
        yield Assessment("doubtful", f"{request}, and the page sent the same again by itself")
    elif request.method == "POST" and (request.status in _MAY_HAVE_ARRIVED or request.failure):
        yield Assessment("doubtful", f"{request}, and it was sent again, so it may have been done twice")
    elif (request.has_failed or request.complaint) and all(other.body != request.body for other in again):
        yield Assessment("doubtful", f"{request}, and what was sent there later was something else")


def of_the_site(evidence: Evidence) -> list[Request]:
    """Those that the run's input brought about, to the sites that it was on."""
    return [one for one in evidence.requests if not one.is_background and _is_the_sites_own(one, evidence)]


def awaited(evidence: Evidence) -> list[Request]:
    """Those with no answer yet that the verdict should wait for."""
    pending = (request for request in evidence.requests if request.is_pending and not request.is_background)
    return [request for request in pending if request.is_write or _is_the_sites_own(request, evidence)]


def _may_be_refused(request: Request, evidence: Evidence) -> bool:
    """Servers also say no with status 200, or by sending whoever writes to their sign-in page."""
    wants_a_login = request.is_write and LOGIN.search(urlsplit(request.redirect).path) is not None
    is_expected = LOGIN.search(f"{evidence.task} {request.url}") is not None
    return (bool(request.complaint) or (wants_a_login and not is_expected)) and _is_the_sites_own(request, evidence)


def _last_commit(evidence: Evidence) -> float:
    return max((one.seconds for one in evidence.inputs if one.commits), default=evidence.seconds)


def _route(request: Request) -> tuple[str, str]:
    return request.method, request.url


def _is_the_sites_own(request: Request, evidence: Evidence) -> bool:
    opened = (one.text for one in evidence.inputs if one.verb == "open")
    pages = {_site(url) for url in (evidence.before.url, evidence.after.url, *opened) if url} - {""}
    return not pages or _site(request.url) in pages


def _site(url: str) -> str:
    """`api.shop.example` and `www.shop.example` are one."""
    try:
        return ".".join((urlsplit(url).hostname or "").split(".")[-2:])
    except ValueError:
        return ""
