def test_bench_fails_over_budget_only_when_asked(project):
    project.memory("m", "The cache is cold.", ["cache", "cold"])
    project.configure(performance_budget_ms={"p95_search": 0})
    result = project.ok("bench")
    assert (result["memories"], result["test_cases"], result["queries"]) == (1, 1, 2)
    assert project.fails("bench", "--check")["over_budget"] == ["p95_search"]
