import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_cli.store.decoding import Unreadable
from memory_cli.store.pages.edit import add_edge, remove_edges, set_fields
from memory_cli.store.pages.parse import frontmatter_values, parse_page
from memory_cli.store.pages.retarget import retarget

FIELDS = [
    "country: NO   # Norway\n",
    "# a comment with [[old]]\n",
    "version: 3.10\n",
    "'quoted': \"é 生 😀\"\n",
    "text: |\n  kept\n\n  as is\n",
    "nested:\n    a: [1,2]\n",
    "empty:\n",
]

EDGES = [
    "",
    "edges: []\n",
    "edges: [a,  'b'] # why\n",
    "edges: [\n  a, # first\n  b,\n  ]\n",
    "edges:\n- a # first\n# between\n- b\n",
    "edges:   # all\n    - to: a\n      relation: caused\n      note: >\n        long\n",
]

saved_as = st.tuples(
    st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])
)

any_text = st.text(st.characters(codec="utf-8"), min_size=1)


def save(text, form):
    return text.replace("\n", form[0]).encode(form[1])


def links(data):
    entry, notices = parse_page("p.md", "p", data)
    assert notices == []
    return entry.links


def renamed(text, new="new"):
    names = {"old": new, "old.md": f"{new}.md"}
    return retarget(text.encode(), lambda link: names.get(link["target"])).decode()


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from(FIELDS), unique=True),
    st.sampled_from(EDGES),
    st.integers(0, len(FIELDS)),
    saved_as,
    st.sampled_from(["new", "NO", "a, b", "it's", "3.10", "生/é"]),
    st.none() | any_text,
)
def test_an_edge_is_one_insertion_and_removing_it_gives_the_page_back(
    fields, edges, position, form, to, note
):
    block = "".join([*fields[:position], edges, *fields[position:]])
    before = save(f"---\n{block}---\n" * bool(block) + "# Body\n\n---\nend", form)
    after = add_edge(before, {"to": to, "relation": "related", **({"note": note} if note else {})})
    assert [link.get("note") for link in links(after) if link["target"] == to] == [note]
    old, new = before.decode(form[1]), after.decode(form[1])
    assert any(new.startswith(old[:n]) and new.endswith(old[n:]) for n in range(len(old) + 1))
    added = next(yaml.safe_load_all(new))["edges"][-1]
    assert added == ({"to": to, "relation": "related", "note": note} if note else to)
    assert remove_edges(after, lambda link: link["target"] == to) == before


@pytest.mark.parametrize(
    ("block", "edges"),
    [
        ("edges:\n", []),
        ("edges: # none yet\nafter: x\n", []),
        ("edges: null\n", []),
        ("edges: a\n", ["a"]),
        ("edges: [[a]]\n", ["[[a]]"]),
        ("edges:\n  to: a\nafter: x\n", [{"to": "a"}]),
        ('{"title": "T"}\n', []),
        ("  title: T\n", []),
        ("", []),
    ],
)
def test_other_ways_to_write_edges(block, edges):
    after = add_edge(f"---\n{block}---\n".encode(), {"to": "new", "relation": "related"})
    assert frontmatter_values(after)["edges"] == [*edges, "new"]
    assert links(remove_edges(after, lambda _: True)) == []
    assert (b"# none yet" in after) == ("# none yet" in block)


@pytest.mark.parametrize("block", ["title: Fix: it\n", "edges: &e [a]\ncopy: *e\n"])
def test_an_edit_that_is_not_safe_is_refused(block):
    with pytest.raises(Unreadable):
        add_edge(f"---\n{block}---\n".encode(), {"to": "new", "relation": "related"})


def test_set_fields():
    before = b"---\nstatus: draft # so far\ngone: [x]\nv: 3.10\n---\nBody"
    after = set_fields(before, {"status": "retired", "gone": None, "why": "a: b"})
    assert after == b'---\nstatus: retired # so far\nv: 3.10\nwhy: "a: b"\n---\nBody'


# OLD marks what a rename must change.
HEAD = [
    "edges: [OLD, {to: 'OLD', relation: caused, note: old}]\n",
    'links:\n  - "OLD — the old one" # old\n',
    "related: [[OLD]]\n",
    "summary: >\n  the old [[OLD|old]]\n  and [[OLD#old]]\n",
    'escaped: "\\"é\\" [[OLD]]"\n',
    *FIELDS,
]

BLOCKS = [
    "old [[OLD]] ![[OLD#old]] [[ OLD |old]] [[older]] `[[old]]`",
    "> - [old](OLD.md#old 'old') and\n>   [old](<OLD.md>)",
    "```\n[[old]] [t](old.md)\n```",
    "| a | b |\n|---|---|\n| [[OLD\\|old]] | [[OLD]] |",
    "[text][ref]\n\n[ref]: OLD.md 'old.md'",
    "[[OLD]]\n\n[OLD]: OLD.md",
    '<a href="OLD.md">old</a>',
    "# 生 😀 [[OLD]]\t ",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(HEAD), unique=True), st.lists(st.sampled_from(BLOCKS)), saved_as)
def test_retargeting_changes_the_targets_and_nothing_else(head, blocks, form):
    text = f"---\n{''.join(head)}---\n" + "\n\n".join(blocks)
    names = {"old": "dir/new", "old.md": "dir/new.md"}
    after = retarget(save(text.replace("OLD", "old"), form), lambda k: names.get(k["target"]))
    assert after == save(text.replace("OLD", "dir/new"), form)


@pytest.mark.parametrize("new", ["a b", "a, b", "it's (1)", "100%", "a&amp;b", "é", "{x}", "@a"])
def test_awkward_targets_are_read_back(new):
    text = f"---\n{''.join(HEAD)}---\n" + "\n\n".join(BLOCKS)
    before = text.replace("OLD", "old")
    names = {"old": new, "old.md": f"{new}.md"}
    wanted = [names.get(link["target"], link["target"]) for link in links(before.encode())]
    assert [link["target"] for link in links(renamed(before, new).encode())] == wanted


def test_a_label_that_other_links_use_is_kept():
    assert renamed("[[old]] [t][old]\n\n[old]: old.md") == "[[new]] [t][old]\n\n[old]: new.md"


def test_broken_frontmatter_is_not_rewritten():
    head = "---\ntitle: Fix: [[old]]\n---\n"
    assert renamed(f"{head}[[old]]") == f"{head}[[new]]"
