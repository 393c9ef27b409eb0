"""The few AX requests that xa11y does not offer, each with a deadline."""

from typing import Any

from ApplicationServices import (
    AXUIElementCopyAttributeValue,
    AXUIElementCreateApplication,
    AXUIElementPerformAction,
    AXUIElementSetAttributeValue,
    AXUIElementSetMessagingTimeout,
    AXValueCreate,
    AXValueGetValue,
    kAXErrorSuccess,
    kAXValueCGPointType,
    kAXValueCGSizeType,
)  # fmt: skip

from truehand.geometry import Box


class AxElement:
    def __init__(self, reference: Any, seconds: float) -> None:
        self._reference = reference
        self._seconds = seconds
        # It holds for this one reference, and is not inherited.
        AXUIElementSetMessagingTimeout(reference, seconds)

    @classmethod
    def of_app(cls, pid: int, seconds: float) -> "AxElement":
        return cls(AXUIElementCreateApplication(pid), seconds)

    def get(self, attribute: str) -> Any:
        """None if there is no such attribute, or no answer."""
        error, value = AXUIElementCopyAttributeValue(self._reference, attribute, None)
        return value if error == kAXErrorSuccess else None

    def element(self, attribute: str) -> "AxElement | None":
        reference = self.get(attribute)
        return None if reference is None else AxElement(reference, self._seconds)

    def elements(self, attribute: str = "AXChildren") -> list["AxElement"]:
        return [AxElement(reference, self._seconds) for reference in self.get(attribute) or ()]

    def frame(self) -> Box | None:
        """In points."""
        position, size = self.get("AXPosition"), self.get("AXSize")
        if position is None or size is None:
            return None
        _, (x, y) = AXValueGetValue(position, kAXValueCGPointType, None)
        _, (width, height) = AXValueGetValue(size, kAXValueCGSizeType, None)
        return Box(int(x), int(y), int(width), int(height))

    def set_frame(self, box: Box) -> bool:
        """In points. macOS cuts a size to the display that the window is on, so it is set again after the move."""
        size = AXValueCreate(kAXValueCGSizeType, (box.width, box.height))
        self.set("AXSize", size)
        moved = self.set("AXPosition", AXValueCreate(kAXValueCGPointType, (box.x, box.y)))
        self.set("AXSize", size)
        return moved

    def set(self, attribute: str, value: object) -> bool:
        return bool(AXUIElementSetAttributeValue(self._reference, attribute, value) == kAXErrorSuccess)

    def perform(self, action: str) -> None:
        AXUIElementPerformAction(self._reference, action)
