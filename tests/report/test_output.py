"""What `report` writes, and what it leaves alone."""

import json
import os
import re
import sys
from pathlib import Path

import pytest

from tests.report.stores import NOW


def survey_in(html):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', html, re.S)[1])


def surveyed(project, *flags):
    return survey_in(project.run(*NOW, "report", "--out", "-", *flags).out)


def test_it_agrees_with_the_other_commands_and_changes_nothing(shop, tmp_path):
    def logs():
        return [file.read_bytes() for file in (shop.root / ".git").rglob("usage*.jsonl")]

    files, logged = shop.files(), logs()
    result = shop.ok(*NOW, "report", "--out", tmp_path / "new" / "r.html")
    assert logged and (shop.files(), logs()) == (files, logged)

    stats, suite = shop.ok(*NOW, "stats"), shop.fails(*NOW, "test")
    assert result["health"] == "failing"
    assert result["failed"] == suite["failed"] == 1
    assert result["entries"] == stats["total"]
    assert result["untested"] == stats["coverage"]["untested"]
    assert result["stale"] == stats["stale"] == 1
    assert result["pending_reviews"] == stats["pending_reviews"] == 1
    assert result["bytes"] == Path(result["path"]).stat().st_size


def test_the_same_store_gives_the_same_bytes_from_any_folder(shop, tmp_path):
    shop.write("memories/broken.json", "{")
    here = shop.run(*NOW, "report", "--out", "-").out
    elsewhere = type(shop)(tmp_path / "elsewhere")
    assert elsewhere.run(*NOW, "--store", shop.root, "report", "--out", "-").out == here
    assert str(tmp_path) not in here
    assert [p["path"] for p in survey_in(here)["problems"]] == ["memories/broken.json"]


def test_health_follows_the_store(project):
    def health():
        return project.ok("report")["health"]

    assert health() == "empty"
    project.memory("day", "Deploys go out on Tuesdays.")
    assert health() == "attention"
    project.memory("day", "Deploys go out on Tuesdays.", ["deploys"])
    assert health() == "healthy"
    project.memory("lunch", "Lunch is at noon.", ["parking"], priority=40)
    assert health() == "attention"
    project.memory("lunch", "Lunch is at noon.", ["parking"], priority=80)
    assert health() == "failing"
    assert "Failing: 2 entries, 1 failing test." in project.text("report")
    assert project.read("memory-report.html").startswith("<!doctype html>")


def test_tests_that_were_not_run_are_not_called_passing(project):
    project.memory("day", "Deploys go out on Tuesdays.", ["deploys"])
    result = project.ok("report", "--no-tests")
    assert (result["health"], result["failed"]) == ("attention", None)


def test_a_missing_model_costs_only_the_tests(project, tmp_path, monkeypatch):
    project.memory("day", "Deploys go out on Tuesdays.", ["deploys"])
    project.configure(search={"semantic": True})
    monkeypatch.setenv("MEMORY_CLI_MODEL_DIR", str(tmp_path / "no-model"))
    found = surveyed(project)
    assert "model" in found["tests"]["skipped"]
    assert [row["id"] for row in found["entries"]] == ["day"]


def test_at_shows_a_commit(project):
    project.memory("old", "An old fact.")
    first = project.commit()
    project.memory("new", "A new fact.")
    project.commit()
    found = surveyed(project, "--at", first)
    assert ([row["id"] for row in found["entries"]], found["commit"]) == (["old"], first)


def test_outside_git_it_says_what_is_missing(folder):
    folder.memory("day", "Deploys go out on Tuesdays.")
    found = surveyed(folder)
    assert found["growth"] == []
    assert "needs git" in found["caveats"][0]
    assert str(folder.root) not in json.dumps(found)


def test_secrets_are_masked_even_where_the_text_is_cut(project):
    url = "postgres://app:s3cr3tpw9@db/x"
    project.memory("short", f"Connect to {url}", [url])
    project.memory("long", "x " * 9_989 + url)
    html = project.run("report", "--out", "-").out
    assert "s3cr3t" not in html
    assert survey_in(html)["entries"][0]["characters_cut"] > 0


def test_it_replaces_a_report_and_no_other_file(project):
    project.memory("day", "Deploys go out on Tuesdays.")
    files = project.files()
    assert project.fails("report", "--out", "memories/day.json")["error"] == "exists"
    for out in ("memories", "memories/day.json/r.html"):
        assert project.fails("report", "--out", out)["error"] == "write_failed"
    assert project.fails("report", "--out", "-", "--open", code=2)["error"] == "usage"
    assert project.files() == files
    for _ in range(2):
        assert project.ok("report", "--out", "latest")["status"] == "written"


@pytest.mark.posix
def test_it_writes_through_no_link_and_over_no_pipe(project, tmp_path):
    outside = tmp_path / "outside.html"
    outside.write_text("mine")
    (project.root / "memory-report.html").symlink_to(outside)
    project.ok("report")
    assert outside.read_text() == "mine"
    os.mkfifo(project.root / "pipe")
    assert project.fails("report", "--out", "pipe")["error"] == "write_failed"


@pytest.mark.posix
def test_open_hands_the_file_to_the_browser_and_keeps_the_output_clean(project, tmp_path):
    script = tmp_path / "browser"
    script.write_text(f'#!/bin/sh\necho "Opening a window."\necho "$1" > "{tmp_path}/opened"\n')
    script.chmod(0o755)
    project.write("webbrowser.py", "raise SystemExit('a file of the clone was run')")
    only_ours = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "TERM": "", "PYTHONSAFEPATH": "1"}
    run = project.spawn("report", "--open", env={**only_ours, "BROWSER": str(script)})
    assert run.json["opened"] is True
    assert (tmp_path / "opened").read_text().strip() == (project.root / run.json["path"]).as_uri()
    if sys.platform == "linux":  # elsewhere the system's own browser is next in line
        script.write_text("#!/bin/sh\nexit 1\n")
        run = project.spawn("report", "--open", env={**only_ours, "BROWSER": str(script)})
        assert (run.code, run.json["warnings"][0]["code"]) == (0, "no_browser")


def test_a_contradiction_is_told_once_whether_committed_or_not(project):
    project.memory("tuesday", "Production deploys go out on Tuesdays.", ["deploys"])
    project.commit()
    project.memory("thursday", "Production deploys go out on Thursdays.")
    assert project.ok("report")["problems"] == 1
    project.commit()
    result = project.ok("report")
    assert (result["health"], result["problems"]) == ("attention", 1)
    project.configure(validate={"severity": {"conflict": "off"}})
    assert project.ok("report")["health"] == "healthy"
