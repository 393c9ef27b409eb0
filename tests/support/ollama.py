"""A real Ollama on a port of its own, serving a real, tiny model. It proves the protocol, not ability.

TEST_OLLAMA names the program if it is not on the PATH. TEST_OLLAMA_MODELS names a folder in which to keep the
model (270 MB) between runs.
"""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx2
import psutil
import pytest

from tests.support.waiting import until

MODEL = "smollm2-brief"
_SOURCE = "HuggingFaceTB/SmolLM2-135M-Instruct"
# Ollama offers tools only with a template that mentions them. The rest keeps so small a model from rambling.
_RECIPE = '''FROM {source}
PARAMETER stop <|im_end|>
PARAMETER stop "\n\n"
PARAMETER temperature 0
PARAMETER repeat_penalty 1.3
PARAMETER num_thread 1
TEMPLATE """{template}"""
'''
_TEMPLATE = """{{ if .Tools }}<|im_start|>system
Call a tool as <tool_call>{"name": NAME, "arguments": {...}}</tool_call>. The tools:
{{ range .Tools }}{{ .Function.Name }} {{ end }}<|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", \
"arguments": {{ .Function.Arguments }}}{{ end }}</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""


@contextlib.contextmanager
def real_ollama():
    """Gives the server's address, for OLLAMA_HOST."""
    program = os.environ.get("TEST_OLLAMA") or shutil.which("ollama") or pytest.skip("Ollama is not installed")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{free.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(os.environ.get("TEST_OLLAMA_MODELS", scratch))
        own = {"HOME": scratch, "OLLAMA_HOST": url, "OLLAMA_MODELS": str(folder), "OLLAMA_NO_CLOUD": "1"}
        quietly = {"env": os.environ | own, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with psutil.Popen([program, "serve"], **quietly) as server:
            try:
                if MODEL not in until(lambda: _listing(url), timeout=120):
                    recipe = Path(scratch, "Modelfile")
                    recipe.write_text(_RECIPE.format(source=_download(folder / "source"), template=_TEMPLATE))
                    subprocess.run([program, "create", MODEL, "-f", recipe], check=True, **quietly)
                yield url
            finally:
                for process in (*server.children(recursive=True), server):
                    with contextlib.suppress(psutil.Error):
                        process.kill()


def _listing(url):
    with contextlib.suppress(httpx2.HTTPError):
        return httpx2.get(f"{url}/api/tags", trust_env=False).text


def _download(folder):
    """In a process of its own, because the tests' own is kept off the hub."""
    online = {name: value for name, value in os.environ.items() if name != "HF_HUB_OFFLINE"}
    arguments = f"{_SOURCE!r}, local_dir={str(folder)!r}, allow_patterns=['*.json', 'model.safetensors', 'merges.txt']"
    code = f"from huggingface_hub import snapshot_download; snapshot_download({arguments})"
    subprocess.run([sys.executable, "-c", code], check=True, env=online)
    return folder
