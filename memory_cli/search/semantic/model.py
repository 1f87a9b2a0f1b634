"""A sentence-embedding model, run by ONNX Runtime on the CPU."""

import json
import zlib
from functools import lru_cache
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from memory_cli.search.semantic.files import ModelFiles, no_model

_MAX_TOKENS = 256
# More than _MAX_TOKENS can hold, so that a huge text is not tokenised only to be cut.
_MAX_CHARS = 16 * _MAX_TOKENS
_LATIN_VOCABULARY_SHARE = 0.8


class Model:
    def __init__(self, weights: bytes, tokenizer: bytes) -> None:
        self.fingerprint = f"{zlib.crc32(weights):08x}{zlib.crc32(tokenizer):08x}"
        settings = json.loads(tokenizer)
        self._tokenizer = _open_tokenizer(settings)
        self._is_for_latin = _is_for_latin(settings["model"]["vocab"])
        self._session = _open_session(weights)
        self._inputs = [given.name for given in self._session.get_inputs()]
        self.dimensions = len(self.vector("a"))

    def can_read(self, word: str) -> bool:
        """To an English model all Chinese looks alike, whatever it says."""
        return not self._is_for_latin or word.isascii()

    def vector(self, text: str) -> NDArray[np.int8]:
        """The text's embedding, quantised to int8.

        Texts run one at a time: a quantised model scales by the range of its whole input, so in
        a batch each vector would depend on the others.
        """
        clean = text[:_MAX_CHARS].encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(clean).ids], dtype=np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        pooled = output.mean(axis=0) if output.ndim == 2 else output
        vector: NDArray[np.int8] = np.rint(pooled * 127 / np.abs(pooled).max()).astype(np.int8)
        return vector


def load_model(files: ModelFiles) -> Model:
    try:
        return _load(files, *((path.stat().st_size, path.stat().st_mtime_ns) for path in files))
    # ONNX Runtime and tokenizers raise errors that have no narrower base class.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise no_model(
            f"The model in {files.tokenizer.parent} cannot be run: {cause}. "
            "Replace its files, or run `memory-cli setup model`."
        ) from error


@lru_cache(maxsize=2)
def _load(files: ModelFiles, *_stamps: tuple[int, int]) -> Model:
    return Model(files.weights.read_bytes(), files.tokenizer.read_bytes())


def _is_for_latin(vocabulary: dict[str, int] | list[list[Any]]) -> bool:
    tokens = vocabulary if isinstance(vocabulary, dict) else [token for token, _ in vocabulary]
    return sum(map(str.isascii, tokens)) > _LATIN_VOCABULARY_SHARE * len(tokens)


def _open_tokenizer(saved: dict[str, Any]) -> Any:
    # tokenizers 1.0 changed the methods that set these, and not the file's format.
    cut = {"direction": "Right", "max_length": _MAX_TOKENS, "strategy": "LongestFirst", "stride": 0}
    settings = {**saved, "padding": None, "truncation": cut}
    tokenizer = Tokenizer.from_str(json.dumps(settings))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def _open_session(weights: bytes) -> Any:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # Without this, 8-bit sums overflow on x86 processors that lack VNNI.
    options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
