"""Typing into a spreadsheet. A whole table is one step: Tab and Enter only move between its cells."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from truehand import cell_addresses
from truehand.desktop import describe, keyboard, read_back, tables
from truehand.desktop.action import Action, Step, acting
from truehand.desktop.driver import Focus, is_field
from truehand.desktop.outcome import Proof
from truehand.desktop.read_back import Check
from truehand.desktop.screen_driver import ScreenDriver
from truehand.desktop.typing_loop import Typing
from truehand.errors import TruehandError
from truehand.keys import Chord
from truehand.names import plain_punctuation, quoted
from truehand.nodes import Node
from truehand.safety.named_secrets import names_in
from truehand.sight import quirks, stack
from truehand.sight.scene import Scene

_ADDRESS = re.compile(r"(?:(?P<sheet>.+)[!.])?(?P<cell>[A-Z]{1,3}[1-9]\d{0,6})")
_ERROR = re.compile(r"#[#A-Z]|Err:")
_UNSEEN = "(an error, or nothing)"
_DELETE = "\x7f"
_MOST_TOLD = 6
_MOVE_SECONDS = 2.0

_Place = tuple[int, int]
"""Row and column."""


class _Entry(NamedTuple):
    text: str
    key: str
    """The Tab or Enter that commits it. The last one may have none, and is left open for editing."""


def current_cell(focus: Focus) -> Node | None:
    """The cell of a sheet that typing would go to, whether or not it is being edited."""
    cell = next((node for node in focus.scene.nodes if _is_in_sheet(node) and "focused" in node.states), None)
    is_reached = cell and focus.node and (focus.node == cell or focus.node.box.overlaps(cell.box))
    return cell if is_reached else None


def enter_sheet(driver: ScreenDriver, action: Action, field: Node | None) -> bool:
    """Whether the text is for a sheet: for `field`, which is then made the current cell, or for where the focus is."""
    if field is None:
        return current_cell(Focus(driver.scene, driver.scene.active, driver.scene.focused)) is not None
    if _is_in_sheet(field):
        driver.enter(action, field)
    return _is_in_sheet(field)


def go_to(driver: ScreenDriver, target: str) -> Node | None:
    """If `target` is an address such as `F200` or `Costs!B3` and a sheet is in front, that cell, brought into view."""
    address = _ADDRESS.fullmatch(target.strip())
    listed = [node for node in driver.scene.nodes if _is_in_sheet(node)] if address else []
    if not (address and listed):
        return None
    if not address["sheet"] and (shown := next((node for node in listed if node.name == address["cell"]), None)):
        return shown
    name_box = quirks.name_box(driver.scene.nodes)
    if name_box is None:
        return None
    sheet = (address["sheet"] or "").strip("'$")
    with acting(driver.session) as action:
        Typing(driver, action, f"{quirks.cell_reference(sheet, address['cell'])}\n").run(name_box, overwrite=True)

    def arrived() -> Node | None:
        cell = current_cell(driver.focus())
        return cell if cell and cell.name == address["cell"] else None

    if cell := driver.session.poll(arrived, _MOVE_SECONDS):
        return cell
    raise TruehandError("not_found", f"The sheet did not go to {quoted(target)}. Check the name of the sheet.")


def type_table(driver: ScreenDriver, action: Action, text: str, *, overwrite: bool) -> str:
    """Type from the current cell on, and say what was typed. The step's read-back compares every cell."""
    table = _Table(driver, text, overwrite=overwrite)
    try:
        action.do(table.step)
    except TruehandError as error:
        if table.sent:
            raise keyboard.after_part(error, f"{table.sent} of {len(table.entries)} cells") from error
        raise
    return f"typed {quoted(text, 60)} into the sheet"


