def test_the_gate_keeps_scored_decisions_apart_from_shortcuts(used):
    result = used.ok("eval", "gate")
    assert (result["decisions"], result["opened"], result["open_rate"]) == (4, 3, 0.75)
    assert result["scored"]["reasons"] == {"relevant": 2, "already_given": 1}
    assert (result["shortcuts"]["decisions"], result["shortcuts"]["opened"]) == (1, 0)
    assert used.ok("eval", "gate", "--exclude-session", "one")["decisions"] == 2
    assert "opened for 3 of 4 prompts" in used.text("eval", "gate")


def test_the_gate_is_counted_by_the_size_that_the_store_had(project):
    for size in range(1, 201):
        project.memory(f"m{size}", f"Shelf {size} holds cables.")
        if size in (9, 10, 49, 50, 199, 200):
            project.ok("context", "thanks")
    by_size = project.ok("eval", "gate")["by_size"]
    counts = {size: split["decisions"] for size, split in by_size.items()}
    assert counts == {"0-9": 1, "10-49": 2, "50-199": 2, "200+": 1}


def test_the_gate_looks_back_only_so_far(project):
    assert project.ok("eval", "gate")["open_rate"] is None
    for day in ("2030-01-01", "2030-02-20", "2030-03-01T12:00", "2030-04-01"):
        project.ok("context", "thanks", "--now", day)
    for days, decisions in ((1, 1), (30, 2), (10**12, 3)):
        result = project.ok("eval", "gate", "--days", days, "--now", "2030-03-01")
        assert result["decisions"] == decisions
