"""PDFs, bitmaps and drawings."""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pypdfium2
from PIL import Image, ImageChops, ImageColor, ImageStat

from benchmarks.work.documents.base import Document, Facts, plain

_TILES, _MOST_TILE_DIFFERENCE = 8, 6
_COLUMN_POINTS, _LINE_POINTS = 125, 22


@dataclass(frozen=True)
class Pdf(Document):
    pages: Sequence[Sequence[str]]
    """Lines, of which the first is a heading. A tab goes to the next column."""

    def write(self, path: Path) -> None:
        count = len(self.pages)
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Count {count}/Kids[{' '.join(f'{4 + 2 * n} 0 R' for n in range(count))}]>>",
            "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        ]
        for lines in self.pages:
            drawn = "\n".join(
                f"BT /F {11 if y else 16} Tf {50 + x * _COLUMN_POINTS} {780 - y * _LINE_POINTS} Td "
                f"<{cell.encode('cp1252').hex()}> Tj ET"
                for y, line in enumerate(lines)
                for x, cell in enumerate(line.split("\t"))
            )
            resources = "/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects) + 2} 0 R>>")
            objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
        body, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, content in enumerate(objects, 1):
            index += f"{len(body):010} 00000 n \n"
            body += f"{number} 0 obj\n{content}\nendobj\n"
        trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
        path.write_text(body + index + trailer)

    def facts(self, path: Path) -> Facts:
        with closing(pypdfium2.PdfDocument(path)) as pdf:
            return {f"page {n}": plain(page.get_textpage().get_text_range()) for n, page in enumerate(pdf, 1)}


@dataclass(frozen=True)
class Bitmap(Document):
    image: Image.Image

    def write(self, path: Path) -> None:
        self.image.save(path)

    def faults(self, saved: Path, right: Path) -> list[str]:
        """Apps scale and compress in their own ways, so each part need only be near."""
        found, wanted = Image.open(saved), Image.open(right)
        if (found.format, found.size) != (wanted.format, wanted.size):
            return [f"it is a {found.format} of {found.size}, not a {wanted.format} of {wanted.size}"]
        difference = ImageChops.difference(found.convert("RGBA"), wanted.convert("RGBA"))
        tiles = difference.convert("RGB").resize((_TILES, _TILES), Image.Resampling.BOX)
        worst = max(np.asarray(tiles).max(), ImageStat.Stat(difference).mean[3])
        return [f"a part differs by {worst} of 255"] if worst > _MOST_TILE_DIFFERENCE else []


class Shape(NamedTuple):
    kind: str
    """`rect`, `circle` or `text`."""
    box: tuple[float, float, float, float]
    """Left, top, width and height. For a text: where it begins, 0, and its size."""
    fill: str
    text: str = ""


@dataclass(frozen=True)
class Drawing(Document):
    shapes: Sequence[Shape]

    def write(self, path: Path) -> None:
        def element(shape: Shape) -> str:
            x, y, width, height = shape.box
            place = {
                "rect": f'x="{x}" y="{y}" width="{width}" height="{height}"',
                "circle": f'cx="{x + width / 2}" cy="{y + width / 2}" r="{width / 2}"',
                "text": f'x="{x}" y="{y}" font-size="{height}" font-family="sans-serif" xml:space="preserve"',
            }
            return f'<{shape.kind} {place[shape.kind]} style="fill:{shape.fill}">{shape.text}</{shape.kind}>'

        page = 'xmlns="http://www.w3.org/2000/svg" width="800" height="600" viewBox="0 0 800 600"'
        path.write_text(f"<svg {page}>{''.join(map(element, self.shapes))}</svg>")

    def facts(self, path: Path) -> Facts:
        shapes = _shapes(ElementTree.parse(path).getroot(), np.eye(3))
        return {f"shape {number}": shape for number, shape in enumerate(shapes, 1)}

    def agree(self, saved: Shape | None, right: Shape | None) -> bool:
        if saved is None or right is None:
            return False
        return saved._replace(box=right.box) == right and np.allclose(saved.box, right.box, atol=1.5)


def _shapes(element: ElementTree.Element, outer: np.ndarray) -> list[Shape]:
    kind, matrix = element.tag.rpartition("}")[2], outer @ _matrix(element.get("transform", ""))
    if kind in ("svg", "g"):
        return [shape for child in element for shape in _shapes(child, matrix)]
    text = plain("".join(element.itertext()))
    if kind in ("defs", "namedview", "metadata") or (kind == "text" and not text):
        return []
    x, y, width, height, cx, cy, r = (float(element.get(n, 0)) for n in ("x", "y", "width", "height", "cx", "cy", "r"))
    if kind == "circle":
        x, y, width, height = cx - r, cy - r, 2 * r, 2 * r
    (left, top, _), (right, bottom, _) = matrix @ (x, y, 1), matrix @ (x + width, y + height, 1)
    fill = re.search(r"fill:(#\w+)", element.get("style", ""))
    box = tuple(round(float(number), 1) for number in (left, top, right - left, bottom - top))
    return [Shape(kind, box, str(fill and ImageColor.getrgb(fill[1])), text)]


def _matrix(transform: str) -> np.ndarray:
    """Inkscape writes one operation."""
    name, numbers = transform.partition("(")[0], [float(n) for n in re.findall(r"-?[\d.]+(?:e-?\d+)?", transform)]
    if name == "translate":
        numbers = [1, 0, 0, 1, *numbers, 0][:6]
    elif name == "scale":
        numbers = [numbers[0], 0, 0, numbers[-1], 0, 0]
    a, b, c, d, e, f = numbers or (1, 0, 0, 1, 0, 0)
    return np.array([[a, c, e], [b, d, f], [0, 0, 1]])
