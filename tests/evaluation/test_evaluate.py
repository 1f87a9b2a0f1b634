import pytest

from tests.support.measuring import lines


def test_run_measures_the_test_cases(store):
    before = store.files()
    result = store.ok("eval", "run")
    assert result["queries"] == 3
    assert result["recall"] == dict.fromkeys(["5", "10", "25", "50"], 0.6667)
    assert result["mrr"] == result["ndcg"]["10"] == 0.6667
    assert {kind: m["mrr"] for kind, m in result["by_kind"].items()} == {
        "procedural": 0.5,
        "semantic": 1,
    }
    assert {tier: m["queries"] for tier, m in result["by_tier"].items()} == {
        "critical": 1,
        "normal": 2,
    }
    assert [(miss["query"], miss["rank"]) for miss in result["worst"]] == [
        ("package manager", None)
    ]
    assert "not found  package manager" in store.text("eval", "run")
    assert store.files() == before
    assert not any(b"retrieved" in f.read_bytes() for f in store.root.glob(".git/**/*.jsonl"))


def test_run_takes_a_file_and_counts_unknown_ids_as_missed(store):
    asked = lines(("deploy install", ["deploy", "pnpm"]), ("pnpm", ["pnpm", "nowhere"]))
    result = store.ok("eval", "run", "--k", "2,1", "--queries", "-", stdin=asked)
    assert result["recall"] == {"1": 0.5, "2": 0.75}
    assert "nowhere" in result["warnings"][0]["message"]


def test_run_at_a_commit_and_under_a_setting(store):
    store.commit()
    store.memory("pnpm", "Install with the package manager pnpm.")
    assert store.ok("eval", "run")["mrr"] == 1
    assert store.ok("eval", "run", "--at", "HEAD")["mrr"] == 0.6667
    assert store.ok("eval", "run", "--set", "search.weights.lexical=0")["mrr"] == 0


@pytest.mark.parametrize("depths", ["0", "5,", "x", ""])
def test_bad_depths(store, depths):
    assert "--k" in store.fails("eval", "run", "--k", depths, code=2)["message"]


def test_nothing_to_measure_is_no_pass(project):
    assert project.fails("eval", "run")["error"] == "no_queries"


def test_a_reference_store_is_measured_and_has_no_lanes(folder):
    folder.memory("m", "Authentication.", ["auth"])
    assert folder.ok("eval", "run")["mrr"] == 1
    assert folder.fails("eval", "ablate")["error"] == "reference_store"


def test_a_missed_query_is_shown_on_one_line_as_text(services):
    query = "[red]walrus\x1b[2J\nrank 1  forged " + "tusk " * 100
    services.write("q.jsonl", {"query": query, "relevant": ["svc-00"]})
    shown = services.text("eval", "run", "--queries", "q.jsonl")
    assert "not found  [red]walrus\\x1b[2J rank 1 forged tusk" in shown
    assert shown.count("tusk") < 50
