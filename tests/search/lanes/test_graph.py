import pytest

from tests.support.lanes import edges, without


def scores(project, query, *flags):
    return {m["id"]: m["score"] for m in project.ok("search", query, *flags)["matches"]}


def test_links_give_half_at_each_of_two_hops_both_ways(project):
    project.memory("hit", "Payments retry twice.", edges=edges("one"))
    project.memory("one", "Apples.")
    project.memory("two", "Pears.", edges=edges("one", "three"))
    project.memory("three", "Plums.")
    got = scores(project, "payments")
    expected = {"hit": got["hit"], "one": got["hit"] / 2, "two": got["hit"] / 4}
    assert got == pytest.approx(expected, abs=0.002)
    assert project.found("payments", *without("graph")) == ["hit"]


def test_wikilinks_spread_and_hubs_do_not(project):
    project.write("concepts/payments.md", "# Payments\nSee [[ledger]] and [[index]].\n")
    project.write("concepts/ledger.md", "# Ledger\nOne.\n## More\nTwo.\n")
    project.write("concepts/index.md", " ".join(f"[[p{n}]]" for n in range(20)))
    for number in range(20):
        project.write(f"concepts/p{number}.md", "Text.")
    assert project.found("payments") == ["concepts/payments", "concepts/ledger"]


def test_linked_near_misses_do_not_overtake_the_exact_match(project):
    project.memory("exact", "Retry limit.")
    project.memory("a", "Retry limit for uploads.", edges=edges("b"))
    project.memory("b", "Retry limit for downloads.")
    assert project.found("retry limit")[0] == "exact"


def test_distinct_from_is_no_link(project):
    project.memory("a", "Payments.", edges=edges("b", relation="distinct_from"))
    project.memory("b", "Search.")
    assert (project.found("payments"), project.found("search")) == (["a"], ["b"])


def test_a_link_brings_back_what_shares_no_word_and_says_so(project):
    project.memory("ban", "Nothing is deployed on Friday.")
    project.memory("why", "Checkout was down all Saturday.", edges=edges("ban", relation="caused"))
    _, linked = project.ok("search", "reason for the Friday rule", "--explain")["matches"]
    assert (linked["id"], linked["explain"]) == ("why", {"lanes": {"graph": 1}, "words": []})
