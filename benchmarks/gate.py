"""How often a prompt gets the entry that it needs, and nothing when it needs none.

    python benchmarks/gate.py DATA [--semantic] [--work FOLDER] [--shipped]
    python benchmarks/gate.py [--cost]

With DATA (see gate_fit.py) the figures are cross-validated: each prompt is scored by weights that
were fitted without it. Without DATA, the shipped weights meet the model-labelled prompts alone.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from gate_data import FOLDS, Labelled, Trial, model_labelled, open_store, projects, trials
from gate_fit import fit, gather

from memory_cli.checks.delivery import delivered_ids
from memory_cli.gate import model
from memory_cli.search.semantic.download import download_model
from memory_cli.store.reading import current

# The floors for the real prompts' precision, silent, answered and foreign.
TARGETS = {False: (0.50, 0.85, 0.40, 0.90), True: (0.55, 0.88, 0.50, 0.95)}
PLAIN_TARGET, PLAIN_SILENT_TARGET, TASKS_TARGET, COST_TARGET = 0.80, 0.90, 0.25, 1.2
CURVE = (0.1, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.7)
REAL, FOREIGN = ("real", "own"), ("real", "foreign tasks")
PLAIN, TASKS = ("plain", "own"), ("tasks", "own")
Outcome = tuple[Labelled, list[str]]


class Figures(NamedTuple):
    # Of the entries given, those that are needed or fine.
    precision: float
    # Of the prompts that have no such entry, those that get nothing.
    silent: float
    # Of the prompts that need an entry, those that get one that they need.
    answered: float
    entries: float

    @classmethod
    def of(cls, outcomes: list[Outcome]) -> "Figures":
        return cls(
            _mean(id_ in case.needed | case.fine for case, ids in outcomes for id_ in ids),
            _mean(not ids for case, ids in outcomes if not case.needed | case.fine),
            _mean(not case.needed.isdisjoint(ids) for case, ids in outcomes if case.needed),
            _mean(len(ids) for _, ids in outcomes),
        )


class Bench(NamedTuple):
    work: Path
    semantic: bool
    # For each fold.
    weights: list[model.Weights]

    def measure(self, chosen: Iterable[Trial], **context: float) -> dict[tuple[str, str], Figures]:
        outcomes: defaultdict[tuple[str, str], list[Outcome]] = defaultdict(list)
        for trial in chosen:
            outcomes[trial.kind, trial.setting] += self._outcomes(trial, context)
        return {key: Figures.of(found) for key, found in outcomes.items()}

    def _outcomes(self, trial: Trial, context: dict[str, float]) -> Iterator[Outcome]:
        search = {"semantic": self.semantic}
        snapshot = current(open_store(self.work, trial, search=search, context=context))
        shipped = {each: model.fitted_weights(each) for each in (False, True)}
        for fold, weights in enumerate(self.weights):
            with patch.object(model, "fitted_weights", (shipped | {self.semantic: weights}).get):
                for case in (case for case in trial.prompts if case.fold == fold):
                    yield case, delivered_ids(snapshot, case.prompt)


def _mean(values: Iterable[float]) -> float:
    return statistics.fmean(list(values) or [float("nan")])


def print_row(label: str, values: Iterable[float | str]) -> None:
    cells = (each if isinstance(each, str) else f"{each:.3f}" for each in values)
    print(f"{label:28}", *(f"{cell.replace('nan', '-'):>10}" for cell in cells), flush=True)


def print_curve(bench: Bench, all_trials: list[Trial]) -> None:
    chosen = [t for t in all_trials if (t.kind, t.setting) in (REAL, FOREIGN, PLAIN, TASKS)]
    print_row("\ncontext.threshold", (*Figures._fields, "foreign", "plain", "tasks"))
    for threshold in CURVE:
        got = bench.measure(chosen, threshold=threshold)
        others = got[FOREIGN].silent, got[PLAIN].answered, got[TASKS].answered
        print_row(str(threshold), (*got[REAL], *others))


def cost(root: Path, prompts: list[Labelled]) -> float:
    """CPU time of the prompt hook over that of `search`, in new processes that take turns."""

    def seconds(words: list[str], given: str = "") -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [sys.executable, "-m", "memory_cli", *words]
        subprocess.run(command, cwd=root, input=given.encode(), capture_output=True, check=True)
        return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)

    pairs = []
    for case in [case for case in prompts if case.needed][:33]:
        event = {"hook_event_name": "UserPromptSubmit", "session_id": os.urandom(8).hex()}
        event |= {"cwd": str(root), "prompt": case.prompt}
        pairs.append((seconds(["hook"], json.dumps(event)), seconds(["search", case.prompt])))
    # The first runs build the index and the bytecode.
    hook, search = (statistics.median(column) for column in zip(*pairs[3:], strict=True))
    ratio = statistics.median(one / other for one, other in pairs[3:])
    print(f"{root.name}: hook {hook * 1000:.0f} ms, search {search * 1000:.0f} ms, {ratio:.2f}")
    return ratio


def meets_targets(bench: Bench, all_trials: list[Trial]) -> bool:
    got = bench.measure(all_trials)
    print_row("prompts, store", Figures._fields)
    for key, figures in got.items():
        print_row(", ".join(key), figures)
    pairs = [(got[PLAIN].answered, PLAIN_TARGET), (got[PLAIN].silent, PLAIN_SILENT_TARGET)]
    if REAL in got:
        print_curve(bench, all_trials)
        pairs += zip((*got[REAL][:3], got[FOREIGN].silent), TARGETS[bench.semantic], strict=True)
        pairs.append((got[TASKS].answered, TASKS_TARGET))
    return all(figure >= target for figure, target in pairs)


def main() -> bool:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?", metavar="DATA")
    parser.add_argument("--semantic", action="store_true", help="turn the model on")
    parser.add_argument("--work", type=Path, metavar="FOLDER", help="keep the stores here")
    parser.add_argument("--shipped", action="store_true", help="use the package's weights")
    parser.add_argument("--cost", action="store_true", help="time the hook against search instead")
    args = parser.parse_args()
    if args.semantic:
        download_model()
    with TemporaryDirectory() as folder:
        os.environ["MEMORY_CLI_USER_STORE"] = os.path.join(folder, "none")
        work = args.work or Path(folder)
        if args.cost:
            chosen = (t for t in trials([next(model_labelled())]) if "cut" not in t.setting)
            return max(cost(open_store(work, t).root, t.prompts) for t in chosen) <= COST_TARGET
        weights = [model.fitted_weights(args.semantic)] * FOLDS
        if not args.data:
            own = [next(trials([project])) for project in model_labelled()]
            return meets_targets(Bench(work, args.semantic, weights), own)
        all_trials = list(trials(projects(args.data)))
        if not args.shipped:
            samples = gather(all_trials, work, args.semantic)
            weights = [fit(samples, without_fold=fold) for fold in range(FOLDS)]
        return meets_targets(Bench(work, args.semantic, weights), all_trials)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
