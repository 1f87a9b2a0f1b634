"""Citations as release 0.1 wrote them: a digest of the lines that it found, and no fingerprint."""

import shutil
from hashlib import sha256

import pytest

from memory_cli.citations.fingerprint import fingerprint_of
from tests.support.citing import state

LOOP = "def f():\n    for a in b:\n        g('a')\n        h()\n"
HEREDOC = "def f\n  g(<<E)\ntext\nE\n  1\nend\n"


def cite(repo, path, text, last, **more):
    digest = sha256(" ".join("\n".join(text.split("\n")[:last]).split()).encode()).hexdigest()
    citation = {"path": path, "symbol": "f", "lines": f"1-{last}", "digest": digest}
    citation["commit"] = repo.git("rev-parse", "HEAD")
    repo.memory("retries", "Uploads are retried.", citations=[citation | more])
    repo.commit()


@pytest.mark.parametrize("committed_first", [True, False])
@pytest.mark.parametrize(
    ("path", "text", "last", "old", "new", "expected"),
    [
        ("a.py", LOOP, 4, "'", '"', "current"),
        ("a.py", LOOP, 4, "        h", "    h", "changed"),
        ("a.rb", HEREDOC, 2, "end\n", "end\ng\n", "current"),
        ("a.rb", HEREDOC, 2, "1", "2", "changed"),
    ],
)
def test_syntax_is_compared_where_git_has_the_old_text(
    cited, committed_first, path, text, last, old, new, expected
):
    cited.write(path, text)
    if committed_first:
        cited.commit()
    cite(cited, path, text, last)
    cited.write(path, text.replace(old, new))
    assert state(cited) == expected
    assert not cited.git("status", "--porcelain", "memories")


def test_the_digest_decides_where_git_lacks_it(cited):
    cite(cited, "a.rb", HEREDOC, 2)
    cited.write("a.rb", HEREDOC)
    assert state(cited) == "current"
    cited.write("a.rb", HEREDOC.replace("g(", "h("))
    assert state(cited) == "changed"


def test_a_fingerprint_of_other_text_is_passed_over(cited):
    """Release 0.1 keeps the key when it anchors anew."""
    [earlier] = cited.load("memories/retries.json")["citations"]
    cited.write("a.py", LOOP)
    cite(cited, "a.py", LOOP, 4, fingerprint=earlier["fingerprint"])
    assert state(cited) == "current"


@pytest.mark.parametrize(
    ("in_git", "old", "new", "expected"),
    [
        (True, "'", '"', "current"),
        (True, "        h", "    h", "changed"),
        (False, "h()\n", "h()\ng = 1\n", "current"),
        (False, "        h", "    h", "changed"),
    ],
)
def test_a_fingerprint_of_another_grammar_raises_no_false_alarm(cited, in_git, old, new, expected):
    cited.write("a.py", LOOP)
    if in_git:
        cited.commit()
    cited.ok("update", "retries", "--cite", "a.py::f")
    [citation] = cited.load("memories/retries.json")["citations"]
    citation["fingerprint"] = str(fingerprint_of(citation)._replace(syntax="0" * 16))
    cited.memory("retries", "Uploads are retried.", citations=[citation])
    shutil.rmtree(cited.root / ".git/memory-cli")  # As in another clone.
    cited.write("a.py", LOOP.replace(old, new))
    assert state(cited) == expected
