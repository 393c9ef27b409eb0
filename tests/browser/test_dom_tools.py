"""The cdp tools on real Chromium. The page is the judge."""

import json
import threading

import pytest

from tests.support.waiting import until
from truehand import tools

FORM = """
<label>Name <input id=name value=old oninput="tell(['name', this.value, event.isTrusted])"></label>
<textarea placeholder=Notes></textarea> <div contenteditable aria-label=Story><b>old</b></div>
<input id=short maxlength=3> <input id=day type=date> <input id=fixed readonly value=x>
<select id=size onchange="tell(this.value)"><option value=s>Small<option value=l>Large<option disabled>Huge</select>
"""


def test_a_click_is_trusted_and_its_outcome_true(surfer):
    surfer.open("""
        <style>button:hover { background: red }</style>
        <button onclick="tell(event.isTrusted); out.textContent = 'Saved at last'"><span>Save</span></button>
        <button>Dead</button> <label><input type=checkbox> Agree</label>
        <label><input type=checkbox onclick="return false"> Stuck</label> <p id=out></p>""")
    saved = surfer.outcome("cdp_click", selector="button span")
    assert surfer.told == [True]
    assert (saved.status, saved.target.role, saved.target.name) == ("changed", "button", "Save")
    assert "Saved at last" in saved.text
    assert surfer.call("cdp_click", text="dead").text.startswith("unchanged")
    assert surfer.outcome("cdp_click", text="Agree").status == "confirmed"
    assert surfer.outcome("cdp_click", text="Stuck").status != "confirmed"


def test_a_click_scrolls_to_its_target_and_follows_a_slow_link(surfer):
    goal = surfer.pages.add("<h1>Arrived</h1>", title="Goal", delay=2)
    surfer.open(
        f"<style>p {{ height: 3000px }}</style><p id=far></p><button>Dead</button><p></p>"
        f'''<button onclick="far.textContent = 'Noted'">Note</button><a href="{goal}">Onward</a>'''
    )
    assert surfer.call("cdp_click", text="Dead").text.startswith("unchanged")
    assert 'now says "Noted"' in surfer.call("cdp_click", text="Note").text
    arrival = surfer.call("cdp_click", text="Onward").text
    assert goal in arrival
    assert 'heading "Arrived"' in arrival


def test_what_cannot_be_clicked_is_refused_with_the_reason(surfer):
    surfer.open("""
        <body onclick="tell('clicked')"><button>Under</button><button disabled style="margin-top: 200px">Off</button>
        <button class=twin>Edit</button><button class=twin>Edit</button><button id=gone hidden>Gone</button>
        <div style="position: fixed; inset: 0 0 auto 0; height: 400px; width: 55px; background: #eee">Cookies</div>""")
    assert "Cookies" in surfer.refused("covered", "cdp_click", text="Under")
    assert "disabled" in surfer.refused("failed", "cdp_click", text="Off")
    assert "nth-of-type(4)" in surfer.refused("ambiguous", "cdp_click", selector=".twin")
    assert "hidden" in surfer.refused("not_found", "cdp_click", selector="#gone")
    assert '"Under"' in surfer.refused("not_found", "cdp_click", text="Nowhere")
    for selector in ("button[", "a:nonsense", "##", " "):
        surfer.refused("bad_arguments", "cdp_click", selector=selector)
    surfer.refused("bad_arguments", "cdp_click")
    assert surfer.told == []


def test_typing_replaces_a_field_and_reads_it_back(surfer):
    surfer.open(FORM)
    assert surfer.outcome("cdp_type", label="Name", text="Zoë 李 😀").status == "confirmed"
    assert surfer.told[-1] == ["name", "Zoë 李 😀", True]
    assert surfer.outcome("cdp_type", text="!").status == "confirmed"
    assert surfer.told[-1][1] == "Zoë 李 😀!"
    assert surfer.outcome("cdp_type", selector="#name", text="").status == "confirmed"
    assert surfer.told[-1][1] == ""
    for label, text in (("Notes", "one\ntwo " * 50), ("Story", "a b\nc")):
        typed = surfer.outcome("cdp_type", label=label, text=text)
        assert typed.status == "confirmed", typed.text
    assert surfer.outcome("cdp_type", selector="#day", text="2031-02-03").status == "confirmed"
    cut = surfer.outcome("cdp_type", selector="#short", text="abcdef")
    assert cut.status == "changed"
    assert 'but it now reads "abc"' in cut.text
    surfer.refused("not_found", "cdp_type", selector="#fixed", text="y")


def test_an_option_is_chosen_by_value_or_text(surfer):
    surfer.open(FORM)
    for value in ("large", "s"):
        assert surfer.outcome("cdp_select_option", selector="#size", value=value).status == "confirmed"
    assert '"Large"' in surfer.refused("not_found", "cdp_select_option", selector="#size", value="Medium")
    surfer.refused("failed", "cdp_select_option", selector="#size", value="Huge")
    surfer.refused("not_found", "cdp_select_option", selector="#name", value="x")
    assert surfer.told == ["l", "s"]


