import subprocess
import sys

import pytest

from memory_cli.store.revision import Revision

VAULT = {
    "ops/deploy-guide": "---\naliases: [Shipping]\n---\n# Deploy\n## Roll back\nText ^block",
    "ops/index": "# Ops",
    "ops/setup": "# Near",
    "setup": "# Top",
    "a/twin": "A",
    "b/twin": "B",
    "my page": "Mine",
    "Cafe\u0301": "Saved by macOS",
    "Node.js": "Not an attachment",
}


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("[[Deploy Guide]]", "ops/deploy-guide"),
        ("[[OPS/deploy_guide.md]]", "ops/deploy-guide"),
        ("[[concepts/ops/deploy-guide]]", "ops/deploy-guide"),
        ("| a |\n|---|\n| [[deploy-guide\\|label]] |", "ops/deploy-guide"),
        ("![[deploy-guide#Roll back]]", "ops/deploy-guide"),
        ("[[deploy-guide#^block]]", "ops/deploy-guide"),
        ("[[shipping]]", "ops/deploy-guide"),
        ("[[setup]]", "setup"),
        ("[[./setup]]", "ops/setup"),
        ("[[../a/twin]]", "a/twin"),
        ("[[café]]", "Cafe\u0301"),
        ("[[node.js]]", "Node.js"),
        ("[[deploy-day]]", "deploy-day"),
        ("[t](setup.md)", "ops/setup"),
        ("[t](../my%20page.md)", "my page"),
        ("[t](../Caf%C3%A9.md)", "Cafe\u0301"),
        ("[t](deploy-guide#roll-back)", "ops/deploy-guide"),
        ("[t](/setup.md)", "setup"),
        ("[t](../ops/)", "ops/index"),
        ("[t](../../memories/deploy-day.json)", "deploy-day"),
        ("[[overview]]\n\n[overview]: deploy-guide.md", "ops/deploy-guide"),
        ("---\nrelated: [[Deploy Guide]]\n---\n", "ops/deploy-guide"),
    ],
)
def test_a_link_finds_its_target_from_both_ends(project, wiki, link, target):
    project.memory("deploy-day", "Deploys go out on Tuesdays.")
    wiki.write({**VAULT, "ops/source": link})
    assert wiki.edges() == {("ops/source", target)}
    assert wiki.faults() == []
    [edge] = project.ok("trace", target, "--direction", "in")["edges"]
    assert edge["from"] == "concepts/ops/source"


def test_what_is_no_entry_need_not_dangle(project, wiki):
    project.write("src/app.py", "")
    project.write("CONTRIBUTING.md", "")
    links = "![[plot.png]] ![p](img/p.svg) [[#Top]] [a](../src/app.py#L3) [s](../src/) [r](/about)"
    wiki.write({"p": f"# Top\n{links} [c](../CONTRIBUTING.md) [c](/CONTRIBUTING.md)"})
    assert (wiki.faults(), wiki.edges()) == ([], set())


@pytest.mark.parametrize(
    ("link", "code", "said"),
    [
        ("[[deploy-gide]]", "dangling_link", "Did you mean 'ops/deploy-guide'?"),
        ("[t](deploy-guide.md)", "dangling_link", "Did you mean 'ops/deploy-guide.md'?"),
        ("[[ploy-guide]]", "dangling_link", "[[ploy-guide]]"),
        ("[[Vue.js]]", "dangling_link", "[[Vue.js]]"),
        ("[t](../src/gone.py)", "dangling_link", "gone.py"),
        ("[t](../.git/config)", "dangling_link", ".git/config"),
        ("[t](../../beside.md)", "dangling_link", "beside.md"),
        ("[t](a%00b.md)", "dangling_link", "leads to no page"),
        (f"[[{'x' * 900}]]", "dangling_link", "leads to no page"),
        ("[[Twin]]", "ambiguous_link", "a/twin or b/twin"),
        ("[[deploy-guide#Rolback]]", "missing_heading", "Did you mean 'Roll back'?"),
        ("[[#Nothing]]", "missing_heading", "'Nothing'"),
    ],
    ids=lambda value: value[:20],
)
def test_faults(project, wiki, link, code, said):
    project.write("../beside.md", "Outside the repository")
    wiki.write({**VAULT, "source": f"First line\n{link}"})
    [fault] = wiki.faults()
    assert (fault.code, fault.path, fault.line) == (code, "concepts/source.md", 2)
    assert said in fault.message


def test_a_memory_edge_can_dangle(project, wiki):
    wiki.write({"guide": "Text"})
    project.memory("m", "A fact.", edges=[{"to": "guide", "relation": "related"}])
    [fault] = wiki.faults()
    assert (fault.code, fault.line) == ("dangling_link", 7)
    assert "'concepts/guide'" in fault.message


def test_the_staging_area_is_judged_by_its_own_files(project, wiki):
    wiki.write({"p": "[a](../src/app.py)"})
    project.git("add", "-A")
    project.write("src/app.py", "")
    workspace = wiki.snapshot().workspace
    assert [fault.code for fault in wiki.faults(Revision.staged(workspace))] == ["dangling_link"]
    project.git("add", "-A")
    assert wiki.faults(Revision.staged(workspace)) == []


def test_the_graph_loads_no_parser():
    code = "import sys, memory_cli.index.graph; print({'yaml', 'markdown_it'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
