"""Feeds `Activity` from the browser's events."""

import contextlib
from typing import Any
from xml.etree.ElementTree import ParseError

from playwright import async_api as playwright

from truehand.browser.activity import TOO_LONG, Activity, Download, Request

_FOLLOWED = ("document", "xhr", "fetch")
_MOST_PENDING = 1000
_LARGEST_ANSWER = 100_000


async def listen(browser: playwright.Browser, activity: Activity) -> None:
    """For as long as the connection lasts. Where downloads go is left as the user set it."""
    requests: dict[playwright.Request, Request] = {}
    downloads: dict[str, Download] = {}

    def on_request(request: playwright.Request) -> None:
        if request.resource_type in _FOLLOWED and request.url.startswith("http"):
            requests[request] = activity.add_request(request.method, request.url, request.post_data_buffer)
            # Those of a tab that was closed may never end.
            if len(requests) > _MOST_PENDING:
                del requests[next(iter(requests))]

    async def on_response(response: playwright.Response) -> None:
        if entry := requests.pop(response.request, None):
            entry.note_answer(response.status, response.headers.get("location", ""))
            size = response.headers.get("content-length", "")
            is_small = not size.isdecimal() or int(size) <= _LARGEST_ANSWER
            kind, is_a_page = response.headers.get("content-type", ""), response.request.resource_type == "document"
            entry.answer = TOO_LONG * (entry.is_write and not (is_small or is_a_page))
            if not (response.ok and is_small) or (is_a_page and not entry.is_write):
                return
            with contextlib.suppress(playwright.Error, ValueError, RecursionError, ParseError):
                if "json" in kind:
                    entry.note_body(await response.json())
                elif entry.is_write and not is_a_page and "xml" in kind:
                    entry.note_xml(await response.body())
                elif entry.is_write and not is_a_page and kind.startswith("text/"):
                    entry.note_text(await response.text())

    def on_failure(request: playwright.Request) -> None:
        if entry := requests.pop(request, None):
            entry.failure = request.failure or "an unknown error"

    def on_download(event: dict[str, Any]) -> None:
        downloads[event["guid"]] = activity.add_download(event["url"], event["suggestedFilename"])

    def on_progress(event: dict[str, Any]) -> None:
        if event["state"] != "inProgress" and (entry := downloads.pop(event["guid"], None)):
            entry.path = event.get("filePath", "")
            entry.state = "done" if event["state"] == "completed" else "cancelled"

    context = browser.contexts[0]
    context.on("request", on_request)
    context.on("response", on_response)
    context.on("requestfailed", on_failure)
    # A browser under a policy may refuse. Its pages can be used all the same.
    with contextlib.suppress(playwright.Error):
        session = await browser.new_browser_cdp_session()
        session.on("Browser.downloadWillBegin", on_download)
        session.on("Browser.downloadProgress", on_progress)
        await session.send("Browser.setDownloadBehavior", {"behavior": "default", "eventsEnabled": True})
