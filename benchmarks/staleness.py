"""How well `stale` follows real code, in Python, Go, TypeScript or Rust.

Cites functions at an old commit, and then asks `memory-cli list --stale` three times: after a
formatter's run, after one token is changed in half of them, and at HEAD. The functions, their
tokens and the truth at HEAD come from `staleness_parsers`: the language's own parser, or for Rust a
lexer. The repository itself is only cloned.

    python benchmarks/staleness.py LANGUAGE REPO [--back COMMITS] [--functions N] [--seed N]

Needs `ruff`; `go` and `gofmt`; `prettier`, and `typescript` 5 in NODE_PATH; or `rustfmt`.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

LEAST_CAUGHT = 0.99
MOST_FALSE = 0.01
PARSERS = Path(__file__).resolve().parent / "staleness_parsers"
OPERATORS = {b"==": b"!=", b"!=": b"==", b"===": b"!==", b"!==": b"===", b"&&": b"||", b"||": b"&&"}
OPERATORS |= {b"+": b"-", b"-": b"+", b"<": b"<=", b">": b">=", b"<=": b"<", b">=": b">"}

# A path and a name.
Key = tuple[str, str]
# The bytes from a start to an end, and what replaces them.
Edit = tuple[int, int, bytes]


class Toolchain(NamedTuple):
    suffixes: tuple[str, ...]
    parser: list[str]
    # Set far from the usual style, so that it rewrites most functions.
    formatter: str


TOOLCHAINS = {
    "python": Toolchain(
        (".py",),
        [sys.executable, str(PARSERS / "python_functions.py")],
        f"{sys.executable} -m ruff format --isolated --no-cache --line-length 50 "
        "--config format.quote-style='single' "
        "--config indent-width=2",
    ),
    "go": Toolchain((".go",), ["go", "run", str(PARSERS / "go_functions.go")], "gofmt -w"),
    "typescript": Toolchain(
        (".ts", ".tsx"),
        ["node", str(PARSERS / "typescript_functions.cjs")],
        "prettier --write --no-config --print-width 50 --no-semi --trailing-comma none "
        "--arrow-parens avoid --use-tabs",
    ),
    "rust": Toolchain(
        (".rs",),
        [sys.executable, str(PARSERS / "rust_functions.py")],
        "rustfmt --edition 2024 --config max_width=60,hard_tabs=true",
    ),
}


class Function(NamedTuple):
    tree: str
    # Offsets in bytes: of names, literals and operators, and of the arguments of Go's calls.
    tokens: list[tuple[int, int]]
    calls: Sequence[tuple[int, int]] = ()


class Trial(NamedTuple):
    name: str
    changed: set[Key]
    stale: set[Key]
    # Those whose file differs: what the simplest method would mark.
    touched: set[Key]


class Experiment:
    def __init__(self, folder: Path, toolchain: Toolchain, seed: int) -> None:
        self.clone = folder / "clone"
        # Outside the clone, whose own settings would apply to `go`.
        self.outside = folder
        self.toolchain = toolchain
        self.random = random.Random(seed)
        self.cited: dict[Key, Function] = {}

    def git(self, *arguments: str) -> str:
        return subprocess.check_output(["git", "-C", str(self.clone), *arguments], text=True)

    def memory_cli(self, *arguments: str) -> str:
        store = ("--store", str(self.clone / ".benchmark"))
        command = [sys.executable, "-m", "memory_cli", *store, "--json", *arguments]
        return subprocess.check_output(command, text=True)

    def parse(self, paths: Iterable[str]) -> dict[Key, list[Function]]:
        files = (self.clone / path for path in paths if path.endswith(self.toolchain.suffixes))
        listed = "".join(f"{file}\n" for file in files if file.is_file() and not file.is_symlink())
        rows = subprocess.check_output(
            self.toolchain.parser, input=listed.encode(), cwd=self.outside
        )
        found = defaultdict(list)
        for path, name, *parts in map(json.loads, rows.splitlines()):
            found[Path(path).relative_to(self.clone).as_posix(), name].append(Function(*parts))
        return found

    def cite(self, count: int) -> None:
        """Write a memory for each function by hand, and let `verify` anchor them all."""
        paths = [
            p for p in self.git("ls-files", "-z").split("\0") if p.endswith(self.toolchain.suffixes)
        ]
        found = self.parse(self.random.sample(paths, min(count // 2, len(paths))))
        unique = sorted(key for key, same in found.items() if len(same) == 1)
        chosen = self.random.sample(unique, min(count, len(unique)))
        self.cited = {key: found[key][0] for key in chosen}
        memories = self.clone / ".benchmark" / "memories"
        memories.mkdir(parents=True)
        (memories.parent / "memory.config.json").write_text('{"format": 1}')
        for number, (path, name) in enumerate(chosen):
            memory = {"id": f"f{number}", "priority": 60, "content": "About a function."}
            memory["citations"] = [f"{path}::{name}"]
            (memories / f"f{number}.json").write_text(json.dumps(memory))
        self.memory_cli("verify", "--judge", "", *(f"f{n}" for n in range(len(chosen))))
        for file in memories.iterdir():
            if isinstance(typed := json.loads(file.read_text())["citations"][0], str):
                sys.exit(f"{typed} was not anchored.")

    def observe(self, name: str, changed: set[Key], old: str) -> Trial:
        listed = json.loads(self.memory_cli("list", "--stale", "--limit", str(len(self.cited))))
        keys = list(self.cited)
        stale = {keys[int(memory["id"][1:])] for memory in listed["memories"]}
        files = set(self.git("diff", "--name-only", "--no-renames", "-z", old).split("\0"))
        self.git("checkout", "--quiet", "--force", old)
        return Trial(name, changed, stale, {key for key in keys if key[0] in files})

    def apply(self, edits: Iterable[tuple[str, Edit]]) -> None:
        for path, (start, end, new) in sorted(edits, reverse=True):
            data = (self.clone / path).read_bytes()
            (self.clone / path).write_bytes(data[:start] + new + data[end:])

    def reformat(self) -> set[Key]:
        """gofmt has no settings and keeps line breaks, so Go's calls are wrapped for it first."""
        self.apply(
            (path, edit)
            for (path, _), function in self.cited.items()
            for start, end in function.calls
            for edit in ((start, start, b"\n"), (end, end, b",\n"))
        )
        files = sorted({str(self.clone / path) for path, _ in self.cited})
        command = [*self.toolchain.formatter.split(), *files]
        subprocess.run(command, cwd=self.outside, capture_output=True, check=False)
        return set()

    def change_tokens(self) -> set[Key]:
        edits = {}
        for key, function in list(self.cited.items())[::2]:
            data = (self.clone / key[0]).read_bytes()
            options = [(a, b, new) for a, b in function.tokens if (new := mutate(data[a:b]))]
            if options:
                edits[key] = self.random.choice(options)
        self.apply((path, edit) for (path, _), edit in edits.items())
        return set(edits)

    def advance(self, old: str, head: str) -> set[Key]:
        """A function is unchanged if its file, or one that lacked its name, has the same tree."""
        written = self.git("diff", "--name-only", "--no-renames", "-z", old, head).split("\0")
        before = self.parse(written)
        self.git("checkout", "--quiet", "--force", head)
        after, moves = self.parse(written), self.renames_since(old)
        gained = {(key[1], f.tree) for key in after.keys() - before.keys() for f in after[key]}
        changed = set()
        for (path, name), function in self.cited.items():
            now = path
            for source, target in () if (self.clone / path).exists() else moves:
                now = target if now == source else now
            trees = [f.tree for f in after.get((now, name), [])]
            holds = function.tree in trees if trees else (name, function.tree) in gained
            if path in written and not holds:
                changed.add((path, name))
        return changed

    def renames_since(self, old: str) -> list[list[str]]:
        """Commit by commit: one diff of the range loses a file that moved and then changed."""
        options = ("--first-parent", "--reverse", "--diff-filter=R", "-M", "--name-status")
        rows = self.git("-c", "core.quotePath=false", "log", *options, "--format=", f"{old}..")
        return [row.split("\t")[1:] for row in rows.splitlines() if row]


