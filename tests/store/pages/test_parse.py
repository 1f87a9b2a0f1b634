import codecs

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memory_cli.store.pages.anchors import Anchors
from memory_cli.store.pages.body import SECTION_CHARS
from memory_cli.store.pages.parse import frontmatter_values, parse_page


def parse(text):
    return parse_page("concepts/p.md", "p", text if isinstance(text, bytes) else text.encode())


def page(text):
    entry, notices = parse(text)
    assert notices == []
    return entry


def targets(text):
    return [link["target"] for link in page(text).links]


def test_values_stay_as_typed():
    typed = {"country": "NO", "version": "3.10", "mode": "0755", "at": "12:30", "day": "2026-03-01"}
    lines = "".join(f"{key}: {value}\n" for key, value in typed.items())
    assert frontmatter_values(f"---\n# a comment\n{lines}---\n".encode()) == typed


@pytest.mark.parametrize(
    ("frontmatter", "line", "advice"),
    [
        ("tags: a\ntitle: Fix: retry on timeout\nmore: x", 3, "Quote the value"),
        ("title: @here\nmore: x", 2, "Quote the value"),
        ('title: "open\nmore: x\nand: y', 2, "Quote the value"),
        ("related: [[a]], [[b]]", 2, "Quote the value"),
        ("tags:\n\t- a", 3, "not tabs"),
        ("title: a\ntitle: b", 3, "twice"),
        ("a: b\ntitle: *bold*", 3, "uote"),
        ("a: b\nc: \x07", 3, "character"),
        ("a: " + "[" * 100_000, 2, "nest"),
        ("a: " + "[" * 100 + "]" * 100, 2, "nested deeper"),
        ("a:\n" + "- " * 100_000, 3, "nested deeper"),
        ("a: &a [*a]", 2, "not defined"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_broken_frontmatter_names_its_line_and_leaves_the_body(frontmatter, line, advice):
    entry, [notice] = parse(f"---\n{frontmatter}\n---\nThe body.\n")
    assert (notice.code, notice.line) == ("parse_failure", line)
    assert advice in notice.message
    assert entry.content == "The body.\n"


def test_aliases_expand_only_so_far():
    assert page("---\nall: &all [a, b]\ntags: *all\n---\n").tags == ["a", "b"]
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 12)]
    _, [notice] = parse("\n".join(["---", "l0: &l0 x", *levels, "---", "Body"]))
    assert "too large" in notice.message


@pytest.mark.parametrize(
    "text",
    [
        "- a\n" * 500_000,
        ">" * 60 + " a\n" + "lazy\n" * 20_000,
        "|a" * 1000 + "\n" + "|-" * 1000 + "\n" + "|a\n" * 60,
        "[[a]]" * 400_000,
    ],
    ids=["bullets", "lines in nested quotes", "table cells", "links"],
)
def test_markdown_that_would_take_long_is_refused(text):
    entry, [notice] = parse(text)
    assert (entry, notice.code) == (None, "parse_failure")
    assert "too many" in notice.message


def test_a_definition_is_given_up_after_some_lines():
    def defined(lines):
        return targets("[t]\n\n[t]: a.md '" + "title\n" * lines + "end'\n")

    assert (defined(3), defined(100)) == (["a.md"], [])


def test_prose_is_read_up_to_the_size_limit():
    paragraph = "Deploys go out on Tuesdays, after [the review](review.md).\n" * 4 + "\n"
    assert len(page(paragraph * 8000).links) == 32_000


def test_unclosed_frontmatter_is_reported_and_searchable():
    entry, [notice] = parse("---\ntitle: T\n\nThe body.")
    assert "never closed" in notice.message
    assert "The body." in entry.content


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_mark_and_line_end(newline, encoding):
    entry = page("---\ntitle: Café\n---\n# H\n\n[[x]]\n".replace("\n", newline).encode(encoding))
    assert (entry.title, entry.content, entry.links[0]["line"]) == ("Café", "# H\n\n[[x]]\n", 6)


def test_a_code_page_is_refused_by_name():
    entry, [notice] = parse("Café".encode("cp1252"))
    assert entry is None
    assert "Windows-1252" in notice.message


@pytest.mark.parametrize(
    ("typed", "tags"),
    [("a, b", "ab"), ("a", "a"), ("", ""), ("null", ""), ("[a, b]", "ab"), ('"#a #b"', "ab")],
)
def test_tags(typed, tags):
    assert page(f"---\ntags: {typed}\n---\n").tags == list(tags)


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("---\ncontent: a\nhandler: b\n---\nBody", "Body"),
        ("---\ntitle: T\n---\nOne\n\n---\n\nTwo", "One\n\n---\n\nTwo"),
        ("---\n---\nBody", "Body"),
        ("---\ncreated: {{date}}\ntitle: {{title}}\n---\nBody", "Body"),
        ("One\n\n---\n\nTwo\n\n---\nThree", None),
        ("---\n\nA rule came first.\n\n---\nMore", None),
        ("---\n\n# A slide\n\n---\nMore", None),
    ],
)
def test_what_is_body(text, body):
    assert page(text).content == (body or text)


