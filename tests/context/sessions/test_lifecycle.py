import pytest


def work(project, before, after, *flags):
    project.ok("session", "start", "--knowledge", before, *flags)
    return project.ok("session", "end", "--summary", "Worked.", "--knowledge", after, *flags)


def test_end_writes_an_episode_and_gives_the_learning_index(project):
    before = project.files()
    ratings = ("--knowledge", 20, "--uncertainty", 80, "--context", 10)
    started = project.ok("session", "start", "--task", "Uploads", *ratings)
    assert project.files() == before
    ratings = ("--knowledge", 70, "--uncertainty", 40, "--context", 50)
    ended = project.ok("session", "end", "--summary", "Retries.", "--next", "Metrics.", *ratings)
    assert ended["learning_index"] == 0.4 * 50 + 0.35 * 40 + 0.25 * 40
    episode = project.load(ended["path"])
    assert (episode["kind"], episode["session"]) == ("episodic", started["session"])
    resumed = project.ok("session", "resume")
    assert [resumed[key] for key in ("task", "summary", "next")] == [
        "Uploads",
        "Retries.",
        "Metrics.",
    ]
    assert resumed["changes"] == {}
    assert project.ok("validate")["ok"]


def test_resume_keeps_to_the_branch_and_tells_what_changed(project, tmp_path):
    for name in ("edited", "retired", "removed", "same"):
        project.memory(name, f"About {name}.")
    project.ok("session", "end", "--summary", "On main.")
    project.commit()
    project.git("switch", "-c", "side")
    assert project.ok("session", "resume") == {"status": "none", "branch": "side"}
    project.ok("session", "end", "--summary", "On the side.")
    project.commit()
    project.git("switch", "main")
    project.memory("edited", "Other words.")
    project.memory("added", "New.")
    project.ok("retire", "retired")
    (project.root / "memories/removed.json").unlink()
    changes = {
        "added": ["added"],
        "changed": ["edited"],
        "retired": ["retired"],
        "removed": ["removed"],
    }
    resumed = project.ok("session", "resume")
    assert (resumed["summary"], resumed["changes"]) == ("On main.", changes)
    assert "changed: edited" in project.text("session", "resume")
    project.commit()
    project.git("clone", "-q", ".", tmp_path / "clone")
    clone = type(project)(tmp_path / "clone")
    assert clone.ok("session", "resume")["changes"] == changes
    assert [row["summary"] for row in clone.ok("session", "list")["sessions"]] == ["On main."]


def test_list_is_newest_first_with_the_trend(project):
    ended = [work(project, 10, after, "--now", "2026-03-01") for after in (20, 40, 60)]
    listed = project.ok("session", "list")
    assert [row["learning_index"] for row in listed["sessions"]] == [20, 12, 4]
    assert (listed["trend"], listed["mean_learning_index"]) == ("rising", 12)
    assert project.ok("session", "resume")["id"] == ended[-1]["id"]
    assert "+12 on average, rising" in project.text("session", "list")


def test_list_stops_at_20_and_at_most_200(project):
    for _ in range(201):
        project.ok("session", "start")
    assert project.ok("session", "list")["omitted"] == 181
    for limit in (500, 0):
        assert len(project.ok("session", "list", "--limit", limit)["sessions"]) == 200


def test_trace_replays_injections_and_calls_with_long_strings_clamped(project):
    project.memory("deploy-day", "Production deploys go out on Tuesdays.")
    project.ok("search", "before the session")
    session = project.ok("session", "start")["session"]
    project.ok("context", "when do we deploy")
    project.ok("search", "long " * 200)
    project.fails("show", "postgres://app:s3cr3tpw9@db/x")
    events = project.ok("session", "trace", session)["events"]
    assert [e["ids"] for e in events if e["event"] == "injected"] == [["deploy-day"]]
    calls = {e["command"]: e for e in events if e["event"] == "call"}
    assert list(calls) == ["session", "context", "search", "show"]
    assert calls["search"]["arguments"]["queries"] == [("long " * 40)[:199] + "…"]
    assert calls["show"]["outcome"] == "not_found"
    assert "s3cr3tpw9" not in project.text("session", "trace", session)
    assert project.fails("session", "trace", "nobody")["error"] == "not_found"


@pytest.mark.parametrize(
    "words", [("start", "--knowledge", "101"), ("end",), ("end", "--summary", " ")]
)
def test_wrong_usage(project, words):
    assert project.fails("session", *words, code=2)["error"] == "usage"


def test_a_dry_run_or_a_secret_leaves_the_session_open(project):
    project.ok("session", "start", "--context", 0)
    before = project.files()
    project.ok("session", "end", "--summary", "Done.", "--dry-run")
    refusal = project.fails("session", "end", "--summary", "postgres://app:s3cr3tpw9@db/x")
    assert refusal["error"] == "secret"
    assert project.files() == before
    assert project.ok("session", "end", "--summary", "Done.", "--context", 8)["learning_index"] == 2


def test_handovers_bury_neither_a_date_nor_a_fact(project):
    project.memory("outage", "The queue fell over.", kind="episodic", occurred_at="2026-11-03")
    project.memory("retry", "Uploads retry with exponential backoff.")
    for day in (20, 21, 22):
        summary = ("--summary", "Added a retry to the upload function.")
        project.ok("session", "end", *summary, "--now", f"2026-12-{day}")
    project.memory("audit", "The next audit is on 2026-12-30.")
    for query in ("what happened on 2026-11-03", "2026-11"):
        assert project.found(query) == ["outage"]
    assert not [id_ for id_ in project.found("November 2026") if id_.startswith("handover")]
    assert project.ok("context", "add a retry to the upload function")["included"][0] == "retry"
