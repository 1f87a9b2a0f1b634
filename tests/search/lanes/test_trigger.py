def test_trigger_brings_its_memory_to_the_top(project):
    project.memory("rule", "Ask before anything destructive.", triggers=["drop table"])
    project.memory("other", "The table drop job can drop any table.")
    assert project.found("how do I drop table users")[0] == "rule"
    assert project.found("table users drop") == ["other"]


def test_a_trigger_beats_any_score_even_in_doubt(project):
    project.memory("strong", "Ship it, ship it.", priority=100, aliases=["ship it"])
    project.memory("rule", "Run the checks.", priority=0, triggers=["ship it"], needs_review="Old.")
    assert project.found("ship it") == ["rule", "strong"]
