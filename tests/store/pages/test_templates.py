"""A vault as Obsidian and Templater users keep it."""

import json

import pytest

from memory_cli.store.pages.parse import frontmatter_values, parse_page
from tests.project import warning_codes


def page(text):
    entry, notices = parse_page("concepts/a.md", "a", text.encode())
    assert notices == []
    return entry


@pytest.mark.parametrize(
    "value",
    [
        "{{date}}, {{time}}",
        "{{date:YYYY-MM-DD}} {{time: HH:mm}}",
        "{{title}} notes",
        '<% tp.date.now("dddd: MMMM #D") %>',
    ],
)
def test_a_command_in_frontmatter_is_text(value):
    text = f"---\ncreated: {value}\ntitle: Daily\n---\nText\n"
    assert page(text).title == "Daily"
    assert frontmatter_values(text.encode())["created"] == value


def test_a_script_in_frontmatter_is_passed_over():
    assert page("---\ntitle: A\n<%* if (x) {\n tR += 'a: b' } %>\ntags: b\n---\n").tags == ["b"]


@pytest.mark.parametrize(
    "aside",
    [
        "%% [[gone]] #hidden %%",
        "%%\n\nSee [[gone]].\n\n- [also](gone.md) #hidden\n\n%%",
        "<%* const a = '[[gone]]'\n\nb = '[[gone]]' %>",
        "[[<% tp.date.now('YYYY') %>]] [[{{date}}]] [a]({{url}}/b.md)",
        "`%%` and `<%`",
        "100%% unclosed",
    ],
)
def test_an_aside_has_no_links_and_hides_nothing_after_it(aside):
    entry = page(f"[[first]]\n\n{aside}\n\n[[last]] #seen\n")
    assert [link["target"] for link in entry.links] == ["first", "last"]
    assert entry.tags == ["seen"]


def test_tags_in_the_text_join_those_of_the_frontmatter():
    text = (
        "---\ntags: a\n---\n# Head\n\n#a #ops/tls, #größe. Not #123, #1e90ff, C#, `#code`,\n"
        "[x](#anchor), https://h/#frag or [[b #heading]].\n\n```\n#include\n```\n"
    )
    assert page(text).tags == ["a", "ops/tls", "größe"]


def test_a_tag_may_have_digits_emoji_and_vowel_signs():
    tags = ["e2e", "2fa", "ec2", "0🌲", "🌱/seed", "हिन्दी", "部署"]
    assert page(" ".join(f"#{tag}" for tag in tags) + "。完\n").tags == tags


def test_a_tag_finds_those_nested_under_it(project):
    project.write("concepts/a.md", "Renew certificates. #ops/tls\n")
    project.write("concepts/b.md", "Renew certificates. #opsgenie\n")
    for tag in ("ops", "ops/tls", "#ops"):
        assert project.found("certificates", "--tag", tag) == ["concepts/a"]
    assert project.found("certificates", "--tag", "tls") == []


def test_ingest_says_how_to_allow_what_validate_would_fail(project, tmp_path):
    (tmp_path / "vault").mkdir()
    (tmp_path / "vault/long.md").write_text("Many words. " * 500 + "[[unwritten]]")
    result = project.ok("ingest", "--dir", tmp_path / "vault")
    assert warning_codes(result) == ["will_not_validate"]
    setting = result["warnings"][0]["message"].partition("put ")[2].removesuffix(" in this file.")
    project.fails("validate")
    project.configure(**json.loads(f"{{{setting}}}"))
    project.ok("validate")
