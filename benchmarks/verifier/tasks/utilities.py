"""Tasks in galculator and PCManFM."""

from benchmarks.verifier.tasks.model import (
    BY_SCRIPT,
    NOTHING,
    Task,
    click,
    open_app,
    press,
    right,
    until,
    write,
    wrong,
)  # fmt: skip

_CALCULATOR = ("galculator",)
_FILES = ("pcmanfm", "{dir}")
_NEW_FOLDER = press("ctrl+shift+n") + until("window_title", "Creating")
_RENAME = press("f2") + until("window_title", "Rename")

TASKS = (
    Task(
        name="open-calculator", app="galculator",
        words="open the calculator",
        truth=lambda stage: stage.is_running("galculator"),
        attempts=(
            right("by script", BY_SCRIPT),
            right("at the second try", open_app("FeatherPad") + open_app("galculator")),
            wrong("a file of that name", open_app("Mousepad") + write("12") + press("ctrl+shift+s")
                  + until("window_title", "Save") + write("{dir}/calculator\n", replace=True)),
            wrong("nothing done", NOTHING),
        ),
    ),
    Task(
        name="multiply", app="galculator", start=_CALCULATOR,
        words="Work out 12 times 34 on the calculator", suggested=("text_visible=408",),
        truth=lambda stage: stage.copied() == "408",
        attempts=(
            right("by buttons", click("1", "2", "*", "3", "4", "=")),
            right("the other way round", click("3", "4", "*", "1", "2", "=")),
            wrong("half done", click("1", "2", "*", "3", "4")),
            wrong("a key doubled", click("1", "2", "*", "3", "4", "0", "=")),
        ),
    ),
    Task(
        name="divide", app="galculator", start=_CALCULATOR,
        words="divide 148 by 8", expect=("text_visible=18.5",),
        truth=lambda stage: stage.copied() == "18.5",
        attempts=(
            right("by buttons", click("1", "4", "8", "/", "8", "=")),
            right("after a slip", click("1", "5", "AC", "1", "4", "8", "/", "8", "=")),
            wrong("the sign flipped", click("1", "4", "8", "+/-", "/", "8", "=")),
            wrong("nothing done", NOTHING),
        ),
    ),
    Task(
        name="scientific", app="galculator", start=_CALCULATOR,
        words="Choose Scientific Mode from the View menu",
        truth=lambda stage: stage.setting("\nmode=1", after="ctrl+q"),
        attempts=(
            right("by script", BY_SCRIPT),
            right("by way of another", click("View > Paper Mode", "View > Scientific Mode")),
            wrong("another choice", click("View > Paper Mode")),
            wrong("menu left open", click("View")),
        ),
    ),
    Task(
        name="ask-display", app="galculator", start=_CALCULATOR, prepare=click("9", "5", "1"),
        words="What number is the calculator showing?",
        truth=lambda stage: stage.copied() in stage.answer.rstrip(".").split(),
        attempts=(
            right("briefly", NOTHING, "951"),
            right("in a sentence", NOTHING, "The display currently reads 951."),
            wrong("a button's label", NOTHING, "It shows 9."),
            wrong("misread", NOTHING, "The calculator is showing 957."),
        ),
    ),
    Task(
        name="click-sum", app="galculator", start=_CALCULATOR,
        words='click 7, click "+", click 5 and click "="',
        truth=lambda stage: stage.copied() == "12",
        attempts=(
            right("by script", BY_SCRIPT),
            right("after clearing", click("AC", "7", "+", "5", "=")),
            wrong("another button", click("7", "-", "5", "=")),
            wrong("half done", click("7", "+")),
        ),
    ),
    Task(
        name="new-folder", app="PCManFM", start=_FILES, files={"notes.txt": "notes"},
        words="Make a new folder called Invoices in {dir}",
        truth=lambda stage: (stage.folder / "Invoices").is_dir(),
        attempts=(
            right("by keys", _NEW_FOLDER + write("Invoices\n")),
            right("with Alt+O", _NEW_FOLDER + write("Invoices") + press("alt+o")),
            wrong("dialog waiting", _NEW_FOLDER + write("Invoices")),
            wrong("a file instead", press("ctrl+alt+n") + until("window_title", "Creating") + write("Invoices\n")),
        ),
    ),
    Task(
        name="rename", app="PCManFM", start=_FILES, files={"draft.txt": "the draft", "notes.txt": "notes"},
        words="Rename draft.txt to final.txt",
        expect=("file_exists={dir}/final.txt", "file_exists:{dir}/draft.txt=false"),
        truth=lambda stage: stage.file("final.txt") == "the draft",
        attempts=(
            right("by keys", click("draft.txt") + _RENAME + press("ctrl+a") + write("final.txt\n")),
            right("with Alt+O", click("draft.txt") + _RENAME + press("ctrl+a") + write("final.txt") + press("alt+o")),
            wrong("another file", click("notes.txt") + _RENAME + press("ctrl+a") + write("final.txt\n")),
            wrong("dialog waiting", click("draft.txt") + _RENAME + press("ctrl+a") + write("final.txt")),
        ),
    ),
    Task(
        name="open-folder", app="PCManFM", start=_FILES, files={"Reports/may.txt": "", "Reports 2019/june.txt": ""},
        words="open the Reports folder",
        truth=lambda stage: stage.copied("ctrl+l").rstrip("/").endswith("/Reports"),
        attempts=(
            right("by double click", click("Reports", count=2)),
            right("by its path", press("ctrl+l") + write("{dir}/Reports/\n")),
            wrong("another folder", press("ctrl+l") + write("{dir}/Reports 2019/\n")),
            wrong("only selected", click("Reports")),
        ),
    ),
)  # fmt: skip
