import pytest

from tests.support.citing import match, state

RETRIES = "def retries():\n    attempts = 3\n    return attempts\n"


@pytest.mark.parametrize("rest", ["def timeout(): ...\n", None])
def test_a_definition_pasted_into_another_file_has_moved(cited, rest):
    cited.write("src/policy.py", "".join(f"a{n} = {n}\n" for n in range(30)) + RETRIES)
    cited.write("src/net.py", rest) if rest else (cited.root / "src/net.py").unlink()
    assert state(cited) == "moved"
    cited.commit()
    assert "stale" not in match(cited, "--at", "HEAD")
    cited.ok("maintain")
    [citation] = cited.load("memories/retries.json")["citations"]
    assert (citation["path"], citation["lines"]) == ("src/policy.py", "31-33")


def test_a_paste_is_found_after_the_cut_was_seen(cited):
    cited.write("src/net.py", "pass\n")
    assert state(cited) == "changed"
    cited.write("src/policy.py", RETRIES)
    cited.commit()
    assert state(cited) == "moved"


def test_a_change_in_its_new_file_is_seen(cited):
    cited.write("src/net.py", "pass\n")
    cited.write("src/policy.py", RETRIES)
    assert state(cited) == "moved"
    cited.write("src/policy.py", RETRIES.replace("3", "5"))
    assert state(cited) == "changed"


def test_a_copy_does_not_hide_a_change(cited, edit):
    cited.write("src/copy.py", RETRIES)
    edit("attempts = 3", "attempts = 5")
    assert state(cited) == "changed"


def test_an_old_twin_does_not_hide_a_removal(cited):
    cited.write("src/twin.py", RETRIES)
    cited.commit()
    cited.memory("retries", "Uploads are retried.", citations=["src/net.py::retries"])
    cited.ok("verify", "retries")
    cited.write("src/twin.py", f"import os\n{RETRIES}")
    cited.write("src/net.py", "pass\n")
    assert state(cited) == "changed"


@pytest.mark.parametrize(
    ("suffix", "text", "export"),
    [("ts", "const retries = 3;\n", "export "), ("rs", "fn retries() {}\n", "pub(crate) ")],
)
def test_a_definition_may_be_exported_as_it_moves(cited, suffix, text, export):
    cited.write(f"a.{suffix}", text)
    cited.ok("update", "retries", "--cite", f"a.{suffix}::retries")
    cited.commit()
    cited.write(f"a.{suffix}", "use(retries);\n")
    cited.write(f"b.{suffix}", export + text)
    assert state(cited) == "moved"
    cited.ok("maintain")
    assert state(cited) == "current"


def test_a_target_may_move_to_an_included_makefile(project):
    project.write("Makefile", "lint:\n\truff check\n")
    project.commit()
    project.ok("add", "Ruff is the linter.", "-q", "linter", "--cite", "Makefile::lint")
    project.write("Makefile", "include lint.mk\n")
    project.write("lint.mk", "lint:\n\truff check\n")
    assert project.ok("list", "--stale")["memories"] == []
