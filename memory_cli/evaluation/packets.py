"""Blinded packets: what two sides return for each query, with nothing to tell them apart by.

`packets.json` is for the judge. `key.json` is not: `tally` reads it to unblind the verdicts.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from memory_cli import __version__
from memory_cli.evaluation.evaluate import warnings_for
from memory_cli.evaluation.sampling import seeded_order
from memory_cli.evaluation.sides import Side, merge_warnings
from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, Notice, Refused
from memory_cli.search import semantic
from memory_cli.search.ranking import Ranker
from memory_cli.search.search import Match, search
from memory_cli.search.semantic.files import DEFAULT_MODEL
from memory_cli.store import layout
from memory_cli.store.entry import Entry
from memory_cli.store.secrets import mask
from memory_cli.store.snapshot import Snapshot

ROLES = ("snapshot", "staging")
PACKETS, KEY = "packets.json", "key.json"
_DIGEST_CHARS = 12


@dataclass
class PacketsResult:
    packets: str
    key: str
    turns: int
    # The turns in which both sides return the same, which a judge can only call a tie.
    identical: int
    # A digest of how the run was made. Compare two runs only if it is the same.
    conditions: str
    warnings: list[Notice] = field(default_factory=list)


class _SideResults(NamedTuple):
    texts: list[list[str]]
    # What decides the ranking, apart from the entries.
    setup: Json
    warnings: list[Notice]


def write_packets(
    snapshot: Side, staging: Side, queries: Sequence[str], out: Path, *, depth: int, seed: int
) -> PacketsResult:
    _check_destination(out, (snapshot, staging))
    sides = dict(zip(ROLES, (snapshot, staging), strict=True))
    returned = {role: _search_side(side, queries, depth) for role, side in sides.items()}
    turns = _assign_sides(queries, seed)
    packets = [
        turn | {letter: returned[turn[letter]].texts[turn["turn"] - 1] for letter in "AB"}
        for turn in turns
    ]
    setups = {role: returned[role].setup for role in ROLES}
    made = {"version": __version__, "k": depth, "seed": seed}
    conditions = sha256(_encode_json([made, setups, queries])).hexdigest()[:_DIGEST_CHARS]
    key = {"conditions": conditions, **made}
    for role, side in sides.items():
        key[role] = {"name": side.name, "commit": side.commit, **setups[role]}
    warnings = merge_warnings(
        {role: returned[role].warnings for role in ROLES}
    ) + setup_mismatch_warnings(key)
    warnings += _save(out, packets, key | {"turns": turns})
    identical = sum(packet["A"] == packet["B"] for packet in packets)
    return PacketsResult(
        str(out / PACKETS), str(out / KEY), len(turns), identical, conditions, warnings
    )


def setup_mismatch_warnings(key: Json) -> list[Notice]:
    """A warning if more than the entries differs between the sides."""
    first, second = (side if isinstance(side := key.get(role), dict) else {} for role in ROLES)
    unlike = [part for part in ("settings", "model") if first.get(part) != second.get(part)]
    if not unlike:
        return []
    message = f"The sides differ in {' and '.join(unlike)}, so the verdict is on that change too."
    return [Notice("unlike_sides", "", message)]


def _check_destination(out: Path, sides: Sequence[Side]) -> None:
    """Every JSON file in these folders is read as a part of the store."""
    for side, folder in product(sides, (layout.MEMORIES, layout.TEST_CASES, layout.REVIEWS)):
        if out.resolve().is_relative_to(side.workspace.root / folder):
            message = f"{out} is among the store's {folder}. Give another --out."
            raise Refused("write_failed", message, path=str(out))


def _search_side(side: Side, queries: Sequence[str], depth: int) -> _SideResults:
    def ask(snapshot: Snapshot) -> _SideResults:
        semantic.require(snapshot)
        texts: list[list[str]] = []
        for query in queries:
            matches = search(snapshot, query, limit=depth, rules=False).matches
            texts.append([_blind_text(snapshot, match) for match in matches])
            snapshot.workspace.progress("Searching", len(texts), len(queries))
        return _SideResults(texts, _ranking_setup(snapshot), warnings_for(snapshot))

    return side.read(ask)


def _blind_text(snapshot: Snapshot, match: Match) -> str:
    """Only what is remembered. An id, a path, a score or a line end could tell the side."""
    title = "" if _is_titled_by_its_file(Corpus.of(snapshot).require(match.id)) else match.title
    headings = " > ".join(dict.fromkeys(filter(None, (title, match.heading))))
    day = f"({match.occurred_at[:10]}) " if match.occurred_at else ""
    text: str = mask(day + "\n".join(filter(None, (headings, match.content))))
    return "\n".join(text.splitlines())


def _is_titled_by_its_file(entry: Entry) -> bool:
    lines = (line.strip("# \r") for line in entry.content.split("\n"))
    return entry.title == entry.id.rpartition("/")[2] and entry.title not in lines


def _ranking_setup(snapshot: Snapshot) -> Json:
    config, model = snapshot.config, None
    if embedder := semantic.embedder(snapshot):
        name = config["search.model"] or DEFAULT_MODEL
        model = {"name": name, "fingerprint": embedder.model.fingerprint}
    weights = sorted(Ranker.of(snapshot).weights.items())
    settings = {
        "substring_search": config.dialect.substring_search,
        "search.languages": config["search.languages"],
        "search.semantic": config["search.semantic"],
        "search.weights": {lane: float(weight) for lane, weight in weights},
    }
    return {"settings": settings, "model": model}


def _assign_sides(queries: Sequence[str], seed: int) -> list[Json]:
    """Each side is A in half of the turns, so a judge who favours a letter favours no side."""
    order = seeded_order([f"{n} {query}" for n, query in enumerate(queries)], f"sides {seed}")
    first = {place: (position + seed) % 2 for position, place in enumerate(order)}
    return [
        {"turn": n + 1, "query": query, "A": ROLES[first[n]], "B": ROLES[1 - first[n]]}
        for n, query in enumerate(queries)
    ]


def _encode_json(value: Any) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode(errors="replace")


def _save(out: Path, packets: list[Json], key: Json) -> list[Notice]:
    files = {out / PACKETS: _encode_json(packets), out / KEY: _encode_json(key)}
    try:
        replaced = [p for p, data in files.items() if p.exists() and p.read_bytes() != data]
        for path in files:
            if path.is_symlink() or (path in replaced and b'"turn"' not in path.read_bytes()):
                raise Refused("exists", f"{path} is not from `eval packets`. Give another --out.")
        out.mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            path.write_bytes(data)
    except OSError as error:
        raise Refused(
            "write_failed", f"Cannot write to the folder {out}: {error.strerror}."
        ) from None
    message = "This replaced another run. Verdicts on its packets do not fit the new key."
    return [Notice("replaced_run", str(out), message)] if replaced else []
