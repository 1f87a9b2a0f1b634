"""What layers cost the prompt hook: five stores against one of the same total size.

CPU times of new processes that take turns. The five are a package's store, two above it, a
submodule and the personal store. The last row has 200 more packages, each with a store.
"""

import argparse
import json
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from synthetic import build_store, git, query_for

_WARM_UP = 3
_PACKAGES = 200


def split_into_layers(whole: Path, top: Path, personal: Path) -> Path:
    """Deal the entries of `whole` out to five stores, and give the package's folder."""
    package, organisation = top / "packages/api", top.with_name(f"{top.name}-org")
    roots = [package / ".memory", top / "packages/.memory", top / ".memory", organisation, personal]
    for root in roots:
        for folder in ("memories", "concepts"):
            (root / folder).mkdir(parents=True)
        shutil.copy(whole / "memory.config.json", root)
    for place, file in enumerate(sorted([*whole.glob("memories/m*"), *whole.glob("concepts/p*")])):
        shutil.copy(file, roots[place % len(roots)] / file.relative_to(whole))
    (top / ".memory/memory.config.json").write_text('{"format": 1, "include": ["vendor/org"]}')
    for repository in (organisation, personal, top):
        shutil.copy(whole / "app.py", repository)
        git(repository, "init", "-q")
        git(repository, "add", "-A")
        git(repository, "commit", "-qm", "Fill the store")
    allow = ("-c", "protocol.file.allow=always")
    git(top, *allow, "submodule", "add", "-q", str(organisation), "vendor/org")
    return package


def run_hook(folder: Path, personal: Path, prompt: str, session: str) -> tuple[float, bool]:
    """Its CPU time, and whether it gave a block."""
    event = {"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": str(folder)}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        [sys.executable, "-m", "memory_cli", "hook"],
        cwd=folder,
        input=json.dumps(event | {"prompt": prompt}).encode(),
        env=os.environ | {"MEMORY_CLI_USER_STORE": str(personal)},
        capture_output=True,
        check=True,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, bool(done.stdout)


def measure(folder: Path, size: int, rounds: int) -> None:
    notes = build_store(folder / "one", size, tested=False)
    places = {"one store": (folder / "one", folder / "none")}
    for name, top in (("five layers", folder / "five"), ("among 200 more", folder / "many")):
        personal = folder / f"{top.name}-personal"
        places[name] = split_into_layers(folder / "one", top, personal), personal
    for number in range(_PACKAGES):
        root = folder / f"many/packages/p{number}/.memory"
        (root / "memories").mkdir(parents=True)
        for path in ("memory.config.json", f"memories/m{number}.json"):
            shutil.copy(folder / "one" / path, root / path)
    chance = random.Random(0)
    prompts = [query_for(note.text, chance) for note in chance.sample(notes, rounds + _WARM_UP)]
    rows = [
        [run_hook(*place, prompt, f"s{turn}") for place in places.values()]
        for turn, prompt in enumerate(prompts)
    ][_WARM_UP:]
    for column, name in enumerate(places):
        median = statistics.median(row[column][0] for row in rows)
        ratio = statistics.median(row[column][0] / row[0][0] for row in rows)
        blocks = f"a block for {sum(row[column][1] for row in rows)} of {rounds} prompts"
        print(f"{name:<15}{median * 1000:5.0f} ms  {ratio:.2f} times one store; {blocks}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=5000, help="memories in all")
    parser.add_argument("--rounds", type=int, default=30)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        measure(Path(temporary).resolve(), args.size, args.rounds)
