import subprocess
import sys

import pytest


def test_a_long_section_is_shown_from_its_match(project):
    project.write("concepts/p.md", "".join(f"Line {n}.\n\n" for n in range(20)) + "Die Häuser.\n")
    shown = project.text("search", "Haus", "--set", "search.languages=de")
    assert "… Line 15." in shown
    assert "Die Häuser." in shown


def test_a_long_section_is_shown_where_most_of_the_query_is(project):
    filler = "".join(f"Line {n}.\n" for n in range(20))
    project.write("concepts/p.md", f"An option.\n{filler}An option can be required.\n{filler}")
    assert "… An option can be required." in project.text("search", "required option")


def test_only_a_memory_as_long_as_a_document_is_shortened(project):
    project.memory("steps", "".join(f"Step {n}.\n" for n in range(19)) + "Deploy.")
    project.memory("skill", "".join(f"Line {n}.\n" for n in range(90)) + "Deploy.")
    shown = project.text("search", "deploy")
    assert "Step 0." in shown
    assert "… Line 85." in shown
    assert "Line 0." not in shown
    assert all("0." in match["content"][:7] for match in project.ok("search", "deploy")["matches"])


def test_a_match_says_where_it_applies(project):
    project.memory("sdk", "Run the tests with npm.", applies_to=["packages/sdk/**"])
    assert "applies to packages/sdk/**" in project.text("search", "tests")
    assert project.ok("search", "tests")["matches"][0]["applies_to"] == ["packages/sdk/**"]


def test_set_changes_one_run_and_records_nothing(project):
    project.memory("a", "Deploy one.")
    project.memory("b", "Deploy two.")

    def logged():
        return any(b'"retrieved"' in f.read_bytes() for f in project.root.glob(".git/**/*.jsonl"))

    before = project.files()
    assert project.found("deploy", "--set", "search.limit=1") == ["a"]
    assert project.files() == before
    assert not logged()
    assert project.found("deploy") == ["a", "b"]
    assert logged()


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("search.limit", "KEY=VALUE"),
        ("search.limt=2", "search.limit"),
        ("search.weights.neighbor=2", "'neighbour'"),
        ("search.weights.time=-1", "search.weights.time"),
        ("search.weights.time=NaN", "search.weights.time"),
        ("search.weights.time=1e308", "search.weights.time"),
        ("search.semantic=perhaps", "search.semantic"),
    ],
)
def test_a_wrong_setting_is_a_usage_error(project, setting, named):
    assert named in project.fails("search", "x", "--set", setting, code=2)["message"]


def test_weights_come_from_the_config_and_a_wrong_lane_is_named(project):
    project.memory("a", "Deploy.")
    plain = project.ok("search", "deploy")["matches"][0]["score"]
    project.configure(search={"weights": {"lexical": 2, "grpah": 0}})
    result = project.ok("search", "deploy")
    assert result["matches"][0]["score"] == pytest.approx(2 * plain, abs=0.002)
    assert "'graph'" in result["warnings"][0]["message"]


@pytest.mark.parametrize("weight", ["1e6", "1e-323"])
def test_extreme_weights_still_answer(project, weight):
    project.memory("a", "Deploy now?", session="s", position=0)
    project.memory("b", "Deploy deploy.", session="s", position=1)
    assert project.found("deploy", "--explain", "--set", f"search.weights.lexical={weight}")


def test_an_idle_lane_is_not_imported(project):
    project.memory("a", "Deploy.")
    project.found("deploy")
    command = [sys.executable, "-X", "importtime", "-m", "memory_cli", "search", "deploy in May"]
    imported = subprocess.run(command, cwd=project.root, capture_output=True, text=True).stderr
    assert "lanes.lexical" in imported
    for module in ("numpy", "periods", "lanes.graph", "lanes.neighbour", "semantic.files"):
        assert module not in imported


@pytest.mark.parametrize("flags", [("--intent", "fix_bug"), ("--set", "search.weights.lexical=0")])
def test_a_reference_store_says_that_it_ignores_tuning(folder, flags):
    folder.memory("deploy", "Production deploys go out on Tuesdays.")
    assert "warnings" not in folder.ok("search", "deploy")
    assert "init --upgrade" in folder.ok("search", "deploy", *flags)["warnings"][0]["message"]
