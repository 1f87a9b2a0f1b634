"""What the first `list --stale` costs after a folder has moved, in CPU time.

Takes a repository's source files, cites some, and moves them all in one commit, with every tenth
edited on the way. The check to compare with is `list --stale` before the move. Both start with the
index built and no citation checked. Needs Linux or macOS.

    python benchmarks/folder_move.py REPO [--files N] [--cited N] [--rounds N]
"""

import argparse
import json
import resource
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from contradicted import git, memory_cli

from memory_cli.citations.anchoring import Anchorer
from memory_cli.git.repository import Repository
from memory_cli.git.trees import committed_files, read_blobs
from memory_cli.store.workspace import Workspace

MOST_CHECKS = 3


def cpu_seconds(action: Callable[[], object]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    action()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def build(root: Path, source: Path, files: int, cited: int) -> None:
    repository = Repository(source, Path(git(source, "rev-parse", "--absolute-git-dir").strip()))
    blobs = committed_files(repository, "HEAD")
    paths = [path for path in blobs if path.endswith((".go", ".py", ".rs", ".ts"))][:files]
    git(root, "init", "-q")
    memory_cli(root, "init")
    for path, data in zip(paths, read_blobs(repository, [blobs[p] for p in paths]), strict=True):
        (root / "old" / path).parent.mkdir(parents=True, exist_ok=True)
        (root / "old" / path).write_bytes(data or b"x\n")
    git(root, "add", "-f", ".")
    git(root, "commit", "-qm", "Add the code")
    anchorer = Anchorer(Workspace(root))
    for number in range(cited):
        citation = anchorer.anchor(f"old/{paths[number * len(paths) // cited]}:1")
        memory = {"id": f"m{number}", "priority": 60, "content": f"Fact {number}."}
        (root / f"memories/m{number}.json").write_text(
            json.dumps(memory | {"citations": [citation]})
        )
    git(root, "add", ".")
    git(root, "commit", "-qm", "Remember")
    git(root, "tag", "before")
    git(root, "mv", "old", "new")
    for path in paths[::10]:
        with (root / "new" / path).open("a") as file:
            file.write("\n// moved\n")
    git(root, "commit", "-qam", "Move the folder")
    git(root, "tag", "after")


def first_check(root: Path, revision: str) -> float:
    git(root, "checkout", "-q", revision)
    shutil.rmtree(root / ".git/memory-cli")
    memory_cli(root, "search", "nothing")
    listed = []
    seconds = cpu_seconds(lambda: listed.extend(memory_cli(root, "list", "--stale")["memories"]))
    if listed:
        sys.exit(f"{len(listed)} entries are stale at {revision}, and none should be.")
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, metavar="REPO")
    parser.add_argument("--files", type=int, default=2000)
    parser.add_argument("--cited", type=int, default=300)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        build(root, args.repository.resolve(), args.files, args.cited)
        renames = partial(git, root, "diff-tree", "-r", "-M", "before", "after")
        rounds = [
            (first_check(root, "before"), cpu_seconds(renames), first_check(root, "after"))
            for _ in range(args.rounds)
        ]
    check, diff, moved = map(median, zip(*rounds, strict=True))
    print(f"a check {check:.2f} s, diff-tree {diff:.2f} s, after the move {moved:.2f} s")
    print(f"that is {(moved - diff) / check:.2f} checks and one diff-tree")
    return int(moved > MOST_CHECKS * check + diff)


if __name__ == "__main__":
    sys.exit(main())
