"""The reader of PDF."""

import contextlib
import ctypes
import threading
from collections.abc import Iterator
from typing import Any

from truehand.documents.content import Document, Part, Unreadable
from truehand.documents.others import THUMBNAIL, jpeg
from truehand.names import quoted

_MOST_PAGES = 500
_PDF_PROPERTIES = ("Title", "Author", "Subject", "Keywords")
# PDFium is not thread-safe, even across documents.
pdfium = threading.Lock()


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
        first = pdf[0].render(scale=THUMBNAIL[0] / max(pdf[0].get_size())).to_pil() if len(pdf) else None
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
