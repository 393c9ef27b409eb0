"""Every action and key name of the three vendors' computer tools, from the wire to the registry's calls."""

from typing import get_args

import pytest
from anthropic.types.beta import BetaComputerToolsetConfigsParam
from openai.types.responses.computer_action import ComputerAction
from pydantic_ai.models._google_computer import COMPUTER_FUNCTIONS

from tests.support.model_protocols import Native
from tests.support.model_server import ModelServer, call
from tests.support.probes import Probe
from truehand import models, settings
from truehand.agent.deciders.chat.forms import VisionForm
from truehand.agent.deciders.chat.native import NativeTranslator
from truehand.agent.deciders.chat.plans import plan_for
from truehand.agent.decisions import Act, Progress, Taken
from truehand.agent.loop import Options, Run
from truehand.desktop.conditions import Check
from truehand.geometry import Point
from truehand.models.conversation import Conversation

AT, THERE = {"x": 128, "y": 80}, {"x": 256, "y": 160}
POINTER = {"x": 50, "y": 60}


def claude(name, **args):
    return Native({"name": name, "toolset_name": "computer", "input": args})


def gpt(kind, **args):
    return Native({"type": "computer_call", "actions": [{"type": kind, **args}], "pending_safety_checks": []})


def click(at=AT, **more):
    return "mouse_click", at | more


def press(key, **more):
    return "key_press", {"key": key} | more


def scroll(direction, amount, at=AT):
    return "mouse_scroll", at | {"direction": direction, "amount": amount}


def drag(*path, **more):
    return "mouse_drag", {"path": list(path)} | more


def batch(*steps):
    return "batch", {"steps": [{"tool": tool, "args": args} for tool, args in steps]}


def holding(name, *steps):
    return ("hold", {"input": name, "down": True}), *steps, ("hold", {"input": name, "down": False})


