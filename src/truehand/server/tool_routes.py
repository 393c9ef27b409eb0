"""Routes that list and call tools."""

import asyncio
import json
from importlib.metadata import version
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from truehand import platforms, tools
from truehand.desktop.client import View
from truehand.errors import TruehandError
from truehand.server import bodies, token
from truehand.server.guard import refuse
from truehand.server.service import Service
from truehand.tools import Result, reference, registry, results

# Only MCP clients give up after a minute; a delegated task may take its whole time here.
_LONGEST_CALL = 86_400.0


def router(service: Service, secret: str) -> APIRouter:
    routes = APIRouter()
    offered = {tool.name: tool for tool in reference.in_order(tools.offered(service.settings.tools).values())}
    # REST has no connections, so its callers share what was last read, and the monitor is always the primary.
    view = View(keeps_monitor=False)

    async def call(name: str, args: object) -> Result:
        return await asyncio.wrap_future(service.submit(service.session("rest", view), name, args, _LONGEST_CALL))

    @routes.get("/health")
    async def health(challenge: str = "") -> dict[str, Any]:
        answer = {"status": "ok", "version": version("truehand"), "tools": len(offered), "platform": platforms.SYSTEM}
        return answer | ({"proof": token.proof(secret, service.settings.port, challenge)} if challenge else {})

    @routes.get("/tools")
    async def list_tools(format: Literal["openai", "raw"] = "openai") -> list[dict[str, Any]]:
        return registry.definitions(offered.values(), format)

    @routes.get("/docs", response_class=PlainTextResponse)
    async def docs() -> str:
        return reference.markdown(offered.values())

    @routes.post("/execute/{name}", include_in_schema=False)
    async def execute(name: str, request: Request) -> Response:
        if name not in offered:
            return refuse(404, "not_found", f"There is no tool {name[:60]!r}.", available=list(offered))
        try:
            result = await call(name, await bodies.json_of(request))
        except TruehandError as error:
            result = results.of_error(error)
        # Escaped to ASCII, since a caller's text may hold half of a surrogate pair.
        return Response(json.dumps(result.to_json(name)), 400 if result.code else 200, media_type="application/json")

    @routes.get("/screenshot", response_class=Response)
    async def screenshot(monitor: int | None = None) -> Response:
        result = await call("desktop_screenshot", {"monitor": monitor})
        if result.image is None:
            return refuse(400, result.code or "failed", result.bare_text)
        headers = {
            "X-Scale-Factor": f"{result.image.scale:g}",
            "X-Screen-Width": str(result.data["physicalWidth"]),
            "X-Screen-Height": str(result.data["physicalHeight"]),
            "Cache-Control": "no-store",
        }
        return Response(result.image.data, media_type=result.image.mime_type, headers=headers)

    return routes


def openapi_paths(service: Service) -> dict[str, Any]:
    responses = {
        "200": {"description": "`{tool, text, data, image?}`"},
        "400": {"description": "`{tool, text, data, isError, code}`"},
    }
    return {
        f"/execute/{tool.name}": {
            "post": {
                "operationId": tool.name,
                "tags": [tool.category],
                "description": tool.description,
                "responses": responses,
                **bodies.declared(tool.parameters),
            }
        }
        for tool in reference.in_order(tools.offered(service.settings.tools).values())
    }
