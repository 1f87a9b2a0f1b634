import pytest

CODE = "def retry_policy(tries):\n    return 2**tries\n"
TEXT = "Call `retry_policy()` as scripts/gen.sh does, after `make clients`, in `app/`."


@pytest.fixture
def noted(project):
    project.write("scripts/gen.sh", "#!/bin/sh\n")
    project.write("app/net.py", CODE)
    project.write("app/use.py", "from lib import use_effect\nuse_effect()\nretry_policy(1)\n")
    project.write("Makefile", "clients:\n\tbuf generate\n")
    project.ok("add", TEXT, "--id", "retry", "--query", "retry policy")
    project.commit()
    return project


def reason(project):
    return project.ok("search", "retry policy")["matches"][0].get("stale_reason")


def test_add_notes_what_the_repository_has_and_update_notes_it_anew(noted):
    assert noted.load("memories/retry.json")["references"] == [
        "app/net.py::retry_policy",
        "scripts/gen.sh",
        "Makefile::make clients",
        "app",
    ]
    text = "The retry policy: use_effect() on GitHub, in dist/x.js. Do not use scripts/gen.sh."
    noted.ok("update", "retry", "--content", text)
    assert "references" not in noted.load("memories/retry.json")


def test_import_notes_paths_from_the_folder_of_the_file(noted):
    noted.write("net.py", "pass\n")
    noted.write("app/AGENTS.md", "- Timeouts are set in `net.py`.\n- Backoff is `retry_policy`.\n")
    ids = [result["id"] for result in noted.ok("import", "app/AGENTS.md")["results"]]
    notes = [noted.load(f"memories/{name}.json")["references"] for name in ids]
    assert notes == [["app/net.py"], ["app/net.py::retry_policy"]]


def test_an_edit_or_a_move_is_not_stale(noted):
    noted.write("scripts/gen.sh", "#!/bin/bash\nexit\n")
    noted.write("Makefile", "clients: lint\n\tprotoc\n")
    noted.write("app/net.py", "pass\n")
    noted.write("app/use.py", "pass\n")
    noted.write("app/backoff.py", CODE)
    assert reason(noted) is None


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["rm", "scripts/gen.sh"], "it names scripts/gen.sh, which is gone"),
        (["mv", "scripts/gen.sh", "gen.sh"], "it names scripts/gen.sh, which is now gen.sh"),
        (["rm", "Makefile"], "it names make clients, which is gone from Makefile"),
        (["rm", "-r", "app"], "it names retry_policy, which is gone from app/net.py"),
    ],
)
def test_what_is_gone_makes_it_stale_until_it_is_confirmed(noted, words, expected):
    noted.git(*words)
    assert expected in noted.run("hook", "pre-commit").err
    noted.commit()
    assert reason(noted).startswith(expected)
    assert noted.run("diff", "HEAD^", "HEAD", "--fail-on", "stale").code == 1
    noted.ok("verify", "retry", "--confirm")
    assert reason(noted) is None


def test_search_by_path_finds_it(noted):
    assert noted.found("", "--path", "app/net.py") == ["retry"]
    assert noted.found("retry", "--path", "scripts") == ["retry"]
    assert noted.found("", "--path", "app/use.py") == []


def test_new_content_lifts_the_flag_only_if_it_drops_what_is_gone(noted):
    noted.git("rm", "scripts/gen.sh")
    noted.commit()
    noted.run("maintain")
    assert "scripts/gen.sh" in noted.load("memories/retry.json")["needs_review"]
    noted.ok("update", "retry", "--content", "The retry policy is in scripts/gen.sh.")
    assert reason(noted) == "it names scripts/gen.sh, which is gone"
    noted.ok("update", "retry", "--content", "The retry policy is in app/net.py.")
    assert reason(noted) is None
    assert "needs_review" not in noted.load("memories/retry.json")


def test_a_rename_that_audit_applies_leaves_it_current(noted):
    noted.git("mv", "scripts/gen.sh", "scripts/generate.sh")
    noted.commit()
    noted.ok("audit", "--fix")
    assert noted.load("memories/retry.json")["content"] == TEXT.replace("gen.sh", "generate.sh")
    assert reason(noted) is None


def test_a_folder_in_plain_words_is_noted_and_a_route_is_not(noted):
    noted.write("app/pages/chat.py", "pass\n")
    noted.ok(
        "update", "retry", "--content", "The retry policy in app/pages serves /scripts to all."
    )
    assert noted.load("memories/retry.json")["references"] == ["app/pages"]


def test_a_commit_warns_once_of_a_memory_and_a_block_gives_its_reason_once(noted):
    noted.git("rm", "scripts/gen.sh", "Makefile")
    assert noted.run("hook", "pre-commit").err.count("may be stale") == 1
    noted.ok("maintain")
    assert noted.ok("context", "retry policy")["text"].count("it names scripts/gen.sh") == 1
