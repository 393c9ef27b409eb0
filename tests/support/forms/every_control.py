"""One form with every kind of control, in each toolkit and as a web page, which is reached in both ways."""

import contextlib

from tests.support.desktops import Bench
from tests.support.forms import Form
from tests.support.forms.controls import ACTIONS, BUTTONS, COUNTRIES
from tests.support.pages import Pages
from truehand.desktop import web
from truehand.desktop.web import reading


def _options(names):
    return "".join(f"<option>{name}" for name in names)


PAGE = f"""<style>label, fieldset {{ display: inline-block; margin: 6px }}</style>
<form id=form onsubmit="return false">
<label>Name <input name=Name value=old></label> <label>Reference <input name=Reference maxlength=10></label>
<label>Notes <textarea name=Notes></textarea></label><br>
<label>Country <select name=Country>{_options(COUNTRIES)}</select></label>
<label>Action <select name=Action>{_options(ACTIONS)}</select></label>
<label>Quantity <input name=Quantity type=number value=1></label>
<label>Volume <input name=Volume type=range value=20></label><br>
<label>Start <input name=Start type=date value=2000-01-25></label> <label>Alarm <input name=Alarm type=time></label>
<label>Attachment <input name=Attachment type=file></label><br>
<fieldset><legend>Plan</legend><label><input type=radio name=Plan value=Free checked> Free</label>
<label><input type=radio name=Plan value=Pro> Pro</label></fieldset>
<table><tr><td>Town<td><input name=Town></table>
<label>Code <input name=Code oninput="if (this.value.length == 4) row.lastChild.focus()"></label>
<p id=row>{"".join(f'<button type=button onclick="pressed.push(innerText)">{name}</button>' for name in BUTTONS)}</p>
<label><input type=checkbox name=Newsletter> Newsletter</label>
<label><input type=checkbox name=Locked onclick="return false"> Locked</label></form>
<div contenteditable aria-label=Story id=story style="border: solid"><p>old</p></div>
<script>
const pressed = [];
const reset = () => {{ form.reset(); pressed.length = 0; story.innerHTML = "<p>old</p>"; }};
const state = () => ({{
  ...Object.fromEntries(new FormData(form)), pressed, Story: [...story.children].map((line) => line.textContent),
  Newsletter: form.Newsletter.checked, Locked: form.Locked.checked, Attachment: form.Attachment.files[0]?.name ?? "",
  Quantity: Number(form.Quantity.value), Volume: Number(form.Volume.value),
}});
</script>"""


class Controls:
    """`way` is a toolkit, `page` for a web page by the desktop's tools, or `dom` for it by the browser's."""

    def __init__(self, bench, way, run):
        self.bench, self.way, self._run = bench, way, run

    def reset(self):
        self._run("reset")
        self.bench.session.view.focus = None

    def state(self):
        return self._run("state")

    def click(self, name):
        if self.way == "dom":
            return self.bench.attempt("cdp_click", text=name)
        return self.bench.attempt("smart_click", target=name)

    def fill(self, name, text):
        if self.way == "dom":
            return self.bench.attempt("cdp_type", label=name, text=text)
        return self.bench.attempt("smart_type", target=name, text=text, replace=True)

    def type(self, text):
        return self.bench.attempt("cdp_type" if self.way == "dom" else "type_text", text=text)


@contextlib.contextmanager
def opened(desktop, folder, way):
    bench = Bench(desktop)
    with contextlib.ExitStack() as stack:
        stack.callback(bench.clear)
        if way in ("page", "dom"):
            web.navigate(bench.session, stack.enter_context(Pages()).add(PAGE))

            def run(name):
                return reading.document(bench.session).dom.evaluate(f"{name}()")
        else:
            form = Form(bench, folder, f"{way}_controls", title="Controls")

            def run(name):
                form.order("tell" if name == "state" else name)
                return form.events("state")[-1] if name == "state" else None

        yield Controls(bench, way, run)
