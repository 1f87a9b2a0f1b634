import time

import pytest

from memory_cli.hooks.clients import claude
from memory_cli.hooks.watchlist import WatchlistFile


def tool_event(project, tool, value, session="s"):
    arguments = {"command" if tool == "Bash" else "file_path": value}
    common = {"hook_event_name": "PostToolUse", "session_id": session, "cwd": str(project.root)}
    return {**common, "tool_name": tool, "tool_input": arguments}


def save_watchlist(project):
    """It is saved once the files are a clock tick old."""
    idle = tool_event(project, "Bash", "true")
    for _ in range(100):
        assert project.run("hook", stdin=idle).out == ""
        if WatchlistFile(claude.parse(idle), None).load():
            return
        time.sleep(0.05)
    pytest.fail("No watchlist was saved.")


@pytest.fixture
def watched(project):
    project.write("src/db.py", "POOL = 5\nTIMEOUT = 30\n")
    project.commit()
    project.ok("add", "The pool holds five.", "-q", "pool", "--id", "pool", "--cite", "src/db.py")
    project.memory("push", "A push starts a release.", commands=["git push"])
    project.memory("web", "Use vitest.", applies_to=["./web/**/*.[jt]s", "app/[slug]"])
    project.memory("named", "See (`.github/My_Flow.yml`), and café/menu.py.")
    project.commit()
    save_watchlist(project)
    return project


@pytest.mark.parametrize(("tool", "value"), [("Bash", "git pull && ls"), ("Read", "src/other.py")])
def test_an_event_that_matches_nothing_imports_no_index(watched, tool, value):
    event = tool_event(watched, tool, value)
    run = watched.spawn("hook", stdin=event, env={"PYTHONPROFILEIMPORTTIME": "1"})
    modules = {line.rpartition("|")[2].strip() for line in run.err.splitlines()}
    assert run.out == "" and "memory_cli.hooks.watchlist" in modules
    assert not modules & {"memory_cli.results", "json", "re", "enum", "typing"}


def test_what_matches_gets_through(watched):
    for tool, value, entry in [
        ("Bash", "make; git push", "push"),
        ("Read", "src/db.py", "pool"),
        ("Read", "web/a/b.ts", "web"),
        ("Read", "app/[slug]/page.tsx", "web"),
        ("Read", ".github/My_Flow.yml", "named"),
        ("Read", "café/menu.py", "named"),
    ]:
        assert (
            f"[{entry}]" in watched.run("hook", stdin=tool_event(watched, tool, value, value)).out
        )


@pytest.mark.parametrize("change", ["edit", "new", "page", "personal"])
def test_a_change_of_a_moment_ago_is_seen(watched, change):
    if change == "edit":  # in place, and to the same size
        watched.write(
            "memories/push.json", watched.read("memories/push.json").replace("t push", "t pull")
        )
    elif change == "new":
        watched.write("memories/a/b.json", {"id": "b", "content": "B.", "commands": "git pull"})
    elif change == "page":
        watched.write("concepts/b.md", "---\ncommands: [git pull]\n---\n# B\n\nRebase.\n")
    else:
        watched.ok("add", "--user", "I rebase.", "-q", "rebase", "--command", "git pull")
    assert watched.run("hook", stdin=tool_event(watched, "Bash", "git pull")).out


@pytest.mark.parametrize("is_saved_again", [False, True])
def test_a_cited_file_is_followed_to_its_new_name(watched, is_saved_again):
    watched.git("mv", "src/db.py", "src/pool.py")
    if is_saved_again:
        watched.memory("other", "Something else.")
        save_watchlist(watched)
    assert "[pool]" in watched.run("hook", stdin=tool_event(watched, "Read", "src/pool.py")).out


def test_a_damaged_watchlist_is_made_anew(watched):
    [file] = (watched.root / ".git/memory-cli").glob("watchlist-*")
    file.write_bytes(file.read_bytes()[:40])
    assert "[push]" in watched.run("hook", stdin=tool_event(watched, "Bash", "git push")).out
