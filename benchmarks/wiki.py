"""Recall on a wiki, beside simple baselines.

    python benchmarks/wiki.py FOLDER [--queries FILE] [--semantic] [--ablate]

The default queries are model-labelled, for the `docs` folder of github.com/foambubble/foam.
"""

from pathlib import Path

from recall import Collection, arguments, report

from memory_cli.evaluation.queries import parse_queries

FOAM_QUERIES = Path(__file__).parent / "data" / "foam-queries.jsonl"


def wiki(folder: Path, queries: Path = FOAM_QUERIES) -> Collection:
    pages = {
        f"concepts/{path.relative_to(folder).with_suffix('').as_posix()}": path.read_bytes()
        for path in sorted(folder.rglob("*.md"))
    }
    return Collection(folder.name, [], pages, parse_queries(queries.read_bytes(), str(queries)))


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--queries", type=Path, default=FOAM_QUERIES)
    args = parser.parse_args()
    if not any(args.folder.rglob("*.md")):
        parser.error(f"{args.folder} has no page")
    report([wiki(args.folder, args.queries)], args)
