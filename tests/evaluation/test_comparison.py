import pytest

from tests.support.comparing import record


@pytest.mark.parametrize("sides", [(".", "."), ("HEAD", "HEAD"), ("HEAD",), ("main", "./")])
def test_a_store_against_itself_is_all_ties(services, sides):
    result = services.ok("eval", "compare", *sides)
    assert (record(result), result["p_value"], result["moved"]) == ((0, 0, 20), 1, [])


def test_dropping_a_test_with_its_memory_still_loses(halved):
    result = halved.ok("eval", "compare", "HEAD", ".")
    assert (record(result), result["p_value"]) == ((0, 10, 10), 2 / 2**10)
    assert (result["a"]["recall"], result["b"]["recall"]) == (1, 0.5)
    assert result["moved"][0] == {
        "query": "alder port",
        "outcome": "loss",
        "score_a": 1,
        "score_b": 0,
        "rank_a": 1,
        "rank_b": None,
        "lost": ["svc-00"],
    }
    assert result["warnings"][0]["message"].startswith("In B: No live entry has 10")
    assert record(halved.ok("eval", "compare", ".", "HEAD")) == (10, 0, 10)
    assert "B is worse. Over 20 queries: 0 wins" in halved.text("eval", "compare", "HEAD")


def test_a_move_within_the_depth_counts(services):
    services.memory("rival", "Alder port.", priority=90)
    (moved,) = services.ok("eval", "compare", "HEAD")["moved"]
    assert (moved["outcome"], moved["rank_a"], moved["rank_b"]) == ("loss", 1, 2)


def test_a_long_list_is_cut_unless_all_is_asked_for(services):
    services.memory("extra", "The willow service is off.", ["willow"])
    words = ("eval", "compare", ".", "search.weights.lexical=0")
    assert (len((cut := services.ok(*words))["moved"]), cut["omitted"]) == (20, 1)
    assert len(services.ok(*words, "--all")["moved"]) == 21


def test_comparing_changes_no_file_and_records_no_use(halved):
    before = halved.files()
    halved.ok("eval", "compare", "HEAD")
    assert halved.files() == before
    assert halved.fails("eval", "compare", "--from-log")["error"] == "no_queries"


def test_what_expired_since_the_commit_is_no_loss(services, monkeypatch, tmp_path):
    services.memory("freeze", "Releases are frozen.", ["frozen"], expires_at="2020-02-01")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00+00:00")
    services.commit()
    assert record(services.ok("eval", "compare", "HEAD", ".")) == (0, 0, 20)
    assert record(services.ok("eval", "compare", "HEAD", "HEAD")) == (0, 0, 21)
    sides = ("--snapshot", "HEAD", "--staging", ".", "--out", tmp_path / "out")
    packed = services.ok("eval", "packets", *sides)
    assert packed["identical"] == packed["turns"]


def test_compare_shows_what_the_model_gains(meaning):
    meaning.write("q.jsonl", {"query": "who has a dog", "relevant": ["pet"]})
    result = meaning.ok("eval", "compare", "search.semantic=false", ".", "--queries", "q.jsonl")
    assert (result["wins"], result["losses"], result["moved"][0]["gained"]) == (1, 0, ["pet"])


def test_the_key_records_the_model_of_each_side(meaning):
    sides = ("--snapshot", "search.semantic=false", "--staging", ".")
    packed = meaning.ok("eval", "packets", *sides, "--out", "out")
    key = meaning.load("out/key.json")
    assert key["snapshot"]["model"] is None
    assert "MiniLM" in key["staging"]["model"]["name"]
    assert "settings and model" in packed["warnings"][0]["message"]
