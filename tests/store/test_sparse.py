import shlex

import pytest

from tests.project import Project


@pytest.mark.parametrize("place", [".memory", "."])
def test_a_store_outside_the_checkout_is_named_and_not_made_again(folder, place):
    folder.git("init")
    store = Project(folder.root / place)
    store.ok("--store", ".", "init")
    store.memory("day", "Deploys go out on Tuesdays.")
    folder.write("src/app.py", "print()\n")
    folder.commit()
    folder.git("sparse-checkout", "set", "--cone", "src")
    before = folder.files()
    for where, words in ((folder, ["init"]), (Project(folder.root / "src"), ["search", "deploys"])):
        told = where.fails(*words)["message"]
        assert "outside this sparse checkout" in told
    assert folder.files() == before
    folder.git(*shlex.split(told.split("`")[1])[1:])
    assert folder.found("deploys") == ["day"]


def test_doctor_names_pages_that_are_left_out(project):
    project.write("concepts/a.md", "A page.\n")
    project.commit()
    project.git("sparse-checkout", "set", "--cone", "memories", "test-cases")
    assert project.ok("doctor")["checks"][0]["fix"] == "Run `git sparse-checkout add concepts`."
