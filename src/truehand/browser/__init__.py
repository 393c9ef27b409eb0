"""A Chromium browser, through its DevTools protocol. Nothing here knows of the desktop, and positions are the page's."""
