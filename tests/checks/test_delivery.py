from xml.etree import ElementTree

import pytest

from memory_cli import Store
from tests.project import Project, warning_codes
from tests.support.delivering import ASKS, FACTS, KAFKA_TEST, UNRELATED, hook_block, stock


def failures(project, code=1):
    return project.fails("test", code=code)["failures"]


def test_prompts_are_run_and_counted(project):
    stock(project, prompts=[ASKS], silent_on=[UNRELATED])
    result = project.ok("test", "--strict")
    assert (result["total"], result["failed"]) == (3, 0)
    project.ok("validate")
    assert f"silent on {UNRELATED}" in " ".join(project.text("show", "kafka").split())


def test_a_failure_says_what_to_change(project):
    stock(project, prompts=[UNRELATED], silent_on=[ASKS])
    miss, noise = failures(project)
    assert (miss["kind"], miss["reason"], miss["query"]) == ("prompt", "not_delivered", UNRELATED)
    assert "context.threshold" in miss["message"] and "trigger" in miss["message"]
    assert (noise["reason"], noise["found_ids"][0]) == ("delivered", "kafka")
    assert "out of its content" in noise["message"]
    assert f"FAIL kafka  prompt '{UNRELATED}'" in project.text("test")
    project.ok("update", "kafka", "--trigger", "haiku about autumn")
    assert [each["kind"] for each in failures(project)] == ["silent_on"]


@pytest.mark.parametrize(
    ("fields", "cause"), [({"pinned": True}, "pinned"), ({"triggers": ["haiku"]}, "a trigger")]
)
def test_noise_is_traced_to_a_pin_or_a_trigger(project, fields, cause):
    stock(project, silent_on=[UNRELATED]).memory("kafka", FACTS["kafka"], **fields)
    assert cause in failures(project)[0]["message"]


def test_noise_is_traced_to_a_citation(project):
    stock(project, silent_on=["reword topics.yml"])
    project.memory("kafka", FACTS["kafka"], citations=["topics.yml"])
    assert "names topics.yml" in failures(project)[0]["message"]


def test_the_profile_takes_room_as_it_does_in_the_hook(project):
    stock(project, prompts=[ASKS]).configure(profile={"max_chars": 20_000})
    project.write("profile/USER.md", "".join(f"- Likes {number}.\n" for number in range(600)))
    assert "[kafka]" not in hook_block(project, ASKS, "s")
    assert "the profile" in failures(project)[0]["message"]


def test_a_miss_is_traced_to_a_setting(project):
    stock(project, prompts=[ASKS]).configure(context={"prompt_budget_tokens": 30})
    assert "context.prompt_budget_tokens" in failures(project)[0]["message"]
    project.configure(context={"prompt_budget_tokens": 600, "pages": False})
    project.write("concepts/fonts.md", "# Fonts\n\nGlyphhanger subsets the fonts.\n")
    project.write("test-cases/page.json", {"memory_id": "concepts/fonts", "prompts": ["fonts?"]})
    assert "context.pages is false" in failures(project)[0]["message"]


@pytest.mark.parametrize("budget", [600, 62])
def test_the_verdict_is_that_of_the_real_hook(project, budget):
    prompts = [
        ASKS,
        UNRELATED,
        f"{ASKS} And does Redis evict sessions after thirty minutes?",
        f"<task-notification>{ASKS}</task-notification>",
    ]
    stock(project).configure(context={"prompt_budget_tokens": budget})
    project.memory("rule", "Never force-push.", pinned=True)
    ids = [*FACTS, "rule"]
    for name in ids:
        case = {"memory_id": name, "prompts": prompts, "silent_on": prompts}
        project.write(f"test-cases/{name}.json", case)
    failed = {(each["kind"], each["memory_id"], each["query"]) for each in failures(project)}
    for session, prompt in enumerate(prompts):
        block = hook_block(project, prompt, f"s{session}")
        for name in ids:
            wrong = "silent_on" if f"- [{name}]" in block else "prompt"
            assert {kind for kind, *asked in failed if asked == [name, prompt]} == {wrong}
    assert ("silent_on", "kafka", ASKS) in failed


