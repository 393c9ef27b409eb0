"""A small sentence model, fetched once from the Hugging Face hub and then run with no network."""

import functools
import logging
import os
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from truehand import threads
from truehand.errors import TruehandError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# The chooser's weights were fitted to this very model.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_PROBE_SECONDS = 3
_log = logging.getLogger(__name__)


class SentenceModel:
    def __init__(self, tokenizer_path: str, model_path: str) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        import tokenizers

        onnxruntime.disable_telemetry_events()
        tokenizer = tokenizers.Tokenizer.from_file(tokenizer_path)
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._network = onnxruntime.InferenceSession(model_path, options, providers=["CPUExecutionProvider"])
        self._embed = functools.lru_cache(maxsize=4096)(self._embed_afresh)

    def similarities(self, sentence: str, others: Sequence[str]) -> NDArray[np.float32]:
        """Cosines."""
        return np.array([self._embed(other) @ self._embed(sentence) for other in others], np.float32)

    def _embed_afresh(self, sentence: str) -> NDArray[np.float32]:
        # One at a time: a quantized network scales by its whole batch, so company would change the result.
        ids = np.array([self._tokenizer.encode(sentence).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: NDArray[np.float32] = self._network.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.float32(np.linalg.norm(mean))


def load(checkpoint: Callable[[], None]) -> SentenceModel | None:
    """None if it is not cached and cannot be fetched."""
    try:
        return threads.wait(threads.start(lambda: _loaded(*fetch())), checkpoint)
    except TruehandError:
        raise
    except Exception as error:
        # The hub, its HTTP client, the tokenizer and the runtime share no base class.
        _log.warning("The sentence model is not at hand (%s), so only words are matched.", type(error).__name__)
        return None


def fetch() -> list[str]:
    """The paths of `FILES`. A download shows the hub's progress bar on stderr."""
    import huggingface_hub as hub
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True
    paths = [hub.try_to_load_from_cache(REPOSITORY, name, revision=REVISION) for name in FILES]
    if all(isinstance(path, str) for path in paths):
        return list(map(str, paths))
    # A download retries for many seconds when there is no network. This does not.
    address = hub.hf_hub_url(REPOSITORY, FILES[0], revision=REVISION)
    hub.get_hf_file_metadata(address, token=False, timeout=_PROBE_SECONDS)
    return [hub.hf_hub_download(REPOSITORY, name, revision=REVISION, token=False) for name in FILES]


_loaded = functools.cache(SentenceModel)
