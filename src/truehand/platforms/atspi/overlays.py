"""A page's tree lists what lies under a banner or a backdrop as showing. Only the browser's hit test can tell."""

import asyncio

from truehand.geometry import Point
from truehand.platforms.atspi.describe import Handle
from truehand.platforms.atspi.items import fetch_all
from truehand.platforms.atspi.remote import Remote
from truehand.platforms.atspi.vocabulary import Role

_HIT_TEST_SECONDS = 0.02
_DECORATION = 12
"""A styled check box or a see-through file input reaches this far beyond the control that it lies on."""
_DEEPEST = 100


async def cover_at(handle: Handle, point: Point) -> str | None:
    if handle.in_page is None or handle.remote.app.toolkit != "chromium":
        return None
    roles = [step.role() for step in handle.route]
    page = [step for step, role in zip(handle.route, roles, strict=True) if await role == Role.DOCUMENT_WEB][:1]
    if not page:
        return None
    at = handle.in_page.unplace(*point)
    # The first answer is a guess from boxes. It also asks the renderer, whose answer the second one gives.
    await page[0].child_at(*at)
    await asyncio.sleep(_HIT_TEST_SECONDS)
    branch = await fetch_all(await _branch(await page[0].child_at(*at), handle))
    if any(item.role == Role.LABEL for item in branch):
        return None
    own = (await handle.remote.extents()).grown(_DECORATION)
    if not any(item.extents.contains(at) and not own.encloses(item.extents) for item in branch):
        return None
    return next((name for item in branch if (name := " ".join(item.name.split()))), "")


async def _branch(hit: Remote | None, handle: Handle) -> list[Remote]:
    """What was hit and its ancestors, up to one that it shares with the control. Empty if it is part of that."""
    branch: list[Remote] = []
    while hit and hit not in handle.route and len(branch) < _DEEPEST:
        branch.append(hit)
        hit = await hit.parent()
    return branch if hit in handle.route[:-1] else []
