"""Fit the weights by which a reworded fact is recognised, and print them as a Python table.

It learns from the development pairs, and from every two of the compatible facts.
"""

import json
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np

from memory_cli.conflicts.alignment import Alignment
from memory_cli.conflicts.rewording import Similarity, differ_on_purpose, rewording_features
from memory_cli.conflicts.statement import read_statements
from memory_cli.search.semantic.files import find_model
from memory_cli.search.semantic.loading import load_model

DATA = Path(__file__).parent / "data"
PENALTY = 0.1


def examples() -> Iterator[tuple[str, str, bool]]:
    for path in sorted(DATA.glob("conflicts-development*.jsonl")):
        for pair in map(json.loads, path.read_bytes().splitlines()):
            yield pair["existing"], pair["candidate"], pair["label"] == "duplicate"
    facts = (DATA / "conflicts-compatible.txt").read_text("utf-8").splitlines()
    yield from ((old, new, False) for old, new in combinations(facts, 2))


def fit(similarity: Similarity | None) -> dict[str, float]:
    rows, labels = [], []
    for old, new, is_duplicate in examples():
        pair = Alignment(read_statements(old)[0], read_statements(new)[0])
        if pair.old.shared and not differ_on_purpose(pair, similarity):
            rows.append(rewording_features(pair, similarity))
            labels.append(1 if is_duplicate else -1)
    signed = np.array([list(row.values()) for row in rows], float) * np.array(labels)[:, None]
    weights = np.zeros(signed.shape[1])
    ridge = np.diag([0.0 if name == "bias" else PENALTY for name in rows[0]])
    for _ in range(20):  # Newton's method on the logistic loss
        wrong = 1 / (1 + np.exp(signed @ weights))
        curvature = (signed.T * wrong * (1 - wrong)) @ signed + ridge
        weights += np.linalg.solve(curvature, signed.T @ wrong - ridge @ weights)
    return dict(zip(rows[0], weights, strict=True))


def main() -> None:
    model = load_model(find_model(None))

    @cache
    def direction(text: str) -> np.ndarray:
        vector = model.vector(text).astype(float)
        return np.asarray(vector / np.linalg.norm(vector))

    by_words = fit(None)
    for name, weight in fit(lambda a, b: float(direction(a) @ direction(b))).items():
        print(f'    "{name}": ({by_words.get(name, 0):.1f}, {weight:.1f}),')


if __name__ == "__main__":
    main()
