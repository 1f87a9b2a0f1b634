from tests.support.lanes import edges, talk, without


def test_an_answer_is_found_by_its_question(project):
    talk(project, "s", "Good day.", "What is the puppy called?", "Biscuit.", "Sweet.", "Bye now.")
    talk(project, "t", "Unrelated talk.")
    found = project.found("puppy")
    assert found[:2] == ["s1", "s2"]
    assert set(found) == {"s0", "s1", "s2", "s3", "s4"}
    assert project.found("puppy", *without("neighbour")) == ["s1"]


def test_a_conversation_does_not_bury_a_better_fact(project):
    talk(project, "s", *["The cache is slow again today."] * 6)
    project.memory("fact", "The cache lives in Redis.")
    assert project.found("redis cache")[0] == "fact"


def test_what_is_retired_is_neither_found_nor_lends(project):
    talk(project, "s", "Good day.", "Biscuit.")
    gone = {"status": "retired", "session": "s", "occurred_at": "2024-01-01"}
    project.memory("gone", "The puppy?", position=2, edges=edges("s0"), triggers=["dog"], **gone)
    assert project.found("puppy dog on 2024-01-01") == []
    assert project.found("biscuit") == ["s1", "s0"]
