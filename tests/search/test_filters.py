def test_filters(project):
    project.memory("a1", "Cache one.", tags=["Ops", "db"], priority=80, occurred_at="2026-01-05")
    project.memory(
        "b1", "Cache two.", tags=["ops"], kind="episodic", occurred_at="2026-02-05T10:00"
    )
    project.memory("c1", "Cache three.")
    assert project.found("cache", "--tag", "ops", "--tag", "db") == ["a1"]
    assert project.found("cache", "--kind", "episodic") == ["b1"]
    assert project.found("cache", "--min-priority", "70") == ["a1"]
    assert project.found("cache", "--since", "2026-02-01", "--until", "2026-02-05") == ["b1"]
    assert len(project.found("cache", "--limit", "2")) == 2
    assert "since" in project.fails("search", "x", "--since", "soon", code=2)["message"]
