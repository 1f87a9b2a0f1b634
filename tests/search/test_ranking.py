"""The order is a function of the files, however the index came to hold them."""

import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from memory_cli.search.intent import intent_for
from memory_cli.search.ranking import Ranker
from memory_cli.store.reading import current
from memory_cli.store.workspace import Workspace
from tests.project import Project

IDS = st.sampled_from([f"m{number}" for number in range(80)])

TEXT = st.lists(st.sampled_from(["Ana:", "red", "green", "fox", "ran?"]), min_size=1, max_size=5)

EDGE = st.fixed_dictionaries({"to": IDS, "relation": st.sampled_from(["related", "supersedes"])})

MEMORY = st.fixed_dictionaries(
    {"content": TEXT.map(" ".join), "priority": st.sampled_from([0, 60, 100])},
    optional={
        "session": st.sampled_from("st"),
        "position": st.integers(0, 9),
        "occurred_at": st.sampled_from(["2024-05-01", "2024-06-01"]),
        "edges": st.lists(EDGE, max_size=2),
        "needs_review": st.just("Unsure."),
        "tags": st.just(["bug"]),
        "status": st.sampled_from(["active", "active", "retired"]),
        "triggers": st.just(["green fox"]),
    },
)

STORE = st.dictionaries(IDS, MEMORY, min_size=25, max_size=70)

QUERIES = ["red", "green fox", "where Ana runs in May 2024", "greem"]


def written(root, memories):
    project = Project(root)
    project.write("memory.config.json", {"format": 1})
    for memory_id, fields in memories.items():
        project.memory(memory_id, **fields)
    return Ranker.of(current(Workspace(root)))


def ranked(ranker, query, limit=None, intent=None):
    return [(hit.id, hit.score) for hit in ranker.rank(query, limit, intent=intent)]


@settings(max_examples=15)
@given(STORE, st.dictionaries(IDS, MEMORY, max_size=10))
def test_an_updated_index_ranks_as_a_rebuilt_one(first, changes):
    with tempfile.TemporaryDirectory() as folder:
        written(Path(folder, "updated"), first)
        removed, *_ = first
        Path(folder, "updated", "memories", f"{removed}.json").unlink()
        updated = written(Path(folder, "updated"), changes)
        kept = {key: value for key, value in first.items() if key != removed}
        rebuilt = written(Path(folder, "rebuilt"), kept | changes)
        for query in QUERIES:
            assert ranked(updated, query) == ranked(rebuilt, query)


@settings(max_examples=15)
@given(STORE, st.sampled_from([None, "fix_bug"]))
def test_a_short_list_is_the_start_of_the_whole_one(memories, intent_name):
    with tempfile.TemporaryDirectory() as folder:
        ranker = written(Path(folder), memories)
        for query in QUERIES:
            intent = intent_for(intent_name, query)
            whole = ranked(ranker, query, None, intent)
            scores = [score for _, score in whole]
            assert scores == sorted(scores, reverse=True)
            for limit in (1, 3, 10):
                assert ranked(ranker, query, limit, intent) == whole[:limit]
