"""Each finding names its file, and the commands beside it mend it."""

import json
import os

import pytest

from tests.report.browsing import expect, remedy
from tests.report.stores import NOW
from tests.support.delivering import ASKS, KAFKA_TEST, UNRELATED, stock


@pytest.mark.parametrize(
    "test",
    [
        {"queries": ["-v kafka's offsets", "kafka ledger", "parking"]},
        {"prompts": [ASKS, UNRELATED]},
        {"silent_on": [ASKS]},
    ],
    ids=["query", "prompt", "silent_on"],
)
def test_a_wrong_test_is_dropped_and_the_others_stay(visit, project, test):
    page = visit(stock(project, **test))
    expect(page.locator("#tests")).to_contain_text(KAFKA_TEST)
    assert "quer" not in page.inner_text("#health").lower()
    before = project.run("test").json
    project.ok(*remedy(page, "tests", "The test is wrong"))
    after = project.ok(*remedy(page, "tests", "Then check"))
    assert (before["failed"], after["failed"], after["total"]) == (1, 0, before["total"] - 1)


@pytest.mark.parametrize(
    ("test", "when", "text"),
    [
        ({"must_include": ["Fridays", "Canary"]}, "The test is wrong", None),
        ({"must_not_return": ["nightly"]}, "The test is wrong", None),
        ({"must_not_return": ["nightly"]}, "The test is right", "A build runs each night."),
        ({"max_rank": 1}, "This rank will do", None),
        ({"prompts": ["When is the preview out?"]}, "Or give a trigger", "the preview"),
    ],
)
def test_the_command_fits_the_cause_of_the_failure(visit, project, test, when, text):
    project.memory("canary", "Canary builds are published on Mondays, after the smoke tests.")
    project.memory("nightly", "Canary first, then nightly.", priority=90)
    case = {"memory_id": "canary", "priority": 60, "queries": ["canary"], "must_include": []}
    project.write("test-cases/canary.json", json.dumps(case | test))
    project.fails("test")
    project.ok(*remedy(visit(project), "tests", when, text))
    assert project.ok("test")["failed"] == 0


@pytest.mark.parametrize("section", ["stale", "reviews"])
@pytest.mark.parametrize("code", [None, "OTHER = 1\n", "def send():\n    return 1\n"])
def test_still_true_mends_whatever_became_of_the_code(visit, project, section, code):
    project.write("mail.py", "def send():\n    return post()\n")
    project.write("kept.py", "KEPT = True\n")
    project.write("new.py", "NEW = 'place'\n")
    project.commit()
    cites = ("--cite", "mail.py::send", "--cite", "kept.py")
    project.ok("add", "Mail goes out at once.", "--id", "mail", "-q", "mail", *cites)
    project.write("mail.py", code) if code else project.git("rm", "mail.py")
    project.ok("verify", "mail")
    project.ok(*remedy(visit(project), section, "Still true", "new.py"))
    assert project.ok("report")["health"] == "healthy"
    assert "kept.py" in (project.root / "memories/mail.json").read_text()


def test_an_imported_memory_is_mended_through_its_file(visit, project):
    project.write("AGENTS.md", "- Requests time out after 30 seconds.\n")
    project.ok("import", "AGENTS.md")
    project.commit()
    project.write("AGENTS.md", "- Requests time out after 60 seconds.\n")
    project.ok(*remedy(visit(project), "stale", "Follow the file"))
    assert project.ok("report")["stale"] == 0


def test_a_correction_is_spelled_out_and_a_placeholder_is_refused(visit, project):
    project.write("limits.py", "MOST = 12\n")
    project.commit()
    project.ok(
        "add", "It's tried 12 times.", "--id", "tries", "--untested", "--cite", "limits.py:1"
    )
    project.write("limits.py", "MOST = 20\n")
    words = remedy(visit(project), "stale", "Now wrong")
    assert words == ["update", "tries", "--content", "It's tried 20 times."]
    assert "placeholder" in project.fails(*words[:-1], "…")["message"]
    project.ok(*words)
    assert project.ok("report")["stale"] == 0


