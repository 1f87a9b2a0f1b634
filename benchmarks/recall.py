"""What the recall benchmarks share: a store for each collection, the baseline, and the tables."""

import json
import re
import sqlite3
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from memory_cli import Store
from memory_cli.evaluation.ablation import lanes_off, recalls, recalls_by_lane
from memory_cli.evaluation.evaluate import Ranking, measure
from memory_cli.evaluation.queries import LabelledQuery
from memory_cli.results import Json
from memory_cli.search.semantic.download import download_model
from memory_cli.store.reading import current
from memory_cli.store.workspace import Workspace

DEPTHS = (1, 5, 10)


class Collection(NamedTuple):
    name: str
    memories: list[Json]
    # Markdown by id.
    pages: dict[str, bytes]
    queries: list[LabelledQuery]


def arguments(description: str) -> ArgumentParser:
    parser = ArgumentParser(description=description, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--semantic", action="store_true", help="turn the model on")
    parser.add_argument(
        "--ablate", nargs="?", type=int, const=10, metavar="K", help="turn each lane off in turn"
    )
    return parser


def make_store(root: Path, collection: Collection, *, semantic: bool) -> Store:
    store = Store.init(root)
    files = {f"memories/{m['id']}.json": json.dumps(m).encode() for m in collection.memories}
    files |= {f"{page_id}.md": text for page_id, text in collection.pages.items()}
    config = json.loads((root / "memory.config.json").read_bytes())
    config["search"]["semantic"] = semantic
    files["memory.config.json"] = json.dumps(config).encode()
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    return store


def fts5(collection: Collection) -> list[Ranking]:
    """The baseline: Porter stems and BM25, with the query's words joined by OR."""
    rows = [(memory["id"], memory["content"]) for memory in collection.memories]
    rows += [(page_id, text.decode()) for page_id, text in collection.pages.items()]
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE t USING fts5(id UNINDEXED, text, tokenize='porter')")
        db.executemany("INSERT INTO t VALUES (?, ?)", rows)
        select = f"SELECT id FROM t WHERE t MATCH ? ORDER BY rank LIMIT {max(DEPTHS)}"
        asked = (re.findall(r"\w+", each.query) or [""] for each in collection.queries)
        matches = (" OR ".join(f'"{word}"' for word in words) for words in asked)
        return [[row[0] for row in db.execute(select, [match])] for match in matches]


def report(collections: Sequence[Collection], args: Namespace) -> None:
    if args.semantic:
        download_model()
    print(f"{'':20}{'queries':>8}", *(f"{f'recall@{k}':>10}" for k in DEPTHS), "   nDCG@10    MRR")
    ours: list[Ranking] = []
    whole: list[float] = []
    without: defaultdict[str, list[float]] = defaultdict(list)
    for collection in collections:
        with TemporaryDirectory() as folder:
            store = make_store(Path(folder), collection, semantic=args.semantic)
            results = [store.search(each.query, record=False) for each in collection.queries]
            for notice in results[0].warnings:
                print(f"warning: {notice.path}: {notice.message}")
            ranked = [[match.id for match in result.matches] for result in results]
            ours += ranked
            if len(collections) > 1:
                _print_row(f"  {collection.name}", collection.queries, ranked)
            if args.ablate:
                snapshot = current(Workspace(store.root))
                whole += recalls(snapshot, collection.queries, args.ablate)
                by_lane = recalls_by_lane(snapshot, collection.queries, args.ablate)
                for lane, scores in by_lane.items():
                    without[lane] += scores
    queries = [each for collection in collections for each in collection.queries]
    _print_row("memory-cli", queries, ours)
    _print_row("SQLite FTS5", queries, [ids for each in collections for ids in fts5(each)])
    for off in lanes_off(whole, without):
        print(
            f"without {off.lane:10} recall@{args.ablate} {off.recall:.3f} ({off.change:+.3f}), "
            f"{off.wins} better, {off.losses} worse, p = {off.p_value:.2g}"
        )


def _print_row(name: str, queries: Sequence[LabelledQuery], ranked: Sequence[Ranking]) -> None:
    got = measure(queries, ranked, DEPTHS)
    figures = (f"{value:10.3f}" for value in (*got.recall.values(), got.ndcg["10"]))
    print(f"{name:20}{got.queries:8}", *figures, f"{got.mrr:6.3f}")
