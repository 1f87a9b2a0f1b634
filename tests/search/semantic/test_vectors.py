import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from memory_cli.store.workspace import Workspace

TEXTS = ["Deploy on Tuesday.", "word " * 3000, "", "生产 😀 [SEP] \ud800"]


@pytest.fixture
def fresh(project, model_files):
    """Makes an embedder as a new process would, and lists the texts that it had to embed."""
    from memory_cli.search.semantic.loading import load_model
    from memory_cli.search.semantic.vectors import Embedder

    def make():
        work = []
        workspace = Workspace(project.root, progress=lambda *step: work.append(step))
        return Embedder(load_model(model_files), workspace), work

    return make


def cached_files(project):
    return list(project.root.glob(".git/**/vectors/*/*.bin"))


def test_a_cosine_depends_on_its_two_texts_alone(fresh):
    embedder, _ = fresh()
    query = embedder.embed_once("release day")
    together = embedder.embed(TEXTS).cosines(query)[:, 0].tolist()
    assert [embedder.embed_once(text).cosines(query)[0, 0] for text in TEXTS] == together
    assert fresh()[0].embed(TEXTS[::-1]).cosines(query)[::-1, 0].tolist() == together
    assert together[0] == max(together)


def test_only_new_text_is_embedded(fresh):
    fresh()[0].embed(["one", "two"])
    embedder, work = fresh()
    embedder.embed(["two", "three", "three", "one"])
    assert work == [("Embedding", 1, 1)]


def test_many_small_files_become_few(fresh, project):
    texts = [f"fact {number}" for number in range(40)]
    for count in range(1, len(texts) + 1):
        fresh()[0].embed(texts[:count])
    embedder, work = fresh()
    embedder.embed(texts)
    assert work == []
    assert 0 < len(cached_files(project)) <= 16


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:-99] + bytes(99)])
def test_a_damaged_cache_changes_nothing(meaning, damage):
    before = meaning.ok("search", "who has a dog")
    [file] = cached_files(meaning)
    file.write_bytes(damage(file.read_bytes()))
    assert meaning.ok("search", "who has a dog") == before


def test_parallel_searches_agree(meaning):
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: meaning.spawn("search", "who has a dog"), range(4)))
    assert {run.out for run in runs} == {meaning.run("search", "who has a dog").out}


def test_a_killed_process_keeps_what_it_had_saved(fresh, project):
    script = """
import os, pathlib
from memory_cli.search.semantic import files, loading, vectors
from memory_cli.store.workspace import Workspace
workspace = Workspace(pathlib.Path(), progress=lambda _, done, total: done == 520 and os._exit(9))
embedder = vectors.Embedder(loading.load_model(files.find_model(None)), workspace)
embedder.embed(list(map(str, range(530))))
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=project.root).returncode == 9
    embedder, work = fresh()
    embedder.embed(list(map(str, range(530))))
    assert len(work) == 530 - 512


def test_vectors_of_old_text_are_dropped_but_not_for_an_old_commit(meaning, fresh, monkeypatch):
    monkeypatch.setattr("memory_cli.search.semantic.vectors.SPARE_VECTORS", 5)

    def cached_bytes():
        return sum(file.stat().st_size for file in cached_files(meaning))

    meaning.commit()
    assert meaning.found("who has a dog") == ["pet"]
    needed = cached_bytes()
    fresh()[0].embed([f"old text {number}" for number in range(6)])
    assert meaning.found("who has a dog", "--at", "HEAD") == ["pet"]
    assert cached_bytes() > 2 * needed
    assert meaning.found("who has a dog") == ["pet"]
    assert cached_bytes() == needed
    embedder, work = fresh()
    embedder.embed(["Ana owns a golden retriever."])
    assert work == []
