"""All that a program can rely on, one fact a line. At a release: `python tests/releases/surface.py > surface.txt`."""

import dataclasses
import inspect
from typing import get_args

import typer

import truehand
from truehand import cli, errors, settings, tools


def facts(openapi):
    return sorted({*_tools(), *_routes(openapi), *_commands(typer.main.get_command(cli.app)), *_python(), *_settings()})


def _schema(where, schema):
    yield from (f"{where} = {option}" for option in schema.get("enum", ()))
    if "type" in schema:
        yield f"{where}: {schema['type']}"
    for name, part in schema.get("properties", {}).items():
        yield from _schema(f"{where}.{name}", part)
        yield f"{where}.{name} is {'required' if name in schema.get('required', ()) else 'optional'}"
    if "items" in schema:
        yield from _schema(f"{where}[]", schema["items"])


def _tools():
    for tool in tools.offered().values():
        yield from _schema(f"tool {tool.name}", tool.parameters)
    yield from (f"tool {name} is core" for name in tools.offered("core"))
    yield from (f"error {code}" for code in get_args(errors.Code))


def _routes(openapi):
    for path, methods in openapi["paths"].items():
        for method, route in methods.items():
            where = f"route {method.upper()} {path}"
            yield where
            yield from (f"{where} ?{parameter['name']}" for parameter in route.get("parameters", ()))
            if "requestBody" in route and not path.startswith("/execute/"):
                yield from _schema(f"{where} body", route["requestBody"]["content"]["application/json"]["schema"])


def _commands(command, where="command truehand"):
    yield where
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for place, argument in enumerate(arguments, 1):
        yield f"{where} argument {place} is {'required' if argument.required else 'optional'}"
    for option in (parameter for parameter in command.params if parameter not in arguments):
        yield from (f"{where} {flag}" for flag in (*option.opts, *option.secondary_opts))
        choices = get_args(option.type_descriptor.annotation)
        yield from (f"{where} {option.opts[0]} = {choice}" for choice in choices if isinstance(choice, str))
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{where} {name}")


def _python():
    for name in truehand.__all__:
        yield from _member(f"python {name}", getattr(truehand, name))


def _member(where, value):
    yield where
    if inspect.isclass(value):
        fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
        yield from (f"{where}.{field.name}" for field in fields)
        for name in {
            name for owner in value.__mro__ if owner.__module__.startswith("truehand") for name in vars(owner)
        }:
            if not name.startswith("_") or (name == "__init__" and not fields):
                yield from _member(f"{where}.{name}", getattr(value, name))
    elif callable(value):
        for place, parameter in enumerate(inspect.signature(value).parameters.values(), 1):
            yield f"{where}({parameter.name}) is {'required' if parameter.default is parameter.empty else 'optional'}"
            if parameter.kind is not parameter.KEYWORD_ONLY:
                yield f"{where}({parameter.name}) comes at {place}"


def _settings():
    return (f"setting {name}" for name in settings.Settings.model_fields)


def served_openapi():
    from starlette.routing import Route

    from truehand.desktop.machine import Machine
    from truehand.server import app
    from truehand.server.service import Service

    served = app.build(Service(Machine(settings.load()), has_agent=True), lambda: None)
    return next(
        route for route in served.routes if isinstance(route, Route) and route.path == "/openapi.json"
    ).endpoint()


if __name__ == "__main__":
    print("\n".join(facts(served_openapi())))
