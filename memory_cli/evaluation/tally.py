"""Unblind a judge's verdicts, and say whether staging lost by more than chance would explain."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from memory_cli.evaluation.evaluate import DIGITS
from memory_cli.evaluation.packets import ROLES, setup_mismatch_warnings
from memory_cli.evaluation.significance import sign_test
from memory_cli.results import Json, Notice, Refused, plural

_SHAPE = 'A verdict is {"turn": 1, "winner": "A", "B" or "tie"}, with scoreA and scoreB if wanted.'
_MAX_LISTED = 5


@dataclass
class LostTurn:
    turn: int | str
    query: str


@dataclass
class Tally:
    """Wins and losses are staging's, and count turns, not votes."""

    ok: bool
    # "pass" or "fail".
    verdict: str
    turns: int
    verdicts: int
    wins: int
    losses: int
    ties: int
    p_value: float
    alpha: float
    significant: bool
    # By role, over the turns that have scores.
    mean_scores: dict[str, float] = field(default_factory=dict)
    lost: list[LostTurn] = field(default_factory=list)
    unjudged: int = 0
    conditions: str | None = None
    warnings: list[Notice] = field(default_factory=list)


class BlindingKey(NamedTuple):
    # By the turn's number as text, since judges quote numbers.
    turns: dict[str, Json]
    recorded: Json


class Vote(NamedTuple):
    turn: str
    # A role, or "tie".
    winner: str
    scores: dict[str, float]


def read_key(document: Any, name: str) -> BlindingKey:
    turns = document.get("turns") if isinstance(document, dict) else None
    if isinstance(turns, list) and all(map(_is_key_turn, turns)):
        by_number = {str(turn["turn"]): turn for turn in turns}
        if turns and len(by_number) == len(turns):
            return BlindingKey(by_number, document)
    raise Refused("invalid_key", f"{name} is not a key. Give the key.json of `eval packets`.")


def read_votes(document: Any, name: str, key: BlindingKey) -> list[Vote]:
    """The verdicts of one file, each unblinded by its own turn."""
    if isinstance(document, dict):
        document = document.get("verdicts", [document])
    rows = document if isinstance(document, list) else [document]
    # A panel's files, joined one after another, are a list of lists.
    rows = [row for part in rows for row in (part if isinstance(part, list) else [part])]
    if not rows:
        raise Refused("no_verdicts", f"{name} holds no verdict, so nothing has passed. {_SHAPE}")
    for place, row in enumerate(rows, 1):
        if cause := _verdict_error(row):
            raise Refused("invalid_verdicts", f"{name}, verdict {place}: {cause} {_SHAPE}")
    if unknown := list(dict.fromkeys(row["turn"] for row in rows if not _matches_key(row, key))):
        named = ", ".join(map(str, unknown[:_MAX_LISTED])) + (
            ", …" if len(unknown) > _MAX_LISTED else ""
        )
        raise Refused(
            "unknown_turn",
            f"{name} judges {plural(len(unknown), 'turn')} that the key does not have: {named}. "
            "Give the key that was written with the packets that the judge read.",
            turns=unknown,
        )
    return [_unblind(row, key) for row in rows]


def tally(votes: Sequence[Vote], key: BlindingKey, alpha: float) -> Tally:
    panels: defaultdict[str, list[Vote]] = defaultdict(list)
    for vote in votes:
        panels[vote.turn].append(vote)
    winners = {turn: _majority(panels[turn]) for turn in key.turns if turn in panels}
    won = Counter(winners.values())
    wins, losses = won["staging"], won["snapshot"]
    chance = sign_test(wins, losses)
    failed = chance < alpha and losses > wins
    conditions = key.recorded.get("conditions")
    return Tally(
        ok=not failed,
        verdict="fail" if failed else "pass",
        turns=len(winners),
        verdicts=len(votes),
        wins=wins,
        losses=losses,
        ties=won["tie"],
        p_value=chance,
        alpha=alpha,
        significant=chance < alpha,
        mean_scores=_mean_scores(list(panels.values())),
        lost=[
            LostTurn(key.turns[turn]["turn"], str(key.turns[turn].get("query", "")))
            for turn, winner in winners.items()
            if winner == "snapshot"
        ],
        unjudged=len(key.turns) - len(winners),
        conditions=conditions if isinstance(conditions, str) else None,
        warnings=setup_mismatch_warnings(key.recorded)
        + _sample_size_warnings(len(winners), len(key.turns), alpha),
    )


def _is_key_turn(turn: Any) -> bool:
    return (
        isinstance(turn, dict)
        and type(turn.get("turn")) in (int, str)
        and (turn.get("A"), turn.get("B")) in (ROLES, ROLES[::-1])
    )


def _verdict_error(row: Any) -> str | None:
    if not isinstance(row, dict):
        return "This is not an object."
    if type(row.get("turn")) not in (int, float, str):
        return "'turn' is missing, or is not the number of a packet."
    if str(row.get("winner")).strip().upper() not in ("A", "B", "TIE"):
        return "'winner' is not A, B or tie."
    for name in ("scoreA", "scoreB"):
        if row.get(name) is not None and _parse_number(row[name]) is None:
            return f"'{name}' is not a number."
    return None


def _parse_number(value: Any) -> float | None:
    try:
        number = float(str(value))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _turn_id(row: Json) -> str:
    """1, 1.0 and "1" are the same turn."""
    return str(row["turn"]).strip().removesuffix(".0")


def _matches_key(row: Json, key: BlindingKey) -> bool:
    """A verdict that repeats its query shows whether it is of this run."""
    turn = key.turns.get(_turn_id(row))
    return turn is not None and row.get("query") in (None, turn.get("query"))


def _unblind(row: Json, key: BlindingKey) -> Vote:
    turn = _turn_id(row)
    roles = {letter: key.turns[turn][letter] for letter in "AB"}
    scores = {role: _parse_number(row.get(f"score{letter}")) for letter, role in roles.items()}
    given = {role: score for role, score in scores.items() if score is not None}
    return Vote(turn, roles.get(row["winner"].strip().upper(), "tie"), given)


def _majority(panel: Sequence[Vote]) -> str:
    """The answer with the most votes. If two have as many, the turn is a tie."""
    (first, most), *others = Counter(vote.winner for vote in panel).most_common()
    return "tie" if others and others[0][1] == most else first


def _mean_scores(panels: Sequence[Sequence[Vote]]) -> dict[str, float]:
    """Each turn weighs the same, however many judged it."""
    means = {}
    for role in ROLES:
        given = ([vote.scores[role] for vote in panel if role in vote.scores] for panel in panels)
        if of_turns := [fmean(scores) for scores in given if scores]:
            means[role] = round(fmean(of_turns), DIGITS)
    return means


def _sample_size_warnings(judged: int, total: int, alpha: float) -> list[Notice]:
    """Warn if turns are unjudged, or too few for any result to be significant."""
    notices = []
    if judged < total:
        notices.append(Notice("unjudged", "", f"Only {judged} of {total} turns have a verdict."))
    if sign_test(0, judged) >= alpha:
        message = f"Staging could lose all of {plural(judged, 'turn')} and still pass. Judge more."
        notices.append(Notice("too_few_turns", "", message))
    return notices
