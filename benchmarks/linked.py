"""What edges and triggers add, and what they cost questions that need neither.

    python benchmarks/linked.py [--semantic] [--ablate]

The memories and queries are model-labelled. docs/benchmarks.md has the method.
"""

import json
from pathlib import Path

from recall import Collection, arguments, report

from memory_cli.evaluation.queries import LabelledQuery
from memory_cli.results import Json

GROUPS = {
    "edge": "The answer is one edge from what the question names",
    "trigger": "The prompt has a trigger of the rule that it needs",
    "direct": "The question names its answer",
}


def linked(group: str) -> Collection:
    memories = [memory | {"priority": 60} for memory in _rows("linked-memories.jsonl")]
    asked = [row for row in _rows("linked-queries.jsonl") if row["group"] == group]
    return Collection(
        group, memories, {}, [LabelledQuery(r["query"], (*r["relevant"],)) for r in asked]
    )


def _rows(name: str) -> list[Json]:
    return list(map(json.loads, (Path(__file__).parent / "data" / name).read_bytes().splitlines()))


if __name__ == "__main__":
    args = arguments(__doc__).parse_args()
    for name, title in GROUPS.items():
        print(f"\n{title}")
        report([linked(name)], args)
