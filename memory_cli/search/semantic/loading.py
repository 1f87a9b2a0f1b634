"""Load a model, and keep between runs what is slow to work out from its files.

Optimising the graph takes several times as long as reading the optimised one.
"""

import json
import marshal
import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from memory_cli import __version__
from memory_cli.search.semantic import chance
from memory_cli.search.semantic.files import ModelFiles, no_model
from memory_cli.search.semantic.model import Encoder, Model, open_session
from memory_cli.search.semantic.settings import ModelSettings, read_settings
from memory_cli.search.semantic.tokenizer import Tokenizer
from memory_cli.store.local_state import load_cache, save_cache

_GRAPH, _MANIFEST = "model.onnx", "model.manifest"
# Its vector is kept too. Another one shows that the graph was optimised for another processor.
_PROBE = "Is this the same model?"
# The last model that this process loaded, by its signature.
_loaded: dict[str, Model] = {}


def load_model(files: ModelFiles, cache: Path | None = None) -> Model:
    """`cache` is a folder to keep the work in."""
    try:
        settings = read_settings(files.tokenizer.parent)
        signature = repr((__version__, onnxruntime.__version__, settings, _stamps(files)))
        if not (model := _loaded.get(signature)):
            kept = _from_cache(cache, signature, settings) if cache else None
            model = kept or _from_files(files, settings, cache, signature)
            _loaded.clear()
            _loaded[signature] = model
    # ONNX Runtime and tokenizers raise errors that have no narrower base class.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise no_model(
            f"The model in {files.tokenizer.parent} cannot be run: {cause}. "
            "Replace its files, or run `memory-cli setup model`."
        ) from error
    return model


def _from_cache(cache: Path, signature: str, settings: ModelSettings) -> Model | None:
    data = load_cache(cache / _MANIFEST) or b""
    if not data.startswith(signature.encode()):
        return None
    with suppress(Exception):
        kept = marshal.loads(data[len(signature.encode()) :])
        name, stamps, saved, probe, fingerprint, cohort = kept
        if stamps == _stamps((cache / name).iterdir()):
            session = open_session(cache / name / _GRAPH, is_optimised=True)
            encoder = Encoder(session, Tokenizer(saved), settings)
            if encoder.vector(_PROBE).tobytes() == probe:
                return _as_model(encoder, fingerprint, len(probe), cohort)
    return None


def _from_files(
    files: ModelFiles, settings: ModelSettings, cache: Path | None, signature: str
) -> Model:
    saved = json.loads(files.tokenizer.read_bytes())
    session, folder = _optimise(files.weights, cache)
    encoder = Encoder(session, Tokenizer(saved), settings)
    probe, cohort = encoder.vector(_PROBE).tobytes(), _embed_cohort(encoder)
    fingerprint = _fingerprint(files, settings)
    if folder:
        with suppress(OSError):
            stamps = _stamps(folder.iterdir())
            kept = folder.name, stamps, saved, probe, fingerprint, cohort
            save_cache(folder.with_name(_MANIFEST), signature.encode() + marshal.dumps(kept))
    return _as_model(encoder, fingerprint, len(probe), cohort)


def _optimise(weights: Path, cache: Path | None) -> tuple[Any, Path | None]:
    """A session, and the new folder that has its graph, if that could be saved.

    Another process may be reading the old folder, so that is removed and never written over.
    """
    from shutil import rmtree

    if cache:
        for old in cache.glob("model-*"):
            rmtree(old, ignore_errors=True)
        folder = cache / f"model-{os.urandom(6).hex()}"
        with suppress(Exception):
            folder.mkdir()
            return open_session(weights, save_to=folder / _GRAPH), folder
    return open_session(weights), None


def _embed_cohort(encoder: Encoder) -> bytes:
    queries = [encoder.vector(text, is_query=True) for text in chance.QUERIES]
    return np.array([*queries, *map(encoder.vector, chance.TEXTS)]).tobytes()


def _as_model(encoder: Encoder, fingerprint: str, dimensions: int, cohort: bytes) -> Model:
    rows = np.frombuffer(cohort, dtype=np.int8).reshape(-1, dimensions)
    return Model(encoder, fingerprint, dimensions, chance.Cohort(rows))


def _fingerprint(files: ModelFiles, settings: ModelSettings) -> str:
    parts = [path.read_bytes() for path in files]
    if settings != ModelSettings():
        parts.append(repr(settings).encode())
    return "".join(f"{zlib.crc32(part):08x}" for part in parts)


def _stamps(paths: Iterable[Path]) -> list[tuple[str, int, int]]:
    return [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in sorted(paths)]
