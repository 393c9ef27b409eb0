"""Elements from pixels alone: panels, then the ink on each, then lines and shapes, then controls."""

from truehand.sight.pixels.reader import PixelReader

__all__ = ["PixelReader"]