def replace_text(driver: ScreenDriver, action: Action, cell: Node, value: str) -> Check | None:
    """Leave one cell of a sheet, or of any other grid, with the value."""
    if "\t" in value or "\n" in value:
        raise TruehandError("bad_arguments", "A cell takes one value. To fill several, use smart_type with tabs.")
    driver.enter(action, cell)
    if _is_in_sheet(cell) and names_in(value):
        Typing(driver, action, f"{value}\n").run(None, overwrite=False)
        return None
    if _is_in_sheet(cell):
        type_table(driver, action, f"{quirks.as_literal(value)}\n" if value else "", overwrite=True)
        return action.steps[-1].read_back
    drawn = driver.session.sight.capture(cell.box).copy()
    driver.press(action, "f2")

    def is_told() -> bool:
        return (node := driver.focus().node) is not None and is_field(node)

    # Qt does not tell of the editor that it draws over the cell, with all of its text selected.
    if not driver.session.poll(
        lambda: is_told() or (driver.session.sight.capture(cell.box) != drawn).any(), _MOVE_SECONDS / 2
    ):
        raise TruehandError("failed", f"{describe.name(cell)} was selected, but F2 opened no editor for it.")
    typing = Typing(driver, action, value)
    if (overwrite := is_told()) or value:
        typing.run(None, overwrite=overwrite)
    else:
        driver.press(action, "backspace")
    if len(stack.front(driver.session.sight.windows())) > 1:
        driver.press(action, "escape")  # A list of completions would take the Enter.
    driver.press(action, "enter")

    def text_in(_: Node) -> str | None:
        # Such a cell is named by its text, so it is known by its place.
        under = driver.session.sight.look_again(driver.scene).nodes_at(cell.box.center)
        return next((node.value or node.name for node in under if node.role == "cell"), None if value else "")

    return typing.check_of(cell, text_in, "")


class _Table:
    def __init__(self, driver: ScreenDriver, text: str, *, overwrite: bool) -> None:
        self._driver, self._text, self._overwrite = driver, text, overwrite
        self._session = driver.session
        self.entries = [_Entry(*found) for found in re.findall(r"([^\t\n]*)([\t\n]?)", text) if any(found)]
        self.sent = 0

    def step(self) -> Step:
        focus = self._driver.focus()
        cell = current_cell(focus)
        if cell is None:
            raise TruehandError("focus_lost", "The focus has left the sheet. Nothing was sent.")
        is_editing = focus.node != cell
        return Step(
            intent=replace(self._driver.intent(focus, self._text), controls=(cell,)),
            scene=focus.scene,
            did="",
            send=lambda: self._send(focus, is_editing=is_editing),
            window=focus.window,
            node=cell,
            needs_focus=True,
            read_back=lambda: self._compare(cell, adds=is_editing and not self._overwrite),
        )

    def _send(self, focus: Focus, *, is_editing: bool) -> None:
        """A refused entry opens a dialog, where a space or Enter would press a button. So after each commit only the
        next cell's first word goes out, and the rest waits until the app has dealt with that and is still in front.
        """
        session = self._session

        def send(text: str) -> None:
            if text:
                session.platform.input.type(text, session.input_checkpoint)
            keyboard.check_focus(session, focus.window)

        if self._overwrite and is_editing:
            keyboard.send_chord(session, Chord((session.platform.mod,), "a"))
        if self._overwrite and not (self.entries and self.entries[0].text):
            keyboard.send_chord(session, Chord((), "delete"))
        # At each wait Calc redraws its toolbars, so there is only one a cell.
        ending = ""
        for number, (text, key) in enumerate(self.entries):
            word, space, rest = text.partition(" ")
            send(ending + word)
            self.sent = number
            drops_completion = quirks.may_be_completed(text) and bool(number or self._overwrite or not is_editing)
            ending = space + rest + _DELETE * drops_completion + key
        session.platform.input.type(ending, session.input_checkpoint)
        self.sent = len(self.entries)
        keyboard.note_typed(session, focus, None)

    def _compare(self, start: Node, *, adds: bool) -> Proof:
        """With `adds`, the first cell was being edited, and keeps what it had."""
        scene = self._session.sight.look_again(self._driver.scene)
        focus = Focus(scene, scene.active, scene.focused)
        end = current_cell(focus)
        if end is None:
            return Proof(False)
        entries = self.entries or [_Entry("", "\n")]
        *places, expected_end = _places(entries, start, end)
        if self.entries and expected_end != cell_addresses.position(end.name):
            where = f"the cursor is in {end.name}, not {cell_addresses.address(*expected_end)}"
            return Proof(False, f"but {where}: rows may be hidden, or cells merged. Check with read_table")
        # An empty entry only moves on, unless it clears the one cell.
        clears = self._overwrite and len(entries) == 1
        typed = {place: entry.text for place, entry in zip(places, entries, strict=True) if entry.text or clears}
        shown = self._read(scene, start, list(typed))
        if not shown:
            return Proof(False, "but the cells could not be read back" if typed else "")
        if is_open := bool(entries[-1].text and not entries[-1].key):
            shown[places[-1]] = (focus.node and focus.node.value) or ""
        for place, text in typed.items():
            if text.startswith("=") and not shown[place]:
                shown[place] = self._drawn_error(scene, place)
        wrong = [place for place, text in typed.items() if not _shows(shown[place], text, adds and place == places[0])]
        if wrong:
            refutes = any(_is_refuted(shown[place], typed[place]) for place in wrong)
            return Proof(False, f"but {_told(wrong, shown, typed)}", refutes)
        first, last = (cell_addresses.address(*place) for place in (min(typed), max(typed)))
        notable = [place for place, text in typed.items() if len(typed) <= _MOST_TOLD or text.startswith("=")]
        parts = (
            len(typed) > _MOST_TOLD and f"all {len(typed)} cells from {first} to {last} were read back",
            notable and _told(notable, shown, None),
            is_open and f"{end.name} is still being edited, until Enter",
        )
        return Proof(True, "; ".join(part for part in parts if isinstance(part, str)))

    def _drawn_error(self, scene: Scene, place: _Place) -> str:
        """Calc tells no text for a formula that fails, as for one that gives nothing. It only draws the error."""
        sheet = [node for node in scene.nodes if _is_in_sheet(node)]
        rows = [node.box for node in sheet if (at := cell_addresses.position(node.name)) and at[0] == place[0]]
        columns = [node.box for node in sheet if (at := cell_addresses.position(node.name)) and at[1] == place[1]]
        if not (rows and columns):
            return _UNSEEN
        box = rows[0]._replace(x=columns[0].x, width=columns[0].width)
        return "".join(line.name for line in self._session.sight.ocr(box.grown(-1)))

    def _read(self, scene: Scene, start: Node, places: Sequence[_Place]) -> dict[_Place, str]:
        if not (places and start.table):
            return {}
        rows, columns = (range(min(side), max(side) + 1) for side in zip(*places, strict=True))
        try:
            table = tables.rows_of(self._session, scene, start.table, rows.start, len(rows), columns)
        except TruehandError:
            self._session.checkpoint()
            table = None
        if table is None:
            return {}
        return {(row, column): table.rows[row - rows.start][column - columns.start] for row, column in places}


