import json

import pytest

from tests.project import warning_codes
from tests.support.conflicting import THURSDAYS, TUESDAYS, check, named

VEGETARIAN, MEAT = "The user is vegetarian.", "The user eats meat."


def test_a_judge_settles_unclear_pairs_either_way(project, judge):
    project.memory("diet", VEGETARIAN)
    assert check(project, MEAT)["related"][0]["unclear"]
    verdict = {"old_id": "diet", "new_id": "new", "kind": "contradiction", "reason": "no meat"}
    result = check(project, MEAT, "--judge", judge.prints({"verdicts": [verdict]}))
    assert named(result) == [("contradiction", "diet")]
    assert result["conflicts"][0]["reason"] == "the judge: no meat"
    assert "related" not in result
    assert VEGETARIAN in judge.prompts[0]
    result = check(project, MEAT, "--judge", judge.prints({"kind": "compatible"}))
    assert result["related"] == [{"id": "diet", "content": VEGETARIAN}]


def test_a_judge_is_not_called_for_what_is_clear(project, judge):
    project.memory("day", TUESDAYS)
    result = check(project, THURSDAYS, "--judge", judge.prints({"kind": "compatible"}))
    assert named(result) == [("contradiction", "day")]
    assert judge.prompts == []


@pytest.mark.parametrize(
    "reply", ["hm", {"verdicts": 3}, {"kind": "maybe"}, [{"old_id": "x", "kind": "duplicate"}]]
)
def test_a_reply_that_makes_no_sense_is_a_warning(project, judge, reply):
    project.memory("diet", VEGETARIAN)
    result = check(project, MEAT, "--judge", judge.prints(reply))
    assert result["conflicts"] == []
    assert warning_codes(result) == ["judge_nonsense"]


def test_the_caller_can_be_the_judge_of_a_sweep(project):
    project.memory("diet", VEGETARIAN)
    project.memory("meat", MEAT)
    assert project.ok("check-conflicts", "--all")["unclear"] == 1
    packet = project.ok("check-conflicts", "--all", "--packet")
    (pair,) = json.loads(packet["prompt"].rpartition("\n\n")[2])
    reply = {"verdicts": [pair | {"kind": "contradiction"}]}
    result = project.ok("check-conflicts", "--all", "--answer", "-", stdin=reply)
    assert [{c["id"], *c["matching_ids"]} for c in result["conflicts"]] == [{"diet", "meat"}]
    assert "unclear" not in result
