"""Reading a request's JSON, and declaring it for OpenAPI, by the same rules as a tool's arguments."""

from typing import Any, TypeVar

from fastapi import Request

from truehand.jsontext import parse_json
from truehand.tools import schemas

_Body = TypeVar("_Body", bound=schemas.Arguments)


async def json_of(request: Request) -> Any:
    """Whatever the content type says, so that a plain `curl -d` works."""
    body = await request.body()
    return parse_json(body, "The body") if body.strip() else {}


async def read(request: Request, model: type[_Body]) -> _Body:
    values: dict[str, Any] = schemas.validate(model, schemas.flat_schema(model), await json_of(request))
    return model.model_construct(**values)


def declared(schema: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": "required" in schema, "content": {"application/json": {"schema": schema}}}}
