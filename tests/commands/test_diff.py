import pytest
from markdown_it import MarkdownIt

from tests.support.diffs import DEPLOY


def test_markdown_puts_rules_and_profile_first_and_keeps_text_as_text(base):
    awkward = "See `a` ![x](x.png) <!-- @team\n# [link](y) ``` <b>"
    base.memory("awkward", awkward)
    base.memory("rule", "Never push to main. " + "Really. " * 60 + "The end.", pinned=True)
    base.write("profile/USER.md", "- Likes tea.\n")
    base.edit(DEPLOY, content="Production deploys go out on Fridays.")
    run = base.run("diff", "--format", "markdown")
    assert run.code == 1
    headings = [line.split()[1] for line in run.out.splitlines() if line.startswith("### ")]
    assert headings[:3] == ["Rules", "Profile", "Broken"]
    assert "The end." in run.out
    inline = [child for token in MarkdownIt().parse(run.out) for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "code_inline"}
    assert " ".join(awkward.split()) in [child.content for child in inline]


@pytest.mark.parametrize(
    "text",
    [
        "Ask @team",
        "See #12",
        "See www.example.com",
        "See https://example.com",
        "Go :ship:",
        "A _b_",
    ],
)
def test_what_github_would_link_or_style_is_set_as_code(base, text):
    base.memory("marked", text)
    base.memory("plain", "Set max_rank to 5, don't guess.")
    comment = base.run("diff", "--format", "markdown").out
    assert f"- `marked`: `{text}`\n- `plain`: Set max_rank to 5, don't guess.\n" in comment


def test_long_lists_are_cut_but_never_a_rule(base):
    for number in range(250):
        base.write(f"concepts/p{number}.md", f"# {number} {'word ' * 70}\n")
    base.memory("zz-rule", "Never push to main.", pinned=True)
    result = base.ok("diff")
    assert (len(result["added"]), result["omitted"]) == (100, 151)
    assert result["added"][0]["id"] == "zz-rule"
    assert len(base.ok("diff", "--all")["added"]) == 251
    comment = base.run("diff", "--all", "--format", "markdown").out
    assert len(comment) < 65_536
    assert "more: run" in comment


@pytest.mark.parametrize(
    ("citations", "shown"),
    [
        ([{"path": "a.py", "symbol": "f", "digest": "b" * 64}], "a.py::f (anchored anew)"),
        ([{"path": "b.py", "lines": "3-4"}, "c.py"], "a.py::f → b.py:3-4, c.py"),
        ([], "a.py::f → not set"),
        ([{"file": 1}], 'a.py::f → [{"file": 1}]'),
    ],
)
def test_citations_are_shown_as_they_are_typed(repo, citations, shown):
    repo.memory("m", "A fact.", citations=[{"path": "a.py", "symbol": "f", "digest": "a" * 64}])
    repo.commit()
    repo.edit("memories/m.json", citations=citations)
    assert f"citations: {shown}\n" in repo.text("diff")
