"""Settings: a flag beats the environment, then `.env`, then `config.toml`."""

import io
import os
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from dotenv import dotenv_values
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from truehand import storage
from truehand.errors import TruehandError

Approve = Literal["ask", "allow", "deny"]
Pipeline = Literal["cascade", "vision", "choice"]
Pointer = Literal["auto", "grid"]
Verify = Literal["checks", "model"]
ToolSet = Literal["all", "core"]

_FORMS = {
    "size": "give it as WIDTHxHEIGHT, such as 1920x1080",
    "sandbox_home": "give a name of letters, digits, dots and dashes, such as work",
}
PORT = 3847
PASSWORD_MANAGERS = (
    "1password", "bitwarden", "dashlane", "enpass", "gnome-passwordsafe", "keepass", "keepass2", "keepassx",
    "keepassxc", "keychain access", "kwalletmanager5", "lastpass", "nordpass", "org.gnome.world.secrets",
    "com.apple.passwords", "proton pass", "seahorse",
)  # fmt: skip


def _split_names(value: Any) -> Any:
    return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split_names)]


def _split_folders(value: Any) -> Any:
    """In a variable they are separated as in PATH."""
    return [each for each in os.fspath(value).split(os.pathsep) if each] if isinstance(value, str | Path) else value


def _absolute(folders: tuple[Path, ...]) -> tuple[Path, ...]:
    return tuple(Path(os.path.abspath(os.path.expanduser(each))) for each in folders)  # noqa: PTH100, PTH111


Folders = Annotated[tuple[Path, ...], NoDecode, BeforeValidator(_split_folders), AfterValidator(_absolute)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TRUEHAND_", env_ignore_empty=True, frozen=True, allow_inf_nan=False)

    port: int = Field(PORT, ge=1, le=65535)
    accept: bool = False
    share: Folders = ()
    no_network: bool = False
    sandbox_home: str | None = Field(None, pattern=r"^\w[\w.-]{0,63}$")
    sandbox: bool = False
    virtual: bool = False
    size: str = Field("1280x800", pattern=r"^[1-9]\d{2,3}[xX][1-9]\d{2,3}$")
    approve: Approve = "ask"
    allow: Names = ()
    deny_apps: Names = PASSWORD_MANAGERS
    tools: ToolSet = "all"
    call_seconds: float = Field(52, ge=5, le=3600)
    """The longest MCP call. Many clients give up after a minute."""
    debug: bool = False
    token: SecretStr | None = None
    browser: str | None = None
    """The browser's program, when it is not the first Chrome, Edge or Chromium found."""
    browser_port: int = Field(9223, ge=1, le=65535)

    provider: str | None = None
    model: str | None = None
    text_model: str | None = None
    vision_model: str | None = None
    api_key: SecretStr | None = None
    base_url: str | None = None
    pipeline: Pipeline = "cascade"
    pointer: Pointer = "auto"
    verify: Verify = "model"
    keep_evidence: bool = False
    """Store what each verdict was made from beside its report, documents included."""
    max_steps: int = Field(200, ge=1)
    max_seconds: float = Field(1800, gt=0)
    max_cost: float | None = Field(None, ge=0)
    keep_tabs: bool = False
    max_runs_mb: float | None = Field(None, gt=0)
    """Beyond this size, the oldest stored runs are erased."""

    @field_validator("sandbox", "virtual")
    @classmethod
    def _implied(cls, given: bool, info: ValidationInfo) -> bool:
        """Asking for any part of a sandbox asks for all of it, and a sandbox is a virtual desktop."""
        return given or any(map(info.data.get, ("share", "no_network", "sandbox_home", "sandbox")))

    @property
    def sandbox_summary(self) -> dict[str, Any] | None:
        shares = sorted(map(str, self.share))
        return {"share": shares, "network": not self.no_network, "home": self.sandbox_home} if self.sandbox else None

    @property
    def screen_size(self) -> tuple[int, int]:
        width, height = self.size.lower().split("x")
        return int(width), int(height)

    def overridden(self, **flags: Any) -> "Settings":
        """These settings with some changed, and checked again. A flag of None was not given."""
        return load(**dict(self) | {name: value for name, value in flags.items() if value is not None})

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[Any, ...]:
        return init_settings, env_settings, _read_config


def load(**flags: Any) -> Settings:
    """The settings in force. A flag of None was not given."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        reason = "there is no such setting" if fault["type"] == "extra_forbidden" else fault["msg"]
        reason = _FORMS.get(name, reason)
        raise TruehandError(
            "bad_arguments",
            f"Setting {name!r}: {reason}. Check the flag, TRUEHAND_{name.upper()} and {config_path()}.",
        ) from None


def for_reaching_server(port: int | None) -> Settings:
    """The defaults, with the port and the token as far as they can be told, when `load` has failed."""
    given: dict[str, Any] = {}
    with suppress(TruehandError):
        given = _read_config()
    chosen, token = (os.environ.get(f"TRUEHAND_{name.upper()}") or given.get(name) for name in ("port", "token"))
    ports = [int(text) for text in map(str, (port, chosen)) if text.isdecimal() and 0 < int(text) < 65536]
    return Settings.model_construct(port=ports[0] if ports else PORT, token=SecretStr(str(token)) if token else None)


def provider_key(variables: Iterable[str]) -> SecretStr | None:
    """The first of these provider keys that is set.

    A `.env` in the working folder may be a stranger's, so this is the only thing ever taken from it.
    """
    variables = tuple(variables)
    key = next(filter(None, map(os.environ.get, variables)), None)
    key = key or next(filter(None, map(_read_dot_env().get, variables)), None)
    return SecretStr(key.strip()) if key else None


def _read_dot_env() -> dict[str, str | None]:
    """One that cannot be read gives no key, and stops nothing."""
    try:
        content = Path(".env").read_bytes()
    except OSError:
        return {}
    from charset_normalizer import from_bytes

    # Keys are ASCII, so Latin-1 will do for any encoding of one byte a letter.
    text = from_bytes(content, cp_isolation=["utf_8", "utf_16", "latin_1"], threshold=100).best()
    return dotenv_values(stream=io.StringIO(str(text or "")), interpolate=False)


def config_path() -> Path:
    return storage.home() / "config.toml"


def save(**values: str) -> None:
    """Put these in `config.toml`, keeping the rest of it and its comments."""
    import tomlkit

    _read_config()
    document = tomlkit.parse(_config_text())
    for name, value in values.items():
        document[name if name in document else name.replace("_", "-")] = value
    storage.write_bytes(storage.folder() / config_path().name, tomlkit.dumps(document).encode())


def _config_text() -> str:
    return config_path().read_text(encoding="utf-8-sig") if config_path().is_file() else ""


def _read_config() -> dict[str, Any]:
    try:
        config = tomllib.loads(_config_text())
    except (OSError, ValueError) as error:
        raise TruehandError("bad_arguments", f"Cannot read {config_path()} as UTF-8 TOML: {error}") from None
    return {name.replace("-", "_"): value for name, value in config.items()}
