"""Drags, held input and windows, judged by what the app received."""

from tests.support.waiting import until


def step(tool, **args):
    return {"tool": tool, "args": args}


def on_canvas(workshop, *offsets):
    return [{"x": workshop.window.box.x + x, "y": workshop.window.box.y + y} for x, y in offsets]


def test_a_path_is_one_stroke_through_every_corner_and_its_drawing_is_shown(bench, workshop):
    path = on_canvas(workshop, (40, 40), (200, 40), (200, 160), (60, 160))
    result = bench.call("mouse_drag", path=path, modifiers=["shift"])
    stroke = workshop.events("stroke")
    assert [kind for kind, *_ in stroke if kind != "move"] == ["down", "up"]
    assert {(point["x"], point["y"]) for point in path} <= {(x, y) for _, x, y, _ in stroke}
    assert all(has_shift for *_, has_shift in stroke)

    x, y = result.data["pictureAt"]
    assert x < path[0]["x"] and path[2]["y"] < y + result.image.height < y + 300
    assert bench.call("mouse_drag", path=on_canvas(workshop, (90, 90), (150, 110)), picture="never").image is None
    assert bench.attempt("mouse_drag", path=path, start="Bob").code == "bad_arguments"


def test_a_drag_between_targets_is_gated_at_both_ends(bench, workshop):
    (start,) = on_canvas(workshop, (40, 40))
    refused = bench.attempt("mouse_drag", startX=start["x"], startY=start["y"], end="Delete")
    assert (refused.code, refused.data["sent"], workshop.events("stroke")) == ("needs_approval", False, [])
    bench.call("mouse_drag", startX=start["x"], startY=start["y"], end="Carol")
    x, y = bench.desktop.find("Carol").center
    kind, last_x, last_y, _ = workshop.events("stroke")[-1]
    assert kind == "up" and abs(last_x - x) <= 1 and abs(last_y - y) <= 1


def test_what_is_held_lasts_across_steps_and_is_let_go_at_the_end(bench, workshop):
    first, second = on_canvas(workshop, (50, 50), (150, 120))
    steps = [step("hold", input="shift", down=True), step("mouse_hover", **first)]
    steps += [step("hold", input="left", down=True), step("mouse_hover", **second)]
    bench.call("batch", steps=steps)
    stroke = workshop.events("stroke")
    assert stroke[0] == ["down", first["x"], first["y"], True]
    assert stroke[-1][:3] == ["up", second["x"], second["y"]] and len(stroke) > 4
    assert workshop.events("key") == [["Shift_L", True], ["Shift_L", False]]
    assert bench.attempt("hold", input="shift", down=True).code == "bad_arguments"


def test_holding_is_no_way_round_the_gate(bench, workshop):
    x, y = bench.desktop.find("Delete").center
    down = {key: step("hold", input=key, down=True) for key in ("ctrl", "alt", "shift", "delete", "left", "enter")}
    for steps, code in [
        ([down["ctrl"], down["alt"], step("key_press", key="delete")], "blocked"),
        ([down["shift"], down["delete"]], "needs_approval"),
        ([step("mouse_hover", x=x, y=y), down["left"]], "needs_approval"),
        ([down["alt"], step("type_text", text="d")], "bad_arguments"),
        ([down["enter"]], "bad_arguments"),
    ]:
        assert bench.attempt("batch", steps=steps).code == code
    keys = workshop.events("key")
    assert workshop.events("pressed") == []
    assert {name for name, _ in keys} == {"Control_L", "Alt_L", "Shift_L"}
    assert sum(is_down for _, is_down in keys) * 2 == len(keys)


def test_a_window_is_sized_and_closed_and_closing_asks(bench, workshop):
    assert bench.call("manage_window", action="maximize").outcome.status == "confirmed"
    assert workshop.events("size")[-1][0] == 1280
    moved = bench.call("manage_window", action="move", title="Workshop", x=30, y=20, width=900)
    assert moved.outcome.status == "confirmed"
    assert 880 < workshop.events("size")[-1][0] <= 900 and bench.windows()[0].frame[:2] == (30, 20)
    assert bench.attempt("manage_window", action="move").code == "bad_arguments"

    assert bench.attempt("manage_window", action="close").code == "needs_approval"
    assert workshop.events("closed") == []
    assert bench.call("manage_window", bench.using(allow=["alt+f4"]), action="close").outcome.status == "confirmed"
    until(lambda: "closed" in workshop.log.read_text())
