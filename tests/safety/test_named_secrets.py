"""`{secret:name}`: typed as its value, and seen everywhere else as its name."""

import os
import subprocess
from contextlib import nullcontext

import pytest

from tests.support import file_keyring
from tests.support.forms import Form
from tests.support.model_server import ModelServer, call
from tests.support.pages import Pages
from tests.support.servers import COMMAND
from truehand import Desktop, run
from truehand.agent.loop import Options, Run
from truehand.safety import vault
from truehand.safety.named_secrets import SecretRights
from truehand.safety.secrets import Secrets

VALUE = "tr0ub4dor & 3"


@pytest.fixture(autouse=True)
def secret(monkeypatch, home):
    monkeypatch.setenv("TRUEHAND_SECRET_SHOP_LOGIN", VALUE)
    yield
    assert not [path for path in home.rglob("*") if path.is_file() and VALUE.encode() in path.read_bytes()]


def test_a_placeholder_is_filled_once_and_never_masked(monkeypatch):
    monkeypatch.setenv("TRUEHAND_SECRET_ODD", "secret")
    secrets = Secrets()
    secrets.add("{secret:odd}")
    filled = SecretRights().fill("a{secret:Shop-Login}\t{secret:odd} {secret:}", secrets)
    assert filled.text == f"a{VALUE}\tsecret {{secret:}}"
    assert [filled.names_in(*span) for span in ((0, 1), (1, 2), (0, 99))] == [[], ["shop_login"], ["shop_login", "odd"]]
    assert secrets.redact(f"{VALUE} {{secret:odd}}") == "{secret:Shop-Login} {secret:odd}"
    assert SecretRights(data=["x {secret:odd}"]).fill("{secret:odd}", secrets).text == "{secret:odd}"


@pytest.mark.slow
def test_the_commands_keep_it_in_the_keyring_or_name_the_variable(tmp_path):
    def truehand(*words, env, given=""):
        ran = subprocess.run(
            [*COMMAND, "secrets", *words], env=os.environ | env, input=given, capture_output=True, text=True
        )
        assert VALUE not in ran.stdout + ran.stderr
        return ran.returncode, ran.stdout + ran.stderr

    ring = file_keyring.environment(tmp_path)
    assert truehand("set", "Bank-1", env=ring, given=f"{VALUE}\n")[0] == 0
    assert f'"truehand/bank_1": "{VALUE}"' in (tmp_path / "keyring.json").read_text()
    assert truehand("list", env=ring)[1].split() == ["bank_1", "keyring", "shop_login", "environment"]
    assert truehand("delete", "bank_1", env=ring)[0] == 0
    assert VALUE not in (tmp_path / "keyring.json").read_text()
    assert truehand("delete", "bank_1", env=ring)[0] == 1

    status, said = truehand("set", "bank", env={"PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}, given=VALUE)
    assert status == 1 and "no keyring" in said and "TRUEHAND_SECRET_BANK" in said


def test_the_first_use_in_an_app_asks_by_every_route_and_a_yes_is_remembered(gtk_form, bench):
    text = "{secret:shop_login}"
    for tool, args in (
        ("smart_type", {"target": "Name", "text": text}),
        ("type_text", {"text": f"my {text}"}),
        ("invoke_element", {"name": "Email", "action": "set-value", "value": text}),
    ):
        assert bench.attempt(tool, **args).code == "needs_approval"
    missing = bench.attempt("smart_type", target="Name", text="a {secret:other}")
    assert "TRUEHAND_SECRET_OTHER" in missing.text and not gtk_form.events("text")

    asked = []
    agreeing = bench.session.with_client(
        approvers=(lambda question: asked.append(question.question) or nullcontext(question.settle(True)),)
    )
    bench.call("smart_type", agreeing, target="Password", text=text)
    typed = bench.call("smart_type", target="Name", text=text)
    assert len(asked) == 1 and '"shop_login"' in asked[0]
    assert (gtk_form.text("Password"), gtk_form.text("Name"), typed.data["outcome"]) == (VALUE, VALUE, "confirmed")
    assert text in typed.text and text in bench.call("read_screen").text


def test_a_task_that_names_it_approves_one_place_and_the_model_sees_only_the_name(bench, tmp_path):
    other = Form(bench, tmp_path, "tk", title="Stranger")
    other.order("move", 700, 60)
    form, text = Form(bench, tmp_path), "{secret:shop_login}"
    form.order("move", 20, 60)
    script = (
        call("smart_type", target="Name", text=text, processId=form.window.pid),
        call("smart_type", target="Email", text=text, processId=other.window.pid),
    )
    with ModelServer(*script) as server:
        report = run(
            f"Log me in with {text}",
            desktop=bench.desktop,
            expect="text_visible=Hello",
            base_url=server.url,
            model="scripted",
        )
    assert (report.status, form.text("Name"), other.events("text")) == ("needs_approval", VALUE, [])
    assert report.steps[0].args["text"] == text
    assert not any(VALUE in str(request.body) for request in server.requests)

    form.order("raise")
    task = f'set Password to "{text}"'
    assert Run(task, bench.session, Options(is_delegated=True)).execute().status == "needs_approval"
    assert Run(task, bench.session, Options()).execute().steps[0].args["text"] == text
    assert form.text("Password") == VALUE


@pytest.mark.slow
def test_each_site_is_a_place_of_its_own_and_no_app_inherits_the_variable():
    page = '<label>Token <input oninput="tell(this.value)"></label>'
    with Pages() as pages, Desktop.virtual() as desktop:
        assert "SECRET" not in desktop.launch(["env"]).stdout
        vault.approve("shop_login", f"http://127.0.0.1:{pages.port}")
        for host, code in (("localhost", "needs_approval"), ("127.0.0.1", None)):
            assert not pages.told
            desktop.navigate(pages.add(page, host=host))
            for tool, field in (("cdp_type", "label"), ("smart_type", "target")):
                result = desktop.call(tool, {field: "Token", "text": "{secret:shop_login}"})
                assert result.code == code, (tool, result.text)
        assert pages.told[-1] == VALUE * 2
