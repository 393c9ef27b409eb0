"""RapidOCR's two networks on onnxruntime, loaded at first use and shared by the whole process.

Each call runs on the caller's thread alone and without an arena, so nothing spins or holds memory between reads.
"""

import functools
import importlib.util
import itertools
import os
import threading
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from truehand.errors import TruehandError
from truehand.geometry import Box, Pixels

_RECOGNISER = "PP-OCRv6_rec_small.onnx"
_DETECTOR = "PP-OCRv6_det_small.onnx"

_INPUT_HEIGHT = 48
_COLUMNS_PER_STEP = 8
_SQUEEZE = 0.8
"""Time grows with a line's width, and screen type reads as well when it is narrowed this much."""

_DETECTOR_WIDTH = 1920
_TILE_WIDTH, _TILE_HEIGHT, _TILE_OVERLAP = 704, 416, 64

_loading = threading.Lock()


class Letter(NamedTuple):
    text: str
    x: float
    """A column near its middle."""
    confidence: float


def recognise(ink: Pixels) -> list[Letter]:
    """Read one line, given as the strength of its ink (0 is background) and cut tight."""
    height, width = ink.shape
    margin = max(2, round(height * 0.2), (16 - height) // 2)
    padded = cv2.copyMakeBorder(ink, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=0)
    zoom = _INPUT_HEIGHT / padded.shape[0] * (_SQUEEZE if width > 3 * height else 1)
    columns = max(2, round(padded.shape[1] * zoom / _COLUMNS_PER_STEP)) * _COLUMNS_PER_STEP
    smoothing = cv2.INTER_AREA if padded.shape[0] > _INPUT_HEIGHT else cv2.INTER_LINEAR
    resized = cv2.resize(padded, (columns, _INPUT_HEIGHT), interpolation=smoothing).astype(np.float32)
    dark_on_light = 1 - resized * (2 / max(1, int(ink.max())))
    scores = _session(_RECOGNISER).run(None, {"x": np.stack([dark_on_light] * 3)[None]})[0][0]

    best = scores.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
    step = padded.shape[1] / len(best)
    alphabet = _alphabet()
    return [
        Letter(alphabet[best[start]], (start + end) / 2 * step - margin, float(scores[start:end, best[start]].max()))
        for start, end in zip(starts, [*starts[1:], len(best)], strict=True)
        if best[start]
    ]


def detect(picture: Pixels) -> list[Box]:
    """Find lines of text in a photograph. It goes tile by tile, since the network takes 200 bytes a pixel."""
    height, width = picture.shape[:2]
    columns = max(32, round(min(width, _DETECTOR_WIDTH) / 32) * 32)
    rows = max(32, round(height * min(1, _DETECTOR_WIDTH / width) / 32) * 32)
    resized = np.asarray(cv2.resize(picture, (columns, rows), interpolation=cv2.INTER_AREA), np.uint8)[..., :3]
    cores: Pixels = np.zeros((rows, columns), np.uint8)
    for top, left in itertools.product(_tile_starts(rows, _TILE_HEIGHT), _tile_starts(columns, _TILE_WIDTH)):
        tile = Box(left, top, _TILE_WIDTH, _TILE_HEIGHT)
        planes = tile.crop(resized).transpose(2, 0, 1).astype(np.float32) / 127.5 - 1
        chance = _session(_DETECTOR).run(None, {"x": planes[None]})[0][0, 0]
        # Each tile is trusted from the middle of its overlap on.
        trusted = np.s_[min(top, _TILE_OVERLAP // 2) :, min(left, _TILE_OVERLAP // 2) :]
        tile.crop(cores)[trusted] = chance[trusted] > 0.3

    # Words of one line are joined, or their margins would cut into each other.
    cores = np.asarray(cv2.morphologyEx(cores, cv2.MORPH_CLOSE, np.ones((1, 21), np.uint8)), np.uint8)
    across, down = width / columns, height / rows
    boxes = []
    for x, y, w, h, _ in cv2.connectedComponentsWithStats(cores)[2][1:].tolist():
        if h >= 3 and w >= h:
            # The network marks only the core of a line.
            core = Box(round(x * across), round(y * down), round(w * across), round(h * down))
            boxes.append(core.grown(round(0.6 * core.area / (core.width + core.height))))
    return [box.intersect(Box(0, 0, width, height)) for box in boxes]


def _tile_starts(length: int, tile: int) -> range:
    return range(0, max(1, length - _TILE_OVERLAP), tile - _TILE_OVERLAP)


@functools.cache
def _alphabet() -> list[str]:
    listed = _session(_RECOGNISER).get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.removesuffix("\n").split("\n"), " "]


def _session(model: str) -> Any:
    with _loading:
        return _load(model)


@functools.cache
def _load(model: str) -> Any:
    # Importing rapidocr itself would take longer than reading a window.
    package = importlib.util.find_spec("rapidocr")
    path = Path(package.origin).parent / "models" / model if package and package.origin else None
    if path is None or not path.is_file():
        raise TruehandError("unavailable", f"The OCR model {model} is missing. Reinstall the rapidocr package.")

    # The variable is read as the library starts; the call covers Windows' own tracing.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
