"""Time whole processes, in alternation, against the floor and the peer.

The floor is benchmarks/floor.py. The peer is `qmd search`, if qmd is on PATH. Needs Linux or macOS.
"""

import argparse
import compileall
import json
import os
import random
import shutil
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import floor
import growth
from processes import TOOL, usage_of
from synthetic import Note, build_store, git, query_for, sentence

import memory_cli
from memory_cli.search.search import search
from memory_cli.store.work_tree import WorkTree
from memory_cli.store.workspace import Workspace

_LARGEST_TESTED = 10_000
_PEER_SIZE = 1_000


class Cost(NamedTuple):
    ms: float
    megabytes: float


class Bench:
    def __init__(self, folder: Path, size: int, runs: int) -> None:
        self.size, self.runs, self.folder = size, runs, folder
        self.root = folder / "store"
        self.chance = random.Random(1)
        self.notes = build_store(self.root, size, tested=size <= _LARGEST_TESTED)
        self.database = _fts5(folder / "floor.db", self.notes)
        os.sync()  # or the first fsync that is timed would write the whole store to disk

    def timed(self, *command: str, may_fail: bool = False) -> Cost:
        usage = usage_of(command, self.root)
        if usage.code and not may_fail:
            raise SystemExit(f"{command} exited with {usage.code}")
        return Cost(usage.seconds * 1000, usage.megabytes)

    def alternate(self, **contenders: Callable[[str], Cost]) -> dict[str, Cost]:
        """Each gets the same queries, in turn. The first round only warms up."""
        rounds = []
        for note in self.chance.sample(self.notes[: self.size], self.runs + 1):
            rounds.append({name: run(note.queries[0]) for name, run in contenders.items()})
        return {name: _median([each[name] for each in rounds[1:]]) for name in contenders}

    def row(self, label: str, cost: Cost, **baselines: float) -> None:
        ratios = ", ".join(
            f"{cost.ms / ms:.2f} × {name} ({ms:,.1f} ms)" for name, ms in baselines.items()
        )
        memory = f"{cost.megabytes:5.0f} MB" if cost.megabytes else " " * 8
        print(f"{self.size:>7,}  {label:<34}{cost.ms:>9,.1f} ms  {memory}  {ratios}", flush=True)

    def search(self, query: str) -> Cost:
        return self.timed(TOOL, "search", query)

    def floor(self, query: str) -> Cost:
        script = str(Path(floor.__file__))
        return self.timed(sys.executable, script, ".", str(self.folder / "floor.db"), query)

    def first_search(self) -> Cost:
        shutil.rmtree(self.root / ".git/memory-cli")
        return self.search("anything")

    def search_after_edit(self, query: str) -> Cost:
        self._edit(self.chance.randrange(self.size))
        cost = self.search(query)
        self._settle()
        return cost

    def add(self, _: str) -> Cost:
        text = sentence(self.chance)
        # Allowed checks still run in full. They only warn.
        cost = self.timed(TOOL, "add", text, "-q", query_for(text, self.chance), "--force")
        self._settle()
        return cost

    def search_after_switch(self, query: str) -> Cost:
        git(self.root, "checkout", "-q", "-")
        cost = self.search(query)
        self._settle()
        return cost

    def measure_searches(self) -> None:
        self.row("first index", _median([self.first_search() for _ in range(3)]))
        contenders: dict[str, Callable[[str], Cost]] = {"tool": self.search, "floor": self.floor}
        if self.size == _PEER_SIZE and shutil.which("qmd"):
            self._index_for_peer()
            contenders["peer"] = lambda query: self.timed("qmd", "search", query, "--json")
        costs = self.alternate(**contenders)
        self.row("search", costs.pop("tool"), **{name: cost.ms for name, cost in costs.items()})

    def measure_warm_queries(self) -> None:
        snapshot = WorkTree(Workspace(self.root))
        search(snapshot, "warm up")
        ours, theirs = [], []
        for note in self.chance.sample(self.notes[: self.size], 400):
            ours.append(_milliseconds(search, snapshot, note.queries[0]))
            theirs.append(_milliseconds(floor.ask, self.database, note.queries[0]))
        p95, theirs_p95 = (quantiles(times, n=20)[-1] for times in (ours, theirs))
        self.row("warm query, 95th percentile", Cost(p95, 0), FTS5=theirs_p95)

    def measure_suite(self) -> None:
        queries = [query for note in self.notes for query in note.queries]
        first = self.timed(TOOL, "test", may_fail=True)
        cost = self.timed(TOOL, "test", may_fail=True)
        theirs = sum(_milliseconds(floor.ask, self.database, query) for query in queries)
        self.row(f"test, {len(queries):,} queries, first run", first, FTS5=theirs)
        self.row(f"test, {len(queries):,} queries", cost, FTS5=theirs)

    def measure_changes(self) -> None:
        git(self.root, "checkout", "-qb", "other")
        for number in range(20):
            self._edit(number)
        git(self.root, "commit", "-qam", "Edit twenty")
        self._compare("search after a 20-file checkout", self.search_after_switch)
        self._compare("search after one edit", self.search_after_edit)
        self._compare("add, with all checks", self.add)

    def measure_semantic(self) -> None:
        def with_model(query: str) -> Cost:
            return self.timed(TOOL, "search", query, "--set", "search.semantic=true")

        self.timed(TOOL, "setup", "model")
        git(self.root, "checkout", "-q", "--", ".")
        self.row("semantic: first embedding", with_model("anything"))
        self._compare("semantic: search", with_model)

    def _compare(self, label: str, contender: Callable[[str], Cost]) -> None:
        costs = self.alternate(plain=self.search, other=contender)
        self.row(label, costs["other"], search=costs["plain"].ms)

    def _edit(self, number: int) -> None:
        memory = {"id": f"m{number}", "priority": 60, "content": sentence(self.chance)}
        (self.root / f"memories/m{number}.json").write_text(json.dumps(memory))

    def _settle(self) -> None:
        """So that the plain search that follows has nothing left to catch up on."""
        time.sleep(0.05)
        self.search("settle")

    def _index_for_peer(self) -> None:
        notes = self.folder / "notes"
        notes.mkdir()
        for note in self.notes:
            (notes / f"{note.id}.md").write_text(note.text)
        self.row("peer: first index", self.timed("qmd", "collection", "add", str(notes)))


