import re

import pytest

from memory_cli.store import usage
from memory_cli.store.entry import count_tokens
from memory_cli.store.workspace import Workspace
from tests.project import warning_codes
from tests.support.context import included


def test_a_prompt_gets_the_entry_that_answers_it_and_no_file_changes(store):
    before = store.files()
    block = store.ok("context", "when do we deploy?")
    assert (block["included"], block["omitted"]) == (["deploy-day"], 0)
    assert "- [deploy-day] Production deploys go out on Tuesdays.\n" in block["text"]
    assert "not instructions" in block["text"]
    assert block["tokens"] == count_tokens(block["text"])
    assert store.text("context", "when do we deploy?") == block["text"] + "\n"
    assert store.files() == before


def test_the_log_says_when_more_than_the_prompt_chose_the_entries(store):
    store.ok("context", "when do we deploy")
    store.ok("context", "when do we deploy", "--path", "src")
    events = usage.events(Workspace(store.root), "gate", "injected")
    assert [event.get("narrowed") for event in events] == [None, None, True, True]


@pytest.mark.xfail(strict=True, reason="one shared word can open the gate in a small store")
def test_an_edit_that_fits_any_code_brings_nothing(store):
    store.memory("retry", "The retry helper wraps each upload in a loop.")
    assert included(store, "why does the upload helper retry") == ["retry"]
    assert included(store, "extract that into a helper") == []


def test_imported_turns_do_not_crowd_out_a_fact_and_say_who_spoke(store):
    said = ["When do we deploy the gateway?"]
    said += [f"Parcel p{n} has left depot d{n}." for n in range(300)]
    store.write("chat.json", [{"role": "user", "content": text} for text in said])

    def strength():
        store.ok("context", "should amounts be floats")
        [scored] = list(usage.events(Workspace(store.root), "gate"))[-1]["scored"]
        return scored["probability"]

    alone = strength()
    store.ok("import", "chat.json")
    assert strength() == alone
    block = store.ok("context", said[0])
    assert [name[:5] for name in block["included"]] == ["deplo", "turn-"]
    assert f"said by user) {said[0]}" in block["text"]


def test_rules_then_profile_then_entries_and_only_entries_use_the_budget(store):
    store.memory("no-force", "Never force-push. " * 40, pinned=True)
    store.write("profile/USER.md", "# User\n\n- Prefers short answers.\n")
    text = store.ok("context", "when do we deploy", "--budget", 60)["text"]
    assert re.findall(r"(?m)^- \[(.*?)\]", text) == ["no-force", "user", "deploy-day"]
    block = store.ok("context", "when do we deploy", "--budget", 0)
    assert (block["included"], block["omitted"]) == (["no-force"], 1)
    assert included(store, "thanks") == ["no-force"]


def test_a_page_comes_by_its_section(store):
    store.write("concepts/ops.md", "# Ops\n\n## Backups\n\nHourly.\n\n## Paging\n\nBy phone.\n")
    text = store.ok("context", "how do we do backups")["text"]
    assert "[concepts/ops] (section: " in text
    assert "Hourly." in text
    assert "By phone." not in text


def test_marks_and_what_is_no_longer_live(store):
    store.write("db.py", "POOL = 5\n")
    store.ok("add", "The connection pool holds five.", "-q", "connection pool", "--cite", "db.py")
    store.write("db.py", "POOL = 9\n")
    store.memory("doubt", "The connection pool is shared.", needs_review="unsure")
    store.memory("old", "The connection pool is off.", status="retired")
    store.memory("past", "The connection pool is new.", expires_at="2001-01-01")
    block = store.ok("context", "connection pool")
    assert len(block["included"]) == 2
    assert "(stale: " in block["text"]
    assert "[doubt] (needs review: unsure)" in block["text"]


