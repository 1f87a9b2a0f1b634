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