def test_status_and_priority_of_another_meaning_are_ignored():
    theirs = page("---\nstatus: draft\npriority: high\n---\n")
    ours = page("---\nstatus: retired\npriority: 90\n---\n")
    assert (theirs.status, theirs.priority) == ("active", 60)
    assert (ours.status, ours.priority) == ("retired", 90)


@pytest.mark.parametrize(
    "text",
    [
        "`[[x]]` and ``a ` [[x]] [t](x.md)``",
        "```\n[[x]]\n```",
        "- item\n\n  ~~~sh\n  if [[ -f x ]]; then :; fi\n  ~~~",
        "> ```\n> [[x]]\n> ```",
        "Text\n\n    [[x]]",
        "<!-- [[x]]\n\n[[y]] -->",
        "a <code>[[x]]</code> $$ [[1]] $$",
        "\\[[x]] \\[t](x.md)",
        "[t](https://example.com/x.md) [m](mailto:a@example.com) [s]({{ site.url }}/x)",
        "[unused]: x.md",
        "Claim.[^1]\n\n[^1]: Smith",
        "---\nmatrix: [[1, 2]]\n# [[x]]\nlinks: [https://example.com]\n---",
    ],
)
def test_not_links(text):
    assert targets(text) == []


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("[[a b|label]]", "a b"),
        ("![[a#Heading]]", "a"),
        ("| h |\n|---|\n| [[a\\|label]] |", "a"),
        ("| h | i |\n|---|---|\n| ` | x |\n| [[a|label]] ` |", "a"),
        ("[[#Heading]]", ""),
        ("[t](my%20page.md#h 'Title')", "my page.md"),
        ("[t](<my page.md>)", "my page.md"),
        ("[`code]`](a_(1).md)", "a_(1).md"),
        ("[[1]](a.md)", "a.md"),
        ("[t][Ref]\n\n[ref]:\n  a.md", "a.md"),
        ("Claim.[^1]\n\n[^1]: [[a]]", "a"),
        ("a stray ` and [[a]]", "a"),
        ("---\nrelated: [[a]]\n---", "a"),
        ('---\nrelated: "[[a]]"\n---', "a"),
        ("---\nup:\n  - [[a, b|label]]\n---", "a, b"),
        ("---\nedges: [[a]]\n---", "a"),
    ],
)
def test_links(text, target):
    assert targets(text) == [target]


def test_declared_edges():
    text = "---\nedges:\n- a\n- {to: b, relation: caused, note: n}\n"
    text += "links:\n- c — why\n- d - so\n---\n"
    assert [(k["target"], k["relation"], k.get("note"), k["line"]) for k in page(text).links] == [
        ("a", "related", None, 3),
        ("b", "caused", "n", 4),
        ("c", "related", "why", 6),
        ("d", "related", "so", 7),
    ]


