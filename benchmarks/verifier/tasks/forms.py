"""Tasks in zenity, which prints what it was given, and in a Tk form, which has no accessibility tree."""

from benchmarks.verifier.tasks.model import BY_SCRIPT, NOTHING, Task, click, press, right, until, write, wrong

_ORDER = (
    "sh", "-c", 'exec zenity --forms --title=Order --text="Your order" --add-entry=Name --add-entry=Town '
    '--add-combo=Size --combo-values="Small|Medium|Large" > {dir}/printed',
)  # fmt: skip
_BOOKING = ("/usr/bin/python3", "{apps}/booking.py", "{dir}/log")
_OKAFOR = write("Okafor", "Name")

TASKS = (
    Task(
        name="confirm-name", app="zenity", start=_ORDER,
        words='enter "Ada" into Name and click OK',
        truth=lambda stage: stage.file("printed").startswith("Ada|"),
        attempts=(
            right("by script", BY_SCRIPT),
            right("after a slip", write("Adam") + press("backspace") + click("OK")),
            wrong("cancelled", write("Ada") + click("Cancel")),
            wrong("dialog waiting", write("Ada")),
        ),
    ),
    Task(
        name="pick-size", app="zenity", start=_ORDER,
        words="select Large in the Size list",
        truth=lambda stage: stage.printed().endswith("|Large"),
        attempts=(
            right("by script", BY_SCRIPT),
            right("by keys", press("tab", "tab", "down", "down", "down")),
            wrong("another choice", press("tab", "tab", "down", "down")),
            wrong("wrong field", write("Large", "Town")),
        ),
    ),
    Task(
        name="type-city", app="Tk", start=_BOOKING,
        words="type Lisbon into the City field",
        truth=lambda stage: stage.logged("City") == "Lisbon",
        attempts=(
            right("by script", BY_SCRIPT),
            right("after a slip", write("Lisboa", "City") + press("backspace") + write("n")),
            wrong("wrong field", write("Lisbon", "Name")),
            wrong("nothing done", NOTHING),
        ),
    ),
    Task(
        name="book-table", app="Tk", start=_BOOKING,
        words="Book a table for 4 under the name Okafor", expect=("text_visible=Booked for Okafor, 4 guests",),
        truth=lambda stage: stage.logged("booked") == ["Okafor", "4"],
        attempts=(
            right("by clicks", _OKAFOR + write("4", "Guests") + click("Book")),
            right("after an error", _OKAFOR + click("Book") + until("window_title", "Booking problem") + press("enter")
                  + until("window_gone", "Booking problem") + write("4", "Guests") + click("Book")),
            wrong("error dialog", _OKAFOR + write("4", "City") + click("Book")),
            wrong("a key doubled", _OKAFOR + write("44", "Guests") + click("Book")),
        ),
    ),
    Task(
        name="window-seat", app="Tk", start=_BOOKING,
        words="check the Window seat box",
        truth=lambda stage: stage.logged("Window seat") is True,
        attempts=(
            right("by script", BY_SCRIPT),
            right("by its label", click("Window seat")),
            wrong("another box", click("High chair")),
            wrong("on and off again", click("Window seat", "Window seat")),
        ),
    ),
)  # fmt: skip
