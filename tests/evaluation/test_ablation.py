def test_ablate_finds_the_lane_that_the_queries_need(project):
    for number, animal in enumerate(["cat", "dog", "eel", "fox", "gnu", "hen"]):
        project.memory(f"q{number}", f"Name of the {animal}?", session=animal, position=0)
        project.memory(f"a{number}", "Biscuit.", [animal], session=animal, position=1)
    project.configure(search={"weights": {"time": 0}})
    result = project.ok("eval", "ablate")
    lanes = {lane.pop("lane"): lane for lane in result["lanes"]}
    assert list(lanes) == ["lexical", "neighbour", "speaker", "graph", "trigger"]
    lost = {"recall": 0, "change": -1, "wins": 0, "losses": 6, "ties": 0, "p_value": 2 / 64}
    assert (result["recall"], lanes["neighbour"]) == (1, lost)
    assert (lanes["graph"]["ties"], lanes["graph"]["p_value"]) == (6, 1)
    assert "helps" in project.text("eval", "ablate")
