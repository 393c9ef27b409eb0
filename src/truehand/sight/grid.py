"""Names for parts of the screen, for models that can read a label but cannot give a position.

`D4` is a cell of the monitor's grid; `D4/B2` is a cell of the finer grid inside D4, and so on. A name depends only on
the monitor's size, so it means the same in every call.
"""

from string import ascii_uppercase

from truehand.errors import TruehandError
from truehand.geometry import Box, Pixels, Viewport
from truehand.names import quoted

_ALONG_LONGER_SIDE = 16
_FINER = 4
_SMALLEST_SIDE = 3
_CLOSE_UP_SIDE = 768
_LEAST_CONTEXT = 28

_BLACK, _WHITE, _YELLOW = (0, 0, 0, 255), (255, 255, 255, 255), (80, 235, 255, 255)


def cells(area: Box, within: str = "") -> dict[str, Box]:
    """One level, row by row, by full name: the grid over `area`, or the one inside the cell `within`.

    Empty if that cell is too small to divide.
    """
    if not within:
        side = max(area.width, area.height) / _ALONG_LONGER_SIDE
        return _divided(area, *(max(1, min(length, round(length / side))) for length in (area.width, area.height)))
    box = cell_box(area, within)
    return {f"{canonical(within)}/{name}": part for name, part in _finer(box).items()}


def cell_box(area: Box, cell: str) -> Box:
    box, level, path = area, cells(area), list[str]()
    for name in canonical(cell).split("/"):
        if name not in level:
            raise TruehandError("bad_arguments", f"There is no cell {quoted(cell[:40])}: {_choices(path, level)}.")
        box = level[name]
        level = _finer(box)
        path.append(name)
    return box


def canonical(cell: str) -> str:
    return "".join(cell.split()).upper()


def can_divide(box: Box) -> bool:
    return min(box.width, box.height) >= _FINER * _SMALLEST_SIDE


def close_up(area: Box, cell: str) -> Viewport:
    """The cell, enlarged to make room for labels, with enough around it to tell what its edges cut."""
    box = cell_box(area, cell)
    shown = box.grown(max(_LEAST_CONTEXT, box.width // 3)).intersect(area)
    zoom = _CLOSE_UP_SIDE / max(shown.width, shown.height)
    return Viewport(shown, max(1, round(shown.width * zoom)), max(1, round(shown.height * zoom)))


def draw(image: Pixels, viewport: Viewport, level: dict[str, Box]) -> None:
    """Rule and label the cells, and dim what lies outside them. Every mark pairs dark with light."""
    boxes = {name: _in_image(viewport, box) for name, box in level.items()}
    whole = Box(0, 0, viewport.width, viewport.height)
    for outside in whole.minus(Box.around(boxes.values())):
        part = outside.crop(image)
        part[:] = part // 2 + 48
    _rule(image, list(boxes.values()))
    for name, box in boxes.items():
        if box.overlaps(whole):
            _label(image, name.rpartition("/")[2], box.intersect(whole))


def _divided(box: Box, columns: int, rows: int) -> dict[str, Box]:
    xs = [box.x + box.width * n // columns for n in range(columns + 1)]
    ys = [box.y + box.height * n // rows for n in range(rows + 1)]
    return {
        f"{ascii_uppercase[column]}{row + 1}": Box.from_edges(xs[column], ys[row], xs[column + 1], ys[row + 1])
        for row in range(rows)
        for column in range(columns)
    }


def _finer(box: Box) -> dict[str, Box]:
    return _divided(box, _FINER, _FINER) if can_divide(box) else {}


def _choices(path: list[str], level: dict[str, Box]) -> str:
    if not level:
        return f"{'/'.join(path)} is too small to divide"
    return f"cells run from {'/'.join([*path, 'A1'])} to {'/'.join([*path, list(level)[-1]])}"


def _in_image(viewport: Viewport, box: Box) -> Box:
    x, y, width, height = viewport.box_to_image(box)
    return Box.from_edges(round(x), round(y), round(x + width), round(y + height))


def _rule(image: Pixels, boxes: list[Box]) -> None:
    import cv2

    # Half transparent, so that text under a line can still be read.
    ruled = image.copy()
    for shift, colour in ((-1, _BLACK), (0, _WHITE)):
        for box in (box.moved(shift, shift) for box in boxes):
            cv2.rectangle(ruled, (box.x, box.y), (box.right, box.bottom), colour, 1)
    image[:] = cv2.addWeighted(ruled, 0.55, image, 0.45, 0)


def _label(image: Pixels, text: str, box: Box) -> None:
    import cv2

    font, size = cv2.FONT_HERSHEY_SIMPLEX, 0.55 if box.width > 100 else 0.42
    (width, height), _ = cv2.getTextSize(text, font, size, 1)
    cv2.rectangle(image, (box.x, box.y), (box.x + width + 3, box.y + height + 3), _BLACK, cv2.FILLED)
    cv2.putText(image, text, (box.x + 2, box.y + height + 1), font, size, _YELLOW, 1, cv2.LINE_AA)
