import pytest


def graphs(project):
    return {path: path.stat().st_mtime_ns for path in project.root.glob(".git/**/model-*/*")}


def test_the_optimised_graph_is_made_once_and_changes_no_result(meaning):
    first = meaning.spawn("search", "who has a dog").json
    kept = graphs(meaning)
    assert meaning.spawn("search", "who has a dog").json == first
    assert kept
    assert graphs(meaning) == kept


@pytest.mark.parametrize("name", ["model.manifest", "model-*/model.onnx", "model-*/weights"])
def test_a_damaged_graph_is_replaced(meaning, name):
    first = meaning.spawn("search", "who has a dog").json
    count = len(graphs(meaning))
    [file] = meaning.root.glob(f".git/**/{name}")
    file.write_bytes(file.read_bytes()[:-999] + bytes(999))
    assert meaning.spawn("search", "who has a dog").json == first
    assert len(graphs(meaning)) == count


def test_the_queries_of_tests_are_embedded_once(meaning):
    first = meaning.spawn("test").json
    kept = list(meaning.root.glob(".git/**/query-vectors/*/*.bin"))
    assert meaning.spawn("test").json["failed"] == first["failed"]
    assert len(kept) == 1
    assert list(meaning.root.glob(".git/**/query-vectors/*/*.bin")) == kept
