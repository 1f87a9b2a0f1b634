import os
import random
import subprocess
import sys

import pytest

from memory_cli.text import globs


@pytest.mark.parametrize(
    ("scope", "path", "expected"),
    [
        (["**/src/**/*.ts"], "packages/ui/src/x.ts", True),
        (["src/*.py"], "src/a/b.py", False),
        (["docs/**", "!docs/old/**"], "docs/old/a.md", False),
        (["docs/**", "!docs/old/**"], "docs/new/a.md", True),
        (["!docs/old/**", "docs/**"], "docs/old/a.md", True),
        (["./docs/"], "docs/a.md", True),
        (["./docs/"], "web/docs/a.md", False),
        (["app/[slug]/**"], "app/[slug]/page.tsx", True),
        ([globs.escape("app/[slug]")], "app/s/page.tsx", False),
        (["cafe\u0301*"], "caf\u00e9.md", True),
        (["", "!", "/", "a\\", "[z-a]"], "a", False),
        (["*a" * 30 + "b"], "a" * 80, False),
    ],
)
def test_matches(scope, path, expected):
    assert globs.matches(scope, path) == expected


def test_random_globs_agree_with_git(tmp_path):
    """But for `!` inside a folder that matched, where git does not look."""
    rng = random.Random(1)
    names = ["a", "b", "ab", "a.py", "b.ts"]
    parts = [*names, "*", "**", "*.py", "a*", "?", "[ab]", "[!a]*"]
    asked = {}
    for case in range(400):
        scope = [
            rng.choice(["", "", "!"])
            + rng.choice(["", "", "/"])
            + (body := "/".join(rng.choices(parts, k=rng.randint(1, 3))))
            + ("" if body.endswith("**") else rng.choice(["", "", "/"]))
            for _ in range(rng.randint(1, 3))
        ]
        (tmp_path / str(case)).mkdir()
        (tmp_path / str(case) / ".gitignore").write_text("\n".join(scope))
        for _ in range(20):
            path = "/".join(rng.choices(names, k=rng.randint(1, 4)))
            asked[f"{case}/{path}"] = scope, path
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    ignored = subprocess.run(
        ["git", "check-ignore", "--stdin"],
        cwd=tmp_path,
        input="\n".join(asked).encode(),
        capture_output=True,
        check=True,
    ).stdout.decode()
    by_git = set(ignored.split())
    for name, (scope, path) in asked.items():
        if globs.matches(scope, path) != (name in by_git):
            negations = [glob[1:] for glob in scope if glob.startswith("!")]
            assert name in by_git and "/" in path and globs.matches(negations, path), (scope, path)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (["docs/**", "!docs/old/**"], ["docs/old/**"], False),
        (["docs/**", "!docs/old/**"], ["docs/new/**"], True),
        (["test_*"], ["src/**"], True),
        (["docs"], ["web/docs/**"], True),
        (["web"], ["api"], False),
    ],
)
def test_may_overlap(first, second, expected):
    assert globs.may_overlap(first, second) == globs.may_overlap(second, first) == expected


@pytest.mark.parametrize(
    ("library", "flags"), [("pathspec", ["--path", "ui/src/x.ts"]), ("platformdirs", [])]
)
def test_a_second_search_does_not_load(project, library, flags):
    project.write("memory.config.json", {"format": 1, "pages": {"exclude": ["drafts/"]}})
    project.write("concepts/tabs.md", "# Tabs\n")
    project.memory("tabs", "Use tabs.", applies_to=["**/src/**/*.ts"])
    command = [sys.executable, "-X", "importtime", "-m", "memory_cli", "search", "tabs"]
    env = {key: value for key, value in os.environ.items() if key != "MEMORY_CLI_USER_STORE"}
    first, second = (
        subprocess.run(
            [*command, *flags],
            cwd=project.root,
            env=env,
            capture_output=True,
            text=True,
        )
        for _ in range(2)
    )
    assert "Use tabs." in second.stdout
    assert library in first.stderr and library not in second.stderr
