import pytest

from tests.project import warning_codes
from tests.support.packets import judged, pack, tally


def votes(out, turn, *winners):
    """Verdicts for one turn, given by role."""
    dealt = out.load("key.json")["turns"][turn - 1]
    letters = {dealt["A"]: "A", dealt["B"]: "B", "tie": "tie"}
    return [{"turn": turn, "winner": letters[winner]} for winner in winners]


def test_a_store_with_half_its_entries_removed_fails(halved, out):
    pack(halved, out)
    result = tally(halved, out, judged(out), code=1)
    assert (result["verdict"], result["wins"], result["losses"]) == ("fail", 0, 10)
    assert (result["p_value"], result["lost"][0]["query"]) == (2 / 2**10, "alder port")
    assert result["mean_scores"] == {"snapshot": 1, "staging": 0.5}


def test_an_unchanged_store_passes(services, out):
    packed = pack(services, out)
    result = tally(services, out, judged(out))
    assert (packed["identical"], result["verdict"], result["ties"]) == (20, "pass", 20)
    assert result["conditions"] == packed["conditions"]


@pytest.mark.parametrize("letter", "AB")
def test_a_judge_who_favours_a_letter_favours_no_side(halved, out, letter):
    pack(halved, out)
    result = tally(halved, out, [{"turn": n, "winner": letter} for n in range(1, 21)])
    assert (result["wins"], result["losses"]) == (10, 10)


def test_a_panel_counts_once_a_turn_by_its_majority(services, out):
    pack(services, out)
    result = tally(
        services,
        out,
        votes(out, 1, "staging", "snapshot", "staging")
        + votes(out, 2, *["snapshot"] * 9)
        + votes(out, 3, "staging", "snapshot")
        + votes(out, 4, "snapshot", "tie", "tie"),
    )
    assert (result["wins"], result["losses"], result["ties"], result["unjudged"]) == (1, 1, 2, 16)
    assert warning_codes(result) == ["unjudged", "too_few_turns"]


@pytest.mark.parametrize(
    ("winner", "turns", "alpha", "code"),
    [
        ("snapshot", 5, 0.05, 0),
        ("snapshot", 6, 0.05, 1),
        ("snapshot", 5, 0.1, 1),
        ("staging", 9, 0.05, 0),
    ],
)
def test_only_a_significant_loss_fails(services, out, winner, turns, alpha, code):
    pack(services, out)
    verdicts = [vote for turn in range(1, turns + 1) for vote in votes(out, turn, winner)]
    assert tally(services, out, verdicts, "--alpha", alpha, code=code)["p_value"] == 2 / 2**turns


def test_verdicts_are_read_as_models_write_them(services, out):
    pack(services, out)
    reply = 'Here you are:\n```json\n[{"turn": "1", "winner": "Tie", "scoreA": "4"},]\n```'
    assert tally(services, out, reply)["ties"] == 1
    assert tally(services, out, {"turn": 2.0, "winner": "tie"})["ties"] == 1


@pytest.mark.parametrize(
    ("verdicts", "error"),
    [
        ([], "no_verdicts"),
        ({"verdicts": []}, "no_verdicts"),
        ("", "parse_failure"),
        ([{"turn": 1, "winner": "A"}, {"turn": 21, "winner": "A"}], "unknown_turn"),
        ([{"turn": 1, "winner": "A", "query": "of another run"}], "unknown_turn"),
        ([{"turn": 1, "winner": "staging"}], "invalid_verdicts"),
        ([{"turn": True, "winner": "A"}], "invalid_verdicts"),
        ([{"turn": 1, "winner": "A", "scoreA": "NaN"}], "invalid_verdicts"),
        ("null", "invalid_verdicts"),
    ],
)
def test_verdicts_that_cannot_be_counted_are_no_pass(services, out, verdicts, error):
    pack(services, out)
    assert tally(services, out, verdicts, code=1)["error"] == error


def test_the_packets_are_not_taken_for_the_key(services, out):
    pack(services, out)
    out.write("key.json", out.read("packets.json"))
    assert tally(services, out, judged(out), code=1)["error"] == "invalid_key"
