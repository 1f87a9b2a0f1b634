"""Merges, by the real git, with the driver and without."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_cli.store.merge import Merger
from tests.project import Project

PATH = "memories/a.json"

BASE = {"id": "a", "priority": 60, "content": "Old.", "tags": ["x", "y"]}


def merged(project, base, ours, theirs):
    """Git's exit code for a merge of two edits of one file."""
    if base is not None:
        project.write(PATH, base)
    project.commit()
    for switch, content in ((("-c", "side"), theirs), (("main",), ours)):
        project.git("switch", *switch)
        project.write(PATH, content)
        project.commit()
    return project.git("merge", "--no-edit", "side", check=False).returncode


@pytest.fixture
def driven(project, setup):
    setup(project)
    project.git("config", "core.hooksPath", "none")
    return project


def edge(to, relation="related", **more):
    return {"to": to, "relation": relation, **more}


def cited(lines, digest):
    return {"citations": [{"path": "a.py", "symbol": "f", "lines": lines, "digest": digest}]}


def test_adjacent_fields_and_lists_merge_in_the_files_own_layout(driven):
    def file(priority, content, tags):
        fields = f'"priority": {priority},\r\n\t"content": "{content}",\r\n\t"tags": {tags}'
        return f'{{\r\n\t"id": "a",\r\n\t{fields}\r\n}}\r\n'

    sides = file(60, "Old.", '["x", "y"]'), file(80, "Old.", '["y"]')
    assert merged(driven, *sides, file(60, "Café.", '["x", "y", "z"]')) == 0
    assert driven.read(PATH) == file(80, "Café.", '["y", "z"]')


def test_two_edits_of_one_field_leave_markers_around_that_field_alone(driven):
    ours = BASE | {"content": "Ours.", "priority": 80}
    assert merged(driven, BASE, ours, BASE | {"content": "Theirs.", "tags": ["x"]}) == 1
    conflict = '<<<<<<< ours\n  "content": "Ours.",\n=======\n'
    rest = driven.read(PATH).replace(conflict, "").replace(">>>>>>> theirs\n", "")
    assert json.loads(rest) == BASE | {"content": "Theirs.", "priority": 80, "tags": ["x"]}
    assert driven.fails("validate")["problems"][0]["code"] == "conflict_markers"
    for command in ("validate", "test"):
        assert driven.fails(command, "--staged")["error"] == "unmerged"


def test_a_conflict_in_a_utf_16_file_shows_both_sides(driven):
    sides = (
        json.dumps(BASE | {"content": text}, indent=2) for text in ("Old.", "Ours.", "Theirs.")
    )
    assert merged(driven, *(side.encode("utf-16") for side in sides)) == 1
    conflict = '<<<<<<< ours\n  "content": "Ours.",\n=======\n'
    rest = driven.read(PATH).replace(conflict, "").replace(">>>>>>> theirs\n", "")
    assert json.loads(rest) == BASE | {"content": "Theirs."}


def test_a_file_that_both_sides_added(driven):
    assert merged(driven, None, BASE, BASE | {"tags": ["z"]}) == 0
    assert driven.load(PATH)["tags"] == ["x", "y", "z"]


@pytest.mark.parametrize("installed", ["this tool", "none", "another of its name", "broken"])
@pytest.mark.posix
def test_what_the_driver_cannot_take_is_merged_by_lines(driven, uninstall, installed, tmp_path):
    if installed != "this tool":
        uninstall()
    if code := {"another of its name": 2, "broken": 1}.get(installed):
        driven.write(tmp_path / "bin/memory-cli", f"#!/bin/sh\nexit {code}\n").chmod(0o755)
    base = '{\n"id": "a",\n// why\n"content": "Old."\n}\n'
    assert merged(driven, base, base.replace('"a"', '"b"'), base.replace("Old", "New")) == 0
    assert driven.read(PATH) == base.replace('"a"', '"b"').replace("Old", "New")


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        ({"tags": ["x"]}, {}, {"tags": ["x", "y"]}, {"tags": ["y"]}),
        ({}, {"tags": ["x"]}, {"tags": ["y", "x"]}, {"tags": ["x", "y"]}),
        (
            {"edges": [edge("b"), edge("c")]},
            {"edges": [edge("b", note="why"), edge("c", note="lost")]},
            {"edges": [edge("b"), edge("b", "supports")]},
            {"edges": [edge("b", note="why"), edge("b", "supports")]},
        ),
        ({}, {"edges": [edge("b", note="1")]}, {"edges": [edge("b", note="2")]}, None),
        (cited("1", "d"), cited("2", "e"), cited("3", "e"), cited("2", "e")),
        (cited("1", "d"), cited("2", "d"), cited("1", "e"), None),
        ({"s": {"a": 1}}, {"s": {"a": 2}}, {"s": {"a": 1, "b": 3}}, {"s": {"a": 2, "b": 3}}),
        ({"subject": "a"}, {}, {"subject": "b"}, None),
        ({"n": 0}, {"n": 1}, {"n": True}, None),
        ({}, *({"updated_at": f"2026-01-0{day}"} for day in (1, 2, 2))),
    ],
)
def test_three_way_rules(base, ours, theirs, expected):
    merger = Merger(ours_win=True)
    result = merger.merge(base, ours, theirs)
    assert (None if merger.conflicts else result) == expected


@given(*[st.lists(st.sampled_from("abcdef"), unique=True)] * 3)
def test_lists_keep_every_addition_and_every_removal(base, ours, theirs):
    result = Merger(ours_win=True).merge(base, ours, theirs, "tags")
    removed = set(base) - (set(ours) & set(theirs))
    assert sorted(result) == sorted({*ours, *theirs} - removed)


@pytest.mark.parametrize("with_driver", [True, False])
def test_two_clones_with_fifty_adds_each_merge_and_pass(project, setup, tmp_path, with_driver):
    shared = [f"shared-{n}" for n in range(5)]
    for id in shared:
        project.memory(id, f"Note {id} is kept.", [id], subject="old", tags=["x"], source="old")
    setup(project)
    project.commit()
    clones = []
    # With no driver, git needs an unchanged line between two edits.
    second = {"content": "Its text is new."} if with_driver else {"source": "new"}
    for name, edit in (("ours", {"priority": 70}), ("theirs", second)):
        project.git("clone", project.root, tmp_path / name)
        clone = Project(tmp_path / name)
        for n in range(50):
            clone.ok("add", f"Service {name}{n} has an owner.", "-q", f"{name}{n}")
        for id in shared:
            clone.ok("update", id, "--file", "-", "--allow", "conflict", stdin=edit)
        clone.commit()
        clones.append(clone)
    ours, theirs = clones
    if with_driver:
        setup(ours)
    ours.git("pull", "--no-rebase", "--no-edit", theirs.root, "main")
    result = ours.ok("test")
    assert (result["total"], result["failed"]) == (105, 0)
    for id in shared:
        assert ours.load(f"memories/{id}.json").items() >= ({"priority": 70} | second).items()


@pytest.mark.parametrize(("digest", "kept"), [("new", ["3-4"]), ("other", ["3-4", "5-6"])])
def test_lines_anchored_to_one_text_on_both_sides_are_one_citation(digest, kept):
    sides = [("1-2", "old"), ("3-4", "new"), ("5-6", digest)]
    lists = [[{"path": "a.py", "lines": lines, "digest": text}] for lines, text in sides]
    merged = Merger(ours_win=True).merge(*lists, "citations")
    assert [citation["lines"] for citation in merged] == kept
