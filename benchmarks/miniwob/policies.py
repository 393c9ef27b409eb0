"""One short policy a page, from its instruction and the public tools alone. They measure the tools' reach."""

import calendar
import re

from benchmarks.miniwob.hands import Stuck

POLICIES = {}


def policy(*pages):
    def register(function):
        POLICIES.update(dict.fromkeys(pages, function))
        return function

    return register


def quotes(task):
    return re.findall(r'"([^"]*)"', task)


@policy("click-button", "unicode-test")
def click_button(hands, task):
    hands.click(quotes(task)[0], "button")


@policy("click-link")
def click_link(hands, task):
    (name,) = quotes(task)
    hands.click(hands.find(name, "link") or name)


@policy("click-checkboxes", "click-option")
def tick(hands, task):
    names = re.match(r"Select (.*) and click", task)[1]
    for name in [] if names == "nothing" else names.split(", "):
        hands.click(name, "checkbox", "radio")
    hands.submit()


@policy("click-tab")
def click_tab(hands, task):
    hands.click(re.search(r"Tab #\d", task)[0])


@policy("click-dialog")
def close_dialog(hands, task):
    things = hands.things("button", "shape")
    hands.click(hands.find("Close", among=things) or max(things, key=lambda thing: thing.x))


@policy("click-collapsible")
def expand(hands, task):
    hands.click(next(thing for thing in hands.things() if "Section" in thing.text))
    hands.submit()


@policy("click-menu")
def click_menu(hands, task):
    *parents, last = task.removeprefix("Select ").split(">")
    for name in parents:
        x, y = hands.need(name).center
        hands.call("mouse_hover", x=x, y=y)
        hands.call("wait", seconds=0.4)
    hands.click(last)


@policy("choose-list")
def choose_list(hands, task):
    name = re.match(r"Select (.*) from the list", task)[1]
    hands.call("smart_click", target=f"{hands.things('combobox')[0].id} > {name}")
    hands.submit()


def pick_date(hands, field, date):
    month, day, year = map(int, date.split("/"))
    hands.click(field)
    for _ in range(13):
        things = hands.things()
        # The calendar's title may come as one text or as two.
        titles = [(t, m) for t in things for m in range(1, 13) if t.text.startswith(calendar.month_name[m])]
        title, shown = titles[0]
        if shown == month:
            break
        arrows = [
            t
            for t in things
            if t.role in ("shape", "button", "link", "text")
            and t.is_beside(title._replace(y=title.y - 8, height=title.height + 16))
        ]
        earlier = month < shown
        arrow = hands.find("Prev" if earlier else "Next", among=things) or (min if earlier else max)(
            arrows, key=lambda t: t.x
        )
        hands.click(arrow)
    days = [thing for thing in hands.things() if thing.text == str(day) and thing.y > title.y]
    if not days:
        raise Stuck(f"day {day} of {month}/{year} does not show")
    hands.click(days[-1])


@policy("choose-date")
def choose_date(hands, task):
    pick_date(hands, hands.fields()[0], re.search(r"[\d/]{10}", task)[0])
    hands.submit()


@policy("enter-text", "enter-password", "login-user")
def enter_text(hands, task):
    texts, fields = quotes(task), hands.fields()
    for field, text in zip(fields, texts * len(fields), strict=False):
        hands.fill(field, text)
    hands.click(hands.things("button")[-1])


@policy("enter-date")
def enter_date(hands, task):
    first = next(thing for thing in hands.things() if thing.text != "Submit")
    hands.click_at(first.x + 20, first.center[1])
    hands.call("type_text", text=re.search(r"[\d/]{10}", task)[0].replace("/", ""))
    hands.submit()


@policy("focus-text")
def focus_text(hands, task):
    hands.click(hands.fields()[0])


def copy_text_area(hands):
    hands.click_at(
        *next(
            thing
            for thing in hands.things("textbox", "text")
            if (thing.value if thing.role == "textbox" else thing.name)
        ).center
    )
    hands.press("mod+a", "mod+c")


def empty_field(hands):
    return next(field for field in hands.fields() if not field.value)


@policy("copy-paste")
def copy_paste(hands, task):
    field = empty_field(hands)
    copy_text_area(hands)
    hands.click_at(*field.center)
    hands.press("mod+v")
    hands.submit()


@policy("scroll-text")
def scroll_text(hands, task):
    field = empty_field(hands)
    copy_text_area(hands)
    word = re.findall(r"\w+", hands.call("read_clipboard").data["text"])[-1]
    hands.click_at(*field.center)
    hands.call("type_text", text=word)
    hands.submit()


@policy("drag-box")
def drag_box(hands, task):
    # Each box carries its letter in its top left corner.
    letters = {thing.text.lower(): thing for thing in hands.things()}
    small, large = letters["s"].center, letters["l"].center
    hands.drag(small, (large[0] + 12, large[1] + 12))
    hands.submit()


@policy("drag-items")
def drag_items(hands, task):
    name, where = re.match(r"Drag (\S+) (.*)", task).groups()
    rows = [thing for thing in hands.things() if re.search(r"[A-Za-z]{2}", thing.text) and thing.role != "shape"]
    start = rows.index(hands.find(name, among=rows))
    moves = {"top": 0, "bottom": len(rows) - 1, "up": start - 1, "down": start + 1}
    end = next((moves[word] for word in re.findall(r"\w+", where) if word in moves), None)
    end = int(re.search(r"\d", where)[0]) - 1 if end is None else end
    x, y = rows[start].center
    hands.drag((x, y), (x, rows[end].center[1] + (14 if end > start else -14)))


