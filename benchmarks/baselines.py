"""What simple methods reach on the data of the gate and of conflicts.

    python benchmarks/baselines.py gate DATA --silent 0.89
    python benchmarks/baselines.py conflicts PAIRS.csv...

Each cut-off is chosen on the data that it is scored on, which flatters the baseline.
"""

import csv
import math
import re
import sqlite3
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections import Counter
from contextlib import closing
from itertools import product
from pathlib import Path

from gate import Figures
from gate_data import Project, projects
from whoosh.lang.stopwords import stoplists

MOST_ENTRIES = 4
# A long prompt scores higher by chance, so a score is divided by a power of its length.
LENGTH_POWERS = (0, 0.25, 0.5, 0.75, 1)
# A score and an id, best first.
Hits = list[tuple[float, str]]


def content_words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in stoplists["en"]]


def fts5_hits(project: Project, length_power: float) -> list[Hits]:
    select = f"SELECT -rank, id FROM t WHERE t MATCH ? ORDER BY rank LIMIT {MOST_ENTRIES}"
    rows = [(m["id"], f"{m.get('subject', '')} {m['content']}") for m in project.memories]
    found = []
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE t USING fts5(id UNINDEXED, text, tokenize='porter')")
        db.executemany("INSERT INTO t VALUES (?, ?)", rows)
        for case in project.prompts:
            words = sorted(set(content_words(case.prompt))) or [""]
            hits = db.execute(select, [" OR ".join(f'"{word}"' for word in words)])
            found.append([(score / len(words) ** length_power, id_) for score, id_ in hits])
    return found


def print_gate(data: Path, silent: float) -> None:
    """FTS5's best hits above the lowest cut-off at which it is as silent as the gate."""
    project = next(each for each in projects(data) if each.kind == "real")
    print("length power  entries  precision  silent  answered")
    for power in LENGTH_POWERS:
        asked = list(zip(project.prompts, fts5_hits(project, power), strict=True))
        unwanted = sorted(h[0][0] if h else 0 for c, h in asked if not c.needed | c.fine)
        cut = unwanted[math.ceil(silent * len(unwanted)) - 1]
        for most in (1, MOST_ENTRIES):
            got = Figures.of([(c, [i for s, i in hits[:most] if s > cut]) for c, hits in asked])
            print(
                f"{power:12} {most:8} {got.precision:10.2f} {got.silent:7.2f} {got.answered:9.2f}"
            )


def cosines(pairs: list[tuple[str, str]], *, idf: bool) -> list[float]:
    counts = {text: Counter(content_words(text)) for pair in pairs for text in pair}
    frequency = Counter(word for words in counts.values() for word in words)
    vectors = {}
    for text, words in counts.items():
        raw = {w: n * math.log(len(counts) / frequency[w]) ** idf for w, n in words.items()}
        length = math.hypot(*raw.values())
        vectors[text] = {word: weight / length for word, weight in raw.items()}
    return [sum(x * vectors[b].get(word, 0) for word, x in vectors[a].items()) for a, b in pairs]


def print_conflicts(files: list[Path]) -> None:
    """The known conflicts among the most alike pairs, with one cut-off for all documents."""
    documents = [list(csv.DictReader(file.read_text("utf-8").splitlines())) for file in files]
    for idf, allowed in product((False, True), (0, 5, 20)):
        known: list[float] = []
        neutral: list[float] = []
        for rows in documents:
            scores = cosines([(row["Text1"], row["Text2"]) for row in rows], idf=idf)
            for row, score in zip(rows, scores, strict=True):
                (neutral if row["Class"] == "Neutral" else known).append(score)
        cut = sorted(neutral, reverse=True)[allowed]
        found = sum(score > cut for score in known)
        name = "TF-IDF" if idf else "TF"
        print(f"{name:6} cosine: {found} of {len(known)}, with at most {allowed} false alarms")


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("subject", choices=("gate", "conflicts"))
    parser.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    parser.add_argument("--silent", type=float, default=0.89, help="the gate's own figure")
    args = parser.parse_args()
    if args.subject == "gate":
        print_gate(args.paths[0], args.silent)
    else:
        print_conflicts(args.paths)


if __name__ == "__main__":
    main()
