import pytest


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], "bcad"),
        (["--search", "CACHE cold"], "a"),
        (["--kind", "episodic"], "c"),
        (["--tag", "ops"], "ba"),
        (["--status", "retired"], "d"),
        (["--tier", "important"], "c"),
        (["--pinned"], "b"),
        (["--untested"], "bc"),
        (["--sort", "id", "--order", "desc"], "dcba"),
        (["--limit", 2, "--offset", 1], "ca"),
    ],
)
def test_list(project, flags, expected):
    project.memory("a", "The cache is cold.", ["cache"], tags=["ops"])
    project.memory("b", "Never guess.", priority=100, pinned=True, tags=["ops"])
    project.memory("c", "We met.", priority=80, kind="episodic")
    project.memory("d", "Gone.", priority=20, status="retired")
    assert "".join(row["id"] for row in project.ok("list", *flags)["memories"]) == expected


def test_long_list_is_cut_with_a_count(project):
    for number in range(103):
        project.memory(f"m{number}", "A fact.")
    result = project.ok("list")
    assert (len(result["memories"]), result["omitted"]) == (100, 3)
    assert len(project.ok("list", "--limit", 0)["memories"]) == 103