@policy("use-slider")
def use_slider(hands, task):
    wanted = int(re.search(r"-?\d+", task)[0])

    def shown():
        return int(next(thing.text for thing in hands.things() if re.fullmatch(r"-?\d+", thing.text)))

    # The handle is the first thing on the page that takes the focus.
    hands.click_at(hands.left + 150, hands.top - 6)
    hands.press("tab")
    for _ in range(3):
        if difference := wanted - shown():
            hands.press(*["up" if difference > 0 else "down"] * min(abs(difference), 200))
    hands.submit()


@policy("use-spinner")
def use_spinner(hands, task):
    wanted = int(re.search(r"-?\d+", task)[0])
    things = hands.things()
    field = next((t for t in things if t.role in ("spinbutton", "textbox")), None) or hands.need("0")
    up, down = ((hands.left + 292, field.center[1] + shift) for shift in (-10, 10))
    for _ in range(abs(wanted)):
        hands.click_at(*(up if wanted > 0 else down))
    hands.submit()


@policy("use-autocomplete")
def use_autocomplete(hands, task):
    start, end = [*quotes(task), ""][:2]
    field = hands.fields()[0]
    hands.fill(field, start)
    hands.call("wait", seconds=0.5)
    offered = [t for t in hands.things() if t.y > field.center[1] and t.text.startswith(start) and t.text.endswith(end)]
    hands.click(offered[0])
    hands.submit()


@policy("navigate-tree")
def navigate_tree(hands, task):
    (name,) = quotes(task)
    opened = set()
    for _ in range(20):
        rows = [thing for thing in hands.things() if re.search(r"[A-Z][a-z]+$", thing.text)]
        names = {re.search(r"[A-Z][a-z]+$", row.text)[0]: row for row in rows}
        if name in names:
            row = names[name]
            hands.click_at(row.x + row.width - 8, row.center[1])
            return
        # The box that opens a folder is left of its icon. Beside a file there is nothing there.
        other, row = next((key, row) for key, row in names.items() if key not in opened)
        opened.add(other)
        hands.click_at(row.x + 10 if row.text != other else row.x - 48, row.center[1])


@policy("read-table")
def read_table(hands, task):
    things = hands.things("cell", "text")
    key = hands.find(re.search(r"value of (.*) into", task)[1], among=things)
    value = next(
        thing
        for thing in things
        if thing.x > key.x and thing.is_beside(key._replace(y=key.y - 4, height=key.height + 8))
    )
    hands.fill(hands.fields()[-1], value.text)
    hands.submit()


@policy("search-engine")
def search_engine(hands, task):
    page, place = divmod(int(re.search(r"(\d+)\w\w search result", task)[1]) - 1, 3)
    hands.fill(hands.fields()[0], quotes(task)[0])
    hands.click("Search", "button")
    if page:
        hands.click(next(thing for thing in reversed(hands.things()) if thing.text == str(page + 1)))
    # Each result's title is just above its address.
    things = hands.things("link", "text")
    titles = [things[index - 1] for index, thing in enumerate(things) if thing.text.startswith("http")]
    hands.click(titles[place])


@policy("email-inbox-delete")
def delete_email(hands, task):
    name = re.search(r"by (\S+) and", task)[1]
    for _ in range(12):
        things = hands.things()
        sender = next((thing for thing in things if thing.text.replace("l", "I") == name.replace("l", "I")), None)
        icons = [
            t
            for t in things
            if sender
            and t.role in ("img", "shape")
            and 0 <= t.center[1] - sender.y < 40
            and t.width >= 18
            and t.x < hands.left + 270
        ]
        if len(icons) >= 2:
            hands.click(max(icons, key=lambda icon: icon.x))
            return
        if not hands.scroll():
            break
    raise Stuck(f"no email by {name}")


@policy("highlight-text")
def highlight_text(hands, task):
    hands.click_at(*max(hands.things("text"), key=lambda thing: thing.width).center, count=3)
    hands.submit()


@policy("terminal")
def terminal(hands, task):
    extension = re.search(r"extension (\.\w+)", task)
    hands.click_at(*hands.middle)
    hands.call("type_text", text="ls\n")
    listing = " ".join(thing.text for thing in hands.things("text")).partition("$ ls")[2].partition("user$")[0]
    name = next(n for n in listing.split() if (n.endswith(extension[1]) if extension else "." not in n))
    hands.call("type_text", text=f"rm {name}\n")


@policy("book-flight")
def book_flight(hands, task):
    best, origin, destination, date = re.match(r"Book the (\w+) .* from: (.*) to: (.*) on ([\d/]+)", task).groups()
    *ends, _ = hands.fields()
    for field, place in zip(ends, (origin, destination), strict=True):
        hands.click_at(*field.center)
        hands.call("type_text", text=f"({place})" if len(place) == 3 else place)
        hands.call("wait", seconds=0.5)
        hands.press("down", "tab") if field is ends[0] else hands.press("down", "enter")
    pick_date(hands, hands.fields()[-1], date)
    hands.scroll(amount=3)
    hands.click("Search", "button")

    flights, duration = {}, None
    hands.scroll("up", 5)
    while True:
        for thing in hands.things():
            if time := re.search(r"(\d+)h (\d+)m", thing.text):
                duration = int(time[1]) * 60 + int(time[2])
            elif price := re.search(r"\$(\d+)", thing.text):
                flights.setdefault(int(price[1]), duration)
        if not hands.scroll():
            break
    order = {"cheapest": lambda price: price, "shortest": flights.get}
    wanted = f"${min(flights, key=order[best])}"
    while not (button := next((thing for thing in hands.things() if thing.text.endswith(wanted)), None)):
        if not hands.scroll("up"):
            raise Stuck(f"the flight for {wanted} is gone")
    hands.click(button)
