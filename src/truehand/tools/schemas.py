"""Flat JSON schemas from a function's types, and checking arguments against them."""

import contextlib
import inspect
import json
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from truehand.errors import TruehandError
from truehand.jsontext import parse_json


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)


def doc(text: str, **bounds: Any) -> Any:
    """Describes a parameter: `x: Annotated[int, doc("...", ge=1)]`."""
    return Field(description=text or None, **bounds)


def model_of(function: Callable[..., Any], *, shared: dict[str, Any]) -> type[Arguments]:
    """The function's parameters after the session, and the shared ones."""
    _, *parameters = inspect.signature(function, eval_str=True).parameters.values()
    fields: dict[str, Any] = {p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters}
    return create_model(function.__name__, __base__=Arguments, **fields, **shared)


def flat_schema(model: type[Arguments]) -> dict[str, Any]:
    """Without `$ref` and `anyOf`, which some clients strip, and without titles, which only cost tokens."""
    whole = model.model_json_schema()
    definitions = whole.pop("$defs", {})

    def flatten(schema: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in schema:
            return flatten(definitions[schema["$ref"].rpartition("/")[2]])
        if "anyOf" in schema:
            (chosen,) = (option for option in schema.pop("anyOf") if option.get("type") != "null")
            return flatten(chosen | schema)
        flat = {key: value for key, value in schema.items() if key not in ("title", "additionalProperties")}
        if flat.get("default", "") in (None, "", []) or flat.get("default") is False:
            flat.pop("default", None)
        if "properties" in flat:
            flat["properties"] = {name: flatten(part) for name, part in flat["properties"].items()}
        if "items" in flat:
            flat["items"] = flatten(flat["items"])
        return flat

    return flatten(whole)


def validate(model: type[Arguments], schema: dict[str, Any], args: object) -> dict[str, Any]:
    try:
        return dict(model.model_validate(_as_meant(args, schema, "arguments")))
    except ValidationError as error:
        faults = []
        for fault in error.errors()[:5]:
            name = ".".join(map(str, fault["loc"]))[:80] or "arguments"
            known = ", ".join(schema["properties"]) or "none"
            is_unknown = fault["type"] == "extra_forbidden"
            faults.append(
                f"{name}: no such parameter (there are: {known})" if is_unknown else f"{name}: {fault['msg']}"
            )
        raise TruehandError("bad_arguments", "; ".join(faults) + ".") from None


def _as_meant(value: Any, schema: dict[str, Any], name: str) -> Any:
    """Models send arrays as strings, null for "not given", and `Down` for `down`."""
    kind = schema.get("type")
    if isinstance(value, bool) and kind in ("number", "integer"):
        raise TruehandError("bad_arguments", f"{name}: Input should be a number.")
    if isinstance(value, bool) and kind == "string":
        return json.dumps(value)
    if isinstance(value, str) and kind in ("array", "object"):
        is_json = kind == "object" or value.lstrip().startswith("[")
        value = parse_json(value, name) if is_json else [part for part in value.split(",") if part]
    if isinstance(value, str) and "enum" in schema:
        with contextlib.suppress(StopIteration):
            return next(option for option in schema["enum"] if option == value.strip().lower())
    if isinstance(value, list) and "items" in schema:
        return [_as_meant(item, schema["items"], name) for item in value]
    if isinstance(value, dict) and "properties" in schema:
        known = schema["properties"]
        return {k: _as_meant(v, known.get(k, {}), k) for k, v in value.items() if v is not None or k not in known}
    return value
