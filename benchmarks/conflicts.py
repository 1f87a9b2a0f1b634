"""How many contradictions and duplicates `check-conflicts` catches, and what it wrongly refuses.

PAIRS is JSON Lines of {existing, candidate, label, query?, must_include?}. All existing facts go
into one store, and each candidate is checked against it. A .txt file has one fact a line, all
compatible, and each is checked against those before it. A .csv file has the columns Text1, Text2
and Class for every pair of a document's requirements, as in github.com/garima2751/TF_CDN: they go
into one store, which is swept.
"""

import csv
import json
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from memory_cli import Store
from memory_cli.conflicts.sweep import sweep

LABELS = ("contradiction", "duplicate", "compatible")


def make_store(folder: Path, facts: dict[str, str], *, semantic: bool) -> Store:
    store = Store.init(folder)
    config = store.root / "memory.config.json"
    settings = json.loads(config.read_bytes())
    settings["search"]["semantic"] = semantic
    config.write_text(json.dumps(settings))
    memories = [{"id": fact_id, "content": content} for fact_id, content in facts.items()]
    result = store.add_many(memories, untested=True, allow="conflict")
    if not result.ok:
        sys.exit(f"The store refused a fact: {[r for r in result.results if 'error' in r][:1]}")
    return store


def outcomes(store: Store, pair: dict[str, Any], fact_id: str) -> Iterator[str]:
    result = store.check_conflicts(
        {
            "id": "candidate",
            "priority": 60,
            "content": pair["candidate"],
            "queries": [pair.get("query", pair["candidate"])],
            "must_include": pair.get("must_include", []),
        }
    )
    if not result.valid or result.warnings:
        sys.exit(result.message or result.warnings[0].message)
    kinds = [conflict.kind for conflict in result.conflicts if fact_id in conflict.matching_ids]
    # A compatible fact is refused by any conflict. The others must name the existing fact.
    if result.conflicts if pair["label"] == "compatible" else kinds:
        yield "refused"
    if kinds or any(other.id == fact_id for other in result.related):
        yield "returned"
    if pair["label"] in kinds:
        yield "right_kind"


def measure(pairs: list[dict[str, Any]], *, semantic: bool) -> dict[str, dict[str, float]]:
    existing = dict.fromkeys(pair["existing"] for pair in pairs)
    facts = {content: f"fact-{number:04}" for number, content in enumerate(existing, 1000)}
    counts: dict[str, Counter[str]] = {label: Counter() for label in LABELS}
    with TemporaryDirectory() as folder:
        store = make_store(Path(folder), {i: text for text, i in facts.items()}, semantic=semantic)
        for pair in pairs:
            counts[pair["label"]].update(["pairs", *outcomes(store, pair, facts[pair["existing"]])])
    return {
        label: {"pairs": count["pairs"]}
        | {
            outcome: round(count[outcome] / count["pairs"], 3)
            for outcome in ("refused", "returned", "right_kind")
            if outcome == "refused" or label != "compatible"
        }
        for label, count in counts.items()
        if count
    }


def refused_in_turn(facts: list[str], *, semantic: bool) -> list[str]:
    """The facts that conflict with an earlier one."""
    ids = {content: f"fact-{number}" for number, content in enumerate(facts, 1000)}
    with TemporaryDirectory() as folder:
        store = make_store(Path(folder), {i: text for text, i in ids.items()}, semantic=semantic)
        candidate = {"priority": 60, "must_include": []}
        return [
            content
            for content, own in ids.items()
            for given in [candidate | {"id": own, "content": content, "queries": [content]}]
            if any(min(c.matching_ids) < own for c in store.check_conflicts(given).conflicts)
        ]


def measure_sweep(rows: list[dict[str, str]], *, semantic: bool) -> dict[str, Any]:
    """Requirements are known by number, because two of them may have one text."""
    texts: dict[str, str] = {}
    known = set()
    for row in rows:
        ids = [f"r{number.strip()}" for number in row["Pair_id"].strip("()").split(",")]
        texts |= zip(ids, (row["Text1"], row["Text2"]), strict=True)
        if row["Class"] != "Neutral":
            known.add(frozenset(ids))
    with TemporaryDirectory() as folder:
        store = make_store(Path(folder), texts, semantic=semantic)
        swept = store._read(sweep)
        found = {frozenset((c.id, *c.matching_ids)): c.kind for c in swept.conflicts}
        returned = set(found)
        for first, second in map(sorted, known):
            given = {"id": second, "content": texts[second], "queries": [texts[second]]}
            result = store.check_conflicts(given | {"priority": 60, "must_include": []})
            if any(other.id == first for other in result.related):
                returned.add(frozenset((first, second)))
    return {
        "known": len(known),
        "found": Counter(found[pair] for pair in known & found.keys()),
        "returned": len(known & returned),
        "false_alarms": len(found.keys() - known) + swept.omitted,
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, metavar="PAIRS")
    parser.add_argument("--semantic", action="store_true", help="with the sentence model")
    args = parser.parse_args()
    lines = [line for line in args.pairs.read_text("utf-8").splitlines() if line.strip()]
    if args.pairs.suffix == ".csv":
        print(json.dumps(measure_sweep(list(csv.DictReader(lines)), semantic=args.semantic)))
    elif args.pairs.suffix == ".txt":
        refused = refused_in_turn(lines, semantic=args.semantic)
        print(json.dumps({"facts": len(lines), "refused": refused}, indent=2))
    else:
        print(json.dumps(measure(list(map(json.loads, lines)), semantic=args.semantic), indent=2))


if __name__ == "__main__":
    main()
