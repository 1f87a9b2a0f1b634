"""The real embedding model, and a store that uses it."""

import pytest

from memory_cli.search.semantic.download import download_model
from memory_cli.search.semantic.files import find_model


@pytest.fixture(scope="session")
def model_files():
    """The real default model, fetched if this machine lacks it."""
    pytest.importorskip("onnxruntime", reason="needs the [semantic] extra")
    download_model()
    return find_model(None)


@pytest.fixture
def meaning(project, model_files):
    project.configure(search={"semantic": True})
    project.memory("deploy", "Production deploys go out on Tuesdays.", ["release day"])
    project.memory("lunch", "Team lunch is at the Café Zürich.")
    project.memory("ticket", "OPS-42 tracks the flaky upload.")
    project.memory("pet", "Ana owns a golden retriever.")
    return project