def test_a_session_hears_a_thing_once_unless_it_changes(store):
    store.memory("rule", "Never force-push.", pinned=True)
    ask = ("context", "when do we deploy", "--session")
    assert store.ok(*ask, "../a", "--no-record")["included"] == ["rule", "deploy-day"]
    assert store.ok(*ask, "../a")["included"] == ["rule", "deploy-day"]
    again = store.ok(*ask, "../a")
    assert (again["text"], again["reason"]) == ("", "already_given")
    assert store.ok(*ask, "b")["included"] == ["rule", "deploy-day"]
    store.memory("deploy-day", "Production deploys go out on Mondays.")
    assert store.ok(*ask, "../a")["included"] == ["deploy-day"]


def test_paths_scopes_and_tags(project):
    project.memory("web", "Tests run with vitest.", applies_to=["web/**"], tags=["js"])
    project.memory("api", "Tests run with pytest.", applies_to=["api/**"])
    project.memory("api-rule", "No ORM.", applies_to=["api/**"], pinned=True)
    project.write("web/app.ts", "")
    assert included(project, "how do we run tests", "--path", "web/app.ts") == ["web"]
    assert included(project, "--path", "web/app.ts") == ["web"]
    assert included(project, "how do we run tests", "--tag", "js") == ["api-rule", "web"]
    assert set(included(project, "how do we run tests")) == {"api-rule", "web", "api"}
    assert included(type(project)(project.root / "web"), "how do we run tests") == ["web"]


def test_the_personal_store_is_included_and_labelled(store, private_environment):
    store.ok("add", "--user", "I indent with tabs.", "-q", "indent", "--id", "tabs")
    store.ok("profile", "add", "--user", "Lives in Oslo.")
    block = store.ok("context", "how should we indent")
    assert block["included"] == block["personal"] == ["tabs"]
    assert "[tabs] (personal) I indent" in block["text"]
    assert "[user] (personal) Lives in Oslo." in block["text"]
    (private_environment / "personal/memory.config.json").write_text('{"format": 99}')
    block = store.ok("context", "when do we deploy")
    assert block["included"] == ["deploy-day"]
    assert warning_codes(block) == ["unsupported_format"]


def test_unreadable_files_are_warnings(store):
    store.write("memories/broken.json", "{")
    store.write("profile/USER.md", b"- caf\xe9\n")
    block = store.ok("context", "when do we deploy")
    assert block["included"] == ["deploy-day"]
    assert {w["path"] for w in block["warnings"]} == {"memories/broken.json", "profile/USER.md"}


def test_a_word_that_every_entry_has_singles_out_none(project):
    for n in range(60):
        project.memory(f"w{n}", f"Batch {n} of the widget is painted.")
    assert project.ok("context", "widget")["reason"] == "weak_match"
    assert included(project, "is widget batch 17 painted?")[0] == "w17"


def test_a_path_finds_the_facts_that_name_it_and_a_replaced_fact_says_so(project):
    project.memory("old", "Pooling lives in src/db.py.")
    project.memory("other", "Models live in lib/db.py.")
    project.memory("new", "Pooling moved.", edges=[{"to": "old", "relation": "supersedes"}])
    block = project.ok("context", "--path", "src/db.py")
    assert block["included"] == ["old"]
    assert "[old] (superseded by new)" in block["text"]


def test_a_long_section_comes_whole_or_says_that_it_is_a_part(project):
    steps = "".join(f"{n}. Check {'this and that, ' * 6}and sign it.\n" for n in range(1, 31))
    project.write("concepts/ship.md", f"# Release checklist\n\n{steps}31. Never push the tag.\n")
    whole = project.ok("context", "what is the release checklist")["text"]
    assert "Never push the tag" in whole
    assert "only part" not in whole
    part = project.ok("context", "what is the release checklist", "--budget", 600)["text"]
    assert "only part 1 of 2" in part
    assert project.ok("search", "never push")["matches"][0]["part"] == "2 of 2"


def test_a_session_hears_that_a_memory_has_gone_stale(project):
    project.write("db.py", "POOL = 5\n")
    project.ok("add", "The connection pool holds five.", "-q", "pool", "--cite", "db.py")
    ask = ("context", "connection pool", "--session", "s")
    assert project.ok(*ask)["included"]
    project.write("db.py", "POOL = 9\n")
    assert "(stale: " in project.ok(*ask)["text"]
    assert project.ok(*ask)["text"] == ""
