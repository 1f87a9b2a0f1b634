"""How often `context` gives the memory that answers a prompt, and nothing for an unrelated one.

    python benchmarks/gate.py [--held-out] [--semantic] [--history] [--cost] [--misses]

The facts and prompts in benchmarks/data are model-labelled, and each file is another project. The
gate's constants were chosen on gate-tuning*.jsonl. gate-held-out*.jsonl is for checking only.
"""

import argparse
import ast
import json
import os
import re
import resource
import statistics
import subprocess
import sys
import sysconfig
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from memory_cli.context.build import context
from memory_cli.store.ids import generate_id
from memory_cli.store.workspace import Workspace
from memory_cli.text.analysis import Analyzer

Row = dict[str, Any]
DATA = Path(__file__).parent / "data"
GIVEN_TARGET, SILENT_TARGET, COST_TARGET = 0.85, 0.90, 1.2
HOOK_BUDGET = 600
SMALL_STORE = 5
TURN = {"kind": "episodic", "priority": 20}


def filler(count: int) -> list[Row]:
    """Sentences from the docstrings of Python's library: technical prose on other subjects."""
    analyzer, rows = Analyzer(("en",)), []
    for sentence in islice(_docstring_sentences(), count):
        # An id is searched too, so it is made of the first words, as `add` makes one.
        words = [w.text for w in analyzer.words(sentence) if not w.is_stop and w.text.isalnum()]
        rows.append({"id": generate_id(words, sentence), "content": sentence})
    return rows


def _docstring_sentences() -> Iterator[str]:
    seen = set()
    library = Path(sysconfig.get_path("stdlib"))
    for file in sorted(library.rglob("*.py")):
        if {"site-packages", "test", "tests", "idlelib", "lib2to3"} & set(
            file.relative_to(library).parts
        ):
            continue
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                text = " ".join((ast.get_docstring(node) or "").split())
                for sentence in re.split(r"(?<=\.) ", text):
                    if 40 <= len(sentence) <= 200 and sentence not in seen:
                        seen.add(sentence)
                        yield sentence


def read_project(file: Path) -> tuple[list[Row], list[Row]]:
    """Its facts, and its prompts."""
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    return [row for row in rows if "content" in row], [row for row in rows if "prompt" in row]


def make_store(root: Path, facts: list[Row], semantic: bool) -> Workspace:
    (root / "memories").mkdir(parents=True)
    subprocess.run(["git", "init", "--quiet", str(root)], check=True)
    (root / "memory.config.json").write_text(
        json.dumps({"format": 1, "search": {"semantic": semantic}})
    )
    for fact in facts:
        (root / "memories" / f"{fact['id']}.json").write_text(json.dumps({"priority": 60, **fact}))
    return Workspace(root)


def measure(stores: list[tuple[Workspace, list[Row]]], misses: bool) -> tuple[float, float]:
    """Print and return the share of answers given, and of unrelated prompts met with silence."""
    marks: defaultdict[tuple[bool, str], list[bool]] = defaultdict(list)
    sizes = []
    for workspace, prompts in stores:
        ids = {None, *(file.stem for file in workspace.root.glob("memories/*.json"))}
        for row in (row for row in prompts if row["answer"] in ids):
            block = context(workspace, row["prompt"], budget=HOOK_BUDGET, record=False)
            for warning in block.warnings:
                sys.exit(warning.message)
            right = row["answer"] in block.included if row["answer"] else not block.text
            marks[bool(row["answer"]), row["kind"]].append(right)
            sizes += [len(block.included)] if row["answer"] and right else []
            if misses and not right:
                print(
                    f"    {row['prompt'][:80]!r}: wanted {row['answer']}, got {block.included[:3]}"
                )
    shares = []
    for answered, label in ((True, "answer given"), (False, "silent")):
        kinds = {kind: found for (side, kind), found in marks.items() if side == answered}
        every = [mark for found in kinds.values() for mark in found]
        shares.append(statistics.mean(every))
        detail = ", ".join(f"{kind} {sum(found)}/{len(found)}" for kind, found in kinds.items())
        print(f"  {label:<13}{shares[-1]:>6.1%}  ({detail})")
    print(f"  {statistics.mean(sizes):.1f} entries in a block that has the answer")
    return shares[0], shares[1]


def cost(root: Path, prompts: list[Row]) -> float:
    """CPU time of the prompt hook over that of `search`, in new processes that take turns."""

    def seconds(words: list[str], given: str = "") -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [sys.executable, "-m", "memory_cli", *words]
        subprocess.run(command, cwd=root, input=given.encode(), capture_output=True, check=True)
        return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)

    pairs = []
    for number, row in enumerate([row for row in prompts if row["answer"]][:33]):
        event = {"hook_event_name": "UserPromptSubmit", "session_id": f"s{number // 5}"}
        event |= {"cwd": str(root), "prompt": row["prompt"]}
        pairs.append((seconds(["hook"], json.dumps(event)), seconds(["search", row["prompt"]])))
    # The first runs build the index and the bytecode.
    hook, search = (statistics.median(column) for column in zip(*pairs[3:], strict=True))
    ratio = statistics.median(one / other for one, other in pairs[3:])
    print(f"  hook {hook * 1000:.0f} ms, search {search * 1000:.0f} ms, median ratio {ratio:.2f}")
    return ratio


def main() -> int:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("--held-out", action="store_true", help="use the set kept for checking")
    parser.add_argument("--data", type=Path, help="another file of facts and prompts")
    parser.add_argument(
        "--sizes", type=int, nargs="*", default=[1000], help="pad the store to these"
    )
    parser.add_argument("--semantic", action="store_true", help="with the sentence model")
    parser.add_argument("--history", action="store_true", help="pad with turns, not with facts")
    parser.add_argument("--cost", action="store_true", help="time the hook against search instead")
    parser.add_argument("--misses", action="store_true", help="print each prompt that went wrong")
    args = parser.parse_args()
    pattern = f"gate-{'held-out' if args.held_out else 'tuning'}*.jsonl"
    projects = list(map(read_project, [args.data] if args.data else sorted(DATA.glob(pattern))))
    padding = [row | TURN if args.history else row for row in filler(max(args.sizes, default=0))]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MEMORY_CLI_USER_STORE"] = os.path.join(folder, "none")

        def store(facts: list[Row]) -> Workspace:
            return make_store(Path(tempfile.mkdtemp(dir=folder)), facts, args.semantic)

        results: list[bool] = []
        for size in (0, *args.sizes):
            print(f"padded to {size:,} entries" if size else "the facts alone", flush=True)
            stores = [
                (store([*facts, *padding][: max(size, len(facts))]), prompts)
                for facts, prompts in projects[: 1 if args.cost else None]
            ]
            if args.cost:
                results += [cost(each.root, prompts) <= COST_TARGET for each, prompts in stores]
            else:
                given, silent = measure(stores, args.misses)
                # Padding may well bear on a general question, so its figures are only reported.
                results += [] if size else [given >= GIVEN_TARGET, silent >= SILENT_TARGET]
        if not args.cost:
            print(f"the same facts, in stores of {SMALL_STORE}")
            small = [
                (store(facts[n : n + SMALL_STORE]), prompts)
                for facts, prompts in projects
                for n in range(0, len(facts), SMALL_STORE)
            ]
            measure(small, args.misses)
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
