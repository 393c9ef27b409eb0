"""AT-SPI's numbers for roles and states, and what they mean in ARIA's words."""

from enum import IntEnum


class Role(IntEnum):
    """The roles that are treated specially. Any other is a container, or text if it has some."""

    ALERT = 2
    ANIMATION = 3
    CALENDAR = 5
    CANVAS = 6
    CHECK_BOX = 7
    CHECK_MENU_ITEM = 8
    COLUMN_HEADER = 10
    COMBO_BOX = 11
    DIAL = 15
    DIALOG = 16
    DRAWING_AREA = 18
    FILLER = 20
    FRAME = 23
    ICON = 26
    IMAGE = 27
    INTERNAL_FRAME = 28
    LABEL = 29
    LAYERED_PANE = 30
    LIST = 31
    LIST_ITEM = 32
    MENU = 33
    MENU_BAR = 34
    MENU_ITEM = 35
    PAGE_TAB = 37
    PAGE_TAB_LIST = 38
    PANEL = 39
    PASSWORD_TEXT = 40
    POPUP_MENU = 41
    PROGRESS_BAR = 42
    PUSH_BUTTON = 43
    RADIO_BUTTON = 44
    RADIO_MENU_ITEM = 45
    ROW_HEADER = 47
    SCROLL_BAR = 48
    SCROLL_PANE = 49
    SEPARATOR = 50
    SLIDER = 51
    SPIN_BUTTON = 52
    STATUS_BAR = 54
    TABLE = 55
    TABLE_CELL = 56
    TABLE_COLUMN_HEADER = 57
    TABLE_ROW_HEADER = 58
    TERMINAL = 60
    TEXT = 61
    TOGGLE_BUTTON = 62
    TOOL_BAR = 63
    TOOL_TIP = 64
    TREE = 65
    TREE_TABLE = 66
    UNKNOWN = 67
    VIEWPORT = 68
    WINDOW = 69
    PARAGRAPH = 73
    EDITBAR = 77
    EMBEDDED = 78
    ENTRY = 79
    CHART = 80
    CAPTION = 81
    DOCUMENT_FRAME = 82
    HEADING = 83
    PAGE = 84
    SECTION = 85
    LINK = 88
    TABLE_ROW = 90
    TREE_ITEM = 91
    DOCUMENT_SPREADSHEET = 92
    DOCUMENT_PRESENTATION = 93
    DOCUMENT_TEXT = 94
    DOCUMENT_WEB = 95
    LIST_BOX = 98
    NOTIFICATION = 101
    INFO_BAR = 102
    LEVEL_BAR = 103
    VIDEO = 107
    STATIC = 116
    SUBSCRIPT = 119
    SUPERSCRIPT = 120
    CONTENT_DELETION = 125
    CONTENT_INSERTION = 126
    MARK = 127
    PUSH_BUTTON_MENU = 129
    SWITCH = 130


class Is:
    """Bits of a state set. Plain numbers, because flag enums are slow."""

    ACTIVE = 1 << 1
    BUSY = 1 << 3
    CHECKED = 1 << 4
    COLLAPSED = 1 << 5
    DEFUNCT = 1 << 6
    EDITABLE = 1 << 7
    ENABLED = 1 << 8
    EXPANDABLE = 1 << 9
    EXPANDED = 1 << 10
    FOCUSABLE = 1 << 11
    FOCUSED = 1 << 12
    MULTI_LINE = 1 << 17
    PRESSED = 1 << 20
    SELECTABLE = 1 << 22
    SELECTED = 1 << 23
    SENSITIVE = 1 << 24
    SHOWING = 1 << 25
    VISIBLE = 1 << 30
    MANAGING_DESCENDANTS = 1 << 31
    DEFAULT = 1 << 39
    CHECKABLE = 1 << 41
    READ_ONLY = 1 << 43


_MEANINGS = {
    "alert": (Role.ALERT, Role.NOTIFICATION, Role.INFO_BAR),
    "button": (Role.PUSH_BUTTON, Role.TOGGLE_BUTTON, Role.PUSH_BUTTON_MENU),
    "canvas": (Role.CANVAS, Role.DRAWING_AREA, Role.CHART, Role.VIDEO, Role.CALENDAR),
    "cell": (Role.TABLE_CELL,),
    "checkbox": (Role.CHECK_BOX,),
    "columnheader": (Role.COLUMN_HEADER, Role.TABLE_COLUMN_HEADER),
    "combobox": (Role.COMBO_BOX,),
    "dialog": (Role.DIALOG,),
    "document": (Role.DOCUMENT_WEB,),
    "heading": (Role.HEADING,),
    "img": (Role.ICON, Role.IMAGE),
    "link": (Role.LINK,),
    "menuitem": (Role.MENU, Role.MENU_ITEM),
    "menuitemcheckbox": (Role.CHECK_MENU_ITEM,),
    "menuitemradio": (Role.RADIO_MENU_ITEM,),
    "option": (Role.LIST_ITEM,),
    "progressbar": (Role.PROGRESS_BAR, Role.LEVEL_BAR, Role.ANIMATION),
    "radio": (Role.RADIO_BUTTON,),
    "rowheader": (Role.ROW_HEADER, Role.TABLE_ROW_HEADER),
    "scrollbar": (Role.SCROLL_BAR,),
    "slider": (Role.SLIDER, Role.DIAL),
    "spinbutton": (Role.SPIN_BUTTON,),
    "switch": (Role.SWITCH,),
    "tab": (Role.PAGE_TAB,),
    "terminal": (Role.TERMINAL,),
    "text": (Role.LABEL, Role.STATIC, Role.CAPTION, Role.TOOL_TIP),
    "textbox": (Role.TEXT, Role.ENTRY, Role.PASSWORD_TEXT, Role.EDITBAR),
    "treeitem": (Role.TREE_ITEM,),
}
ARIA: dict[int, str] = {role: aria for aria, roles in _MEANINGS.items() for role in roles}
