"""Keyword queries over short facts, alone or with a long conversation in the same store.

    python benchmarks/facts.py PAIRS [--beside LOCOMO_FOLDER] [--semantic] [--ablate]

PAIRS is the file of the conflicts benchmark. The query of a candidate that repeats or contradicts
a fact is about that fact, and should find it.
"""

import json
from pathlib import Path

from locomo import conversation
from recall import Collection, arguments, report

from memory_cli.evaluation.queries import LabelledQuery


def facts(path: Path) -> Collection:
    pairs = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
    texts = dict.fromkeys(pair["existing"] for pair in pairs)
    ids = {text: f"fact-{number}" for number, text in enumerate(texts)}
    memories = [{"id": id_, "content": text, "priority": 60} for text, id_ in ids.items()]
    queries = [
        LabelledQuery(pair["query"], (ids[pair["existing"]],))
        for pair in pairs
        if pair["label"] != "compatible"
    ]
    return Collection("facts", memories, {}, list(dict.fromkeys(queries)))


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--beside", type=Path, metavar="LOCOMO_FOLDER")
    args = parser.parse_args()
    alone = facts(args.pairs)
    talks = map(conversation, sorted(args.beside.glob("*.json")) if args.beside else [])
    mixed = [alone._replace(name=t.name, memories=alone.memories + t.memories) for t in talks]
    report(mixed or [alone], args)
