import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_cli.text.shell import commands_in, required_words, runs

RUN = [
    "git push",
    "make && git push -u origin x",
    "make;git  push",
    "cd app\ngit push 2>&1 | tail",
    'A=1 B="x y" git push',
    "sudo -u ci env A=1 timeout 30s /usr/bin/git push",
    "if make; then git push; fi",
    "(git push)",
    "out=$(git push)",
    "git -C app --no-pager push",
    "git \\\n  push",
    "'git' \"push\"",
    "# it's time\ngit push",
    "git commit -m \"$(cat <<'EOF'\nIt's a 5\" disk\nEOF\n)\" && git push",
    "cat <<EOF > notes && git push\ntext\nEOF",
    r"C:\Git\git.exe push",
    'out="$(git push 2>&1)"',
    "bash -lc 'make && git push'",
    'eval "git push"',
    "/usr/bin/env git push",
    "xargs -I {} git push {}",
    'git commit -m "use <<EOF here"\ngit push',
    "echo $((1<<n))\ngit push",
    "git \\\r\n  push",
    "diff <(ls) a#b; git push",
    "case $x in a) git push;; esac",
    "ship() { git push; }",
    "> log git push",
    r"git commit -m $'it\'s' && git push",
    "function ship { git push; }",
    "mise exec node@20 -- git push",
    "make; and git push",
    'fish -c "git push"',
    'pwsh -NoProfile -Command "make; git push"',
    "cmd.exe /c git push",
    "git `\n  push",
    "$out = git push 2>&1",
    "try { git push } catch {}",
    "git commit -m @'\nIt's done\n'@; git push",
    "echo `date`\ngit push",
    "Git push",
]
NOT_RUN = [
    "",
    "git",
    "git pull",
    "git pushed",
    "legit push",
    "git stash push",
    "git commit -m push",
    'grep "git push" f',
    "echo git push",
    "echo 'a && git push'",
    'echo "a \\" ; git push"',
    "echo a \\; git push",
    "ls # && git push",
    "echo 'never closed; git push",
    "cat > notes <<'EOF'\ngit push\nEOF",
    "cat <<-END\n\tgit push\n\tEND\nls",
    "command -v git push",
    'cat <<< "a; git push"',
    "echo $(date) git push",
    "echo `date` git push",
    "echo '$(git push)'",
    'echo "\\$(git push)"',
    'git commit -m "$(echo "a; git push")"',
    "bash -c 'echo git push'",
    "words=(git push)",
    "cat <<A <<B\nx\nA\ngit push\nB",
    "git --no-pager stash push",
    "cat <<EOF\nEOF is a word\ngit push\nEOF",
    r"git commit -m $'it\'s; git push'",
    "git commit -m @'\nIt's\ngit push\n'@",
    'git commit -m @"\nA 5" disk\ngit push\n"@',
    "<#\ngit push\n#>",
    "echo '{ git push }'",
    "mise exec -- echo 'a; git push'",
    "cargo run -- git push",
]


@pytest.mark.parametrize("line", RUN + NOT_RUN)
def test_a_prefix_matches_only_what_is_run(line):
    assert runs(commands_in(line), "git push") == (line in RUN)


@pytest.mark.parametrize(
    ("prefix", "line", "matches"),
    [
        ("git push --force", "git push origin main --force", True),
        ("git push --force", "git push --force-with-lease", False),
        ("python -m pytest", "python -m pytest tests", True),
        ("./scripts/deploy.sh", "scripts/deploy.sh prod", True),
        ("scripts/deploy.sh", "./scripts/deploy.sh", True),
        ("sudo", "sudo ls", True),
        ("npm run 'e2e ui'", 'npm run "e2e ui"', True),
        ("A=1", "ls", False),
        ("pytest", "uv run --with x pytest -q", True),
        ("pytest", ".venv/bin/python -m pytest", True),
        ("pytest", "uv add pytest", False),
        ("prisma migrate", "npx -y prisma migrate dev", True),
        ("pytest", "python3.12 -u -m pytest", True),
        ("pytest", "py -m pytest", True),
        ("pytest", "python -m pip install pytest", False),
        ("pytest", "bash -c 'ls bin/pytest'", False),
        ("python3 manage.py migrate", "python manage.py migrate", True),
        ("scripts/deploy.sh", "bash -x scripts/deploy.sh", True),
        ("scripts/deploy.sh", "cat scripts/deploy.sh", False),
        ("npm test", "npm.cmd test", True),
        ("./gradlew build", r".\gradlew.bat build", True),
        ("Remove-Item", "remove-item x", True),
        ("rm -rf", "rm -f -r build", True),
        ("rm -rf", "rm -r build", False),
    ],
)
def test_other_prefixes(prefix, line, matches):
    assert runs(commands_in(line), prefix) == matches
    assert not matches or all(word in line.lower() for word in required_words(prefix))


@given(st.lists(st.text("ab \"'$();&|#>`\n", max_size=8), max_size=4))
def test_quoted_words_come_back_as_they_were(words):
    assert commands_in(shlex.join(["echo", *words])) == [["echo", *words]]
