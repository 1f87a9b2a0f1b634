import pytest

from tests.project import warning_codes

ADD = ("add", "Secrets rotate monthly.", "--id", "secret-rotation", "-q", "when do secrets rotate")


def git_check(project):
    return next(check for check in project.ok("doctor")["checks"] if check["name"] == "git")


def test_add_validate_and_doctor_name_the_rule_until_the_files_are_tracked(project):
    project.write(".gitignore", "*.log\n*secret*\n")
    added = project.ok(*ADD)["warnings"]
    for told in (*added, *project.ok("validate")["problems"]):
        assert (told["code"], told["path"]) == ("ignored_file", "memories/secret-rotation.json")
        assert "1 more file, so they will not be shared" in told["message"]
    assert "`*secret*` (.gitignore:2)" in added[0]["message"]
    project.fails("validate", "--strict")
    assert "will not be shared" in git_check(project)["message"]
    project.git("add", "-f", ".")
    assert warning_codes(project.ok("update", "secret-rotation", "--priority", "61")) == []
    assert (project.ok("validate")["problems"], git_check(project)["status"]) == ([], "ok")


@pytest.mark.parametrize("writer", ["ingest", "mv", "import"])
def test_every_writer_warns(project, tmp_path, writer):
    project.write(".gitignore", "build/\n*helm*\n")
    project.write("concepts/a.md", "How to compile.\n")
    project.write(tmp_path / "wiki/build/b.md", "How to link.\n")
    project.write("AGENTS.md", "- Roll a release back with helm.\n")
    words = {
        "ingest": ["--dir", tmp_path / "wiki"],
        "mv": ["concepts/a", "concepts/build/a"],
        "import": ["AGENTS.md"],
    }
    assert "ignored_file" in warning_codes(project.ok(writer, *words[writer]))


def test_an_exception_to_the_rule_and_the_setting_silence_it(project):
    project.write(".gitignore", "*secret*\n!*.json\n")
    assert warning_codes(project.ok(*ADD, "--dry-run")) == []
    project.write(".gitignore", "*secret*\n")
    project.configure(validate={"severity": {"ignored_file": "off"}})
    assert warning_codes(project.ok(*ADD)) == []
