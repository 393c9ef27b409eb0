"""Everything that a verdict rests on, as plain data that can be stored and judged again."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from truehand.browser.activity import Download, Request
from truehand.desktop.conditions import Check
from truehand.desktop.conditions.snapshot import Span
from truehand.documents import Document
from truehand.instructions.task import Task, parse
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.verifier import titles
from truehand.verifier.rows import Row, is_web_page, rows_of


@dataclass(frozen=True, slots=True)
class Message:
    """Something that an app said: a text outside its fields, tables and controls."""

    text: str
    window: int
    kind: Literal["text", "red text", "alert", "error dialog"] = "text"


@dataclass(frozen=True, slots=True, kw_only=True)
class Input:
    """One click, key or text that went out, and all that code saw from then until the next."""

    verb: str
    text: str = ""
    """What was typed, pressed, opened, run or dragged onto. Empty for a secret."""
    seconds: float = 0.0
    """Since the run began."""
    window: Window | None = None
    target: Node | None = None
    row: str = ""
    """The row of a list that the target lies in, and `peers` the other rows of that list."""
    peers: tuple[str, ...] = ()
    commits: bool = False
    """It may have sent or saved what was filled in: a button, a menu command, Enter or Ctrl+S."""
    form: tuple[Node, ...] = ()
    """If it commits, the window's fields and ticks just before."""
    folded: tuple[str, ...] = ()
    """If it commits, the names of that window's sections that were closed."""
    read_back: bool | None = None
    """Whether the target then had the text or state. `detail` says what it had."""
    detail: str = ""
    appeared: tuple[Row, ...] = ()
    went: tuple[Row, ...] = ()
    messages: tuple[Message, ...] = ()
    windows: tuple[str, ...] = ()
    """Such as `opened dialog "Save As"`."""


@dataclass(frozen=True, slots=True)
class Reading:
    """What a tool that only reads found in an app."""

    tool: str
    after: int
    """How many inputs had gone out."""
    text: str
    pid: int | None = None
    """Of the app."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    """A whole web page, which the verifier read by itself just before a commit, or at the end."""

    after: int
    """How many inputs had gone out."""
    url: str
    """Without its query, as are those of `links`."""
    lines: tuple[str, ...] = ()
    """Its text, its tooltips, its lists' options, and the fields and pictures that were out of view."""
    folded: tuple[str, ...] = ()
    """The text and fields of sections that were closed."""
    links: tuple[tuple[str, str], ...] = ()
    """Each name with its address. That is empty for a tab, a button, and a link with a query."""
    loaded: float = 0.0
    """Seconds into the run. Below 0 if it was open before."""
    goes_on: bool = False
    """It could be scrolled further down or to the right."""
    goes_up: bool = False


@dataclass(frozen=True, slots=True)
class Criteria:
    """What a model that saw only the task and the first screen says must be true afterwards."""

    texts: tuple[str, ...]
    wants_answer: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Ruling:
    """What the judging model said of one criterion or doubt. None of it is believed until its citations are found."""

    subject: str
    met: Literal["yes", "no", "unclear"]
    reason: str = ""
    citations: tuple[tuple[int, str], ...] = ()
    """Each is a line's number and words from that line."""


