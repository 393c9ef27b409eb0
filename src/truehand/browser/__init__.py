"""A Chromium browser, through its DevTools protocol. Nothing here knows of the desktop."""
