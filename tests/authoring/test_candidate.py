import json

import pytest

from tests.support.adding import CANDIDATE, refused

CLEAN = json.dumps(CANDIDATE, indent=2, ensure_ascii=False)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n"),
        f"Here it is:\n\n```json\n{CLEAN}\n```\n",
        CLEAN.replace('"Tuesday"\n  ]', '"Tuesday",\n  ],'),
        CLEAN.replace("80,", '"80", // high'),
        {**CANDIDATE, "tags": [" ops "]},
        {**CANDIDATE, "tags": "ops", "queries": "when do we deploy", "must_include": "Tuesday"},
    ],
)
def test_every_way_of_saving_gives_the_clean_result(project, saved):
    project.ok("add", "--file", "-", stdin=CLEAN)
    clean = project.files()
    for folder in ("memories", "test-cases"):
        (project.root / folder / "deploy-day.json").unlink()
    project.ok("add", "--file", "-", stdin=saved)
    assert project.files() == clean


def test_code_page_is_refused_by_name(project):
    assert "Windows-1252" in refused(project, CLEAN.encode("cp1252"))["message"]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("priority", value) for value in ("high", None, True, float("nan"), 101, -1, 7.5)),
        *(("content", value) for value in (None, " ", ["a"])),
        ("kind", "fact"),
        ("expires_at", "01/02/2026"),
        ("tags", [{"a": 1}]),
        ("edges", [{"to": "x", "relation": "likes"}]),
        ("max_rank", 0),
        ("notes", {"score": float("inf")}),
    ],
)
def test_wrong_value_is_refused_by_file_and_field(project, field, value):
    project.write("c.json", {**CANDIDATE, field: value})
    result = project.fails("add", "--file", "c.json")
    assert result["status"] == "invalid"
    assert result["message"].startswith(f"c.json: '{field}' must")


def test_missing_fields_are_listed(project):
    result = refused(project, {"id": "x", "content": "y", "queries": []})
    assert result["missing"] == ["priority", "queries", "must_include"]
    assert "mean 'queries'" in refused(project, {"id": "x", "query": "y"})["message"]
    result = refused(project, {"id": "x", "priority": "high"})
    assert (result["valid"], result["conflicts"], result["fields"]) == (False, [], ["priority"])
    assert result["missing"] == ["content", "queries", "must_include"]
    checked = project.ok("check-conflicts", "--file", "-", stdin={"id": "x"})
    assert (checked["valid"], checked["conflicts"], len(checked["missing"])) == (False, [], 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"id": "a", "id": "b"}', "twice"),
        ("{'id': 'a'}", "double quotes"),
        ("[" * 100_000, "nested"),
        ('{"content": "\\ud800"}', "surrogate"),
        ("", "empty"),
        ('{"id": "a",\n"tags": ["x"\n', "input:2: The JSON stops before"),
    ],
    ids=lambda value: value[:12],
)
def test_unreadable_input_names_the_cause(project, text, cause):
    result = refused(project, text)
    assert (cause in result["message"], result["status"], result["missing"]) == (
        True,
        "invalid",
        [],
    )
