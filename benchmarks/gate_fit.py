"""Fit the gate's weights, with and without the embedding model, and write them into the package.

    python benchmarks/gate_fit.py DATA [--work FOLDER]

DATA has the folders prompts/, peps/ and foam-docs/ that docs/benchmarks.md describes. Run this
after any change to the gate's features or to how text is split into terms.
"""

import json
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from gate_data import Labelled, Trial, open_store, projects, trials
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from memory_cli.gate.candidates import Candidates
from memory_cli.gate.features import EntryFeatures, MatchFeatures, WordFeatures
from memory_cli.gate.model import RIVAL_NORM, WEIGHTS_FILE, Totals, Weights
from memory_cli.gate.prompt import Prompt, cut_middle
from memory_cli.index.corpus import Corpus
from memory_cli.search.semantic.download import download_model
from memory_cli.store.reading import current

Array = NDArray[Any]
GROUPS = (WordFeatures, MatchFeatures, Totals, EntryFeatures)
ENDS = np.cumsum([len(group._fields) for group in GROUPS])
# By kind of prompt: what one counts for, how much more an entry that it needs, and how much more
# the prompt if it should get nothing. Only the real prompts have every useful entry labelled.
IMPORTANCE = {"real": (1.5, 5, 3), "tasks": (0.5, 11, 1), "plain": (0.7, 8, 5), "wiki": (0.5, 6, 1)}
# What a prompt counts for in a store that is not its own. Real prompts in a large store of real
# text show best how words are shared by chance.
ELSEWHERE, REAL_ELSEWHERE, REAL_AND_FOREIGN = 0.2, 0.75, 4
# Of the many pairs of a prompt and another store, one in this many is used.
STRIDE = 3


class Samples(NamedTuple):
    """The features of many prompts in flat arrays, with the numbers that tie them together."""

    words: Array
    word_prompt: Array
    matches: Array
    match_word: Array
    match_row: Array
    # A row is a candidate for a prompt. The sections of a page have the same `row_entry`.
    rows: Array
    row_prompt: Array
    row_entry: Array
    useful: Array
    importance: Array
    fold: Array
    is_real: Array


def gather(all_trials: Iterable[Trial], work: Path, semantic: bool) -> Samples:
    columns: dict[str, list[Any]] = {name: [] for name in Samples._fields}
    entries: dict[tuple[int, str], int] = {}

    def add(**values: Any) -> None:
        for name, value in values.items():
            columns[name].append(value)

    for number, (corpus, trial, case, weight) in enumerate(_cases(all_trials, work, semantic)):
        words, candidates = Candidates(corpus, Prompt(corpus, cut_middle(case.prompt))).features()
        for candidate in candidates:
            for place, match in candidate.matches.items():
                word = len(columns["words"]) + place
                add(matches=match, match_word=word, match_row=len(columns["rows"]))
            is_needed = candidate.entry_id in case.needed
            add(
                rows=candidate.features,
                row_prompt=number,
                row_entry=entries.setdefault((number, candidate.entry_id), len(entries)),
                useful=is_needed or candidate.entry_id in case.fine,
                importance=weight * (IMPORTANCE[trial.kind][1] if is_needed else 1),
                fold=case.fold,
                is_real=(trial.kind, trial.setting) == ("real", "own"),
            )
        for features in words if candidates else ():
            add(words=features, word_prompt=number)
    return Samples(*map(np.array, columns.values()))


def _cases(
    all_trials: Iterable[Trial], work: Path, semantic: bool
) -> Iterator[tuple[Corpus, Trial, Labelled, float]]:
    for number, trial in enumerate(all_trials):
        corpus = Corpus.of(current(open_store(work, trial, search={"semantic": semantic})))
        weight, _, if_quiet = IMPORTANCE[trial.kind]
        if trial.setting == "own":
            for case in trial.prompts:
                yield corpus, trial, case, weight * (1 if case.needed | case.fine else if_quiet)
        elif (trial.kind, trial.store) == ("real", "peps"):
            yield from ((corpus, trial, case, REAL_AND_FOREIGN) for case in trial.prompts)
        else:
            some = trial.prompts[number % STRIDE :: STRIDE]
            weight = REAL_ELSEWHERE if trial.kind == "real" else ELSEWHERE
            yield from ((corpus, trial, case, weight * STRIDE) for case in some)