def test_the_commands_of_the_shop_make_it_healthy(visit, shop):
    page = visit(shop)
    for words in (
        remedy(page, "tests", "The test is right", "Undo an outage with the previous image."),
        remedy(page, "stale", "Now wrong", "A receipt upload is tried five times."),
        remedy(page, "reviews", "Take it"),
    ):
        shop.ok(*NOW, *words)
    assert shop.ok(*NOW, "report")["health"] == "healthy"


def test_contradicted_comes_first_with_both_values_and_can_be_confirmed(visit, project):
    project.write("limits.py", "MOST_RETRIES = 12\n")
    project.write("sender.py", "def send():\n    return post()\n")
    project.commit()
    project.ok(
        "add", "MOST_RETRIES is 12.", "--id", "retries", "--untested", "--cite", "limits.py:1"
    )
    project.ok("add", "Mail is posted.", "-q", "mail", "--priority", 90, "--cite", "sender.py")
    project.write("limits.py", "MOST_RETRIES = 20\n")
    project.write("sender.py", "def send():\n    log()\n    return post()\n")
    project.commit("Try harder")
    page = visit(project)
    assert page.locator("#stale .badge").all_inner_texts() == ["contradicted", "stale"]
    card = page.locator("#stale .finding").first
    assert card.locator("del, ins").all_inner_texts() == ["12", "20"]
    expect(card).to_contain_text("memories/retries.json")
    expect(card.locator("h3:has-text('since it was cited') + p")).to_contain_text("Try harder")
    project.ok(*remedy(page, "stale", "Still true"))
    assert project.ok("report")["stale"] == 1


def test_a_citation_that_cannot_be_checked_is_not_stale(visit, project):
    project.write("far/limits.py", "MOST = 12\n")
    project.commit()
    project.ok("add", "The limit is twelve.", "-q", "limit", "--cite", "far/limits.py")
    project.commit()
    project.git("sparse-checkout", "set", "memories", "test-cases")
    page = visit(project)
    expect(page.locator("#stale .finding")).to_have_count(0)
    expect(page.locator("#stale")).to_contain_text("1 citation cannot be checked")
    expect(page.locator(".verdict")).to_contain_text("Healthy")


def test_an_unreadable_test_is_not_called_missing(visit, project):
    project.memory("day", "Deploys go out on Tuesdays.")
    project.write("test-cases/day.json", "{")
    page = visit(project)
    expect(page.locator("#tests")).to_contain_text("test-cases/day.json")
    expect(page.locator(".verdict")).to_contain_text("1 test file cannot be read")
    expect(page.locator("#tests")).not_to_contain_text("no test")
    expect(page.locator("#entries .badge")).to_have_text("test unreadable")
    assert project.fails(*remedy(page, "tests", "Edit the file, then check"))["problems"]


def test_the_audit_is_shown_and_its_command_mends_it(visit, project):
    project.memory("day", "Deploys go out on Tuesdays.", ["deploys"])
    project.write("scripts/ship.sh", "echo shipping\n")
    project.write("AGENTS.md", "# Rules\n\nRun `scripts/ship.sh` to deploy.\n")
    project.commit()
    project.git("mv", "scripts/ship.sh", "scripts/deploy.sh")
    project.commit()
    page = visit(project)
    for text in ("AGENTS.md:3", "renamed to scripts/deploy.sh"):
        expect(page.locator("#audit")).to_contain_text(text)
    expect(page.locator(".verdict")).to_contain_text("Needs attention")
    project.ok(*remedy(page, "audit", "Rename it"))
    assert project.ok("report")["health"] == "healthy"


def test_uncommitted_work_is_said_to_be(visit, project):
    project.write("app.py", "A = 1\n")
    project.write("touched.py", "B = 1\n")
    project.commit()
    os.utime(project.root / "touched.py", (1, 1))
    expect(visit(project).locator("#health")).not_to_contain_text("uncommitted")
    project.write("app.py", "A = 2\n")
    project.memory("day", "Deploys go out on Tuesdays.")
    expect(visit(project).locator("#health")).to_contain_text("uncommitted changes to 2 files")
    expect(visit(project, "--at", "HEAD").locator("#health")).not_to_contain_text("uncommitted")
