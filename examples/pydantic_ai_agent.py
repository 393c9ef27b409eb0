"""Gives Truehand's tools to an agent of another framework, Pydantic AI, in one process.

    python examples/pydantic_ai_agent.py MODEL 'Work out 12 times 34 on the calculator'

MODEL is as Pydantic AI names it: `provider:name`. The safety tiers hold as for any client. Nothing verifies the answer.
"""

import asyncio
import sys
from typing import Any

from pydantic_ai import Agent, BinaryContent, Tool, ToolReturn

from truehand import AsyncDesktop


def as_tool(desktop: AsyncDesktop, schema: dict[str, Any]) -> Tool:
    async def call(**args: Any) -> ToolReturn:
        result = await desktop.call(schema["name"], args)
        pictures = [BinaryContent(result.image.data, media_type=result.image.mime_type)] if result.image else None
        return ToolReturn(result.text, content=pictures)

    return Tool.from_schema(call, schema["name"], schema["description"], schema["parameters"], sequential=True)


async def main(model: str, task: str) -> None:
    async with AsyncDesktop.virtual() as desktop:
        tools = [as_tool(desktop, schema) for schema in await desktop.tools(only="core")]
        agent = Agent(model, tools=tools, instructions="You operate a desktop. Each result says what really happened.")
        print((await agent.run(task)).output)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