class Objective:
    """`gate.model.Estimator` for all samples at once, with the gradient of its log loss."""

    def __init__(self, samples: Samples, theta: Array) -> None:
        self._samples = s = samples
        word, match, self._totals, entry = np.split(theta, ENDS[:-1])
        self._weights = np.exp(s.words @ word)
        self._matches = self._weights[s.match_word] * np.exp(s.matches @ match)
        self._evidence = 1 + np.bincount(s.match_row, self._matches, len(s.rows))
        self._prompt = 1 + np.bincount(s.word_prompt, self._weights)[s.row_prompt]
        covered = np.bincount(s.match_row, self._weights[s.match_word], len(s.rows))
        self._coverage = covered / self._prompt
        self._rivals = 1 + self._sum_of_others(self._evidence**RIVAL_NORM).clip(0)
        logs = np.log([self._evidence, self._prompt, self._rivals])
        self._values = np.array([logs[0], self._coverage, logs[1], logs[2] / RIVAL_NORM])
        self.log_odds: Array = self._totals @ self._values + s.rows @ entry

    def loss_and_gradient(self, importance: Array) -> tuple[float, Array]:
        s, (evidence, coverage, length, rivals) = self._samples, self._totals
        error = importance * (expit(self.log_odds) - s.useful)
        as_rival = self._sum_of_others(error / self._rivals) * self._evidence**RIVAL_NORM
        by_evidence = (evidence * error + rivals * as_rival) / self._evidence
        by_prompt = error * (length - coverage * self._coverage) / self._prompt
        by_match = by_evidence[s.match_row] * self._matches
        by_cover = (coverage * error / self._prompt)[s.match_row] * self._weights[s.match_word]
        by_word = np.bincount(s.match_word, by_match + by_cover, len(s.words))
        by_word += np.bincount(s.row_prompt, by_prompt)[s.word_prompt] * self._weights
        parts = (by_word @ s.words, by_match @ s.matches, self._values @ error, error @ s.rows)
        return _log_loss(self.log_odds, s.useful, importance), np.concatenate(parts)

    def _sum_of_others(self, values: Array) -> Array:
        """For each row, over the rows of the prompt's other entries."""
        prompts, entries = self._samples.row_prompt, self._samples.row_entry
        return np.bincount(prompts, values)[prompts] - np.bincount(entries, values)[entries]


def fit(samples: Samples, without_fold: int | None = None) -> Weights:
    used = samples.fold != without_fold
    # Ridge: the weights inside an exponential are held more tightly.
    ridge = np.where(np.arange(ENDS[-1]) < ENDS[1], 10.0, 0.3)
    ridge[[0, ENDS[0]]] = 30, 1

    def penalised(theta: Array) -> tuple[float, Array]:
        loss, gradient = Objective(samples, theta).loss_and_gradient(samples.importance * used)
        return loss + ridge @ theta**2 / 2, gradient + ridge * theta

    start = np.zeros(ENDS[-1])
    start[ENDS[1] : ENDS[2] + 1] = *Totals(3, 1, -1, 0), -5
    theta = minimize(penalised, start, jac=True, method="L-BFGS-B", options={"maxcor": 40}).x
    slope, offset = _calibrate(Objective(samples, theta).log_odds, samples, used & samples.is_real)
    theta[ENDS[1] :] *= slope
    theta[ENDS[2]] += offset
    word, match, totals, entry = (part.round(3).tolist() for part in np.split(theta, ENDS[:-1]))
    return Weights(
        WordFeatures(*word), MatchFeatures(*match), Totals(*totals), EntryFeatures(*entry)
    )


def _calibrate(log_odds: Array, samples: Samples, rows: Array) -> Array:
    """Platt scaling, so that of real prompts' entries at 0.4, four in ten are useful."""
    odds, useful = log_odds[rows], samples.useful[rows]
    line: Array = minimize(lambda x: _log_loss(x[0] * odds + x[1], useful, 1), [1.0, 0.0]).x
    return line


def _log_loss(log_odds: Array, useful: Array, importance: Array | int) -> float:
    return float((importance * (np.logaddexp(0, log_odds) - useful * log_odds)).sum())


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--work", type=Path, metavar="FOLDER", help="keep the stores here")
    args = parser.parse_args()
    download_model()
    all_trials, saved = list(trials(projects(args.data))), {}
    with TemporaryDirectory() as folder:
        for name, semantic in (("words", False), ("with_meaning", True)):
            weights = fit(gather(all_trials, args.work or Path(folder), semantic))
            saved[name] = {key: group._asdict() for key, group in weights._asdict().items()}
    Path(WEIGHTS_FILE).write_text(json.dumps(saved, indent=2) + "\n")


if __name__ == "__main__":
    main()
