"""Opening an address and switching tabs. A page that the user had open is never replaced."""

from dataclasses import replace
from typing import TYPE_CHECKING

from truehand.browser import address
from truehand.browser.endpoint import Tab
from truehand.desktop.action import Step, perform
from truehand.desktop.gate import Gate
from truehand.desktop.outcome import Proof
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.desktop.web import tabs
from truehand.desktop.web.tabs import Link
from truehand.errors import TruehandError
from truehand.names import plain, quoted
from truehand.platforms.base import Window
from truehand.safety import apps
from truehand.safety.intent import Intent
from truehand.sight.scene import Scene

if TYPE_CHECKING:
    from truehand.browser.page import Load, Page

_TREE_SECONDS = 3.0


def navigate(session: Session, url: str) -> Outcome:
    url = address.normalized(url)
    intent = Intent(verb="open", url=url)
    # Before a browser is started for nothing.
    Gate(session).apply_guards(intent)
    link = tabs.connect(session)
    arrival: list[tuple[Tab, Load]] = []

    def send() -> None:
        tab = _tab_to_use(link)
        link.show(tab)
        page = link.page(tab)
        load = page.load(url)
        if load.has_page:
            page.focus()
            _await_tree(link, tab, page)
        arrival.append((tab, load))

    def read_back() -> Proof:
        tab, (has_page, trouble) = arrival[0]
        if not has_page:
            return Proof(False, f"but {trouble}")
        now = link.tab(tab.id)
        if now is None:
            return Proof(False, "but its tab has closed")
        shown = f"the tab shows {label(now)}"
        return Proof(False, f"but {trouble}; {shown}") if trouble else Proof(True, shown)

    def resolve() -> Step:
        current = link.tabs()[0]
        # Attach first: if that fails, no empty tab is left behind.
        link.page(current)
        window = link.window(current)
        scene = _without_page(session, window)
        did = f"opened {quoted(url, 200)}"
        return Step(intent=intent, scene=scene, did=did, send=send, window=window, read_back=read_back)

    outcome = perform(session, resolve)
    return with_dialog(link, link.tab(arrival[0][0].id), outcome)


def switch_tab(session: Session, target: str) -> Outcome:
    link = tabs.connect(session)

    def resolve() -> Step:
        tab = _named(link.tabs(), target)
        window, page = link.window(tab), link.page(tab)

        def send() -> None:
            link.show(tab)
            _await_tree(link, tab, page)

        return Step(
            intent=Intent(verb="window", url=tab.url, page_title=tab.title),
            scene=_without_page(session, window),
            did=f"switched to the tab {label(tab)}",
            send=send,
            window=window,
            read_back=lambda: Proof(link.tabs()[0].id == tab.id and any(w.active for w in link.windows())),
        )

    outcome = perform(session, resolve)
    return with_dialog(link, link.tabs()[0], outcome)


def follow(link: Link, tab: Tab, page: "Page") -> None:
    """After input, wait for any page that it leads to, so that the account lists that page."""
    page.follow()
    if page.raw.url != tab.url:
        try:
            _await_tree(link, tab, page)
        except TruehandError:
            link.session.checkpoint()


def label(tab: Tab) -> str:
    # The dashboard's address may carry its key.
    return quoted(tab.title) if apps.is_ours(tab.title) else f"{quoted(tab.title)} at {quoted(tab.url, 200)}"


def with_dialog(link: Link, tab: Tab | None, outcome: Outcome) -> Outcome:
    dialog = link.page(tab).dialog if tab else None
    return replace(outcome, text=f"{outcome.text}\n{dialog}") if dialog else outcome


def _tab_to_use(link: Link) -> Tab:
    opened = link.session.machine.browser.opened
    tab = link.tabs()[0]
    is_free = (tab.id in opened or tab.is_blank) and not apps.is_ours(tab.title) and link.page(tab).is_usable
    if not is_free:
        tab = link.endpoint.open_tab()
    opened.add(tab.id)
    return tab


def _named(listed: list[Tab], target: str) -> Tab:
    wanted = plain(target)
    if not wanted:
        raise TruehandError("bad_arguments", "target is empty. Give a tab's id, or part of its title or address.")
    found = (
        [tab for tab in listed if len(wanted) >= tabs.SHORT_ID and tab.id.lower().startswith(wanted)]
        or [tab for tab in listed if wanted in (plain(tab.title), plain(tab.url))]
        or [tab for tab in listed if wanted in plain(tab.title)]
        or [tab for tab in listed if wanted in plain(tab.url) and not apps.is_ours(tab.title)]
    )
    if len(found) == 1:
        return found[0]
    lines = "\n".join(f"{tab.id[: tabs.SHORT_ID]} {label(tab)}" for tab in found or listed)
    if found:
        raise TruehandError("ambiguous", f"{len(found)} tabs match {quoted(target)}. Give an id:\n{lines}")
    raise TruehandError("not_found", f"No tab matches {quoted(target)}. The tabs are:\n{lines}")


def _without_page(session: Session, window: Window | None) -> Scene:
    """The browser's own controls alone, so that the account lists all of the new page and none of the toolbar."""
    scene = session.sight.look(lambda windows: [window] if window else [])
    pages = [node.box for node in scene.nodes if node.role in ("document", "canvas")]
    return replace(scene, nodes=tuple(n for n in scene.nodes if not any(page.encloses(n.box) for page in pages)))


def _await_tree(link: Link, tab: Tab, page: "Page") -> None:
    """The browser describes a page a moment after it has drawn it."""
    session = link.session

    def is_described() -> bool:
        now = link.tab(tab.id)
        window = link.window(now) if now else None
        if now is None or window is None or now.is_blank or page.dialog:
            return True
        tree = session.platform.accessibility.read([window])
        return bool(tree.notes and not tree.nodes) or any(
            node.role == "document" and (node.value == now.url if node.value else node.name == now.title)
            for node in tree.nodes
        )

    session.poll(is_described, _TREE_SECONDS)
