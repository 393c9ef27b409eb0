"""The one table of providers and their default models."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Provider:
    name: str
    keys: tuple[str, ...] = ()
    """The variables that may hold its key."""
    url: str = ""
    model: str = ""
    """The default, which has tools."""
    adapter: str = ""
    """Its name in pydantic-ai. Without one it is spoken to as any OpenAI-compatible server."""
    key_prefixes: tuple[str, ...] = ()
    model_prefixes: tuple[str, ...] = ()

    @property
    def url_variable(self) -> str:
        return self.keys[0].removesuffix("API_KEY") + "BASE_URL"


# In the order in which they are tried.
HOSTED = (
    Provider("anthropic", ("ANTHROPIC_API_KEY",), "https://api.anthropic.com",
             "claude-sonnet-5-5", "anthropic", ("sk-ant-",), ("claude-",)),
    Provider("openai", ("OPENAI_API_KEY",), "https://api.openai.com/v1",
             "gpt-6.1-terra", "openai-responses", ("sk-proj-", "sk-svcacct-"), ("gpt-",)),
    Provider("gemini", ("GEMINI_API_KEY", "GOOGLE_API_KEY"), "https://generativelanguage.googleapis.com",
             "gemini-3.8-flash", "google", ("AIza",), ("gemini-",)),
    Provider("openrouter", ("OPENROUTER_API_KEY",), "https://openrouter.ai/api/v1",
             "qwen/qwen3.8-27b", "openrouter", ("sk-or-",)),
    Provider("groq", ("GROQ_API_KEY",), "https://api.groq.com/openai/v1",
             "qwen/qwen3.8-27b", "", ("gsk_",)),
    Provider("deepseek", ("DEEPSEEK_API_KEY",), "https://api.deepseek.com",
             "deepseek-flash", "deepseek", (), ("deepseek-",)),
    Provider("mistral", ("MISTRAL_API_KEY",), "https://api.mistral.ai/v1",
             "mistral-medium-latest", "", (), ("mistral-", "ministral-", "magistral-")),
    Provider("xai", ("XAI_API_KEY",), "https://api.x.ai/v1",
             "grok-4.7", "", ("xai-",), ("grok-",)),
    Provider("together", ("TOGETHER_API_KEY",), "https://api.together.xyz/v1",
             "moonshotai/Kimi-K3", "together", ("tgp_",)),
    Provider("fireworks", ("FIREWORKS_API_KEY",), "https://api.fireworks.ai/inference/v1",
             "accounts/fireworks/models/kimi-k3", "fireworks", ("fw_",), ("accounts/",)),
    Provider("kimi", ("MOONSHOT_API_KEY",), "https://api.moonshot.ai/v1",
             "kimi-k3", "moonshotai", (), ("kimi-",)),
    Provider("alibaba", ("DASHSCOPE_API_KEY",), "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
             "qwen3.7-plus", "alibaba"),
)  # fmt: skip
OLLAMA = Provider("ollama")
COMPATIBLE = Provider("openai-compatible")

BY_NAME = {provider.name: provider for provider in (*HOSTED, OLLAMA, COMPATIBLE)}
