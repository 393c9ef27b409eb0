"""Which look a click is understood from, when the person is quicker than the looks."""

import math

from truehand.agent.recording.timeline import Input, Look, Timeline
from truehand.geometry import Box, Point
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.platforms.watching import ButtonEvent
from truehand.sight.scene import Scene


def page(height, role, name):
    box = Box(0, 0, 400, height)
    window = Window(id=1, title="Orders", app="orders", pid=1, box=box, frame=box, active=True)
    node = Node(role=role, name=name, box=Box(10, 10, 100, 30), source="accessibility", window=1, handle=name)
    return Scene(windows=(window,), monitors=(Box(0, 0, 800, 600),), read=frozenset({1}), nodes=(node,))


SIGN_IN, FORM = page(100, "button", "Sign in"), page(300, "textbox", "Name")
TIMELINE = Timeline([Look(9.8, 9.9, SIGN_IN), Look(9.95, 10.1, FORM), Look(10.2, 10.3, FORM)])
CLICK = Input(ButtonEvent(10.0, "left", True, Point(20, 20), ()), FORM.windows[0])


def test_a_click_that_resizes_its_window_was_aimed_before_that():
    assert TIMELINE.under(CLICK, previous=9.7, commanded=-math.inf)[0] is SIGN_IN


def test_a_click_just_after_a_command_that_resized_the_window_was_aimed_at_the_new_page():
    assert TIMELINE.under(CLICK, previous=9.7, commanded=9.7)[0] is FORM