SCREENSHOT = ("desktop_screenshot", {})
HERE, FAR = [128, 80], [256, 160]
GRID, FAR_GRID = {"x": 100, "y": 100}, {"x": 200, "y": 200}
# Each row is the calls that the model makes, and then the steps that they must become.
ACTIONS = {
    "anthropic": [
        ([claude("left_click", coordinate=HERE)], click()),
        ([claude("left_click")], click(POINTER)),
        ([claude("left_click", coordinate=HERE, text="cmd+shift")], click(modifiers=["super", "shift"])),
        ([claude("right_click", coordinate=HERE)], click(button="right")),
        ([claude("middle_click", coordinate=HERE)], click(button="middle")),
        ([claude("double_click", coordinate=HERE)], click(count=2)),
        ([claude("triple_click", coordinate=HERE)], click(count=3)),
        ([claude("mouse_move", coordinate=HERE)], ("mouse_hover", AT)),
        ([claude("left_click_drag", start_coordinate=HERE, coordinate=FAR, text="alt")],
         drag(AT, THERE, modifiers=["alt"])),
        ([claude("left_mouse_down"), claude("mouse_move", coordinate=HERE), claude("mouse_move", coordinate=FAR),
          claude("left_mouse_up")], drag(POINTER, AT, THERE)),
        ([claude("left_mouse_down"), claude("left_mouse_up")], click(POINTER)),
        ([claude("left_mouse_down"), claude("wait", duration=2), claude("left_mouse_up")],
         batch(("mouse_hover", POINTER), *holding("left", ("wait", {"seconds": 2})))),
        ([claude("scroll", coordinate=HERE, scroll_direction="left", scroll_amount=5)], scroll("left", 5)),
        ([claude("scroll", scroll_direction="down", scroll_amount=250)],
         scroll("down", 200, POINTER), scroll("down", 50, POINTER)),
        ([claude("scroll", coordinate=HERE, scroll_direction="up", scroll_amount=1, text="Control")],
         batch(*holding("ctrl", scroll("up", 1)))),
        ([claude("type", text="Zoë\n")], ("type_text", {"text": "Zoë\n"})),
        ([claude("key", text="BackSpace", repeat=40)], press("backspace", repeat=40)),
        ([claude("key", text="ctrl+a Delete")], press("ctrl+a"), press("delete")),
        ([claude("key", text="G")], press("shift+g")),
        ([claude("hold_key", text="shift+Down", duration=1.5)], press("shift+down", hold_ms=1500)),
        ([claude("wait", duration=45)], ("wait", {"seconds": 30}), ("wait", {"seconds": 15})),
        ([claude("screenshot")], SCREENSHOT),
        ([claude("zoom", region=[1, 2, 11, 22])],
         ("desktop_screenshot_region", {"x": 1, "y": 2, "width": 10, "height": 20})),
        ([claude("cursor_position")],),
    ],
    "openai": [
        ([gpt("click", button="left", keys=["CTRL"], **AT)], click(modifiers=["ctrl"])),
        ([gpt("click", button="right", **AT)], click(button="right")),
        ([gpt("click", button="wheel", **AT)], click(button="middle")),
        ([gpt("click", button="back", **AT)], press("alt+left")),
        ([gpt("click", button="forward", **AT)], press("alt+right")),
        ([gpt("double_click", keys=None, **AT)], click(count=2)),
        ([gpt("move", **AT)], ("mouse_hover", AT)),
        ([gpt("move", keys=["SHIFT"], **AT)], batch(*holding("shift", ("mouse_hover", AT)))),
        ([gpt("drag", path=[AT, POINTER, THERE], keys=["OPTION"])], drag(AT, POINTER, THERE, modifiers=["alt"])),
        ([gpt("drag", path=[AT, THERE], keys=["SPACE"])], batch(*holding("space", drag(AT, THERE)))),
        ([gpt("scroll", scroll_x=-120, scroll_y=600, **AT)], scroll("left", 1), scroll("down", 5)),
        ([gpt("keypress", keys=["DOWN", "DOWN", "ENTER"])], press("down"), press("down"), press("enter")),
        ([gpt("keypress", keys=["CTRL+S"])], press("ctrl+s")),
        ([gpt("type", text="Ada")], ("type_text", {"text": "Ada"})),
        ([gpt("wait")], ("wait", {"seconds": 1})),
        ([gpt("screenshot")], SCREENSHOT),
    ],
    "gemini": [
        ([call("click", intent="Open it.", **GRID)], click()),
        ([call("click", x=1000, y=1000)], click({"x": 1279, "y": 799})),
        ([call("double_click", **GRID)], click(count=2)),
        ([call("triple_click", **GRID)], click(count=3)),
        ([call("middle_click", **GRID)], click(button="middle")),
        ([call("right_click", **GRID)], click(button="right")),
        ([call("move", **GRID)], ("mouse_hover", AT)),
        ([call("mouse_down", **GRID), call("mouse_up", **FAR_GRID)], ("mouse_hover", AT), drag(AT, THERE)),
        ([call("drag_and_drop", start_x=100, start_y=100, end_x=200, end_y=200)], drag(AT, THERE)),
        ([call("scroll", direction="down", **GRID)], scroll("down", 3)),
        ([call("type", text="Ada", press_enter=True)], ("type_text", {"text": "Ada"}), press("enter")),
        ([call("wait", seconds=2)], ("wait", {"seconds": 2})),
        ([call("press_key", key="Control+a")], press("ctrl+a")),
        ([call("hotkey", keys=["Control_L", "s"])], press("ctrl+s")),
        ([call("key_down", key="Shift_L"), call("click", **GRID), call("key_up", key="Shift_L"), call("click", **GRID)],
         click(modifiers=["shift"]), click()),
        ([call("key_down", key="Control"), call("press_key", key="a"), call("key_up", key="Control")], press("ctrl+a")),
        ([call("key_down", key="Right"), call("wait", seconds=2), call("key_up", key="Right")],
         press("right", hold_ms=2000)),
        ([call("key_down", key="Super_L"), call("key_up", key="Super_L")], press("super")),
        ([call("take_screenshot")], SCREENSHOT),
    ],
}  # fmt: skip

