import re

import pytest

pytestmark = pytest.mark.usefixtures("unlinked")


def test_trace(project):
    for source, target, relation in ("ab1", "bc1", "ca2", "da2"):
        relation = {"1": "caused", "2": "supports"}[relation]
        project.ok("link", source, target, "--relation", relation)

    def depths(*flags):
        return {node["id"]: node["depth"] for node in project.ok("trace", "a", *flags)["nodes"]}

    assert depths() == {"a": 0, "b": 1, "c": 1, "d": 1}
    assert depths("--direction", "out", "--depth", 10) == {"a": 0, "b": 1, "c": 2}
    assert depths("--direction", "in", "--depth", 1) == {"a": 0, "c": 1, "d": 1}
    assert depths("--relation", "caused") == {"a": 0, "b": 1, "c": 2}
    assert project.ok("trace", "a", "--limit", 2)["omitted"] == 2
    assert project.text("trace", "a", "--direction", "out").splitlines() == [
        "a  Fact a.",
        "  -caused-> b  Fact b.",
        "    -caused-> c  Fact c.",
        "      -supports-> a",
    ]
    assert project.fails("trace", "a", "--depth", 11, code=2)["error"] == "usage"


def test_mermaid_keeps_text_as_text(project):
    hostile = '"]\nclick n0 call x() %%{init:1}%% <b>`*a*` #35; $$x$$ direction TB'
    project.memory("end", hostile, edges=["a"])
    diagram = project.run("trace", "end", "--format", "mermaid").out
    header, node, _, edge = diagram.splitlines()
    assert (header, edge) == ("graph LR", "  n0 -->|related| n1")
    assert "direction TB" not in node
    label = re.fullmatch(r'  n0\("end<br>((?:[\w ]|#\d+;)*)"\)', node)[1]
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == hostile.replace("\n", " ")
    assert project.ok("trace", "end", "--format", "mermaid", "--json")["mermaid"] == diagram[:-1]
