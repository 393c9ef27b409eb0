"""The browser on this desktop: its tabs, and DOM actions as steps of the one action path."""

from truehand.desktop.web.navigation import navigate
from truehand.desktop.web.tabs import close_tabs, current_url, diagnose, opened_tabs, tab_ids

__all__ = ["close_tabs", "current_url", "diagnose", "navigate", "opened_tabs", "tab_ids"]
