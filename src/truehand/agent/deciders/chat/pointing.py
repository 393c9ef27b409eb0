"""How a model says where: in pixels, in thousandths of the image, or by the cells of a grid.

Each way turns what the model writes into the arguments of the registry, and what tools say into the model's terms.
"""

import re
from collections.abc import Callable
from typing import Any

from truehand.agent.decisions import Act
from truehand.errors import TruehandError
from truehand.geometry import Viewport
from truehand.models.conversation import ToolSpec
from truehand.sight import grid
from truehand.tools import Result, Tool, results

_ACROSS = ("x", "startX", "endX", "width")
_DOWN = ("y", "startY", "endY", "height")
_SPAN = 1000
_CELL_FOR = {"x": "cell", "startX": "startCell", "endX": "endCell"}
_QUOTE_OR_PLACE = re.compile(r'"(?:[^"\\\n]|\\.)*"|@(-?\d+),(-?\d+)(?: (\d+)x(\d+))?')
_PIXEL_FORMULA = re.compile(r" Its pixel .*? other tools take\.| Add \(.*?\) to its positions\.")


class Pixels:
    """The registry's own way."""

    def rule(self, viewport: Viewport) -> str:
        return f"Positions are pixels of the {viewport.width}x{viewport.height} screen, from its top left corner."

    def offer(self, tool: Tool, spec: ToolSpec) -> ToolSpec:
        return spec

    def act(self, tool: Tool, args: dict[str, Any], viewport: Viewport) -> Act:
        return Act(tool.name, dict(args))

    def tell(self, result: Result, viewport: Viewport) -> str:
        return result.text


class Thousandths(Pixels):
    def rule(self, viewport: Viewport) -> str:
        return (
            f"Positions run from 0 to {_SPAN} across the whole screen and from 0 to {_SPAN} down it, even in a zoom. "
            + _in_scripts(viewport)
        )

    def offer(self, tool: Tool, spec: ToolSpec) -> ToolSpec:
        return spec._replace(description=spec.description.replace("are pixels of", "are thousandths of"))

    def act(self, tool: Tool, args: dict[str, Any], viewport: Viewport) -> Act:
        sides = dict.fromkeys(_ACROSS, viewport.width) | dict.fromkeys(_DOWN, viewport.height)

        def converted(name: str, value: Any) -> Any:
            if name in sides and value is not None:
                return _in_pixels(name, value, sides[name])
            if name == "path" and "path" in tool.parameters["properties"] and value:
                points = tool.validate(args)["path"]
                return [{axis: converted(axis, share) for axis, share in dict(point).items()} for point in points]
            return value

        return Act(tool.name, {name: converted(name, value) for name, value in args.items()})

    def tell(self, result: Result, viewport: Viewport) -> str:
        def place(pixels: list[int]) -> str:
            sides = (viewport.width, viewport.height) * 2
            shares = (round(n * _SPAN / side) for n, side in zip(pixels, sides, strict=False))
            return ("@{},{}" if len(pixels) == 2 else "@{},{} {}x{}").format(*shares)

        return _retold(result, place)


class Cells(Pixels):
    """For a model that can read a label but cannot give a position."""

    def rule(self, viewport: Viewport) -> str:
        return (
            "Point by the labelled cells of the screenshot, such as D4. Where a cell holds several things you are "
            "shown the finer grid inside it, whose cells are named like D4/B2. " + _in_scripts(viewport)
        )

    def offer(self, tool: Tool, spec: ToolSpec) -> ToolSpec:
        known = spec.parameters["properties"]
        cell = {"type": "string", "description": "A cell: D4, or D4/B2 inside it."}
        cells = {name: cell for across, name in _CELL_FOR.items() if across in known}
        kept = {name: part for name, part in known.items() if name not in (*_ACROSS, *_DOWN, "path", "grid", "cell")}
        # A tool that also takes its places by name needs no cell.
        required = [*(() if "start" in kept else cells), *(n for n in spec.parameters.get("required", ()) if n in kept)]
        is_whole_screen = tool.kind == "picture" and not cells
        description = "A picture of the screen, with its cells." if is_whole_screen else spec.description
        return ToolSpec(spec.name, description, {"type": "object", "properties": cells | kept, "required": required})

    def act(self, tool: Tool, args: dict[str, Any], viewport: Viewport) -> Act:
        if args.keys() & {*_ACROSS, *_DOWN} or (tool.kind == "drag" and "path" in args):
            raise TruehandError("bad_arguments", "Point with a cell such as D4, not with numbers.")
        if tool.kind == "picture":
            return Act(tool.name, args | {"grid": True})
        args = dict(args)
        if "cell" in tool.parameters["properties"]:
            return Act(tool.name, args)
        # Hovering, scrolling and dragging take the middle of the cell.
        for (across, name), down in zip(_CELL_FOR.items(), _DOWN, strict=False):
            if name in args:
                args[across], args[down] = viewport.to_image(grid.cell_box(viewport.area, str(args.pop(name))).center)
        return Act(tool.name, args)

    def tell(self, result: Result, viewport: Viewport) -> str:
        cells = {name: viewport.box_to_image(box) for name, box in grid.cells(viewport.area).items()}

        def place(pixels: list[int]) -> str:
            x, y = pixels[:2]
            inside = (name for name, (left, top, w, h) in cells.items() if 0 <= x - left < w and 0 <= y - top < h)
            return f"@{next(inside, 'off the screen')}"

        return _retold(result, place)


def takes_position(tool: Tool) -> bool:
    return not tool.parameters["properties"].keys().isdisjoint(_ACROSS)


def _in_scripts(viewport: Viewport) -> str:
    return f"Inside a script, name your targets: its positions are pixels of {viewport.width}x{viewport.height}."


def out_of_range(name: str) -> TruehandError:
    return TruehandError("bad_arguments", f"{name} is off the screen: positions are numbers from 0 to {_SPAN}.")


def _retold(result: Result, place: Callable[[list[int]], str]) -> str:
    """With each `@x,y` and `@x,y WxH` put another way. Text from the screen is left as it is."""
    if result.text.startswith(results.VERBATIM_NOTICE):
        return result.text

    def convert(found: re.Match[str]) -> str:
        return place([int(number) for number in found.groups() if number]) if found[1] else found[0]

    return _QUOTE_OR_PLACE.sub(convert, _PIXEL_FORMULA.sub("", result.text) if result.image else result.text)


def _in_pixels(name: str, value: Any, side: int) -> float:
    try:
        share = float(value) / _SPAN
    except (TypeError, ValueError, OverflowError):
        raise out_of_range(name) from None
    if not 0 <= share <= 1:
        raise out_of_range(name)
    return min(round(share * side, 1), side - 1)
