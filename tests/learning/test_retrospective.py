import shutil

import pytest

TURNS = [
    {"role": "user", "content": "The cache is in Redis. My key is postgres://a:s3cr3tpw9@db/x"},
    {"role": "assistant", "content": "Noted. Do we still deploy on Tuesdays?"},
]
CACHE = {"id": "cache", "content": "The cache is in Redis.", "queries": ["where is the cache"]}
RUN = ("retrospective", "run", "t.json")


@pytest.fixture
def store(project):
    project.memory("deploy-day", "Production deploys go out on Tuesdays.", ["when do we deploy"])
    project.write("t.json", TURNS)
    return project


@pytest.fixture
def judged(store, judge):
    """A run whose judge proposes these candidates."""
    return lambda *candidates: store.ok(*RUN, "--judge", judge.prints({"candidates": candidates}))


def test_the_episode_that_lessons_link_to_is_no_hit(store, judged):
    episode = judged(CACHE)["episode"]
    for query in ("where is the cache", "which conversation was about the cache"):
        assert [match["id"] for match in store.ok("search", query)["matches"]] == ["cache"]
    assert episode in store.text("show", episode)


def test_a_candidate_becomes_a_tested_conclusion_once(store, judged, judge):
    result = judged(CACHE | {"pinned": True})
    assert (result["added"], result["turns_read"]) == (1, 2)
    memory = store.load("memories/cache.json")
    assert memory["edges"] == [{"to": result["episode"], "relation": "derived_from"}]
    assert "pinned" not in memory
    assert store.load(f"memories/{result['episode']}.json")["kind"] == "episodic"
    assert store.ok("test")["total"] == 2
    assert store.ok("validate")["ok"]
    assert [c["id"] for c in store.ok("session", "list", "--conclusions")["conclusions"]] == [
        "cache"
    ]
    prompt = "".join(judge.prompts)
    assert "s3cr3tpw9" not in prompt
    assert '"id": "deploy-day"' in prompt
    before = store.files()
    assert store.ok(*RUN, "--judge", "false")["status"] == "up_to_date"
    shutil.rmtree(store.root / ".git/memory-cli")
    assert judged(CACHE)["known"] == 1
    assert store.files() == before


@pytest.mark.parametrize("more", [{}, {"supersedes": ["deploy-day"]}, {"id": "deploy-day"}])
def test_a_conflict_goes_to_review_and_touches_no_memory(store, judged, more):
    friday = {"content": "Production deploys go out on Fridays.", "queries": ["when do we deploy"]}
    before = store.read("memories/deploy-day.json")
    [outcome] = judged(friday | more)["results"]
    assert outcome["status"] == "proposed"
    assert store.read("memories/deploy-day.json") == before
    store.ok("review", "apply", outcome["review"])
    assert "Fridays" in store.ok("search", "when do we deploy")["matches"][0]["content"]


def test_candidates_face_the_checks_of_add(store, judged):
    before = store.files()
    result = judged(
        CACHE | {"queries": ["zebra"]},
        CACHE | {"queries": []},
        CACHE | {"id": "../x"},
        CACHE | {"content": "The cache is at postgres://app:s3cr3tpw9@db/x"},
    )
    assert [r["status"] for r in result["results"]] == [
        "unfindable",
        "invalid",
        "invalid",
        "secret",
    ]
    assert "s3cr3tpw9" not in str(result)
    assert "--allow" not in result["results"][0]["message"]
    assert store.files() == before


@pytest.mark.parametrize(
    ("command", "error"),
    [("exit 1", "judge_failed"), ("echo hi", "judge_nonsense"), ("echo [1]", "judge_nonsense")],
)
def test_a_failed_pass_leaves_the_cursor(store, judged, command, error):
    assert store.fails(*RUN, "--judge", command)["error"] == error
    assert judged(CACHE)["turns_read"] == 2
    assert [p["status"] for p in store.ok("retrospective", "list")["passes"]] == ["ok", "failed"]
    assert f"failed: {error}" in store.text("retrospective", "list")


def test_an_answer_covers_only_the_turns_of_its_packet(store):
    assert store.fails(*RUN)["error"] == "no_judge"
    assert "Redis" in store.ok(*RUN, "--packet")["prompt"]
    store.write("t.json", [*TURNS, {"role": "user", "content": "Logs go to Loki."}])
    answer = (*RUN, "--answer", "-")
    assert store.ok(*answer, "--dry-run", stdin=[CACHE])["added"] == 1
    result = store.ok(*answer, stdin=[CACHE])
    assert (result["added"], result["turns_read"], result["remaining"]) == (1, 2, 1)
    assert store.ok(*answer, stdin=[CACHE])["turns_read"] == 0
    conversation = store.ok(*RUN, "--packet")["prompt"].partition("The conversation:")[2]
    assert conversation.strip() == '{"role": "user", "content": "Logs go to Loki."}'


def test_a_long_transcript_takes_several_passes_and_a_rewritten_one_starts_over(store, judged):
    long = [{"role": "user", "content": f"turn{n} " * 700} for n in range(20)]
    store.write("t.json", long)
    assert judged()["turns_read"] == 20
    assert len(store.ok("retrospective", "list")["passes"]) == 2
    store.write("t.json", [*long[:2], *TURNS])
    assert judged()["turns_read"] == 4


def test_a_candidate_that_may_correct_a_memory_is_proposed(store, judged):
    store.memory("order", "Run the migration before the deploy.", ["migration order"])
    other = {"content": "Run the deploy before the migration.", "queries": ["migration order"]}
    assert [outcome["status"] for outcome in judged(other)["results"]] == ["proposed"]


@pytest.mark.parametrize("more", [{}, {"supersedes": ["friday"]}, {"id": "deploy-day"}])
def test_a_change_back_to_a_retired_value_is_proposed(store, judged, more):
    friday = "Production deploys go out on Fridays."
    store.ok("add", friday, "--id", "friday", "--supersedes", "deploy-day")
    back = {"content": "Production deploys go out on Tuesdays.", "queries": ["when do we deploy"]}
    [outcome] = judged(back | more)["results"]
    store.ok("review", "apply", outcome["review"])
    found = {hit["content"] for hit in store.ok("search", "deploys")["matches"]}
    assert found & {back["content"], friday} == {back["content"]}


def test_a_moment_that_does_not_hold_is_left_out_and_the_lesson_kept(store, judged):
    [outcome] = judged(CACHE | {"prompts": ["ok thanks"], "citations": ["no.py"]})["results"]
    assert (outcome["status"], len(outcome["dropped"])) == ("added", 2)
    assert store.ok("test")["ok"]
