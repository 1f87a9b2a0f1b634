"""How a model is meant to be used, from the files that sentence-transformers saves with it."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_cli.search.semantic.files import POOLING, PROMPTS

_Rows = NDArray[np.float32]
# Only a vector's direction counts, so a mean is the same whatever its divisor.
POOLERS: dict[str, Callable[[_Rows], _Rows]] = {
    "mean": lambda rows: rows.mean(axis=0),
    "mean_sqrt_len": lambda rows: rows.mean(axis=0),
    "weightedmean": lambda rows: np.arange(1, len(rows) + 1, dtype=np.float32) @ rows,
    "max": lambda rows: rows.max(axis=0),
    "cls": lambda rows: rows[0],
    "lasttoken": lambda rows: rows[-1],
}


class ModelSettings(NamedTuple):
    pooling: str = "mean"
    query_prefix: str = ""
    document_prefix: str = ""
    pools_prefix: bool = True


def read_settings(folder: Path) -> ModelSettings:
    pooling, config = _read(folder / POOLING), _read(folder / PROMPTS)
    flags = [key for key, is_on in pooling.items() if is_on and key.startswith("pooling_mode_")]
    named = pooling.get("pooling_mode") or [flag.removeprefix("pooling_mode_") for flag in flags]
    mode = named if isinstance(named, str) else "+".join(named) or "mean"
    mode = mode.removesuffix("_tokens").removesuffix("_token")
    if mode not in POOLERS:
        raise ValueError(f"{POOLING} asks for {mode}, and not one of {', '.join(POOLERS)}")
    prompts = config.get("prompts") or {}
    default = prompts.get(config.get("default_prompt_name"), "")
    documents = (prompts.get(name) for name in ("document", "passage", "corpus"))
    return ModelSettings(
        mode,
        prompts.get("query") or default,
        next(filter(None, documents), default),
        pooling.get("include_prompt", True),
    )


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path.is_file() else {}
    except (TypeError, ValueError) as error:
        raise ValueError(f"{path.name} is not a JSON object ({error})") from error
