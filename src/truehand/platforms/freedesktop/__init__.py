"""What X11 and Wayland desktops have in common."""
