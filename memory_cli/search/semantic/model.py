"""A sentence-embedding model, run by ONNX Runtime on the CPU."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from memory_cli.search.semantic.chance import Cohort, Spread
from memory_cli.search.semantic.settings import POOLERS, ModelSettings
from memory_cli.search.semantic.tokenizer import MAX_TOKENS, Tokenizer

# More than MAX_TOKENS can hold, so that a huge text is not tokenised only to be cut.
_MAX_CHARS = 16 * MAX_TOKENS


class Encoder:
    """Text in, vector out."""

    def __init__(self, session: Any, tokenizer: Tokenizer, settings: ModelSettings) -> None:
        self._session = session
        self._inputs = [given.name for given in session.get_inputs()]
        self.tokenizer = tokenizer
        self._settings = settings

    def vector(self, text: str, *, is_query: bool = False) -> NDArray[np.int8]:
        """The text's embedding, quantised to int8.

        Texts run one at a time: a quantised model scales by the range of its whole input, so in
        a batch each vector would depend on the others.
        """
        settings = self._settings
        prefix = settings.query_prefix if is_query else settings.document_prefix
        clean = text[:_MAX_CHARS].encode(errors="replace").decode()
        ids = np.array([self.tokenizer.ids(prefix + clean)], dtype=np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size, dtype=np.int64)[np.newaxis],
        }
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        if output.ndim == 2:
            if prefix and not settings.pools_prefix and settings.pooling != "cls":
                output = output[len(self.tokenizer.ids(prefix)) - 1 :]
            output = POOLERS[settings.pooling](output)
        vector: NDArray[np.int8] = np.rint(output * 127 / np.abs(output).max()).astype(np.int8)
        return vector


class Model(NamedTuple):
    encoder: Encoder
    # Changes whenever a vector could.
    fingerprint: str
    dimensions: int
    cohort: Cohort

    @property
    def chance(self) -> Spread:
        """The cosines of a query and a text that have nothing to do with each other."""
        return self.cohort.spread

    def vector(self, text: str, *, is_query: bool = False) -> NDArray[np.int8]:
        return self.encoder.vector(text, is_query=is_query)

    def can_read(self, word: str) -> bool:
        """To an English model all Chinese looks alike, whatever it says."""
        return word.isascii() or not self.encoder.tokenizer.is_for_latin


def open_session(weights: Path, *, is_optimised: bool = False, save_to: Path | None = None) -> Any:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # Without this, 8-bit sums overflow on x86 processors that lack VNNI.
    options.add_session_config_entry("session.x64quantprecision", "1")
    if is_optimised:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    if save_to:
        options.optimized_model_filepath = str(save_to)
        # Weights in a file of their own are mapped into memory, which halves the time to load.
        options.add_session_config_entry(
            "session.optimized_model_external_initializers_file_name", "weights"
        )
    return onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])
