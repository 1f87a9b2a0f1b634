"""Recall on long task descriptions: the PEPs that a commit message cited, from the rest of it.

    python benchmarks/peps.py FOLDER [--semantic] [--ablate]

FOLDER has `memories.jsonl` and `queries.jsonl`. docs/benchmarks.md has the method.
"""

import json
from pathlib import Path

from recall import Collection, arguments, report

from memory_cli.evaluation.queries import parse_queries


def peps(folder: Path) -> Collection:
    memories = list(map(json.loads, (folder / "memories.jsonl").read_bytes().splitlines()))
    queries = folder / "queries.jsonl"
    return Collection("peps", memories, {}, parse_queries(queries.read_bytes(), str(queries)))


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    report([peps(args.folder)], args)
