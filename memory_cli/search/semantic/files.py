"""Where a model's files are. Finding them never uses the network."""

import os
import re
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from memory_cli.results import Refused

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
FOLDER_VARIABLE = "MEMORY_CLI_MODEL_DIR"
TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
PROMPTS = "config_sentence_transformers.json"
# In order of choice: quantised weights load five times as fast and run three times as fast.
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_PACKAGES = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")
_NAME = r"\w+(?:[.-]\w+)*"


class ModelFiles(NamedTuple):
    weights: Path
    tokenizer: Path


class HubModel(NamedTuple):
    repository: str
    revision: str


def no_model(message: str) -> Refused:
    return Refused("model_unavailable", message)


def require_extra() -> None:
    if missing := [name for name in _PACKAGES if not find_spec(name)]:
        raise no_model(
            f"Search by meaning needs the [semantic] extra, and {missing[0]} is not installed. "
            "In your clone of memory-cli, run `pip install '.[semantic]'`, "
            "then `memory-cli setup model`."
        )


def hub_model(setting: str | None) -> HubModel:
    """Parse `search.model`. It comes from the store, so it must not work as a path."""
    found = re.fullmatch(f"({_NAME}/{_NAME})(?:@({_NAME}))?", setting or DEFAULT_MODEL, re.ASCII)
    if not found:
        raise no_model(
            f"search.model is {setting!r}, and should be a hub id with its revision: "
            f"OWNER/NAME@REVISION. For a model in a folder, set ${FOLDER_VARIABLE}."
        )
    return HubModel(found[1], found[2] or "main")


def find_model(setting: str | None) -> ModelFiles:
    """The files in the folder that the user named, else in the hub's local cache."""
    require_extra()
    if named := os.environ.get(FOLDER_VARIABLE):
        if files := _files_in(Path(named).expanduser()):
            return files
        raise no_model(
            f"${FOLDER_VARIABLE} is {named}, which should hold {TOKENIZER} and one of "
            f"{', '.join(WEIGHTS)}. Put them there, or unset it and run `memory-cli setup model`."
        )
    model = hub_model(setting)
    if files := _files_in(_cached_folder(model)):
        return files
    raise no_model(f"The model {model.repository} is not downloaded. Run `memory-cli setup model`.")


def _files_in(folder: Path) -> ModelFiles | None:
    weights = next((folder / name for name in WEIGHTS if os.path.isfile(folder / name)), None)
    if weights and os.path.isfile(folder / TOKENIZER):
        return ModelFiles(weights, folder / TOKENIZER)
    return None


def _cached_folder(model: HubModel) -> Path:
    # The cache's layout is documented. The library's own look-up imports an HTTP client first.
    from huggingface_hub.constants import HF_HUB_CACHE

    cached = Path(HF_HUB_CACHE, f"models--{model.repository.replace('/', '--')}")
    commit = model.revision
    with suppress(OSError):
        commit = (cached / "refs" / model.revision).read_text().strip()
    return cached / "snapshots" / commit
