"""A report as one HTML file: the dashboard's own viewer, with the pictures inside. It can load nothing else."""

import base64
import hashlib
import html
import json
import re
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from truehand.runs import store

_STATIC = Path(__file__).parent / "static"
_STYLES = ("styles/theme.css", "styles/controls.css", "styles/trace.css", "styles/report.css")
# Each after those that it imports. They become one module, so their top-level names must differ.
_SCRIPTS = (
    "dom.js", "format.js", "report/steps.js", "report/details.js", "report/verdict.js", "report/viewer.js",
    "report/exported.js",
)  # fmt: skip
_IMPORT = re.compile(r"^import [^;]*;\n", re.MULTILINE)
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Truehand report {id}</title>
<style>{style}</style>
<main class="exported"><noscript><h1>{task}</h1><p>{status}: {message}</p><p>The steps need JavaScript.</p></noscript></main>
<script type="application/json" id="run">{run}</script>
<script type="module">{script}</script>
</html>
"""  # noqa: E501


def as_html(run_id: str) -> bytes:
    report, folder = store.load(run_id), store.folder_of(run_id)
    pictures = {
        name: f"data:image/jpeg;base64,{base64.b64encode(path.read_bytes()).decode()}"
        for name in (*(step.image for step in report.steps), report.final_image)
        if (path := store.image_path(folder, name))
    }
    style, script = _joined(_STYLES), _IMPORT.sub("", _joined(_SCRIPTS))
    page = _PAGE.format(
        policy=f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}",
        style=style,
        script=script,
        # With no `<` in it, no text can end the element that holds it.
        run=json.dumps({"report": asdict(report), "pictures": pictures}).replace("<", "\\u003c"),
        **{name: html.escape(getattr(report, name)) for name in ("id", "task", "status", "message")},
    )
    return page.encode(errors="replace")


def is_export(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return b"<title>Truehand report " in file.read(1000)
    return False


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join((_STATIC / name).read_text(encoding="utf-8") for name in names)


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