def test_the_verdict_owes_nothing_to_this_machine(project, tmp_path):
    stock(project, prompts=[ASKS, UNRELATED], silent_on=[f"{ASKS} Thanks."])
    project.memory("kafka", FACTS["kafka"], applies_to=["stream/**"])
    project.commit()
    project.git("clone", "-q", ".", tmp_path / "clone")
    expected = [(each["query"], each["message"]) for each in failures(Project(tmp_path / "clone"))]
    hook_block(project, ASKS)
    project.ok("feedback", "kafka", "not")
    project.ok("add", "--user", f"{ASKS} Never.", "--untested")
    elsewhere = failures(Project(project.root / "web"))
    assert [(each["query"], each["message"]) for each in elsewhere] == expected
    assert len(expected) == 2


def test_a_test_of_silence_alone_runs_and_proves_nothing(project):
    stock(project).write(KAFKA_TEST, {"memory_id": "kafka", "silent_on": [UNRELATED]})
    result = project.ok("test")
    assert (result["total"], result["untested"]) == (1, len(FACTS))
    (project.root / "memories/kafka.json").unlink()
    assert failures(project)[0]["reason"] == "no_memory"
    assert project.fails("validate")["ok"] is False


def test_junit_tells_a_prompt_from_a_query_with_the_same_text(project):
    stock(project, queries=[ASKS], silent_on=[ASKS])
    project.fails("test", "--junit", "report.xml")
    suite = ElementTree.parse(project.root / "report.xml").find("testsuite")
    assert [(test.get("name"), len(test)) for test in suite] == [
        (ASKS, 0),
        (f"silent_on: {ASKS}", 1),
    ]


def test_pytest_runs_prompts(project, pytester):
    stock(project, prompts=[UNRELATED])
    run = pytester.runpytest("--memory", "--memory-store", project.root)
    run.assert_outcomes(failed=1)
    run.stdout.fnmatch_lines([f"*prompt '{UNRELATED}': The hook does not deliver it*"])


def test_the_commit_hook_stops_only_a_new_failure(project):
    stock(project, prompts=[UNRELATED]).commit()
    stock(project, prompts=[UNRELATED, ASKS]).git("add", "-A")
    assert project.run("hook", "pre-commit").code == 0
    stock(project, prompts=[UNRELATED], silent_on=[ASKS]).git("add", "-A")
    run = project.run("hook", "pre-commit")
    assert run.code == 1 and "silent on" in run.err and "haiku" not in run.err


def test_diff_reports_broken_fixed_and_dropped_prompts(project):
    stock(project, prompts=[ASKS], silent_on=[UNRELATED]).commit()
    project.memory("kafka", FACTS["kafka"], triggers=["haiku"])
    (broken,) = project.fails("diff")["tests"]["broken"]
    assert (broken["kind"], broken["query"]) == ("silent_on", UNRELATED)
    assert f"silent on '{UNRELATED}'" in project.run("diff", "--format", "markdown").out
    project.commit()
    stock(project, silent_on=[UNRELATED])
    tests = project.ok("diff")["tests"]
    assert [each["kind"] for each in tests["fixed"]] == ["silent_on"]
    assert [each["reason"] for each in tests["weakened"]] == ["lost_prompt"]
    stock(project, prompts=[ASKS])
    assert project.ok("diff")["tests"]["weakened"][0]["reason"] == "lost_silence"


@pytest.mark.parametrize(
    "setting", [{"prompt_budget_tokens": 0}, {"pages": False}, {"threshold": 1}]
)
def test_a_setting_weakens_only_if_it_hides_a_failure(project, setting):
    stock(project).write("concepts/kafka.md", f"# Kafka offsets\n\n{FACTS['kafka']}\n")
    project.commit()
    project.configure(context=setting)
    assert project.ok("diff", "--fail-on", "weakened")["tests"]["weakened"] == []
    project.write("test-cases/page.json", {"memory_id": "concepts/kafka", "silent_on": [ASKS]})
    (weakened,) = project.fails("diff", "--fail-on", "weakened")["tests"]["weakened"]
    assert (weakened["memory_id"], weakened["reason"]) == ("concepts/kafka", "threshold")
    assert f"context.{next(iter(setting))} went from" in weakened["message"]


