"""`/mcp`. The SDK costs 45 MB and most of a second, so it loads when the first client comes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from starlette.types import ASGIApp, Receive, Scope, Send

from truehand.server.service import Service


class McpRoute:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._wanted = asyncio.Event()

    @asynccontextmanager
    async def running(self, _: object) -> AsyncIterator[None]:
        """The server's lifespan."""
        self._app: asyncio.Future[ASGIApp] = asyncio.Future()
        async with asyncio.TaskGroup() as tasks:
            serving = tasks.create_task(self._serve())
            yield
            serving.cancel()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._wanted.set()
        app = await asyncio.shield(self._app)
        await app(scope, receive, send)

    async def _serve(self) -> None:
        await self._wanted.wait()
        # On a thread, so that a stop is still heard meanwhile.
        await asyncio.to_thread(import_module, "truehand.server.mcp")
        from truehand.server.mcp import serving_http

        async with serving_http(self._service) as app:
            self._app.set_result(app)
            await asyncio.Future()
