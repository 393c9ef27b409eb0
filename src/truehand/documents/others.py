"""Readers of plain text, SVG, SQLite and pictures."""

import base64
import contextlib
import hashlib
import io
import re
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from truehand.documents.content import MOST_CELLS, Cell, Document, Part, Unreadable, check_size, local_name

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch
    from PIL.Image import Image as Bitmap

_MOST_PIXELS = 50_000_000
THUMBNAIL = (768, 768)
_USUAL_ENCODINGS = [
    "ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254",
    "cp1255", "cp1256", "cp932", "gb18030", "big5", "cp949", "euc_jp", "koi8_r",
]  # fmt: skip


def decode(data: bytes) -> str:
    return str(detect_encoding(data))


def detect_encoding(data: bytes) -> "CharsetMatch":
    import charset_normalizer

    best = charset_normalizer.from_bytes(data, cp_isolation=_USUAL_ENCODINGS).best()
    if best is None or "\0" in str(best):
        raise Unreadable("is neither text nor a document of a known format")
    return best


def text_form(detected: "CharsetMatch") -> list[Part]:
    """Its encoding and line ends, unless they are plain UTF-8 and LF."""
    encoding = "utf_8" if detected.encoding == "ascii" else detected.encoding
    text = str(detected)
    is_unended = "\n" in text and not text.endswith("\n")
    words = (
        encoding,
        "with a byte order mark" * detected.bom,
        "with CRLF line ends" * ("\r\n" in text),
        "with CR line ends" * (text.count("\r") > text.count("\r\n")),
        "with no line end after the last line" * is_unended,
    )
    return [Part(told, unit="stored as")] if (told := " ".join(filter(None, words))) != "utf_8" else []


def read_text(text: str) -> Document:
    # A log of a million lines is searched as a whole, and not compared line by line.
    lines = text.splitlines() if text.count("\n") <= MOST_CELLS else [text]
    return Document("text", tuple(Part(line, number=number) for number, line in enumerate(lines, 1)), source=text)


def read_svg(data: bytes) -> Document:
    """An element a part. The attributes that an editor keeps for itself are left out, but for a layer's name."""
    parts = []
    for number, element in enumerate(ElementTree.fromstring(data).iter(), 1):
        namespace, _, tag = element.tag.rpartition("}")
        if namespace in ("", "{http://www.w3.org/2000/svg"):
            kept = {local_name(k): v for k, v in element.items() if "}" not in k or k.endswith("}label")}
            # Editors give every element an id, and move properties between attributes and `style`.
            kept.pop("id", None)
            kept |= re.findall(r"([\w-]+)\s*:\s*([^;]*)", kept.pop("style", ""))
            style = ", ".join(f"{name}={value[:300]!r}" for name, value in sorted(kept.items()))
            parts.append(Part((element.text or "").strip(), unit=f"<{tag}>", number=number, style=style))
    return Document("drawing", tuple(parts), source=decode(data))


def read_sqlite(path: Path) -> Document:
    """What is committed. The file is opened read-only, and an app that has it locked is not waited for."""
    import sqlite3

    parts, count = [], 0
    with contextlib.closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=0.5)) as database:
        database.text_factory = lambda raw: raw.decode(errors="replace")
        schema = database.execute(
            "select type, name, sql from sqlite_master where name not like 'sqlite!_%' escape '!'"
        )
        for kind, name, definition in sorted(schema):
            parts.append(Part(" ".join((definition or "").split()), name, "definition"))
            if kind != "table":
                continue
            rows = database.execute('select * from "{}"'.format(name.replace('"', '""')))
            columns = [column[0] for column in rows.description]
            for number, row in enumerate(rows, 1):
                check_size(count := count + len(row))
                parts.append(Part.row(name, number, map(_database_cell, columns, row)))
    return Document("database", tuple(parts))


def _database_cell(column: str, value: object) -> Cell:
    text = "" if value is None else f"<{len(value)} bytes>" if isinstance(value, bytes) else str(value)
    return Cell(column, text, style="an empty text, not NULL" * (value == ""))


def read_picture(data: bytes) -> Document:
    from PIL import Image, ImageOps
    from PIL.ExifTags import IFD, Base

    with Image.open(io.BytesIO(data)) as image:
        if image.width * image.height > _MOST_PIXELS:
            raise Unreadable(f"has over {_MOST_PIXELS:,} pixels")
        facts: dict[str, object] = {"format": image.format, "size": f"{image.width} x {image.height}"}
        facts["colour mode"] = image.mode
        facts["digest of the pixels"] = hashlib.sha256(image.tobytes()).hexdigest()[:8]
        facts["dots an inch"] = "".join(f"{float(dots):.0f}" for dots in image.info.get("dpi", ())[:1])
        exif = image.getexif()
        facts["turned by viewers, as shown here, for its Exif orientation"] = (
            turn := exif.get(Base.Orientation)
        ) != 1 and turn
        facts["taken at"] = exif.get_ifd(IFD.Exif).get(Base.DateTimeOriginal)
        facts["tells where it was taken"] = IFD.GPSInfo in exif and "yes"
        facts["frames or pages, of which the first is shown"] = (frames := getattr(image, "n_frames", 1)) > 1 and frames
        whole = ImageOps.exif_transpose(image).convert("RGBA")
    if clear := whole.getchannel("A").histogram()[0]:
        facts["transparent, and shown as white"] = f"{clear / (whole.width * whole.height):.0%}"
    parts = tuple(Part(str(value), unit=name) for name, value in facts.items() if value)
    return Document("picture", parts, picture=jpeg(whole))


def jpeg(small: "Bitmap", size: tuple[int, int] = THUMBNAIL) -> str:
    """Of an RGBA picture, which is made small in place. In base64."""
    from PIL import Image

    data = io.BytesIO()
    small.thumbnail(size)
    Image.alpha_composite(Image.new("RGBA", small.size, "white"), small).convert("RGB").save(data, "JPEG")
    return base64.b64encode(data.getvalue()).decode()
