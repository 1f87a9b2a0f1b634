import json
import shutil

import pytest

POOLING, PROMPTS = "1_Pooling/config.json", "config_sentence_transformers.json"
CLS = {POOLING: {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}}
PREFIXES = {PROMPTS: {"prompts": {"query": "query: ", "passage": "passage: "}}}


@pytest.fixture
def model_with(model_files, tmp_path, monkeypatch):
    """The real weights in a folder, with these files beside them."""
    from memory_cli.search.semantic.files import find_model

    folder = tmp_path / "model"
    (folder / "1_Pooling").mkdir(parents=True)
    for file in model_files:
        shutil.copy(file, folder)
    monkeypatch.setenv("MEMORY_CLI_MODEL_DIR", str(folder))

    def write(files):
        for name, content in files.items():
            (folder / name).write_text(json.dumps(content))
        return find_model(None)

    return write


def test_prefixes_go_before_queries_and_documents(model_with):
    from memory_cli.search.semantic.loading import load_model

    plain, prefixed = load_model(model_with({})), load_model(model_with(PREFIXES))
    assert (prefixed.vector("a dog", is_query=True) == plain.vector("query: a dog")).all()
    assert (prefixed.vector("a dog") == plain.vector("passage: a dog")).all()
    assert prefixed.fingerprint != plain.fingerprint


def test_each_pooling_gives_its_own_vector(model_with):
    from memory_cli.search.semantic.loading import load_model

    poolings = [{}, CLS, {POOLING: {"pooling_mode": "max"}}]
    poolings += [{POOLING: {"pooling_mode_lasttoken": True}}]
    poolings += [{POOLING: {"include_prompt": pooled}, **PREFIXES} for pooled in (True, False)]
    vectors = {load_model(model_with(files)).vector("a dog").tobytes() for files in poolings}
    assert len(vectors) == len(poolings)


def test_a_model_to_which_all_texts_are_close_needs_no_other_constants(meaning, model_with):
    from memory_cli.search.semantic.loading import load_model

    assert load_model(model_with(CLS)).chance.mean > 0.4
    assert meaning.found("who has a dog")[0] == "pet"
    assert meaning.found("what is the capital of Peru") == []


@pytest.mark.parametrize(
    ("files", "named"), [({POOLING: {"pooling_mode": "median"}}, "median"), ({PROMPTS: 7}, PROMPTS)]
)
def test_settings_that_cannot_be_followed_are_named(meaning, model_with, files, named):
    model_with(files)
    [warning] = meaning.ok("search", "deploys")["warnings"]
    assert named in warning["message"]
