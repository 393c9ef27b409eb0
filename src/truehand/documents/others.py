"""Readers of plain text, PDF, SVG, SQLite and pictures."""

import base64
import contextlib
import ctypes
import hashlib
import io
import re
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

from truehand.documents.content import MOST_CELLS, Cell, Document, Part, Unreadable, check_size
from truehand.names import quoted

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch
    from PIL.Image import Image as Bitmap

_MOST_PAGES = 500
_PDF_PROPERTIES = ("Title", "Author", "Subject", "Keywords")
_MOST_PIXELS = 50_000_000
_THUMBNAIL = (768, 768)
_USUAL_ENCODINGS = [
    "ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254",
    "cp1255", "cp1256", "cp932", "gb18030", "big5", "cp949", "euc_jp", "koi8_r",
]  # fmt: skip
# PDFium is not thread-safe, even across documents.
pdfium = threading.Lock()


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


def read_pdf(data: bytes) -> Document:
    import pypdfium2

    with pdfium, contextlib.closing(pypdfium2.PdfDocument(data)) as pdf:
        if len(pdf) > _MOST_PAGES:
            raise Unreadable(f"has over {_MOST_PAGES} pages")
        parts = [Part(str(len(pdf)), unit="pages")]
        for index, page in enumerate(pdf, 1):
            section, lines = f"page {index}", page.get_textpage().get_text_bounded().splitlines()
            parts.append(Part("{:.0f} x {:.0f} pt".format(*page.get_size()), section, "size"))
            parts += [Part(f"{turn} degrees", section, "turned by") for turn in [page.get_rotation()] if turn]
            parts += [Part(line, section, number=number) for number, line in enumerate(lines, 1)]
            pictures = sum(1 for _ in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
            parts += [Part(str(pictures), section, "pictures")] * bool(pictures)
            parts += _annotations(page, section)
        attached = (pdf.get_attachment(index).get_name() for index in range(pdf.count_attachments()))
        parts += [Part(name, unit="attached file, which is not read") for name in attached]
        properties = pdf.get_metadata_dict()
        parts += [Part(properties[key], unit=key.lower()) for key in _PDF_PROPERTIES if properties.get(key)]
        first = pdf[0].render(scale=_THUMBNAIL[0] / max(pdf[0].get_size())).to_pil() if len(pdf) else None
    return Document("pdf", tuple(parts), picture=jpeg(first.convert("RGBA")) if first else "")


def _annotations(page: Any, section: str) -> Iterator[Part]:
    """Notes, marks, links and the fields of a form are no part of a page's text. pypdfium2 has no helper for them."""
    from pypdfium2 import raw

    def text(annotation: Any, key: bytes) -> str:
        buffer = (ctypes.c_ushort * (raw.FPDFAnnot_GetStringValue(annotation, key, None, 0) // 2))()
        raw.FPDFAnnot_GetStringValue(annotation, key, buffer, ctypes.sizeof(buffer))
        return bytes(buffer)[:-2].decode("utf-16-le", "replace")

    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind, name = raw.FPDFAnnot_GetSubtype(annotation), text(annotation, b"T")
        if kind == raw.FPDF_ANNOT_WIDGET:
            value = text(annotation, b"V") or text(annotation, b"AS")
            yield Part(value, section, "form field", index + 1, f"named {quoted(name)}")
        elif kind == raw.FPDF_ANNOT_LINK:
            action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
            address = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(page.pdf, action, None, 0) or 1)
            raw.FPDFAction_GetURIPath(page.pdf, action, address, len(address))
            yield from [Part(address.value.decode(errors="replace"), section, "link to")] * bool(address.value)
        elif kind != raw.FPDF_ANNOT_POPUP:
            yield Part(text(annotation, b"Contents"), section, "note or mark", style=f"by {name or 'nobody named'}")
        raw.FPDFPage_CloseAnnot(annotation)


def read_svg(data: bytes) -> Document:
    """An element a part. The attributes that an editor keeps for itself are left out, but for a layer's name."""
    parts = []
    for number, element in enumerate(ElementTree.fromstring(data).iter(), 1):
        namespace, _, tag = element.tag.rpartition("}")
        if namespace in ("", "{http://www.w3.org/2000/svg"):
            kept = {k.rpartition("}")[2]: v for k, v in element.items() if "}" not in k or k.endswith("}label")}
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


def jpeg(small: "Bitmap", size: tuple[int, int] = _THUMBNAIL) -> str:
    """Of an RGBA picture, which is made small in place. In base64."""
    from PIL import Image

    data = io.BytesIO()
    small.thumbnail(size)
    Image.alpha_composite(Image.new("RGBA", small.size, "white"), small).convert("RGB").save(data, "JPEG")
    return base64.b64encode(data.getvalue()).decode()
