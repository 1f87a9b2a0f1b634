import pytest

from tests.support.usage import day, log


def test_stats(cited):
    cited.memory("rule", "Never force-push.", pinned=True, edges=[{"to": "retries"}])
    cited.memory("old", "An old fact.", status="retired", kind="episodic")
    cited.write("concepts/guide.md", "# Guide\n")
    log(cited, "retrieved", ["retries"], on=0)
    log(cited, "retrieved", ["rule"], on=59)
    stats = cited.ok("stats", *day(60))
    counts = cited.ok("profile", "show")["counts"]
    assert (stats["memories"], stats["pages"], counts["pages"]) == (3, 1, 1)
    assert stats["by_kind"] == {"semantic": 2, "episodic": 1}
    assert stats["by_tier"] == {"constitutional": 1, "normal": 2, "deprecated": 1}
    assert stats["by_status"] == {"active": 3, "retired": 1}
    assert stats["coverage"] == {"tested": 1, "untested": 2, "share": 0.333, "queries": 1}
    assert (stats["edges"], stats["orphans"]["ids"]) == ({"related": 1}, ["concepts/guide"])
    assert [[row["id"] for row in stats[key]] for key in ("most_used", "fading")] == [
        ["rule"],
        ["retries"],
    ]
    assert (stats["oldest"]["id"], stats["newest"]["created"]) == ("retries", None)
    assert "█" in cited.text("stats")


@pytest.mark.parametrize("command", ["scores", "stats", "maintain", "review"])
def test_an_empty_store_outside_git(folder, command):
    folder.write("memory.config.json", {"format": 1})
    assert "error" not in folder.ok(command)
    assert folder.run("--text", command).out
