"""Linux accessibility over D-Bus, shared by X11 and Wayland."""

from truehand.platforms.atspi.client import AtSpi

__all__ = ["AtSpi"]
