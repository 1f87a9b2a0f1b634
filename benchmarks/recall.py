"""What the recall benchmarks share: a store for each collection, the baselines, and the tables."""

import json
import re
import sqlite3
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections import defaultdict
from collections.abc import Container, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from whoosh.lang.stopwords import stoplists

from memory_cli import Store
from memory_cli.evaluation.ablation import lanes_off, recalls, recalls_by_lane
from memory_cli.evaluation.evaluate import Ranking, measure
from memory_cli.evaluation.queries import LabelledQuery
from memory_cli.index.corpus import Corpus
from memory_cli.index.documents import text_to_embed
from memory_cli.results import Json
from memory_cli.search import semantic
from memory_cli.search.semantic.download import download_model
from memory_cli.store.reading import current
from memory_cli.store.workspace import Workspace

DEPTHS = (1, 5, 10)
# The best of five that were tried on LoCoMo.
_NEIGHBOUR_WEIGHT = 0.5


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


def fts5(
    collection: Collection, *, stop_words: Container[str] = (), neighbours: bool = False
) -> list[Ranking]:
    """Porter stems and BM25, with the query's words joined by OR.

    With `neighbours`, a turn also has the words of the two on each side, at a lower weight.
    """
    rows = [
        (memory["id"], memory["content"], " ".join(_turns_around(collection, place)) * neighbours)
        for place, memory in enumerate(collection.memories)
    ]
    rows += [(page_id, text.decode(), "") for page_id, text in collection.pages.items()]
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE t USING fts5(id UNINDEXED, own, near, tokenize='porter')")
        db.executemany("INSERT INTO t VALUES (?, ?, ?)", rows)
        order = f"bm25(t, 0, 1, {_NEIGHBOUR_WEIGHT})"
        select = f"SELECT id FROM t WHERE t MATCH ? ORDER BY {order} LIMIT {max(DEPTHS)}"
        asked = (re.findall(r"\w+", each.query.lower()) or [""] for each in collection.queries)
        kept = ([word for word in words if word not in stop_words] or words for words in asked)
        matches = (" OR ".join(f'"{word}"' for word in words) for words in kept)
        return [[row[0] for row in db.execute(select, [match])] for match in matches]


def _turns_around(collection: Collection, place: int) -> list[str]:
    memories = collection.memories
    session = memories[place].get("session")
    around = memories[max(0, place - 2) : place] + memories[place + 1 : place + 3]
    return [other["content"] for other in around if session and other.get("session") == session]


def model_alone(store: Store, collection: Collection) -> list[Ranking]:
    """By cosine alone. A page ranks as its nearest section."""
    snapshot = current(Workspace(store.root))
    embedder = semantic.embedder(snapshot)
    assert embedder, "the store has the model turned on"
    entries = Corpus.of(snapshot).live()
    places = [(entry, n) for entry in entries for n in range(len(entry.sections) or 1)]
    ids = [entry.id for entry, _ in places]
    vectors = embedder.embed([text_to_embed(*place) for place in places])
    queries = (embedder.embed_query(each.query) for each in collection.queries)
    orders = ((-vectors.cosines(query)[:, 0]).argsort(kind="stable") for query in queries)
    return [list(dict.fromkeys(ids[n] for n in order))[: max(DEPTHS)] for order in orders]


def word_baselines(collection: Collection) -> dict[str, list[Ranking]]:
    stop_words = stoplists["en"]
    found = {
        "SQLite FTS5": fts5(collection),
        "  no stop words": fts5(collection, stop_words=stop_words),
    }
    if any("session" in memory for memory in collection.memories):
        found["  and neighbours"] = fts5(collection, stop_words=stop_words, neighbours=True)
    return found


def report(collections: Sequence[Collection], args: Namespace) -> None:
    if args.semantic:
        download_model()
    print(f"{'':20}{'queries':>8}", *(f"{f'recall@{k}':>10}" for k in DEPTHS), "   nDCG@10    MRR")
    ours: list[Ranking] = []
    baselines: defaultdict[str, list[Ranking]] = defaultdict(list)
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
            for name, rankings in word_baselines(collection).items():
                baselines[name] += rankings
            if args.semantic:
                baselines["the model alone"] += model_alone(store, collection)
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
    for name, rankings in baselines.items():
        _print_row(name, queries, rankings)
    for off in lanes_off(whole, without):
        print(
            f"without {off.lane:10} recall@{args.ablate} {off.recall:.3f} ({off.change:+.3f}), "
            f"{off.wins} better, {off.losses} worse, p = {off.p_value:.2g}"
        )


def _print_row(name: str, queries: Sequence[LabelledQuery], ranked: Sequence[Ranking]) -> None:
    got = measure(queries, ranked, DEPTHS)
    figures = (f"{value:10.3f}" for value in (*got.recall.values(), got.ndcg["10"]))
    print(f"{name:20}{got.queries:8}", *figures, f"{got.mrr:6.3f}")