# X11's names, which Claude and Gemini use, the browser's, and GPT's capitals.
KEYS = {
    "cmd+s": "super+s", "Control+a": "ctrl+a", "win+r": "super+r", "option+Left": "alt+left", "ARROWDOWN": "down",
    "RETURN": "enter", "KP_Enter": "enter", "ESC": "escape", "Escape": "escape", "BackSpace": "backspace",
    "DEL": "delete", "Insert": "insert", "Tab": "tab", "ISO_Left_Tab": "shift+tab", "SPACE": "space", "Home": "home",
    "END": "end", "Page_Up": "pageup", "Prior": "pageup", "PAGEDOWN": "pagedown", "Next": "pagedown", "Up": "up",
    "ArrowLeft": "left", "ARROWRIGHT": "right", "KP_Home": "home", "KP_Down": "down", "Print": "printscreen",
    "Pause": "pause", "Menu": "menu", "Caps_Lock": "capslock", "NUMLOCK": "numlock", "Scroll_Lock": "scrolllock",
    "Control_R+Shift_L+T": "ctrl+shift+t", "LEFTCTRL+LEFTALT+F1": "ctrl+alt+f1", "META+L": "super+l",
    "COMMAND+Q": "super+q", "Alt_R": "alt", "Super_L": "super", "F12": "f12", "F13": "f13", "KP_5": "5",
    "NUMPAD7": "7", "KP_Add": "+", "NumpadAdd": "+", "KP_Decimal": ".", "ctrl+plus": "ctrl++", "CTRL+MINUS": "ctrl+-",
    "ctrl+equal": "ctrl+=", "ctrl+KeyZ": "ctrl+z", "Digit1": "1", "XF86AudioRaiseVolume": "volumeup", "é": "é",
    "exclam": "!", "quotedbl": '"', "numbersign": "#", "dollar": "$", "percent": "%", "ampersand": "&",
    "apostrophe": "'", "parenleft": "(", "parenright": ")", "asterisk": "*", "comma": ",", "period": ".", "slash": "/",
    "colon": ":", "semicolon": ";", "less": "<", "greater": ">", "question": "?", "at": "@", "bracketleft": "[",
    "backslash": "\\", "bracketright": "]", "asciicircum": "^", "underscore": "_", "grave": "`", "braceleft": "{",
    "bar": "|", "braceright": "}", "asciitilde": "~",
}  # fmt: skip
PRESSING = {
    "anthropic": lambda spelling: claude("key", text=spelling),
    "openai": lambda spelling: gpt("keypress", keys=spelling.split("+")),
    "gemini": lambda spelling: call("hotkey", keys=spelling.split("+")),
}


@pytest.fixture
def progress(bench):
    """A run in which another tool has left the pointer at `POINTER`."""
    taken = Taken("vision", Act("mouse_hover", POINTER), bench.call("mouse_hover", **POINTER))
    return Progress(task="", session=bench.session, dry_run=False, taken=[taken])


def plans_for(provider, turns, progress):
    """One list for each of these turns of the vendor's model."""
    with ModelServer(*turns) as server:
        url = server.url if provider == "openai" else server.root
        chosen = settings.load(provider=provider, base_url=url, api_key="k")
        form = VisionForm(models.find_chat(chosen), chosen)
        native = NativeTranslator(progress, in_thousandths=form.chat.points_in_thousandths)
        for _ in turns:
            talk = Conversation(form.chat, "Work.", [], (1280, 800))
            talk.say("Go.")
            calls, plans = talk.reply(lambda: None).calls, []
            for each in calls:
                plans.append(plan_for(each, form, native, progress.session.viewport()))
                for act in plans[-1].waiting:
                    if act.tool == "mouse_hover":
                        progress.session.connection.pointer.move(Point(act.args["x"], act.args["y"]))
            progress.session.connection.pointer.move(Point(**POINTER))
            yield plans


