"""What `context --explain` tells of a decision."""

from memory_cli.gate.decision import GateDecision
from memory_cli.results import Json


def explain_decision(decision: GateDecision) -> list[Json]:
    """The entries that passed, then the likeliest of the others."""
    others = [each for each in decision.scored if each not in decision.passed]
    return [
        {
            "id": each.entry.id,
            "probability": round(each.probability, 3),
            "passed": each in decision.passed,
            "words": each.shared,
            "factors": {name: round(value, 2) for name, value in each.factors.items()},
            **({"named": each.named} if each.named else {}),
        }
        for each in (*decision.passed, *others)
    ]
