"""`setup git` with the real husky, lefthook and pre-commit."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.project import warning_codes
from tests.support.guarded import BROKEN, GOOD, commit, is_refused, stage

pytestmark = pytest.mark.posix
CONFIGS = {
    "husky": {".husky/pre-commit": "echo theirs\n"},
    "lefthook": {
        "lefthook.yml": "# Ours\npre-commit:\n  jobs:\n    - run: echo theirs  # first\n\n# End\n"
    },
    "pre-commit": {
        ".pre-commit-config.yaml": "repos:\n-   repo: local\n    hooks:\n"
        "    -   {id: a, name: theirs, entry: 'true', language: system, always_run: true}\n"
        "\n# End\nfail_fast: false\n"
    },
}
# What the first release put at the top of whichever script git runs.
RELEASED_BLOCK = """# >>> memory-cli '.'
if command -v memory-cli >/dev/null 2>&1; then
  memory-cli hook pre-commit --store=. || [ $? -eq 2 ] || exit 1
fi
# <<< memory-cli
"""


def install(project, manager, *flags):
    command = [sys.executable, "-m", "pre_commit", "install"]
    if manager != "pre-commit":
        if not os.environ.get("HOOK_MANAGERS_DIR") and not os.environ.get("CI"):
            pytest.skip("set HOOK_MANAGERS_DIR to a folder in which npm has installed " + manager)
        program = Path(os.environ["HOOK_MANAGERS_DIR"], "node_modules/.bin", manager)
        command = [program] if manager == "husky" else [program, "install"]
    subprocess.run([*command, *flags], cwd=project.root, check=True, capture_output=True)


@pytest.fixture(params=CONFIGS)
def manager(request, project):
    for path, text in CONFIGS[request.param].items():
        project.write(path, text)
    project.write("concepts/a.md", "See [[b]].\n")
    project.write("concepts/b.md", GOOD)
    project.commit()
    return request.param


def diagnosis(project):
    return next(check for check in project.ok("doctor")["checks"] if check["name"] == "hooks")


def complaints(project):
    """How often the check objects to a commit that only deletes a page."""
    project.git("rm", "-q", "concepts/b.md")
    done = commit(project)
    assert is_refused(done) == ("dangling_link" in done.stdout + done.stderr)
    project.git("checkout", "HEAD" if done.returncode else "HEAD~", "--", "concepts/b.md")
    return (done.stdout + done.stderr).count("dangling_link")


@pytest.mark.parametrize("manager_first", [True, False])
def test_the_check_outlives_the_managers_install(project, manager, manager_first):
    if manager_first:
        install(project, manager)
    shared = project.git("rev-parse", "HEAD^{tree}")
    assert project.ok("setup", "git", "--dry-run")["status"] == "installed"
    assert project.git("status", "--porcelain") == ""
    assert project.ok("setup", "git", "--commit")["commit"]
    assert project.git("status", "--porcelain") == ""
    assert project.ok("setup", "git")["status"] == "unchanged"
    for _ in range(2):
        assert (complaints(project), diagnosis(project)["status"]) == (1, "ok")
        install(project, manager)
    assert (complaints(project), diagnosis(project)["status"]) == (1, "ok")
    project.ok("setup", "git", "--remove", "--commit")
    assert project.git("rev-parse", "HEAD^{tree}") == shared
    assert not any("memory-cli" in f.read_text() for f in project.root.glob(".git/hooks/pre-*"))
    assert (complaints(project), diagnosis(project)["status"]) == (0, "warning")
    assert "memory-cli" not in project.read(".git/config")
    assert not warning_codes(project.ok("validate"))


@pytest.mark.parametrize("manager", CONFIGS)
def test_a_manager_that_is_adopted_later_does_not_drop_the_check_unnoticed(project, manager):
    project.write("concepts/a.md", "See [[b]].\n")
    project.write("concepts/b.md", GOOD)
    project.write("package.json", {})
    project.ok("setup", "git")
    for path, text in CONFIGS[manager].items():
        project.write(path, text)
    project.commit()
    assert diagnosis(project)["status"] == ("ok" if manager == "pre-commit" else "warning")
    install(project, manager, "init" if manager == "husky" else "-f")
    assert f"{manager} has replaced the hook" in diagnosis(project)["message"]
    for command in (["validate"], ["add", "Deploys go out on Tuesdays.", "--untested"]):
        assert "hook_manager" in warning_codes(project.ok(*command))
    project.ok("setup", "git")
    project.git("add", "-A")
    project.git("commit", "-qm", "Adopt", "--no-verify")
    assert (complaints(project), diagnosis(project)["status"]) == (1, "ok")
    assert not warning_codes(project.ok("validate"))


def test_a_merge_is_checked_and_the_managers_own_hooks_still_run(project, manager):
    install(project, manager)
    project.ok("setup", "git", "--commit")
    install(project, manager)
    project.git("switch", "-qc", "side")
    stage(project, "concepts/c.md", "See [[a]].\n")
    done = commit(project)
    assert (done.returncode, "theirs" in done.stdout + done.stderr) == (0, True)
    project.git("switch", "-q", "main")
    project.git("rm", "-q", "concepts/a.md")
    assert not is_refused(commit(project))
    assert is_refused(project.git("merge", "--no-edit", "side", check=False))


def test_the_first_releases_block_moves_to_the_config(project, manager):
    project.ok("setup", "git", "--local")
    project.ok("setup", "git", "--local", "--remove")
    install(project, manager)
    folder = project.root / project.git("rev-parse", "--git-path", "hooks")
    for hook in (folder / "pre-commit", folder / "pre-merge-commit"):
        first, _, rest = (hook.read_text() if hook.exists() else "#!/bin/sh\n").partition("\n")
        project.write(hook, f"{first}\n{RELEASED_BLOCK}{rest}").chmod(0o755)
    project.git("config", "merge.memory-cli.driver", "true")
    assert f"next install of {manager}" in diagnosis(project)["message"]
    project.ok("setup", "git", "--commit")
    assert complaints(project) == 1
    install(project, manager)
    assert (complaints(project), diagnosis(project)["status"]) == (1, "ok")


def test_local_changes_nothing_that_is_shared(project, manager):
    install(project, manager)
    warned = warning_codes(project.ok("setup", "git", "--local"))
    assert project.git("status", "--porcelain") == ""
    assert complaints(project) == 1
    install(project, manager)
    # husky has no configuration for one clone.
    lasts = manager != "husky"
    assert (diagnosis(project)["status"] == "ok", not warned) == (lasts, lasts)
    project.ok("setup", "git", "--local", "--remove")
    assert (project.git("status", "--porcelain"), complaints(project)) == ("", 0)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "lefthook.yml",
            "pre-commit:\r\n  commands:\r\n    a:\r\n      run: |\r\n        true\r\n",
        ),
        ("lefthook.yml", "# Only a comment\n"),
        (".lefthook.yaml", "pre-push: &all\n  commands:\n    a: {run: 'true'}\ncolors: false"),
        ("lefthook.toml", "# Ours\n[pre-commit.commands.a]\nrun = 'true'\n"),
        ("lefthook.json", '{\n  "colors": false\n}\n'),
        (".pre-commit-config.yaml", "repos: []  # none yet\n"),
    ],
)
def test_a_config_in_another_style_comes_back_as_it_was(project, path, text):
    project.write(path, text)
    assert "hook_manager" not in warning_codes(project.ok("setup", "git", "--commit"))
    install(project, "lefthook" if "lefthook" in path else "pre-commit", "-f")
    stage(project, "concepts/a.md", BROKEN)
    assert is_refused(commit(project))
    project.ok("setup", "git", "--remove")
    assert project.read(path).rstrip("\n") == text.rstrip("\n")


@pytest.mark.parametrize("text", ["pre-commit: {commands: {a: {run: x}}}\n", "a: [\n"])
def test_a_config_that_cannot_be_edited_is_left_alone(project, text):
    project.write("lefthook.yml", text)
    told = project.ok("setup", "git")["warnings"][0]["message"]
    assert "memory-cli hook pre-commit" in told
    assert project.read("lefthook.yml").startswith(text)
    stage(project, "concepts/a.md", BROKEN)
    assert is_refused(commit(project))