def test_add_and_update_prove_prompts(project):
    stock(project).ok("delete", "kafka", "--force")
    before, words = project.files(), ("add", FACTS["kafka"], "--id", "kafka")
    assert project.fails(*words, "--prompt", UNRELATED)["status"] == "unfindable"
    refusal = project.fails(*words, "-q", "kafka", "--silent-on", ASKS)
    assert refusal["failures"][0]["reason"] == "delivered" and project.files() == before
    assert project.fails(*words, "--prompt", ASKS, "--silent-on", ASKS)["status"] == "invalid"
    project.ok(*words, "--prompt", ASKS, "--silent-on", UNRELATED)
    assert project.ok("test", "--strict")["total"] == 2
    assert project.fails("update", "kafka", "--trigger", "haiku")["status"] == "unfindable"
    assert warning_codes(project.ok("update", "kafka", "--silent-on", "7")) == ["queries_dropped"]
    Store(project.root).update("kafka", silent_on=None)
    assert "silent_on" not in project.load(KAFKA_TEST)
    assert "nothing to run" in project.fails("update", "kafka", "--unset", "prompts")["message"]


def test_a_memory_that_crowds_out_another_is_a_regression(project):
    stock(project, prompts=[ASKS]).configure(context={"prompt_budget_tokens": 62})
    rival = ("add", ASKS, "--id", "rival", "--trigger", "kafka consumers", "--untested")
    refusal = project.fails(*rival, "--allow", "conflict")
    assert (refusal["status"], refusal["failures"][0]["kind"]) == ("regression", "prompt")


def test_prompts_follow_a_move_and_a_replacement(project):
    stock(project, prompts=[ASKS], silent_on=[UNRELATED, "7"])
    project.ok("mv", "kafka", "offsets")
    newer = FACTS["kafka"].replace("only after", "before")
    project.ok("add", newer, "--id", "new", "--supersedes", "offsets", "--silent-on", "thanks")
    case = project.load("test-cases/new.json")
    assert (case["prompts"], case["silent_on"]) == ([ASKS], ["thanks", UNRELATED, "7"])
    assert case["queries"] == ["kafka offsets"]
    project.ok("delete", "new", "offsets", "--force")
    assert project.ok("test")["total"] == 0


def test_the_merge_driver_keeps_the_prompts_of_both_sides(project):
    for name, prompts in {"base": [], "ours": ["a"], "theirs": ["b"]}.items():
        project.write(name, {"memory_id": "m", "queries": ["q"], "prompts": prompts})
    assert project.run("merge-driver", "base", "ours", "theirs").code == 0
    assert project.load("ours")["prompts"] == ["a", "b"]


@pytest.mark.anyio
async def test_mcp_takes_prompts(project, connect):
    stock(project)
    async with connect(project.root) as client:
        refused = await client.call_tool("revise", {"id": "kafka", "silent_on": [ASKS]})
        await client.call_tool("revise", {"id": "kafka", "prompts": [ASKS]})
    assert refused.structured_content["error"] == "unfindable"
    assert project.load(KAFKA_TEST)["prompts"] == [ASKS]


def test_rules_that_fill_the_hooks_block_leave_no_room(project):
    stock(project, prompts=[ASKS]).memory("rule", "Be brief. " * 950, pinned=True)
    block = hook_block(project, ASKS)
    assert "[rule]" in block and "[kafka]" not in block
    assert "It does not fit" in failures(project)[0]["message"]


def test_a_proposal_keeps_its_prompts(project):
    newer = FACTS["avatar"].replace("256", "512")
    asked = "To how many pixels does imgproxy resize avatars?"
    words = ("add", newer, "--id", "new", "--prompt", asked, "--propose")
    review = stock(project).ok(*words)["review"]
    project.ok("review", "apply", review)
    assert project.load("test-cases/new.json")["prompts"] == [asked]
