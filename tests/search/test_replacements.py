import pytest

from tests.support.lanes import edges, without


@pytest.mark.parametrize("middle", ["active", "retired"])
@pytest.mark.parametrize("flags", [(), without("graph")])
def test_the_superseded_never_outranks_its_replacement(project, middle, flags):
    project.memory("old", "Deploy on Monday.", priority=100, triggers=["deploy"])
    project.memory("mid", "Ship later.", edges=edges("old", relation="supersedes"), status=middle)
    project.memory("new", "Go on Friday.", edges=edges("mid", relation="supersedes"), priority=20)
    expected = ["new", "mid", "old"] if middle == "active" else ["new", "old"]
    assert project.found("deploy monday", *flags) == expected
    assert project.found("deploy monday", "--limit", "1") == ["new"]
    assert project.found("friday") == ["new"]


def test_a_page_can_supersede_and_a_loop_ends(project):
    page = "---\nedges:\n  - {{to: {}, relation: supersedes}}\n---\n{}\n"
    project.write("concepts/a.md", "Deploy on Monday.")
    project.write("concepts/b.md", page.format("a", "Friday."))
    assert project.found("monday") == ["concepts/b", "concepts/a"]
    project.write("concepts/a.md", page.format("b", "Deploy on Monday."))
    assert sorted(project.found("monday")) == ["concepts/a", "concepts/b"]
