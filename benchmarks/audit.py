"""How true the audit's findings are, how much it finds, and how long it takes.

    python benchmarks/audit.py [--only precision|recall|speed] CLONE...

Each clone is named for its repository, and is left as it is. data/audit-labels.jsonl has the
commits that were audited, and a label for each finding and for a sample of the baseline's.
"""

import argparse
import json
import os
import posixpath
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

LABELS = Path(__file__).parent / "data" / "audit-labels.jsonl"
INSTRUCTIONS = (
    "*AGENTS.md",
    "*CLAUDE.md",
    "*GEMINI.md",
    "*SKILL.md",
    "*.cursor/rules/*.mdc",
    "*/copilot-instructions.md",
)
PROSE = (".md", ".mdx", ".mdc", ".rst", ".txt", "rules")
WORD_BYTES = re.sub(rb"\W", b" ", bytes(range(256)))
# Where in the history of its instruction files a repository's old versions are taken.
AGES = (0.0, 0.1, 0.25, 0.45, 0.7)
MANIFESTS = {"make": "*Makefile", "just": "*justfile", "npm run": "*package.json"}
MANIFESTS |= {"pnpm run": "*package.json", "pnpm": "*package.json", "yarn": "*package.json"}


def git(clone: Path, *words: str) -> str:
    done = subprocess.run(["git", *words], cwd=clone, capture_output=True, check=False)
    return done.stdout.decode(errors="replace")


def audit(clone: Path, *words: str) -> Any:
    command = [sys.executable, "-m", "memory_cli", "audit", "--json", *words]
    return json.loads(subprocess.run(command, cwd=clone, capture_output=True, check=False).stdout)


def precision(clone: Path) -> Counter[str]:
    """The baseline reports all that is marked as code and is not in the tree."""
    rows = map(json.loads, LABELS.read_text(encoding="utf-8").splitlines())
    own = (row for row in rows if row["repository"].endswith(f"/{clone.name}"))
    labels = {(it["path"], it["reference"]): it["true"] for row in own for it in row["labels"]}
    result, counts = audit(clone, "--all"), Counter[str]()
    for group in ("findings", "unknown"):
        for key in {(found["path"], found["reference"]) for found in result.get(group, [])}:
            counts[group] += 1
            counts[f"{group} labelled"] += key in labels
            counts[f"{group} true"] += labels.get(key, False)
    return counts


@lru_cache(maxsize=4)
def paths_at(clone: Path, commit: str) -> set[str]:
    return set(git(clone, "ls-tree", "-r", "-t", "-z", "--name-only", commit).split("\0"))


@cache
def has_target(clone: Path, commit: str, runner: str, name: str) -> bool:
    rule = f'^\\s*"{name}":' if "json" in MANIFESTS[runner] else f"^@?{name}( [^:]*)?:([^=]|$)"
    return bool(git(clone, "grep", "-lE", rule, commit, "--", MANIFESTS[runner]))


@lru_cache(maxsize=1)
def vocabulary(clone: Path) -> set[str]:
    files = (clone / name for name in git(clone, "ls-files", "-z").split("\0"))
    code = (file for file in files if file.is_file() and not file.name.endswith(PROSE))
    words: set[bytes] = set()
    for file in code:
        words.update(file.read_bytes().translate(WORD_BYTES).split())
    return {word.decode() for word in words}