def test_an_unknown_relation_is_a_schema_fault():
    _, [notice] = parse("---\ntitle: T\nedges: [{to: a, relation: likes}]\n---\n")
    assert (notice.code, notice.line) == ("schema", 3)


def test_sections():
    entry = page("---\na: b\n---\nIntro\n\n# Title\n## One\n```\n## Not\n```\nTwo\n---\ntext\n")
    assert [(s["heading"], s["line"]) for s in entry.sections] == [("", 4), ("One", 7), ("Two", 11)]
    assert entry.title == "Title"


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_a_long_section_is_cut_and_keeps_every_word(gap):
    words = [f"word{number}" for number in range(2000)]
    text = "# Long\n" + gap.join(words)
    sections = page(text).sections
    assert " ".join(section["text"] for section in sections).split() == ["#", "Long", *words]
    for section in sections:
        assert len(section["text"]) <= SECTION_CHARS
        assert section["heading"] == "Long"
        assert section["text"].split()[0] in text.split("\n")[section["line"] - 1].split()


def test_conflict_markers_count_outside_code():
    conflict = "<<<<<<< HEAD\nMonday\n=======\nFriday\n>>>>>>> other\n"
    assert [(n.code, n.line) for n in parse(f"A\n{conflict}").notices] == [("conflict_markers", 2)]
    assert parse(f"```\n{conflict}```\n").notices == []


def test_anchors():
    anchors = Anchors(page("# A\n## Set up `x`!\n## B\n## B\n## [C](c.md) {#own}\n```\n# D\n```"))
    for anchor in ("Set up x", "set-up-x", "b-1", "c", "own", "A#B", "^block"):
        assert anchors.has(anchor), anchor
    for anchor in ("D", "b-2", "A#Z"):
        assert not anchors.has(anchor), anchor


PIECES = [
    *("---\n", "\n", "\r\n", "\r", " ", "  ", "\t", "- ", "> ", "# ", "```", "`", "|", "\\", "[["),
    *(
        "]]",
        "[",
        "]",
        "(",
        ")",
        "<",
        ">",
        "{",
        "}",
        ":",
        ": ",
        ",",
        "&a ",
        "*a",
        "!",
        '"',
        "'",
        "?",
    ),
    *(
        "edges",
        "links",
        "to",
        "tags",
        "é",
        "\0",
        "\x85",
        "\u2028",
        "\ufeff",
        "%",
        "#",
        "<!--",
        "$$",
    ),
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=30), st.lists(st.sampled_from(PIECES)))
@example(['"\\UFFFFFFFF"'], [])
@example(['"\\ud800"'], [])
def test_any_text_gives_a_page(front, body):
    text = f"---\nedges: {''.join(front)}\n---\n{''.join(body)}"
    entry, notices = parse(text)
    assert entry.sections
    lines = len(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"))
    for line in [*(n.line for n in notices), *(link["line"] for link in entry.links)]:
        assert 1 <= line <= lines


@settings(max_examples=200)
@given(st.sampled_from([b"", codecs.BOM_UTF8, codecs.BOM_UTF16_BE, b"---\n"]), st.binary())
def test_any_bytes_give_a_page_or_a_reason(start, data):
    entry, notices = parse(start + data)
    assert entry or notices


MARKDOWN = ["[t](a.md)", '![t](<b.md> "c")', "`", "``", "\n", "\n\n", " x ", "\n> ", "\n- ", "\\"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*MARKDOWN, "\n```\n", "\n    ", "\n# ", "*", ")"]), max_size=14))
def test_markdown_links_are_those_that_commonmark_finds(pieces):
    text = "Start\n\n" + "".join(pieces)
    inline = [child for token in MarkdownIt().parse(text) for child in token.children or []]
    assert targets(text) == [t.attrs.get("href") or t.attrs["src"] for t in inline if t.attrs]
