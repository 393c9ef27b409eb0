"""Pixels as a picture for a model or a person."""

from collections.abc import Sequence

from truehand.geometry import Pixels, Viewport
from truehand.nodes import Node

MIME_TYPE = "image/jpeg"
# Base64 adds a third, and the result must still be under 1 MB.
_MAX_BYTES = 740_000
_MARK = (200, 0, 200, 255)


def shrink(pixels: Pixels, viewport: Viewport) -> Pixels:
    import cv2

    if pixels.shape[:2] == (viewport.height, viewport.width):
        return pixels
    # Up to this ratio a linear filter still reads every pixel, so no thin line is lost, and it is five times as fast.
    is_slight = 1 < pixels.shape[1] / viewport.width <= 1.5
    method = cv2.INTER_LINEAR if is_slight else cv2.INTER_AREA
    return cv2.resize(pixels, (viewport.width, viewport.height), interpolation=method)  # type: ignore[return-value]


def encode(image: Pixels) -> bytes:
    import cv2

    for quality in (85, 60, 30):
        encoded = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        if encoded.size <= _MAX_BYTES:
            break
    return encoded.tobytes()


def draw_marks(image: Pixels, viewport: Viewport, nodes: Sequence[Node]) -> None:
    """Outline each element, and write its id at its corner."""
    import cv2

    font, size = cv2.FONT_HERSHEY_SIMPLEX, 0.36
    for node in nodes:
        x, y, width, height = (round(side) for side in viewport.box_to_image(node.box))
        (label_width, label_height), _ = cv2.getTextSize(node.id, font, size, 1)
        top = max(0, y - label_height // 2 - 2)
        cv2.rectangle(image, (x, y), (x + width, y + height), _MARK, 1)
        cv2.rectangle(image, (x, top), (x + label_width + 2, top + label_height + 2), _MARK, cv2.FILLED)
        cv2.putText(image, node.id, (x + 1, top + label_height), font, size, (255, 255, 255, 255), 1, cv2.LINE_AA)


def draw_pointer(image: Pixels, point: tuple[float, float]) -> None:
    """A ring that shows on any background, and leaves what was clicked in view."""
    import cv2

    center = (round(point[0]), round(point[1]))
    for colour, thickness in (((255, 255, 255, 255), 6), ((40, 40, 235, 255), 3)):
        cv2.circle(image, center, 16, colour, thickness, cv2.LINE_AA)
    cv2.circle(image, center, 2, (40, 40, 235, 255), cv2.FILLED, cv2.LINE_AA)
