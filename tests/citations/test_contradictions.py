import shutil

import pytest

from tests.project import warning_codes

CLAIM = "The linter is pinned to v2.9.0."


@pytest.fixture
def bumped(project, edit):
    """`lint` is contradicted. `build`, of a higher priority, is only stale."""
    project.write("pins.py", 'LINT = "v2.9.0"\nBUILD = "make all"\n')
    project.ok(
        *("add", CLAIM, "--id", "lint", "-q", "linter version", "--must-include", "to v2.9.0"),
        *("--cite", "pins.py::LINT"),
    )
    words = ("add", "Builds have one entry point.", "--id", "build", "-q", "builds entry point")
    project.ok(*words, "--priority", "90", "--cite", "pins.py::BUILD")
    project.commit()
    edit("v2.9.0", "v2.13.0", "pins.py")
    edit("make all", "make -j all", "pins.py")
    project.commit()
    shutil.rmtree(project.root / ".git/memory-cli")  # As in another clone.
    return project


def test_the_contradicted_come_first_with_the_old_and_the_new_value(bumped):
    for rows in (bumped.ok("list", "--stale")["memories"], bumped.ok("diff", "HEAD~")["stale"]):
        assert [(r["id"], r.get("contradicted")) for r in rows] == [("lint", True), ("build", None)]
    assert [p["path"] for p in bumped.ok("validate")["problems"]] == [
        "memories/lint.json",
        "memories/build.json",
    ]
    for shown in (bumped.ok("search", "linter")["matches"][0], bumped.ok("show", "lint")):
        assert shown["contradicted"] and "v2.9.0 is now v2.13.0" in shown["stale_reason"]
    for words in (["context", "which version is the linter pinned to"], ["validate"]):
        text = " ".join(bumped.text(*words).split())
        assert "contradicted" in text and "v2.9.0 is now v2.13.0" in text


@pytest.mark.parametrize("words", ["show build", "validate", "verify build", "diff HEAD~"])
def test_a_notice_gives_both_ways_on(bumped, words):
    text = " ".join(bumped.text(*words.split()).split())
    assert "update build --content" in text and "verify build --confirm" in text


def test_maintain_files_the_correction_and_the_test_follows(bumped):
    checked = bumped.ok("maintain", "--commit")["checked"]
    assert [c["outcome"] for c in checked] == ["correction_pending", "flagged_needs_review"]
    bumped.ok("maintain")
    assert bumped.git("status", "--porcelain") == ""
    bumped.ok("review", "apply", "lint")
    assert bumped.load("memories/lint.json")["content"] == "The linter is pinned to v2.13.0."
    assert bumped.load("test-cases/lint.json")["must_include"] == ["to v2.13.0"]
    assert "stale" not in bumped.ok("show", "lint")
    bumped.ok("test")


def test_a_correction_gives_way_when_the_value_changes_again(bumped, edit):
    bumped.ok("verify", "lint")
    edit("v2.13.0", "v3.0.0", "pins.py")
    assert bumped.fails("review", "apply", "lint")["error"] == "review_outdated"
    bumped.ok("verify", "lint")
    [review] = (bumped.root / "reviews").glob("*.json")
    assert "pinned to v3.0.0" in review.read_text()
    edit("v3.0.0", "v2.9.0", "pins.py")
    bumped.ok("maintain")
    assert not review.exists()


def test_confirming_takes_force(bumped):
    assert bumped.fails("verify", "lint", "--confirm")["error"] == "contradicted"
    bumped.ok("verify", "lint")
    bumped.ok("review", "reject", "lint")
    assert bumped.ok("verify", "lint")["results"][0]["outcome"] == "flagged_needs_review"
    assert bumped.fails("review", "apply", "lint")["error"] == "contradicted"
    bumped.ok("verify", "lint", "--confirm", "--force")
    assert "stale" not in bumped.ok("show", "lint")


def test_a_correction_by_hand_is_one_command(bumped):
    bumped.ok("verify", "lint")
    assert "warnings" not in bumped.ok("update", "lint", "--content", CLAIM.replace("9", "13"))
    assert "stale" not in bumped.ok("show", "lint")
    assert bumped.ok("review", "list")["reviews"] == []
    bumped.ok("test")


def test_new_wording_that_keeps_the_false_value_stays_contradicted(bumped):
    updated = bumped.ok("update", "lint", "--content", CLAIM.replace("The", "Our"))
    assert warning_codes(updated) == ["stale_citation"]
    assert bumped.ok("show", "lint")["contradicted"]


def test_code_that_was_never_committed_can_contradict(project, edit):
    project.write("app.py", "PORT = 80  # was 70\n")
    project.ok("add", "The port is 80.", "--id", "port", "-q", "port", "--cite", "app.py::PORT")
    edit("80  # was 70", "81  # was 80", "app.py")
    assert project.ok("show", "port")["stale_reason"].endswith("80 is now 81")


def test_a_credential_is_never_given_as_the_new_value(bumped, edit):
    bumped.ok("update", "build", "--content", "Builds have one entry point, `make -j all`.")
    bumped.commit()
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    edit("make -j all", token, "pins.py")
    shown = bumped.run("show", "build")
    assert shown.json["contradicted"] and token not in shown.out


def test_upkeep_that_costs_a_rank_still_commits(bumped):
    bumped.memory("twin", "The linter version is checked in a build.", priority=50)
    bumped.ok("update", "lint", "--query", "linter", "--file", "-", stdin={"max_rank": 1})
    bumped.ok("setup", "git")
    bumped.commit()
    assert bumped.ok("maintain", "--commit")["commit"]
    assert bumped.found("linter")[0] == "twin"
    assert "needs_review" in bumped.run("test").out
    bumped.ok("test")


@pytest.mark.parametrize(
    ("now", "said"),
    [
        ("", ": MAX_TRIES is no longer there, 5 is no longer there"),
        ("PORT = 80", ": MAX_TRIES is no longer there, 5 is no longer there"),
        ("MAX_ATTEMPTS = 5", ": MAX_TRIES is now MAX_ATTEMPTS"),
        ("from vendor import MAX_TRIES", ""),
    ],
)
def test_a_constant_that_left_its_file(project, edit, now, said):
    project.write("net.py", "import os\nMAX_TRIES = 5\n")
    words = ("add", "`MAX_TRIES` is 5.", "--id", "tries", "-q", "max tries")
    project.ok(*words, "--cite", "net.py::MAX_TRIES")
    edit("MAX_TRIES = 5", now, "net.py")
    assert (
        project.ok("show", "tries")["stale_reason"]
        == f"net.py::MAX_TRIES is no longer defined{said}"
    )


@pytest.mark.parametrize("words", ["maintain", "verify --due"])
def test_a_waiting_correction_is_refreshed_without_asking_the_judge(bumped, edit, words):
    bumped.ok("verify", "lint")
    bumped.ok("verify", "build", "--confirm")
    edit("v2.13.0", "v3.0.0", "pins.py")
    bumped.ok(*words.split(), "--judge", "false")
    [review] = (bumped.root / "reviews").glob("*.json")
    assert "pinned to v3.0.0" in review.read_text()


@pytest.mark.parametrize("verb", ["search", "context"])
def test_a_list_gives_the_reason_and_both_ways_on_once(bumped, verb):
    bumped.ok("maintain")
    text = " ".join(bumped.text(verb, "which version is the linter pinned to").split())
    for part in ("v2.9.0 is now v2.13.0", "update ID --content", "verify ID --confirm"):
        assert text.count(part) == 1
