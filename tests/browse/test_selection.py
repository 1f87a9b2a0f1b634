import pytest


@pytest.mark.parametrize("words", [["show"], ["retire"], ["restore"], ["update", "--priority", 1]])
def test_mistyped_id_suggests_the_nearest(deploy, words):
    result = deploy.fails(*words, "deploy-dya")
    assert result["error"] == result["status"] == "not_found"
    assert (result["id"], result["suggestion"]) == ("deploy-dya", "deploy-day")


def test_path_is_no_id(project):
    project.write("other.json", {"id": "other", "priority": 1, "content": "x"})
    assert project.fails("retire", "../other")["status"] == "not_found"


def test_match_prefers_exact_content_and_lists_several(project):
    project.memory("a", "Use tabs.")
    project.memory("b", "Use tabs. Always.")
    assert project.ok("show", "--match", "use TABS.")["memory"]["id"] == "a"
    assert project.ok("retire", "--match", "always")["id"] == "b"
    assert [row["id"] for row in project.fails("show", "--match", "tabs")["matches"]] == ["a", "b"]
    assert project.fails("show", "--match", "spaces")["error"] == "not_found"