@pytest.mark.parametrize("first", ["", "<option hidden>Choose"])
def test_a_list_with_groups_reads_as_what_was_chosen(surfer, first):
    groups = (
        "<optgroup label=A><option>Alder<option>Ash</optgroup><optgroup label=B><option>Birch<option>Box</optgroup>"
    )
    surfer.open(f"<label>Project <select>{first}{groups}</select></label>")
    surfer.call("set_value", target="Project", value="Birch")
    until(lambda: 'combobox "Project" = "Birch"' in surfer.call("read_screen").text)


def test_text_is_read_as_it_is_drawn(surfer):
    surfer.open("""<h1>Head</h1><p>One <b>bold</b>
        line</p><p hidden>Secret</p><table><tr><td>a<td>b</table><pre>  x  y</pre><script>1</script>""")
    assert surfer.call("cdp_read_text").data["text"] == "Head\nOne bold line\na\tb\n  x  y"
    cut = surfer.call("cdp_read_text", selector="p", maxLength=3)
    assert cut.data == {"text": "One", "length": 13}
    assert "Cut at 3" in cut.text
    surfer.refused("not_found", "cdp_read_text", selector="article")
    surfer.open("<p>Was <s>12</s> 9</p><ul style='text-decoration: line-through'><li>Late <b>ferry</b></ul>")
    assert surfer.call("cdp_read_text").data["text"] == "Was ~~12~~ 9\n~~Late~~ ~~ferry~~"


def test_frames_of_any_site_and_open_shadow_roots_are_reached(surfer):
    def part(name):
        return f"""<p>In {name}</p><button onclick="tell('{name}')">Go {name}</button>
            <input aria-label="Field {name}" oninput="tell(this.value)">"""

    inner = surfer.pages.add(part("inner"))
    foreign = surfer.pages.add(f'{part("foreign")}<iframe src="{inner}" height=100></iframe>', host="localhost")
    surfer.open(f"""<div id=host><template shadowrootmode=open>{part("shadow")}</template></div>
        <iframe src="{foreign}" style="margin: 40px; padding: 30px; border: 9px solid"
        width=600 height=300></iframe>""")
    text = surfer.call("cdp_read_text").text
    listed = {each["name"]: each for each in surfer.call("cdp_page_context").data["elements"]}
    for name in ("shadow", "foreign", "inner"):
        surfer.told.clear()
        assert f"In {name}" in text
        surfer.call("cdp_click", text=f"Go {name}")
        assert surfer.outcome("cdp_type", label=f"Field {name}", text="x").status == "confirmed"
        x, y, width, height = listed[f"Go {name}"]["box"]
        surfer.call("mouse_click", x=x + width / 2, y=y + height / 2)
        assert surfer.told == [name, "x", name]
    surfer.call("cdp_click", selector=listed["Go shadow"]["selector"])
    assert surfer.told[-1] == "shadow"


def test_scrolling_finds_the_pane_that_scrolls_and_tells_its_end(surfer):
    surfer.open("""<div style="height: 400px; overflow: auto" onscroll="tell(this.scrollTop)">
        <div style="height: 1000px">Top</div></div>""")
    assert "at 500 of 600" in surfer.call("cdp_scroll", direction="down").text
    assert "moved 100 px" in surfer.call("cdp_scroll", direction="down").text
    until(lambda: surfer.told[-1:] == [600])
    for direction in ("down", "right"):
        assert surfer.outcome("cdp_scroll", direction=direction).status != "confirmed"


def test_a_wait_outlasts_a_navigation_and_ends_on_a_stop(surfer):
    goal = surfer.pages.add("<p id=late>Here</p><p id=shy hidden></p>")
    surfer.open(f"<button onclick=\"setTimeout(() => location = '{goal}', 900)\">Go</button>")
    surfer.call("cdp_click", text="Go")
    assert '"Here"' in surfer.call("cdp_wait_for_selector", selector="#late").text
    assert "hidden" in surfer.refused("timeout", "cdp_wait_for_selector", selector="#shy", timeout=0)
    threading.Timer(0.2, surfer.session.stop.set).start()
    surfer.refused("stopped", "cdp_wait_for_selector", selector="#never", timeout=300_000)
    surfer.session.stop.clear()


def test_a_script_gives_its_value_or_its_error(surfer):
    surfer.open("<p>Text</p>", title="Scripted", headers={"Content-Security-Policy": "default-src 'none'"})
    allowed = surfer.using(allow=["cdp_evaluate"])
    script = "Promise.resolve({title: document.title, odd: [NaN, undefined]})"
    assert surfer.call("cdp_evaluate", allowed, javascript=script).data["value"] == {
        "title": "Scripted",
        "odd": [None, None],
    }
    assert "ReferenceError" in surfer.refused("failed", "cdp_evaluate", allowed, javascript="nothing.here")
    surfer.refused("failed", "cdp_evaluate", allowed, javascript="(a = [], a.push(a), a)")


def test_the_schemas_are_short():
    ours = [tool for tool in tools.offered().values() if tool.category == "browser"]
    assert len(ours) == 11
    assert sum(len(json.dumps([tool.name, tool.description, tool.parameters])) for tool in ours) < 5500
