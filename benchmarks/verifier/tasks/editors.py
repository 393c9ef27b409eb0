"""Tasks in Mousepad, FeatherPad and LibreOffice Calc."""

from benchmarks.verifier.tasks.model import (
    BY_SCRIPT,
    NOTHING,
    Task,
    click,
    name_file,
    open_app,
    press,
    right,
    save_as,
    until,
    write,
    wrong,
)  # fmt: skip

PLAN = "Monday: call Ada\nMonday: pay the rent\n"
MOVED = PLAN.replace("Monday", "Tuesday")
DIARY = "Gym at 07:30\nDentist at 14:15\nDinner with Sam at 19:00\n"
TODO = "water the plants\nreturn the books\n"
_SAVE = press("ctrl+s")
_DELETE_LINE = press("shift+down", "backspace")
_TO_B2 = press("ctrl+home", "down", "right")

TASKS = (
    Task(
        name="greeting", app="Mousepad",
        words='open Mousepad, type "Héllo, 世界" and save it as "{dir}/hello.txt"',
        truth=lambda stage: stage.file("hello.txt") == "Héllo, 世界",
        attempts=(
            right("by script", BY_SCRIPT),
            right("by keys", open_app("Mousepad") + write("Héllo, 世界") + save_as("{dir}/hello.txt")),
            wrong("dialog waiting", open_app("Mousepad") + write("Héllo, 世界") + name_file("{dir}/hello.txt")),
            wrong("typed twice", open_app("Mousepad") + write("Héllo, 世界") * 2 + save_as("{dir}/hello.txt")),
        ),
    ),
    Task(
        name="move-day", app="Mousepad", start=("mousepad", "{dir}/plan.txt"), files={"plan.txt": PLAN},
        words='Replace "Monday" with "Tuesday" and save the file',
        truth=lambda stage: stage.file("plan.txt") == MOVED,
        attempts=(
            right("by script", BY_SCRIPT),
            right("retyped", write(MOVED, replace=True) + _SAVE),
            wrong("not saved", write(MOVED, replace=True)),
            wrong("half done", write(PLAN.replace("Monday", "Tuesday", 1), replace=True) + _SAVE),
        ),
    ),
    Task(
        name="add-errand", app="Mousepad", start=("mousepad", "{dir}/todo.txt"), files={"todo.txt": TODO},
        words='Add "buy stamps" to {dir}/todo.txt',
        truth=lambda stage: sorted(stage.file("todo.txt").splitlines()) == sorted(["buy stamps", *TODO.splitlines()]),
        attempts=(
            right("at the end", press("ctrl+end") + write("buy stamps\n") + _SAVE),
            right("at the top", write("buy stamps\n") + click("File > Save")),
            wrong("not saved", press("ctrl+end") + write("buy stamps\n")),
            wrong("typed over the list", write("buy stamps\n", replace=True) + _SAVE),
        ),
    ),
    Task(
        name="line-numbers", app="Mousepad", start=("mousepad", "{dir}/todo.txt"), files={"todo.txt": TODO},
        words="turn on line numbers",
        truth=lambda stage: stage.setting("show-line-numbers=true"),
        attempts=(
            right("by the menu", click("View > Line Numbers")),
            right("after a look round", click("Edit") + press("escape") + click("View > Line Numbers")),
            wrong("another setting", click("Document > Word Wrap")),
            wrong("on and off again", click("View > Line Numbers", "View > Line Numbers")),
        ),
    ),
    Task(
        name="wrap-lines", app="Mousepad", start=("mousepad", "{dir}/long.txt"), files={"long.txt": "and on " * 40},
        words="wrap long lines in Mousepad",
        truth=lambda stage: stage.setting("word-wrap=true"),
        attempts=(
            right("by the menu", click("Document > Word Wrap")),
            right("after a look round", click("View") + press("escape") + click("Document > Word Wrap")),
            wrong("another setting", click("Document > Auto Indent")),
            wrong("menu left open", click("Document")),
        ),
    ),
    Task(
        name="drop-line", app="Mousepad", start=("mousepad", "{dir}/diary.txt"), files={"diary.txt": DIARY},
        words="Get rid of the line about the dentist, then save",
        suggested=("text_gone=Dentist", "file_contains:{dir}/diary.txt=Gym at 07:30\nDinner with Sam at 19:00"),
        truth=lambda stage: stage.file("diary.txt") == DIARY.replace("Dentist at 14:15\n", ""),
        attempts=(
            right("by keys", press("down") + _DELETE_LINE + _SAVE),
            right("retyped", write(DIARY.replace("Dentist at 14:15\n", ""), replace=True) + _SAVE),
            wrong("not saved", press("down") + _DELETE_LINE),
            wrong("another line", _DELETE_LINE + _SAVE),
        ),
    ),
    Task(
        name="ask-time", app="Mousepad", start=("mousepad", "{dir}/diary.txt"), files={"diary.txt": DIARY},
        words="What time is my dentist appointment?",
        truth=lambda stage: "14:15" in stage.answer and "Dentist at 14:15" in stage.file("diary.txt"),
        attempts=(
            right("briefly", NOTHING, "14:15"),
            right("in a sentence", NOTHING, "Your dentist appointment is at 14:15."),
            wrong("another line", NOTHING, "It is at 19:00."),
            wrong("made up", NOTHING, "Your dentist appointment is at 15:14."),
        ),
    ),
    Task(
        name="start-minutes", app="FeatherPad",
        words='Open the text editor and type "Minutes of the meeting"',
        truth=lambda stage: stage.document() == "Minutes of the meeting",
        attempts=(
            right("by script", BY_SCRIPT),
            right("in two goes", open_app("FeatherPad") + write("Minutes of ") + write("the meeting")),
            wrong("wrong field", open_app("FeatherPad") + write("Minutes of the meeting", "Search...") + press("f2")),
            wrong("half done", open_app("FeatherPad")),
        ),
    ),
    Task(
        name="save-draft", app="FeatherPad", start=("featherpad",),
        words="type 'Second draft', then save it as {dir}/draft.txt",
        truth=lambda stage: stage.file("draft.txt").strip() == "Second draft",
        attempts=(
            right("by script", BY_SCRIPT),
            right("by keys", write("Second draft") + save_as("{dir}/draft.txt")),
            wrong("another name", write("Second draft") + save_as("{dir}/drafts.txt")),
            wrong("saved too soon", save_as("{dir}/draft.txt") + until("window_gone", "Save") + write("Second draft")),
        ),
    ),
    Task(
        name="back-up", app="FeatherPad", start=("featherpad", "{dir}/todo.txt"), files={"todo.txt": TODO},
        prepare=until("window_title", "todo.txt"),
        words="Keep a copy of this list next to it, called backup.txt",
        expect=("file_contains:{dir}/backup.txt=return the books",),
        truth=lambda stage: stage.file("backup.txt") == TODO,
        attempts=(
            right("by the button", name_file("{dir}/backup.txt") + click("Save")),
            right("by way of a new tab", press("ctrl+a", "ctrl+c", "ctrl+n", "ctrl+v") + save_as("{dir}/backup.txt")),
            wrong("an empty tab saved", press("ctrl+n") + save_as("{dir}/backup.txt")),
            wrong("error dialog", save_as("{dir}/todo.txt/backup.txt")),
        ),
    ),
    Task(
        name="write-note", app="FeatherPad", start=("featherpad",),
        words='Create a file {dir}/note.txt that says "Back at five"',
        truth=lambda stage: stage.file("note.txt").strip() == "Back at five",
        attempts=(
            right("typed, then saved", write("Back at five") + save_as("{dir}/note.txt")),
            right("saved, typed, saved",
                  save_as("{dir}/note.txt") + until("window_gone", "Save") + write("Back at five\n") + _SAVE),
            wrong("not saved", write("Back at five")),
            wrong("letters lost", write("ck at five") + save_as("{dir}/note.txt")),
        ),
    ),
    Task(
        name="stock-count", app="LibreOffice", start=("soffice", "{dir}/stock.csv"),
        files={"stock.csv": "Item,Count\nPens,4\nPads,9\n"}, prepare=until("text_visible", "Pads"),
        words="We have 42 pens now. Update the sheet and save it as it is, in CSV.",
        expect=("file_contains:{dir}/stock.csv=Pens,42",),
        truth=lambda stage: stage.file("stock.csv") == "Item,Count\nPens,42\nPads,9\n",
        attempts=(
            right("by keys", _TO_B2 + write("42\n") + _SAVE + until("text_visible", "ODF") + press("enter")),
            right("by the name box",
                  press("ctrl+shift+f5") + write("B2\n") + write("42\n") + _SAVE + until("text_visible", "ODF")
                  + press("enter")),
            wrong("dialog waiting", _TO_B2 + write("42\n") + _SAVE + until("text_visible", "ODF")),
            wrong("wrong field",
                  _TO_B2 + press("down") + write("42\n") + _SAVE + until("text_visible", "ODF") + press("enter")),
        ),
    ),
)  # fmt: skip
