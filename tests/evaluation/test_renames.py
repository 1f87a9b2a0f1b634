import json

import pytest


@pytest.fixture
def reorganised(project):
    """Two pages that link to each other, both moved since the commit."""
    for slug, other in (("deploys", "backups"), ("backups", "deploys")):
        text = f"# {slug}\n\nThe {slug} are run by the platform team. See [[{other}]].\n"
        project.write(f"concepts/{slug}.md", text)
        project.ok("update", f"concepts/{slug}", "-q", slug)
    project.commit()
    project.ok("search", "deploys")
    for slug in ("deploys", "backups"):
        project.ok("mv", f"concepts/{slug}", f"concepts/ops/all-{slug}")
    return project


@pytest.mark.parametrize("sides", [("HEAD", "."), (".", "HEAD")])
def test_a_moved_page_is_the_same_entry_under_either_id(reorganised, sides):
    wanted = ("concepts/deploys", "concepts/ops/all-deploys")
    reorganised.write("q.json", json.dumps([{"query": "deploys", "relevant": w} for w in wanted]))
    for source in ((), ("--queries", "q.json"), ("--from-log",)):
        result = reorganised.ok("eval", "compare", *sides, *source)
        assert (result["moved"], result["renamed"], "warnings" in result) == ([], 2, False)
        assert result["a"]["recall"] == result["b"]["recall"] == 1


def test_a_memory_is_renamed_only_if_it_says_the_same(services):
    for number in (0, 1):
        (services.root / f"memories/svc-0{number}.json").unlink()
    services.memory("alder", "The alder service listens on port 8000.")
    services.memory("birch", "The birch service listens on port 9999.")
    result = services.ok("eval", "compare", "HEAD")
    assert (result["renamed"], [row["lost"] for row in result["moved"]]) == (1, [["svc-01"]])
