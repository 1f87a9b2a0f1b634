import pytest

from memory_cli.results import UsageError

pytest.importorskip("mcp")

from memory_cli.mcp_server.arguments import read_arguments
from memory_cli.mcp_server.listing import TOOLS


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        ({"queries": '["a", "b"]'}, {"queries": ["a", "b"]}),
        ({"queries": "['a', \"b's\"]"}, {"queries": ["a", "b's"]}),
        ({"queries": ['["a", "b"]']}, {"queries": ["a", "b"]}),
        ({"queries": ["[1]"], "keywords": ["[]"]}, {"queries": ["[1]"], "keywords": ["[]"]}),
        ({"priority": 0}, {"priority": 0}),
        ({"priority": 0, "id": ""}, {}),
        ({"queries": "when, and why"}, {"queries": ["when, and why"]}),
        ({"queries": "[WIP] titles"}, {"queries": ["[WIP] titles"]}),
        ({"priority": "80", "propose": "false"}, {"priority": 80, "propose": False}),
        ({"priority": 80.0, "personal": "True"}, {"priority": 80, "personal": True}),
        ({"id": "", "tags": [""], "keywords": '[""]', "priority": "", "propose": "null"}, {}),
        ({"tags": ["a", ""], "citations": None}, {"tags": ["a"]}),
        ({"tags": "[]"}, {"tags": []}),
        ({"content": '["a"] is the default.'}, {"content": '["a"] is the default.'}),
    ],
)
def test_arguments_are_read_as_they_are_meant(sent, meant):
    required = {"content": "A fact.", "queries": ["q"]}
    assert read_arguments(TOOLS["remember"], required | sent) == required | meant


@pytest.mark.parametrize("path", [".", "null", "", None])
def test_an_unused_path_is_left_out(path):
    assert read_arguments(TOOLS["recall"], {"query": "q", "path": path}) == {"query": "q"}


@pytest.mark.parametrize("sent", [{"priority": "high"}, {"propose": "maybe"}, {"tags": [{}]}])
def test_what_has_no_plain_meaning_is_refused_by_name(sent):
    with pytest.raises(UsageError, match=f"^{next(iter(sent))}: "):
        read_arguments(TOOLS["remember"], {"content": "A fact.", "queries": ["q"]} | sent)


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        ({"content": "New.", "tags": [], "citations": [], "prompts": "[]"}, {"content": "New."}),
        ({"content": "New.", "citations": [], "retire": ""}, {"content": "New."}),
        ({"content": "New.", "priority": 0, "retire": ""}, {"content": "New."}),
        ({"content": "New.", "retire": "false"}, {"content": "New."}),
        ({"content": "New.", "retire": False}, {"content": "New."}),
        ({"retire": "Gone.", "content": "", "tags": []}, {"retire": "Gone."}),
        ({"content": "New.", "citations": []}, {"content": "New.", "citations": []}),
        ({"tags": [], "citations": []}, {"tags": [], "citations": []}),
    ],
)
def test_an_empty_list_clears_a_field_unless_it_is_a_filler(sent, meant):
    assert read_arguments(TOOLS["revise"], {"id": "a"} | sent) == {"id": "a"} | meant


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        ({"query": 404, "limit": 0}, {"query": "404"}),
        ({"query": "undefined"}, {"query": "undefined"}),
        ({"query": "undefined", "path": "a.py"}, {"path": "a.py"}),
    ],
)
def test_a_query_may_look_like_another_value(sent, meant):
    assert read_arguments(TOOLS["recall"], sent) == meant
