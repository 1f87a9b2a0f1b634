"""Fetching the model: the only use of the network, for `init --semantic` and `setup model`."""

import logging
import os
import sys
from contextlib import suppress
from dataclasses import dataclass

from memory_cli.results import Refused
from memory_cli.search.semantic import files


@dataclass
class ReadyModel:
    model: str
    path: str
    downloaded: bool


def download_model(setting: str | None = None) -> ReadyModel:
    """Make the model that `search.model` names usable, fetching it unless it already is."""
    files.require_extra()
    if folder := os.environ.get(files.FOLDER_VARIABLE):
        return ReadyModel(folder, _verify_model(setting), downloaded=False)
    model = files.hub_model(setting)
    damaged = False
    with suppress(Refused):
        files.find_model(setting)
        damaged = True
        return ReadyModel("@".join(model), _verify_model(setting), downloaded=False)
    _fetch(model, again=damaged)
    return ReadyModel("@".join(model), _verify_model(setting), downloaded=True)


def _verify_model(setting: str | None) -> str:
    from memory_cli.search.semantic.loading import load_model

    found = files.find_model(setting)
    load_model(found)
    return str(found.tokenizer.parent)


def _fetch(model: files.HubModel, *, again: bool) -> None:
    import huggingface_hub as hub
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not sys.stderr.isatty():
        disable_progress_bars()
        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        listed = hub.model_info(model.repository, revision=model.revision).siblings or []
        names = {file.rfilename for file in listed}
        weights = next((name for name in files.WEIGHTS if name in names), None)
        # Settings first, so that a download that is cut short leaves no model without them.
        settings = sorted(names & {files.POOLING, files.PROMPTS})
        wanted = (
            [*settings, weights, files.TOKENIZER] if weights and files.TOKENIZER in names else []
        )
        for name in wanted:
            hub.hf_hub_download(
                model.repository, name, revision=model.revision, force_download=again
            )
    # The hub's client passes on the errors of its HTTP library, which changes between versions.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise Refused(
            "download_failed",
            f"Could not download {'@'.join(model)}: {cause.rstrip('.')}. Check the network and "
            f"search.model, or set ${files.FOLDER_VARIABLE} to a folder that holds the model.",
        ) from error
    if not wanted:
        raise files.no_model(
            f"{model.repository} is not an ONNX export: it should have {files.TOKENIZER} and one "
            f"of {', '.join(files.WEIGHTS)}. Name another model in search.model."
        )