def steps_of(plans):
    assert not [plan.told for plan in plans if plan.failed]
    return [(act.tool, act.args) for plan in plans for act in plan.waiting]


@pytest.mark.parametrize("provider", ACTIONS)
def test_every_action_is_done_as_meant(provider, progress):
    made = plans_for(provider, [calls for calls, *_ in ACTIONS[provider]], progress)
    assert [steps_of(plans) for plans in made] == [steps for _, *steps in ACTIONS[provider]]


def test_the_table_has_every_action_that_the_vendors_sdks_name():
    claudes, gpts, geminis = ([made for calls, *_ in rows for made in calls] for rows in ACTIONS.values())
    assert {made.content["name"] for made in claudes} == set(BetaComputerToolsetConfigsParam.__annotations__)
    openais = {get_args(kind.model_fields["type"].annotation)[0] for kind in get_args(get_args(ComputerAction)[0])}
    assert {made.content["actions"][0]["type"] for made in gpts} == openais
    assert {made.tool for made in geminis} == COMPUTER_FUNCTIONS


@pytest.mark.parametrize("provider", PRESSING)
def test_every_spelling_of_a_key_is_pressed(provider, progress):
    (plans,) = plans_for(provider, [[PRESSING[provider](spelling) for spelling in KEYS]], progress)
    assert dict(zip(KEYS, steps_of(plans), strict=True)) == {spelling: press(key) for spelling, key in KEYS.items()}


@pytest.mark.parametrize(
    ("provider", "made", "said"),
    [
        ("anthropic", claude("key", text="Entr"), "Did you mean enter"),
        ("anthropic", claude("left_click", coordinate="here"), "not valid actions"),
        ("anthropic", claude("wait", duration=86_400), "the limit is"),
        ("gemini", call("click", x=500, y=1200), "from 0 to 1000"),
    ],
)
def test_a_call_at_fault_does_nothing_and_says_why(provider, made, said, progress):
    ((plan,),) = plans_for(provider, [[made]], progress)
    assert (plan.failed, list(plan.waiting)) == (True, []) and said in plan.told[0]


def test_before_any_pointing_a_scroll_with_no_position_is_for_the_active_window(bench, tk_form):
    progress = Progress(task="", session=bench.session, dry_run=False)
    (plans,) = plans_for("anthropic", [[claude("scroll", scroll_direction="down", scroll_amount=2)]], progress)
    assert steps_of(plans) == [scroll("down", 2, bench.windows()[0].box.center._asdict())]


def test_repeats_held_keys_and_strokes_reach_the_app(bench, home):
    with Probe(bench.platform, "gtk") as probe:
        x, y = probe.start_afresh().window.box.center
        turns = [
            [claude("type", text="a" * 45), claude("key", text="BackSpace", repeat=40)],
            [
                claude("mouse_move", coordinate=[x, y]),
                claude("scroll", scroll_direction="up", scroll_amount=2, text="alt"),
            ],
            [claude("left_mouse_down")],
            [claude("mouse_move", coordinate=[x + 40, y]), claude("mouse_move", coordinate=[x + 40, y + 30])],
            [claude("left_mouse_up"), claude("hold_key", text="Control+k", duration=0.1)],
            call("give_up", reason="Enough."),
        ]
        with ModelServer(*turns) as server:
            session = bench.using(provider="anthropic", base_url=server.root, api_key="k", pipeline="vision")
            report = Run("Try the keys", session, Options(expect=(Check("text_visible", "x"),))).execute()
        assert "Enough." in report.message and len(report.steps) == 7, [step.text for step in report.steps]
        assert (probe.events("key").count("BackSpace"), probe.events("scroll")) == (40, ["up", "up"])
        assert probe.events("button") == [[1, True, x, y], [1, False, x + 40, y + 30]]
        assert set(probe.events("chord")) == {"ctrl+k"}
