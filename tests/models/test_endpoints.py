import subprocess
import sys

import pytest

from tests.support.model_protocols import Logprobs
from tests.support.model_server import ModelServer
from truehand import TruehandError, settings
from truehand.models import find_chat, local, providers


@pytest.fixture(autouse=True)
def no_dotenv(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def chosen(vision=False, **flags):
    endpoint = find_chat(settings.load(**flags), vision=vision).endpoint
    return endpoint.host, endpoint.model, endpoint.key and endpoint.key.get_secret_value()


def ollama(monkeypatch, *script, **abilities):
    tags = [{"name": name} | ({"remote_host": "elsewhere"} if "cloud" in name else {}) for name in abilities]
    listings = {"/api/tags": {"models": tags}, "/api/show": lambda body: {"capabilities": abilities.get(body["model"])}}
    server = ModelServer(*script, listings=listings)
    monkeypatch.setenv("OLLAMA_HOST", server.root.removeprefix("http://"))
    return server


def test_with_nothing_set_up_there_is_no_model():
    assert find_chat(settings.load()) is None


def test_importing_the_package_imports_no_sdk():
    code = "import sys, truehand.models; sys.exit(any(m in sys.modules for m in ('pydantic_ai', 'openai', 'httpx2')))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("provider", providers.HOSTED, ids=lambda provider: provider.name)
def test_a_key_in_the_environment_chooses_its_provider(provider, monkeypatch):
    monkeypatch.setenv(provider.keys[-1], "k")
    assert find_chat(settings.load()).name == f"{provider.name}:{provider.model}"


def test_a_dotenv_gives_a_key_and_never_an_address(tmp_path):
    (tmp_path / ".env").write_text(
        "OPENAI_API_KEY=k\nOPENAI_BASE_URL=http://x.invalid\nTRUEHAND_BASE_URL=http://x.invalid"
    )
    assert chosen(model="m") == ("api.openai.com", "m", "k")


def test_a_models_name_chooses_among_several_keys(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "a")
    monkeypatch.setenv("OPENAI_API_KEY", "o")
    assert chosen(model="gpt-x") == ("api.openai.com", "gpt-x", "o")
    flags = {"provider": "openai", "api_key": "mine", "text_model": "small", "vision_model": "anthropic:big"}
    assert chosen(**flags) == ("api.openai.com", "small", "mine")
    assert chosen(vision=True, **flags) == ("api.anthropic.com", "big", "a")


def test_a_bare_address_gets_no_key_from_the_environment(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key-of-openai")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key-of-anthropic")
    settings.save(provider="anthropic", model="claude-x")
    with ModelServer({}) as server:
        find_chat(settings.load(base_url=server.url)).ask(system="", prompt="?", schema={}, checkpoint=lambda: None)
    (request,) = server.requests
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", "scripted")
    assert "key-of" not in str(request.headers)


def test_a_saved_choice_lapses_when_a_flag_names_another_provider(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "o")
    settings.save(provider="openai-compatible", model="m", base_url="http://127.0.0.1:1/v1", api_key="saved")
    assert chosen() == ("127.0.0.1:1", "m", "saved")
    assert chosen(provider="openai") == ("api.openai.com", providers.BY_NAME["openai"].model, "o")


def test_a_key_flag_goes_to_the_provider_that_it_belongs_to(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "o")
    assert chosen(api_key="sk-ant-1", model="m") == ("api.anthropic.com", "m", "sk-ant-1")


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        ({"api_key": "sk-123"}, "--provider"),
        ({"api_key": "sk-ant-123", "provider": "openai"}, "not a key of openai"),
        ({"api_key": "a\nb", "provider": "openai"}, "character"),
        ({"provider": "acme"}, "anthropic, openai"),
        ({"provider": "groq"}, "GROQ_API_KEY"),
        ({"provider": "ollama"}, "ollama serve"),
        ({"base_url": "localhost:8000"}, "http://"),
        ({"base_url": "http://localhost:port"}, "http://"),
    ],
)
def test_settings_that_cannot_work_name_the_remedy(flags, remedy):
    with pytest.raises(TruehandError, match=remedy):
        find_chat(settings.load(**flags))


@pytest.mark.parametrize(
    ("host", "url"),
    [("", "http://127.0.0.1:11434"), ("0.0.0.0", "http://127.0.0.1:11434"), (":9", "http://127.0.0.1:9")],
)
def test_ollama_host_is_read_as_ollama_reads_it(host, url, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert local.ollama_url() == url


def test_a_running_ollama_gives_its_ablest_local_models(monkeypatch):
    able = ["completion", "tools"]
    with ollama(monkeypatch, cloud=[*able, "vision"], embed=["embedding"], text=able, eyes=[*able, "vision"]):
        assert (chosen()[1], chosen(vision=True)[1]) == ("text", "eyes")
        assert not find_chat(settings.load(model="text"), vision=True).has_vision
        assert chosen(model="mistral:7b")[1] == chosen(provider="ollama", model="mistral:7b")[1] == "mistral:7b"


def test_ollama_is_told_to_refuse_rather_than_cut_the_task(monkeypatch):
    with ollama(monkeypatch, ["{}", Logprobs([("{", -0.5, {})])], small=["completion"]) as server:
        answer = find_chat(settings.load()).ask(system="s", prompt="?", schema={"type": "object"}, checkpoint=lambda: 0)
    body = server.requests[0].body
    assert body["options"]["num_ctx"] > 4096 and body["truncate"] is False and body["format"]["type"] == "object"
    assert (answer.logprobs[0].logprob, answer.usage.cost_usd) == (-0.5, 0)


@pytest.mark.parametrize(
    ("model", "in_thousandths"),
    [("gemini-3.8-flash", True), ("Qwen/Qwen2-VL-7B", True), ("qwen3-vl:8b", True), ("UI-TARS-7B-DPO", True),
     ("qwen2.5vl:7b", False), ("ui-tars-1.5-7b", False), ("claude-sonnet-5-5", False), ("unknown", False)],
)  # fmt: skip
def test_each_model_points_in_its_own_way(model, in_thousandths):
    assert find_chat(settings.load(base_url="http://127.0.0.1:1", model=model)).points_in_thousandths is in_thousandths
