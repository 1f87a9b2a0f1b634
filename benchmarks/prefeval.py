"""Recall on paraphrases: a stated preference, from a later question that it bears on.

    python benchmarks/prefeval.py PAIRS [--semantic] [--ablate]

Each line of PAIRS has a `preference` and a `question` of PrefEval (Zhao et al., ICLR 2025), and
the number of the `store` that they belong to.
"""

import json
from pathlib import Path

from recall import Collection, arguments, report

from memory_cli.evaluation.queries import LabelledQuery


def preferences(path: Path) -> list[Collection]:
    stores: dict[int, Collection] = {}
    for number, pair in enumerate(map(json.loads, path.read_bytes().splitlines())):
        store = stores.setdefault(pair["store"], Collection(str(pair["store"]), [], {}, []))
        store.memories.append({"id": f"m{number}", "content": pair["preference"], "priority": 60})
        store.queries.append(LabelledQuery(pair["question"], (f"m{number}",)))
    return list(stores.values())


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("pairs", type=Path)
    args = parser.parse_args()
    report(preferences(args.pairs), args)