def gone_since(clone: Path, commit: str, texts: dict[str, str]) -> set[tuple[str, str, str]]:
    """(kind, file, name) for what is in backticks, was there at `commit`, and is not now.

    This shares no code with the audit, and reads no history: it compares two trees.
    """
    then, now = paths_at(clone, commit), paths_at(clone, "HEAD") | texts.keys()
    gone, names = set(), set()
    for file, text in texts.items():
        for span in set(re.findall(r"`([^`\n]+)`", text)):
            for word in re.findall(r"(?<!\S)[\w./-]*[./][\w./-]+(?!\S)", span):
                places = {
                    posixpath.normpath(posixpath.join(d, word))
                    for d in ("", posixpath.dirname(file))
                }
                if places & then and not places & now and not git(clone, "check-ignore", word):
                    gone.add(("path", file, word))
            if call := re.match(f"({'|'.join(MANIFESTS)}) (\\w[\\w:-]*)", span):
                states = [has_target(clone, tree, *call.groups()) for tree in (commit, "HEAD")]
                gone |= {("target", file, call[0])} if states == [True, False] else set()
            if (name := re.fullmatch(r"(\w{3,})(?:\(\))?", span)) and name[1] not in vocabulary(
                clone
            ):
                names.add((file, name[1]))
    patterns = [word for _, name in names for word in ("-e", name)]
    code = [f":!*{suffix}" for suffix in PROSE]
    had = git(clone, "grep", "-IFwoh", *patterns, commit, "--", *code).split() if names else []
    return gone | {("identifier", file, name) for file, name in names if name in had}


def findings_with(
    clone: Path, copy: Path, texts: dict[str, str], audited: list[str]
) -> set[tuple[str, str]]:
    """In a copy of today's tree that has these texts."""
    if not (copy / ".git").exists():
        git(clone, "clone", "--shared", "--no-checkout", ".", str(copy))
        git(copy, "read-tree", "HEAD")
        git(copy, "checkout-index", "--all", "--index")  # goes on past a blob that the clone lacks
    for file, text in texts.items():
        (copy / file).unlink(missing_ok=True)
        (copy / file).write_text(text, encoding="utf-8")
    findings = audit(copy, *audited)["findings"]
    git(copy, "clean", "--force", "--quiet")
    return {(found["path"], found["reference"]) for found in findings}


def recall(clone: Path) -> Counter[str]:
    """Old versions of the instruction files are put into today's tree."""
    edits = git(
        clone, "rev-list", "--reverse", "--first-parent", "HEAD", "--", *INSTRUCTIONS
    ).split()
    hits: dict[tuple[str, str, str], bool] = {}
    with tempfile.TemporaryDirectory() as folder:
        for commit in dict.fromkeys(edits[int(age * len(edits))] for age in AGES):
            texts = {
                file: git(clone, "show", f"{commit}:{file}")
                for file in paths_at(clone, commit)
                if any(fnmatchcase(file, pattern) for pattern in INSTRUCTIONS)
                if (clone / file).parent.is_dir() and not (clone / file).parent.is_symlink()
            }
            truth = gone_since(clone, commit, texts)
            stale = sorted({file for _, file, _ in truth})
            found = findings_with(clone, Path(folder), texts, stale) if stale else set()
            for gone in truth:
                hits[gone] = hits.get(gone, True) and gone[1:] in found
    for kind, file, name in sorted(gone for gone, is_found in hits.items() if not is_found):
        print(f"  missed in {clone.name}: {kind} {name} ({file})")
    return Counter(kind for kind, _, _ in hits) + Counter(f"{k[0]} found" for k in hits if hits[k])


def speed(clone: Path) -> str:
    """With no cache, then again. CPU time has git's in it."""
    shutil.rmtree(clone / ".git" / "memory-cli", ignore_errors=True)
    runs = []
    for _ in range(2):
        started, before = time.monotonic(), sum(os.times()[2:4])
        audit(clone)
        runs.append(f"{time.monotonic() - started:.2f} s ({sum(os.times()[2:4]) - before:.2f} CPU)")
    return f"{int(git(clone, 'rev-list', '--count', 'HEAD')):,} commits: {', then '.join(runs)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--only", choices=("precision", "recall", "speed"))
    args = parser.parse_args()
    for measure in (precision, recall):
        if args.only in (None, measure.__name__):
            total = Counter[str]()
            for clone in args.clones:
                total += (counts := measure(clone.resolve()))
                print(measure.__name__, clone.name, dict(sorted(counts.items())), flush=True)
            print(measure.__name__, "in all", dict(sorted(total.items())))
    for clone in args.clones if args.only in (None, "speed") else ():
        print("speed", clone.name, speed(clone.resolve()), flush=True)


if __name__ == "__main__":
    main()