def _places(entries: Sequence[_Entry], start: Node, end: Node) -> list[_Place]:
    """Where each entry goes, and then where the cursor must end.

    Enter goes back to the column where the Tabs began, which may have been before this text. The cursor tells which.
    """
    row, column = cell_addresses.position(start.name) or (0, 0)
    keys = "".join(entry.key for entry in entries)
    _, end_column = cell_addresses.position(end.name) or (0, 0)
    first_column = min(column, max(0, end_column - len(keys.rpartition("\n")[2])))
    places = [(row, column)]
    for _, key in entries:
        row, column = (row + 1, first_column) if key == "\n" else (row, column + len(key))
        places.append((row, column))
    return places


def _shows(shown: str, typed: str, is_added: bool) -> bool:
    """3.50 may show as 3.5 and 1,250 as 1250, but 00123 is not 123."""
    if typed.startswith("="):
        return shown != _UNSEEN and not _ERROR.match(shown)
    shown, wanted = plain_punctuation(shown), plain_punctuation(typed)
    if iso := re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)", typed):
        # Every locale reads an ISO date alike, and shows it in its own order.
        return sorted(map(int, re.findall(r"\d+", shown))) == sorted(map(int, iso.groups()))
    number = typed.replace(",", "") if re.fullmatch(r"-?\d{1,3}(,\d{3})+(\.\d+)?", typed) else typed
    is_number = not re.match(r"\+|0\d", typed) and read_back.is_same_number(shown, number)
    return is_number or shown in (wanted, wanted.removeprefix("'")) or (is_added and wanted in shown)


def _is_refuted(shown: str, typed: str) -> bool:
    """A cell's format may show a number, a date or a time in any way."""
    if typed.startswith("="):
        return shown != _UNSEEN
    is_formatted = re.match(r"[-$€£]?\d", typed) and (re.search(r"\d", shown) or set(shown) == {"#"})
    return not (is_formatted or read_back.is_reformatted(shown, typed))


def _told(places: Sequence[_Place], shown: dict[_Place, str], typed: dict[_Place, str] | None) -> str:
    told = [
        f"{cell_addresses.address(*place)} holds {quoted(shown[place], 60)}"
        + (f" for {quoted(typed[place], 60)}" if typed else "")
        for place in places[:_MOST_TOLD]
    ]
    more = f", and {len(places) - _MOST_TOLD} more" if len(places) > _MOST_TOLD else ""
    is_converted = typed and any(typed[place][:1].isdigit() for place in places)
    return ", ".join(told) + more + (" (an apostrophe before an entry keeps it as text)" if is_converted else "")


def _is_in_sheet(node: Node) -> bool:
    return node.role == "cell" and node.table is not None and node.table.is_sheet
