import codecs

import pytest

USER = "profile/USER.md"


def test_add_replace_remove_and_show(project):
    project.memory("a", "A fact.")
    assert project.ok("profile", "add", "Prefers\ntabs.")["ok"]
    assert project.ok("profile", "add", "prefers tabs")["status"] == "unchanged"
    project.ok("profile", "add", "Lives in Oslo.")
    project.ok("profile", "add", "Answers briefly.", "--of", "assistant")
    assert (
        project.ok("profile", "replace", "oslo", "Lives in Rome.")["previous"] == "Lives in Oslo."
    )
    project.ok("profile", "remove", "tabs")
    project.ok("profile", "remove", "Rome", "--dry-run")
    shown = project.ok("profile", "show")
    assert shown["user"] == {
        "path": USER,
        "lines": ["Lives in Rome."],
        "chars": 16,
        "max_chars": 2000,
    }
    assert shown["assistant"]["lines"] == ["Answers briefly."]
    assert shown["counts"]["memories"] == 1
    assert "[#-------------------] 16 of 2,000 characters" in project.text("profile")


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (("add", "x" * 100), "over_budget"),
        (("replace", "tea", "x" * 100), "over_budget"),
        (("remove", "Likes"), "ambiguous"),
        (("replace", "juice", "Likes milk."), "not_found"),
        (("add", "postgres://app:s3cr3tpw9@db/x"), "secret"),
    ],
)
def test_a_refusal_changes_nothing(project, words, reason):
    project.configure(profile={"max_chars": 100})
    project.write(USER, "- Likes tea.\n- Likes coffee.\n")
    before = project.files()
    refusal = project.fails("profile", *words)
    assert (refusal["ok"], refusal["reason"]) == (False, reason)
    assert project.files() == before


def test_a_file_over_the_cap_can_shrink_and_an_exact_line_can_be_picked(project):
    project.configure(profile={"max_chars": 5})
    project.write(USER, "- Likes tea\n- Likes tea with milk\n")
    project.ok("profile", "remove", "Likes tea")
    assert project.read(USER) == "- Likes tea with milk\n"


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")],
)
def test_the_rest_of_the_file_stays_as_it_was(project, mark, encoding):
    file = project.write(USER, mark + "# Me\r\n\r\n*  Zoë\r\nplain".encode(encoding))
    project.ok("profile", "replace", "zoe", "Zoë K")
    project.ok("profile", "add", "new")
    assert file.read_bytes() == mark + "# Me\r\n\r\n*  Zoë K\r\nplain\r\n- new\r\n".encode(encoding)
