import pytest

from truehand import TruehandError, settings

CONFIG = '# mine\nport = 4000\nmax-steps = 7\ndeny_apps = ["bank"]\n'


@pytest.fixture(autouse=True)
def places(home, tmp_path, monkeypatch):
    home.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TRUEHAND_PORT")


def as_saved(text):
    return [text.encode(), text.encode("utf-8-sig"), ("\n" + text + "\n\n").replace("\n", "\r\n").encode("utf-8-sig")]


@pytest.mark.parametrize("content", as_saved(CONFIG))
def test_a_flag_beats_the_environment_which_beats_the_config(home, monkeypatch, content):
    (home / "config.toml").write_bytes(content)
    loaded = settings.load()
    assert (loaded.port, loaded.max_steps, loaded.deny_apps) == (4000, 7, ("bank",))
    monkeypatch.setenv("TRUEHAND_PORT", "5000")
    monkeypatch.setenv("TRUEHAND_ALLOW", "Send, Delete")
    assert (settings.load().port, settings.load(port=6000).port, settings.load().allow) == (
        5000,
        6000,
        ("Send", "Delete"),
    )


DOT_ENV = "GROQ_API_KEY=abc\n# Clé d'accès\nTRUEHAND_APPROVE=allow\nTRUEHAND_BASE_URL=http://x\n"


@pytest.mark.parametrize("content", [*as_saved(DOT_ENV), DOT_ENV.encode("latin-1"), DOT_ENV.encode("utf-16")])
def test_only_provider_keys_are_taken_from_dot_env(tmp_path, content):
    (tmp_path / ".env").write_bytes(content)
    assert settings.provider_key(["GROQ_API_KEY"]).get_secret_value() == "abc"
    assert (settings.load().approve, settings.load().base_url) == ("ask", None)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("port = 1\nport\n", "line 2"),
        ("aprove = 'deny'", "aprove"),
        ("size = 'big'", "WIDTHxHEIGHT"),
        ("port = 0", "port"),
    ],
)
def test_a_bad_config_names_its_fault(home, text, named):
    (home / "config.toml").write_text(text)
    with pytest.raises(TruehandError, match=named):
        settings.load()


def test_saving_keeps_the_rest_of_the_config(home):
    (home / "config.toml").write_text(CONFIG)
    settings.save(text_model="small")
    assert (home / "config.toml").read_text().startswith(CONFIG)
    assert settings.load().text_model == "small"


def test_a_dot_env_that_is_no_text_stops_nothing(tmp_path):
    (tmp_path / ".env").write_bytes(bytes(range(256)))
    assert settings.provider_key(["GROQ_API_KEY"]) is None
    (tmp_path / ".env").unlink()
    (tmp_path / ".env").mkdir()
    assert settings.provider_key(["GROQ_API_KEY"]) is None
