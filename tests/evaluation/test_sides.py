import shutil

import pytest

from tests.project import Project
from tests.support.comparing import record


def test_settings_are_a_side_alone_or_after_a_place(halved):
    off = "search.weights.lexical=0"
    assert record(halved.ok("eval", "compare", ".", off)) == (0, 10, 0)
    several = f'HEAD,search.languages=["en","de"],{off}'
    assert record(halved.ok("eval", "compare", "HEAD", several)) == (0, 20, 0)
    assert record(halved.ok("eval", "compare", "HEAD", ".", "--set", off)) == (0, 0, 20)


def test_two_folders_compare_from_outside_any_store(services, tmp_path):
    shutil.copytree(services.root, tmp_path / "copy")
    (tmp_path / "copy/memories/svc-03.json").unlink()
    outside = Project(tmp_path)
    outside.write("q.jsonl", '{"query": "dogwood", "relevant": ["svc-03"]}')
    result = outside.ok("eval", "compare", "project", "copy", "--queries", "q.jsonl")
    assert record(result) == (0, 1, 0)


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        ((), 2, "Name what to compare"),
        (("", "."), 2, "empty"),
        (("nowhere",), 1, "'nowhere' names no commit"),
        (("search.semantik=true",), 2, "search.semantic"),
        (("--from-log",), 1, "no prompt or search"),
        (("--from-log", "--queries", "q"), 2, "not both"),
    ],
)
def test_a_side_or_source_that_is_wrong_is_named(services, words, code, cause):
    assert cause in services.fails("eval", "compare", *words, code=code)["message"]


def test_a_name_that_is_a_branch_and_a_folder_is_not_guessed(services):
    services.write("main/memory.config.json", {"format": 1})
    assert "./main" in services.fails("eval", "compare", "main", code=2)["message"]
    assert record(services.ok("eval", "compare", "main~0", "./main")) == (0, 20, 0)
