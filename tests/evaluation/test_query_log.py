import pytest

from tests.support.logged import ALDER


def replayed(project, *flags):
    return project.ok("eval", "compare", "--from-log", *flags)


def moved(result):
    return [(row["query"], row["outcome"]) for row in result["moved"]]


def test_an_unchanged_store_picks_what_it_picked(used):
    result = replayed(used)
    assert (result["queries"], result["ties"], result["moved"]) == (5, 5, [])
    assert (result["a"]["name"], result["b"]["recall"]) == ("the log", 1)


def test_a_replay_shows_what_is_lost_and_what_is_new(used):
    (used.root / "memories/svc-00.json").unlink()
    used.memory("walrus", "The walrus is our mascot.")
    result = replayed(used)
    assert moved(result) == [(ALDER, "loss"), ("walrus", "tie")]
    assert (result["moved"][0]["lost"], result["moved"][1]["gained"]) == (["svc-00"], ["walrus"])
    assert moved(replayed(used, "HEAD")) == []
    assert moved(replayed(used, ".", "HEAD"))[0] == (ALDER, "win")
    assert moved(replayed(used, "--exclude-session", "one")) == [("walrus", "tie")]


def test_feedback_lets_the_store_beat_the_log(used):
    used.memory("walrus", "The walrus is our mascot.")
    used.ok("feedback", "walrus", "useful", "--query", "walrus")
    assert moved(replayed(used)) == [("walrus", "win")]


def test_a_limit_takes_the_newest_or_a_repeatable_draw(services):
    names = ["alder", "birch", "cedar", "dogwood", "elder", "ginkgo", "hazel", "juniper"]
    services.ok("search", *names)

    def asked(*flags):
        return [query for query, _ in moved(replayed(services, "search.weights.lexical=0", *flags))]

    assert asked("--limit", 3) == ["juniper", "hazel", "ginkgo"]
    drawn = asked("--limit", 3, "--strategy", "random")
    assert len(drawn) == 3
    assert asked("--limit", 3) != drawn == asked("--limit", 3, "--strategy", "random")


def test_run_ablate_and_packets_take_logged_prompts_too(used, tmp_path):
    assert used.ok("eval", "run", "--from-log")["queries"] == 3
    assert used.ok("eval", "ablate", "--exclude-session", "two")["queries"] == 2
    sides = ("--snapshot", "HEAD", "--staging", ".", "--out", tmp_path / "out")
    assert used.ok("eval", "packets", *sides, "--exclude-session", "two")["turns"] == 3


@pytest.mark.parametrize(
    "words",
    [
        ("search", "service port", "--tag", "rare"),
        ("search", "service port", "--intent", "find_decision"),
        ("context", "what is hazel", "--path", "docs"),
        ("context", "Here is the paste. " * 120 + "\nWhat is hazel?"),
        ("search", "postgres://app:hazel-s3cr3tpw9@db/x"),
    ],
)
def test_what_the_log_has_only_a_part_of_is_left_out(services, words):
    services.memory("tagged", "No port is open.", tags=["rare"], applies_to=["docs"], priority=20)
    services.ok(*words)
    assert "Left out 1 query" in services.fails("eval", "compare", "--from-log")["message"]
    services.ok("search", "cedar")
    for result in (replayed(services), services.ok("eval", "run", "--from-log")):
        assert (result["queries"], result["warnings"][0]["code"]) == (1, "not_replayed")
    sides = ("--snapshot", ".", "--staging", ".", "--out", "judging")
    packed = services.ok("eval", "packets", *sides, "--from-log")
    assert (packed["turns"], packed["warnings"][0]["code"]) == (1, "not_replayed")


def test_a_query_is_replayed_on_its_own_day(services):
    services.memory("freeze", "Releases are frozen.", expires_at="2020-02-01")
    services.memory("outage", "The disk filled up.", kind="episodic", occurred_at="2020-01-09")
    assert services.found("frozen", "--now", "2020-01-05") == ["freeze"]
    assert services.found("what happened yesterday", "--now", "2020-01-10") == ["outage"]
    assert moved(replayed(services)) == []
    assert ("frozen", "loss") in moved(replayed(services, "search.weights.lexical=0"))


def test_a_search_is_left_out_with_the_session_that_it_was_made_in(services):
    services.ok("search", "alder")
    session = services.ok("session", "start", "--task", "Reword the services")["session"]
    services.ok("search", "birch", "cedar")
    assert replayed(services)["queries"] == 3
    off = "search.weights.lexical=0"
    assert moved(replayed(services, off, "--exclude-session", session)) == [("alder", "loss")]


def test_limit_alone_does_not_switch_to_the_log(project):
    assert "--from-log" in project.fails("eval", "run", "--limit", 5, code=2)["message"]
