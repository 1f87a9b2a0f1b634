import pytest

from tests.support.context import included


@pytest.fixture
def crowded(project):
    for n in range(30):
        project.memory(f"usual-{n}", f"An ordinary fact, number {n}.")
    for name in ("old", "committed", "edited", "untouched"):
        project.write(f"src/{name}.py", "A = 1\n")
        project.memory(name, f"The {name} module is odd.", citations=[f"src/{name}.py"])
    project.memory("web", "Use vitest.", applies_to=["web/**"])
    project.commit()
    return project


def test_the_handover_and_this_branchs_files_come_before_what_is_important(crowded):
    crowded.memory("vital", "Customer data stays in the EU.", priority=95)
    crowded.memory("decided", "We chose Postgres.", priority=80)
    crowded.write("src/old.py", "A = 2\n")
    crowded.commit()
    crowded.git("switch", "-qc", "work")
    crowded.write("src/committed.py", "A = 2\n")
    crowded.commit()
    crowded.write("src/edited.py", "A = 2\n")
    crowded.write("web/new/app.ts", "")
    handover = crowded.ok("session", "end", "--summary", "Did the uploads.")["id"]
    assert included(crowded) == [handover, "committed", "edited", "web", "vital", "decided"]


def test_budget_is_no_reason_to_add_an_entry(crowded):
    assert crowded.ok("context", "--budget", 100_000)["text"] == ""
    for n in range(20):
        crowded.memory(f"decided-{n}", f"Decision {n}.", priority=70 + n)
    crowded.memory("push", "Pushing starts a deploy.", priority=95, commands=["git push"])
    assert included(crowded, "--budget", 100_000) == [f"decided-{n}" for n in range(19, 14, -1)]


def test_a_handful_of_facts_is_its_own_overview(store):
    assert included(store) == ["cents", "deploy-day", "pnpm"]


def test_one_line_names_the_files_that_cannot_be_read(store):
    store.write("memories/rule.json", '<<<<<<< HEAD\n{"pinned": true}\n=======\n>>>>>>> x\n')
    store.write("profile/USER.md", b"- caf\xe9\n")
    store.memory("usable", "This one has only a wrong field.", kind="odd")
    ask = ("context", "thanks", "--session", "s")
    [line] = [line for line in store.ok(*ask)["text"].splitlines() if line.startswith("- ")]
    assert "] memories/rule.json, profile/USER.md could not be read" in line
    assert store.ok(*ask)["text"] == ""


def test_a_rule_whose_pin_cannot_be_read_is_named_too(store):
    store.memory("rule", "Never force-push.", pinned="yes")
    assert "memories/rule.json could not be read" in store.ok("context", "thanks")["text"]
