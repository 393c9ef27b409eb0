"""How LibreOffice's tree differs from the others."""

from truehand import cell_addresses
from truehand.geometry import Box
from truehand.platforms.atspi.items import Item
from truehand.platforms.atspi.vocabulary import Role

_COMBO_PARTS, _TALLEST_COMBO = 3, 48


def is_paragraph(item: Item) -> bool:
    return item.role in (Role.PARAGRAPH, Role.HEADING) and is_in_text(item)


def is_in_text(item: Item) -> bool:
    return not item.web and any(
        above.role in (Role.DOCUMENT_TEXT, Role.DOCUMENT_PRESENTATION) for above in item.ancestors()
    )


def box_of(item: Item) -> Box:
    """Impress places a centred paragraph as if it were flush left. It lies somewhere across its shape."""
    shape = item.parent
    if shape and is_paragraph(item) and shape.parent and shape.parent.role == Role.DOCUMENT_PRESENTATION:
        return item.box._replace(x=shape.box.x, width=shape.box.width)
    return item.box


def address_now(cell: Item, cells: list[Item]) -> str:
    """A cell of Writer keeps its old address when rows are inserted or deleted, so its row is counted from the top."""
    own, first = (cell_addresses.position(each.name) for each in (cell, min(cells, key=lambda each: each.extents.y)))
    above = {each.extents.y for each in cells if each.extents.y < cell.extents.y}
    return cell_addresses.address(first[0] + len(above), own[1]) if own and first else cell.name


def is_in_combo_box(item: Item) -> bool:
    """LibreOffice builds its own, of an entry, a button and a combo box that is never shown."""
    box = item.parent
    return bool(
        box and box.role == Role.FILLER and box.child_count == _COMBO_PARTS and box.extents.height <= _TALLEST_COMBO
    )


def is_name_box(item: Item) -> bool:
    """Of Calc, whose tree gives it no name. It is the only combo box in the bar that has the input line."""
    bar = next((above for above in item.ancestors() if above.role == Role.TOOL_BAR), None)
    return bar is not None and any(each.role == Role.EDITBAR for each in bar.descendants())


def is_whole_combo_box(item: Item) -> bool:
    fills_it = item.parent is not None and item.extents == item.parent.extents
    return item.toolkit == "gtk3" and fills_it and item.extents.width > item.extents.height and is_in_combo_box(item)
