"""The examples in the docs run, their links lead somewhere, and the command reference is current.

Each `$ ` line of a page's console blocks runs in bash, in one new repository. It must exit 0, or as
its `# exit N` says, and print the lines below it, in which `...` stands for anything.
"""

import os
import re
import subprocess
import sys

import pytest

from docs.generate import reference
from tests.project import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def examples(page):
    """Each command, with its continuation lines or here-document, and what it should print."""
    for block in blocks(page, "console"):
        for example in re.split(r"(?m)^\$ ", block)[1:]:
            whole = r"[^\n]*<<-?'?(\w+)'?[^\n]*\n(?s:.*?)^\1\n|(?:[^\n]*\\\n)*[^\n]*\n"
            command = re.match(whole, example, re.MULTILINE)[0]
            yield command, example[len(command) :]


def matches(shown, printed):
    def tidy(text):
        return "".join(f"{' '.join(line.split())}\n" for line in text.splitlines() if line.strip())

    lines = tidy(shown).splitlines()
    pattern = "".join(
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in lines
    )
    return not lines or re.fullmatch(pattern, tidy(printed))


def test_matching_is_strict_outside_the_dots():
    assert matches("a ... c\n...\nz", "a b c\nx\ny\nz\n")
    assert not matches("a c", "a c\nmore\n")


@pytest.mark.posix
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_console_examples(page, folder):
    folder.git("init", "-q")
    for command, shown in examples(page):
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=folder.root,
            env={**os.environ, "MEMORY_CLI_OUTPUT": "text"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        code = re.search(r"# exit (\d)$", command, re.MULTILINE)
        assert done.returncode == (int(code[1]) if code else 0), f"{command}{done.stdout}"
        assert matches(shown, done.stdout), f"{command}printed:\n{done.stdout}not:\n{shown}"


def test_python_examples(folder):
    program = "\n".join(blocks(ROOT / "docs/python.md", "python"))
    done = subprocess.run([sys.executable, "-c", program], cwd=folder.root, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def anchors(page):
    """The ids that GitHub gives a page's headings."""
    text = re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", text)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_command_reference_is_current():
    written = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert written == reference(), "run: python docs/generate.py"
