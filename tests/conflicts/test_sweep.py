from memory_cli.conflicts import find
from tests.support.conflicting import THURSDAYS, TUESDAYS


def test_a_sweep_finds_each_pair_once_without_comparing_all(project, monkeypatch):
    for number in range(400):
        project.memory(f"s{number}", f"Service {number} listens on port {8000 + number}.")
    project.memory("merged", "Service 312 listens on port 9999.")
    project.memory("a", TUESDAYS)
    project.memory("b", "We deploy to production every Tuesday.")
    project.write("concepts/deploys.md", THURSDAYS)
    compared, verdict = [], find.compare_memories
    monkeypatch.setattr(
        find, "compare_memories", lambda *given: compared.append(1) or verdict(*given)
    )
    result = project.fails("check-conflicts", "--all", "--strict")
    assert [(c["kind"], {c["id"], *c["matching_ids"]}) for c in result["conflicts"]] == [
        ("contradiction", {"merged", "s312"}),
        ("duplicate", {"a", "b"}),
    ]
    assert result["checked"] == 403
    assert len(compared) < 403 * 15
    assert "2 conflicts among 403 memories." in project.text("check-conflicts", "--all")