@dataclass(frozen=True, kw_only=True)
class Evidence(Span):
    task: str
    expect: tuple[Check, ...] = ()
    proof: tuple[Check, ...] = ()
    """What showed the task done when the skill that is being replayed was learned."""
    apps: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For each installed app that the task names, the names that its windows may go by."""
    inputs: tuple[Input, ...] = ()
    readings: tuple[Reading, ...] = ()
    pages: tuple[Page, ...] = ()
    requests: tuple[Request, ...] = ()
    """Their times count from the start of the run, and each body is only a number."""
    follows_requests: bool = False
    missent: tuple[str, ...] = ()
    """Each way in which a page's requests, or their answers, differ from what was entered."""
    downloads: tuple[Download, ...] = ()
    open_files: tuple[str, ...] = ()
    """Those of the snapshots' files that a window showed."""
    given_files: tuple[str, ...] = ()
    """Those whose paths a dialog was given, to upload or insert them."""
    written_at: dict[str, float] = field(default_factory=dict)
    """Seconds into the run at which each file was last written."""
    digests: dict[str, str] = field(default_factory=dict)
    """Of the content of each listed file that has the size of another, by its `Part.identity`."""
    handled: dict[str, Document] = field(default_factory=dict)
    """Documents that the run moved, copied or renamed in a named folder. No plain text, which may be a key."""
    file_notes: dict[str, str] = field(default_factory=dict)
    """Of a written file: that it is a link, or has unusual rights."""
    beside: tuple[str, ...] = ()
    """For each file that was used, what else its folder has."""
    red: tuple[str, ...] = ()
    """The ids of new texts on the last screen that are drawn in red."""
    pictures: dict[str, str] = field(default_factory=dict, metadata={"is_picture": True})
    """JPEGs in base64, by what they show. The most telling come first."""
    spare_pictures: dict[str, str] = field(default_factory=dict, metadata={"is_picture": True})
    """Those that a judge gets only if it asks."""
    pictured: tuple[str, ...] = ()
    """The files, and the address of the page, that are among those pictures as they print."""
    seconds: float = 0.0
    date: str = ""
    """When the last look was taken, with the weekday and the time zone."""
    answer: str = ""
    """Only where the task asks for one. It is what is judged, and never evidence."""
    criteria: Criteria | None = None
    asked_for: tuple[str, ...] = ()
    """The sources and pictures that the judge asked to see whole."""
    rulings: tuple[Ruling, ...] = ()
    afterwards: tuple[str, ...] = ()
    """What went wrong while the judge was ruling."""

    @property
    def words(self) -> Task:
        return parse(self.task)

    @property
    def since_the_last_commit(self) -> tuple[Input, ...]:
        """That input, and those after it. Empty if nothing was committed."""
        commits = [index for index, one in enumerate(self.inputs) if one.commits]
        return self.inputs[commits[-1] :] if commits else ()

    def held_before(self, typing: Input) -> str:
        """The text of a field when the run came to it, if this is the first input that types there."""
        same = [one for one in self.inputs if one.target and typing.target and one.target.id == typing.target.id]
        if typing is not next((one for one in same if one.verb == "type"), None):
            return ""
        return (same[0].target.value or "") if same[0].target else ""

    @property
    def page_windows(self) -> set[int]:
        return {node.window for node in (*self.before.nodes, *self.after.nodes) if is_web_page(node)}

    @cached_property
    def document_apps(self) -> set[int]:
        """The processes whose windows showed a file that could be read. Not a browser, which shows much else."""
        readable = (
            path for path in self.open_files if (file := self.after.file(path)).kind == "file" and file.document
        )
        paths = [path for path in readable if self.after.file(path).written or not self._was_used(path)]
        pages = self.page_windows
        showing = [window for path in paths for window in self.windows_showing(path)]
        return {window.pid for window in showing if window.pid and window.id not in pages}

    @cached_property
    def document_windows(self) -> set[int]:
        """The main windows of those apps. Their files tell more than they do."""
        return {window.id for window in self._windows if window.pid in self.document_apps and window.kind == "normal"}

    def windows_showing(self, path: str) -> list[Window]:
        return [window for window in self._windows if titles.shows(window.title, path)]

    @property
    def _windows(self) -> list[Window]:
        return [*self.before.windows, *self.after.windows, *(one.window for one in self.inputs if one.window)]

    def _was_used(self, path: str) -> bool:
        """Whether the screen may tell more than this file: its app was worked in, and nothing else was."""
        acted = {one.window for one in self.inputs if one.window}
        own = {window.pid for window in self.windows_showing(path)}
        has_written = any(file.written and file.kind == "file" for file in self.after.files.values())
        return not has_written and all(window.pid in own for window in acted)

    @cached_property
    def first_rows(self) -> list[Row]:
        return rows_of(self.before.nodes)

    @cached_property
    def last_rows(self) -> list[Row]:
        return rows_of(self.after.nodes)
