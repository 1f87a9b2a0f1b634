def test_rules_have_a_budget(project):
    project.configure(rules={"budget_tokens": 10})
    near = project.ok("add", "x" * 36, "--untested", "--pinned")
    assert near["warnings"][0]["code"] == "rules_budget"
    assert project.fails("add", "One more.", "--untested", "--pinned")["error"] == "over_budget"
