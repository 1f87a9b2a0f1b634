"""An import stays in step with its file."""

import pytest

from memory_cli.store.ids import generate_id

TIMEOUT = "Requests to the billing API time out after 30 seconds."
LONGER = TIMEOUT.replace("30", "60")
LOGS = "Logs are written as JSON."
OWN_WORDS = "Calls to the billing API time out after 30 seconds, so retry them."
FOLLOWERS = pytest.mark.parametrize("command", [("import", "AGENTS.md"), ("maintain",)])


def write(project, *bullets, path="AGENTS.md"):
    project.write(path, "# Guide\n" + "".join(f"- {bullet}\n" for bullet in bullets))


def stored(project, name):
    return project.load(f"memories/{name}.json")


def stale(project):
    return [memory["id"] for memory in project.ok("list", "--stale")["memories"]]


def active(project):
    found = [stored(project, memory["id"]) for memory in project.ok("list")["memories"]]
    return sorted(memory["content"] for memory in found if "status" not in memory)


@pytest.fixture
def timeout(project):
    write(project, TIMEOUT, LOGS)
    name, logs = (outcome["id"] for outcome in project.ok("import", "AGENTS.md")["results"])
    project.ok("update", name, "-q", "billing timeout", "--must-include", "30 seconds")
    project.ok("link", name, logs)
    project.commit()
    return name


@FOLLOWERS
def test_a_changed_line_is_stale_at_once_and_then_updated(project, timeout, command):
    write(project, LOGS, LONGER)
    assert "AGENTS.md" in project.ok("search", "billing")["matches"][0]["stale_reason"]
    assert stale(project) == [timeout]
    project.ok(*command)
    assert (stale(project), active(project)) == ([], [LOGS, LONGER])
    assert stored(project, timeout)["edges"]
    assert "needs_review" not in stored(project, timeout)
    assert project.ok("test", "--strict")["total"] == 1
    before = project.files()
    project.ok(*command)
    assert project.files() == before


@FOLLOWERS
def test_a_deleted_line_is_retired_and_comes_back_with_the_line(project, timeout, command):
    write(project, LOGS, "Tabs are banned.")
    assert stale(project) == [timeout]
    project.ok(*command)
    assert active(project) == [LOGS, "Tabs are banned."]
    write(project, TIMEOUT, LOGS)
    project.ok(*command)
    assert active(project) == [LOGS, TIMEOUT]
    assert "status" not in stored(project, timeout)


def test_wrapping_or_moving_a_line_is_no_change(project, timeout):
    project.write(
        "AGENTS.md",
        f"# Guide\n{LOGS}\n\n* {TIMEOUT.replace(' time', '@  time')}".replace("@", "\r\n"),
    )
    assert stale(project) == []


def test_the_old_words_can_return_beside_the_new(project, timeout):
    write(project, LONGER, LOGS)
    project.ok("import", ".")
    write(project, LONGER, LOGS, TIMEOUT)
    assert [project.ok("import", ".")["added"] for _ in range(2)] == [1, 0]


@FOLLOWERS
def test_a_reworded_memory_goes_to_review(project, timeout, command):
    project.ok("update", timeout, "--content", OWN_WORDS)
    assert stale(project) == []
    write(project, LONGER, LOGS)
    project.ok(*command)
    assert active(project) == [OWN_WORDS, LOGS]
    [review] = (project.root / "reviews").glob("*.json")
    project.ok("review", "apply", review.stem)
    assert (stale(project), active(project)) == ([], [LOGS, LONGER])


def test_a_confirmed_memory_outlives_its_line(project, timeout):
    project.ok("update", timeout, "--content", OWN_WORDS)
    write(project, LOGS)
    assert project.ok("import", ".")["to_review"] == 1
    assert stored(project, timeout)["needs_review"]
    project.ok("verify", timeout, "--confirm")
    project.ok("maintain")
    assert (stale(project), active(project)) == ([], [OWN_WORDS, LOGS])


def test_a_statement_is_followed_to_another_file(project, timeout):
    write(project, LOGS)
    write(project, TIMEOUT, path="api/AGENTS.md")
    assert project.ok("import", ".")["added"] == 0
    assert stored(project, timeout)["applies_to"] == ["api/**"]


