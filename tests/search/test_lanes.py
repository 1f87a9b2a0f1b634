import pytest


def without(lane):
    return "--set", f"search.weights.{lane}=0"


def scores(project, query, *flags):
    return {m["id"]: m["score"] for m in project.ok("search", query, *flags)["matches"]}


def talk(project, session, *lines, **fields):
    for place, line in enumerate(lines):
        project.memory(f"{session}{place}", line, session=session, position=place, **fields)


def edges(*targets, relation="related"):
    return [{"to": target, "relation": relation} for target in targets]


@pytest.fixture
def outages(project):
    project.memory("a-first", "The queue had an outage.", occurred_at="2024-03-05T23:30:00-08:00")
    project.memory("b-second", "The queue had an outage.", occurred_at="2024-06-11")
    project.memory("c-lunch", "We had pizza.", occurred_at="2024-06-11")
    return project


@pytest.mark.parametrize(
    "when", ["in June", "on 11 June 2024", "2024-06-11", "yesterday", "this week", "in Q2 2024"]
)
def test_a_named_period_picks_between_equal_hits(outages, when):
    query = f"outage {when}"
    assert outages.found(query, "--now", "2024-06-12")[0] == "b-second"
    assert outages.found(query, "--now", "2024-06-12", *without("time"))[0] == "a-first"


def test_a_date_alone_finds_its_day_as_it_was_written(outages):
    assert outages.found("what happened on 5 March 2024") == ["a-first"]
    assert outages.found("what happened on 6 March 2024") == []


def test_a_thing_told_of_days_later_is_found_below_the_day_itself(outages):
    outages.memory("a-later", "We had soup.", occurred_at="2024-06-14")
    assert outages.found("2024-06-11") == ["b-second", "c-lunch", "a-later"]


def test_a_year_does_not_bury_a_fact_under_its_episodes(outages):
    outages.memory("budget", "The budget is fixed.")
    assert outages.found("budget in 2024")[0] == "budget"


def test_an_answer_is_found_by_its_question(project):
    talk(project, "s", "Good day.", "What is the puppy called?", "Biscuit.", "Sweet.", "Bye now.")
    talk(project, "t", "Unrelated talk.")
    found = project.found("puppy")
    assert found[:2] == ["s1", "s2"]
    assert set(found) == {"s0", "s1", "s2", "s3", "s4"}
    assert project.found("puppy", *without("neighbour")) == ["s1"]


def test_a_conversation_does_not_bury_a_better_fact(project):
    talk(project, "s", *["The cache is slow again today."] * 6)
    project.memory("fact", "The cache lives in Redis.")
    assert project.found("redis cache")[0] == "fact"


def test_a_named_speaker_comes_first(project):
    talk(project, "a", "Bo: Ana, I adopted a cat.")
    talk(project, "b", "Ana: Bo, I adopted a cat.")
    assert project.found("What did Ana adopt?")[0] == "b0"
    assert project.found("What did Ana adopt?", *without("speaker"))[0] == "a0"


def test_what_is_retired_is_neither_found_nor_lends(project):
    talk(project, "s", "Good day.", "Biscuit.")
    gone = {"status": "retired", "session": "s", "occurred_at": "2024-01-01"}
    project.memory("gone", "The puppy?", position=2, edges=edges("s0"), triggers=["dog"], **gone)
    assert project.found("puppy dog on 2024-01-01") == []
    assert project.found("biscuit") == ["s1", "s0"]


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


@pytest.mark.parametrize("middle", ["active", "retired"])
@pytest.mark.parametrize("flags", [(), without("graph")])
def test_the_superseded_never_outranks_its_replacement(project, middle, flags):
    project.memory("old", "Deploy on Monday.", priority=100, triggers=["deploy"])
    project.memory("mid", "Ship later.", edges=edges("old", relation="supersedes"), status=middle)
    project.memory("new", "Go on Friday.", edges=edges("mid", relation="supersedes"), priority=20)
    expected = ["new", "mid", "old"] if middle == "active" else ["new", "old"]
    assert project.found("deploy monday", *flags) == expected
    assert project.found("deploy monday", "--limit", "1") == ["new"]
    assert project.found("friday") == ["new"]


def test_a_page_can_supersede_and_a_loop_ends(project):
    page = "---\nedges:\n  - {{to: {}, relation: supersedes}}\n---\n{}\n"
    project.write("concepts/a.md", "Deploy on Monday.")
    project.write("concepts/b.md", page.format("a", "Friday."))
    assert project.found("monday") == ["concepts/b", "concepts/a"]
    project.write("concepts/a.md", page.format("b", "Deploy on Monday."))
    assert sorted(project.found("monday")) == ["concepts/a", "concepts/b"]


def test_a_trigger_beats_any_score_even_in_doubt(project):
    project.memory("strong", "Ship it, ship it.", priority=100, aliases=["ship it"])
    project.memory("rule", "Run the checks.", priority=0, triggers=["ship it"], needs_review="Old.")
    assert project.found("ship it") == ["rule", "strong"]


@pytest.mark.parametrize(
    ("content", "query"),
    [("We bought a licence.", "buy"), ("Builds break.", "broken"), ("Two indices.", "index")],
)
def test_irregular_forms(project, content, query):
    project.memory("m", content)
    assert project.found(query) == ["m"]


def test_a_link_brings_back_what_shares_no_word_and_says_so(project):
    project.memory("ban", "Nothing is deployed on Friday.")
    project.memory("why", "Checkout was down all Saturday.", edges=edges("ban", relation="caused"))
    _, linked = project.ok("search", "reason for the Friday rule", "--explain")["matches"]
    assert (linked["id"], linked["explain"]) == ("why", {"lanes": {"graph": 1}, "words": []})