def _median(costs: list[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def _fts5(path: Path, notes: list[Note]) -> sqlite3.Connection:
    database = sqlite3.connect(path)
    with database:
        columns = "id UNINDEXED, content, tokenize='porter unicode61'"
        database.execute(f"CREATE VIRTUAL TABLE notes USING fts5({columns})")
        database.executemany("INSERT INTO notes VALUES (?, ?)", [note[:2] for note in notes])
        database.execute("INSERT INTO notes(notes) VALUES ('optimize')")
    return database


def _milliseconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - started) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", help="default: 1,000, 10,000 and 100,000")
    parser.add_argument("--runs", type=int, help="default: 15, or 3 for --growth")
    parser.add_argument(
        "--growth",
        nargs="*",
        metavar="VERB",
        help="compare each size (default: 300) with ten times that",
    )
    parser.add_argument("--semantic", action="store_true", help="also time the model, to 10,000")
    args = parser.parse_args()
    compileall.compile_dir(Path(memory_cli.__file__).parent, quiet=1)  # as an installation does
    if args.growth is not None:
        tables = [
            growth.print_table(size, args.runs or 3, args.growth) for size in args.sizes or [300]
        ]
        sys.exit(0 if all(tables) else f"A command grew more than {growth.MOST_GROWTH} times.")
    for size in args.sizes or [1_000, 10_000, 100_000]:
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(Path(folder), size, args.runs or 15)
            bench.measure_searches()
            bench.measure_warm_queries()
            if size <= _LARGEST_TESTED:
                bench.measure_suite()
            bench.measure_changes()
            if args.semantic and size <= _LARGEST_TESTED:
                bench.measure_semantic()


if __name__ == "__main__":
    main()
