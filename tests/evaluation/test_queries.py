import pytest

from tests.support.measuring import lines


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_queries_as_windows_saves_them(store, encoding):
    text = lines(("deploy", "deploy"), ("pnpm", ["pnpm"])).replace("\n", "\r\n\r\n")
    store.write("q.jsonl", text.encode(encoding))
    assert store.ok("eval", "run", "--queries", "q.jsonl")["mrr"] == 1


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("", "empty"),
        ("[]", "no query"),
        (lines(("a", ["b"])) + "{", "q.jsonl:2"),
        (lines(("a", ["b"]), ("a", [])), "query 2: 'relevant'"),
        (lines(("a", [None])), "'relevant'"),
        (lines((" ", ["b"])), "empty"),
        ('{"relevant": ["b"]}', "'query'"),
        ('"a"', "not an object"),
    ],
)
def test_bad_queries_are_refused_by_place(store, text, named):
    store.write("q.jsonl", text)
    assert named in store.fails("eval", "run", "--queries", "q.jsonl")["message"]