def test_a_renamed_file_is_followed_and_a_deleted_one_retires(project, timeout):
    project.git("mv", "AGENTS.md", "CLAUDE.md")
    project.commit()
    assert stale(project) == []
    project.ok("maintain")
    assert stored(project, timeout)["source"] == "CLAUDE.md"
    project.git("rm", "CLAUDE.md")
    assert len(stale(project)) == 2
    project.ok("maintain")
    assert active(project) == []


def test_a_scratch_file_or_one_from_outside_is_not_followed(project, timeout, tmp_path):
    write(project, "Lunch is at noon.", path="notes.md")
    write(project, "Tabs are banned.", path=tmp_path / "home" / "AGENTS.md")
    project.ok("import", "notes.md", tmp_path / "home" / "AGENTS.md")
    (project.root / "notes.md").unlink()
    project.ok("maintain")
    assert (stale(project), len(active(project))) == ([], 4)


def test_an_unreadable_file_changes_nothing(project, timeout):
    project.write("AGENTS.md", b"caf\xe9\n")
    project.ok("maintain")
    assert (stale(project), active(project)) == ([], [LOGS, TIMEOUT])


@FOLLOWERS
def test_what_the_first_release_imported_is_brought_along(project, command):
    def old(text, queries=()):
        name = generate_id(["old"], text)
        project.memory(name, text, queries, source="AGENTS.md")
        return name

    files = ["`/docs`: documentation", "`/api`: proto definitions"]
    layout = "## Layout\n" + "\n".join(f"- {line}" for line in files)
    project.write("AGENTS.md", f"- {TIMEOUT}\n- {LOGS}\n- Tabs are banned.\n{layout}")
    project.commit()
    changed, kept, banned, _ = map(old, [TIMEOUT, LOGS, "Tabs are banned.", files[0]])
    tested = old(files[1], ["where are the proto definitions"])
    old("Lunch is at noon.", ["lunch"])
    assert stale(project) == []
    project.write("AGENTS.md", f"- {LONGER}\n- {LOGS}\n{layout}")
    assert sorted(stale(project)) == sorted([changed, banned])
    project.ok(*command)
    assert stale(project) == []
    whole = layout.replace("## Layout", "Layout:")
    assert active(project) == [whole, LOGS, "Lunch is at noon.", LONGER]
    assert [stored(project, name)["content"] for name in (changed, tested)] == [LONGER, whole]
    project.write("AGENTS.md", f"- {LONGER}\n{layout}")
    assert stale(project) == [kept]


def test_bullets_that_become_a_list_hand_on_their_tests(project, timeout):
    write(project, LOGS, TIMEOUT, "Then, restart the service.")
    assert project.ok("import", ".")["retired"] == 1
    assert active(project) == [stored(project, timeout)["content"]]
    assert project.found("restart") == [timeout]
    project.ok("test", "--strict")


def test_a_memory_exported_from_another_repository_is_not_followed(project, timeout):
    other = stored(project, timeout) | {"id": "other", "content": "Tabs are banned.", "edges": []}
    project.ok("import", "-", stdin=other)
    assert stale(project) == []


@pytest.mark.posix
def test_a_linked_file_raises_no_alarm_in_the_staging_area(project):
    write(project, "`CLAUDE.md` is a link, so edit the other file.", path="docs/guide.md")
    (project.root / "CLAUDE.md").symlink_to("docs/guide.md")
    project.commit()
    name = project.ok("import", ".")["results"][0]["id"]
    assert stored(project, name)["references"] == ["CLAUDE.md"]
    project.git("add", "-A")
    project.ok("validate", "--staged", "--strict")
    write(project, LOGS, path="docs/guide.md")
    project.git("add", "-A")
    assert "memory-cli maintain" in project.run("validate", "--staged").out


@pytest.mark.parametrize("was_committed", [True, False])
def test_maintain_adds_a_new_line_and_leaves_a_deleted_memory_out(project, was_committed):
    write(project, TIMEOUT, LOGS)
    _, logs = (outcome["id"] for outcome in project.ok("import", "AGENTS.md")["results"])
    if was_committed:
        project.commit()
    project.ok("delete", logs, "--force")
    project.commit()
    write(project, TIMEOUT, LOGS, "Tabs are banned.")
    project.commit()
    [added] = project.ok("maintain")["imported"]
    assert active(project) == [TIMEOUT, "Tabs are banned."]
    project.commit()
    project.git("rm", f"memories/{added['id']}.json")
    assert "imported" not in project.ok("maintain")
    assert project.ok("import", "AGENTS.md")["added"] == 2