def mutate(token: bytes) -> bytes | None:
    """Another token of the same kind."""
    if re.fullmatch(rb"[0-9.]+", token):
        return b"1" + token
    if re.fullmatch(rb"[A-Za-z_]\w*", token):
        return token + b"x"
    if text := re.fullmatch(rb"(?s)(\w*#*(?:\"\"\"|'''|[\"'`]))(.+)", token):
        return text[1] + b"x" + text[2]
    return OPERATORS.get(token)


def measure(experiment: Experiment, back: int, count: int) -> list[Trial]:
    line = experiment.git("rev-list", "--first-parent", "HEAD").split()
    head, old = line[0], line[min(back, len(line) - 1)]
    experiment.git("checkout", "--quiet", old)
    experiment.cite(count)
    print(f"{len(experiment.cited)} functions cited at {old[:8]}; HEAD is {head[:8]}")
    return [
        experiment.observe("formatter", experiment.reformat(), old),
        experiment.observe("one token", experiment.change_tokens(), old),
        experiment.observe("history", experiment.advance(old, head), old),
    ]


def report(trial: Trial, cited: set[Key]) -> bool:
    """Print the trial's row and its errors. True if it meets both targets."""
    same = cited - trial.changed
    missed, false = trial.changed - trial.stale, trial.stale & same
    print(
        f"{trial.name:<10} caught {len(trial.changed - missed)} of {len(trial.changed)}, "
        f"false alarms {len(false)} of {len(same)} (by changed file: {len(trial.touched & same)})"
    )
    for verdict, keys in (("missed", missed), ("false alarm", false)):
        for path, name in sorted(keys):
            print(f"  {verdict}: {path}::{name}")
    if not trial.touched or (trial.name != "formatter" and not trial.changed):
        sys.exit("That trial changed nothing. Check the formatter, or try another --back.")
    caught_enough = len(missed) <= (1 - LEAST_CAUGHT) * len(trial.changed)
    return caught_enough and len(false) <= MOST_FALSE * len(same)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("language", choices=TOOLCHAINS)
    parser.add_argument("repo", type=os.path.abspath, help="a repository with history")
    parser.add_argument("--back", type=int, default=300, help="first-parent commits before HEAD")
    parser.add_argument("--functions", type=int, default=600, help="how many to cite")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        experiment = Experiment(Path(folder).resolve(), TOOLCHAINS[args.language], args.seed)
        subprocess.run(["git", "clone", "--quiet", args.repo, experiment.clone], check=True)
        trials = measure(experiment, args.back, args.functions)
    passed = [report(trial, set(experiment.cited)) for trial in trials]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
