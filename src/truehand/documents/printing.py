"""Pictures of a document's pages. Its text does not tell what is cut off, covered, too small, or inside a picture."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

from truehand.documents.others import THUMBNAIL, jpeg
from truehand.documents.pdf import pdfium
from truehand.platforms.base import without_secrets

OFFICE_SUFFIXES = frozenset({".docx", ".xlsx", ".xls", ".pptx", ".odt", ".ods", ".odp", ".odg"})
_SECONDS = 20.0
_MOST_SEARCHED = 60
_PER_PICTURE, _MOST_PICTURES = 4, 6
_PAGE_SIZE = (640, 900)
_LARGE = (1600, 1600)
_GAP = 8


class Sheet(NamedTuple):
    caption: str
    """Such as `pages 1, 2 of 7`."""
    picture: str
    """A JPEG in base64."""


def as_pdf(path: Path, checkpoint: Callable[[], None]) -> bytes | None:
    """As LibreOffice prints the file. None if that is not installed, fails, or takes too long."""
    program = shutil.which("soffice")
    if program is None:
        return None
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        # With a profile of its own, it does not hand the work to the copy that has the document open.
        profile = f"-env:UserInstallation={Path(name, 'profile').as_uri()}"
        command = [program, profile, "--headless", "--convert-to", "pdf", "--outdir", name, str(path.absolute())]
        nothing, deadline = subprocess.DEVNULL, time.monotonic() + _SECONDS
        process = psutil.Popen(command, env=without_secrets(os.environ), stdin=nothing, stdout=nothing, stderr=nothing)
        try:
            while process.poll() is None and time.monotonic() < deadline:
                checkpoint()
                time.sleep(0.05)
        finally:
            with contextlib.suppress(psutil.Error):
                for one in (*process.children(recursive=True), process):
                    one.kill()
            is_done = process.wait() == 0
        return next((pdf.read_bytes() for pdf in Path(name).glob("*.pdf") if is_done), None)


def enlarged(path: Path) -> str | None:
    """A picture file as a JPEG in base64. None if its thumbnail shows as much."""
    from PIL import Image, ImageOps

    with Image.open(path) as image:
        if max(image.size) <= max(THUMBNAIL):
            return None
        image.thumbnail(_LARGE)
        return jpeg(ImageOps.exif_transpose(image).convert("RGBA"), _LARGE)


def sheets(data: bytes, sought: Sequence[str]) -> list[Sheet]:
    """A PDF's pages, a few to a picture.

    First come those that have a `sought` text, or lack it if most have it, and then those with pictures.
    """
    import pypdfium2
    from PIL import Image

    wanted = [squeezed for text in sought if (squeezed := "".join(text.split())[:60])]
    with pdfium, contextlib.closing(pypdfium2.PdfDocument(data)) as pdf:

        def has_sought(index: int) -> bool:
            text = "".join(pdf[index].get_textpage().get_text_range().split())
            return any(one in text for one in wanted)

        def lacks_pictures(index: int) -> bool:
            return next(pdf[index].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]), None) is None

        having = [has_sought(index) for index in range(min(len(pdf), _MOST_SEARCHED))]
        usual = having.count(True) > len(having) / 2
        ranked = sorted(range(len(having)), key=lambda index: (having[index] == usual, lacks_pictures(index)))
        ranked, found = ranked[: _PER_PICTURE * _MOST_PICTURES], []
        for start in range(0, len(ranked), _PER_PICTURE):
            indexes = sorted(ranked[start : start + _PER_PICTURE])
            scales = (min(_PAGE_SIZE[0] / pdf[n].get_width(), _PAGE_SIZE[1] / pdf[n].get_height()) for n in indexes)
            pages = [pdf[n].render(scale=scale).to_pil() for n, scale in zip(indexes, scales, strict=True)]
            width, height = (max(page.size[axis] for page in pages) + _GAP for axis in (0, 1))
            sheet = Image.new("RGBA", (width * min(len(pages), 2), height * ((len(pages) + 1) // 2)), "gray")
            for place, page in enumerate(pages):
                sheet.paste(page, (place % 2 * width, place // 2 * height))
            numbers = ", ".join(str(n + 1) for n in indexes)
            found.append(Sheet(f"page{'s' * (len(pages) > 1)} {numbers} of {len(pdf)}", jpeg(sheet, sheet.size)))
    return found
