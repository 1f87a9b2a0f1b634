from tests.project import candidate

REWORDED = "On narrow displays the app's sidebar is hidden."


def kinds(project, content):
    result = project.ok("check-conflicts", "--file", "-", stdin=candidate(content, "x"))
    return [conflict["kind"] for conflict in result["conflicts"]]


def test_the_model_recognises_a_rewording_that_the_words_do_not(project, model_files):
    project.memory("sidebar", "The app hides the sidebar on small screens.")
    assert kinds(project, REWORDED) == []
    project.configure(search={"semantic": True})
    assert kinds(project, REWORDED) == ["duplicate"]
    assert kinds(project, "The app hides the footer on small screens.") == []
    project.memory("narrow", REWORDED)
    assert len(project.ok("check-conflicts", "--all")["conflicts"]) == 1
