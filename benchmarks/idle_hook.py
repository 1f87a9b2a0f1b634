"""What a tool event that matches nothing costs, against starting Python and against `search`.

CPU times of new processes that take turns. The store has commands, scopes and citations.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from synthetic import build_store

_WARM_UP = 3
# The `memory-cli` script that an installer writes. An older pip's imports `re` as well.
_LAUNCHER = "import sys; from memory_cli.__main__ import run; sys.exit(run())"


def cpu_seconds(root: Path, words: list[str], stdin: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(words, cwd=root, input=stdin.encode(), capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if stdin and done.stdout:
        raise SystemExit("The event matched an entry.")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(root: Path, size: int, rounds: int) -> None:
    build_store(root, size, tested=False)
    for number in range(size // 10):
        file = root / f"memories/m{number}.json"
        moment = (
            {"commands": [f"make t{number}"]} if number % 2 else {"applies_to": [f"p{number}/**"]}
        )
        file.write_text(json.dumps(json.loads(file.read_bytes()) | moment))
    program = [sys.executable, "-c", _LAUNCHER]

    def hook(tool: str, **arguments: str) -> tuple[list[str], str]:
        event = {"hook_event_name": "PostToolUse", "session_id": "s", "cwd": str(root)}
        return [*program, "hook"], json.dumps(event | {"tool_name": tool, "tool_input": arguments})

    command = hook("Bash", command="cd web && npm test | tail")
    calls = {
        "python": ([sys.executable, "-c", "pass"], ""),
        "command": command,
        "file": hook("Read", file_path="web/main.ts"),
        "command, old pip": ([sys.executable, "-c", f"import re; {_LAUNCHER}", "hook"], command[1]),
        "search": ([*program, "search", "return the value"], ""),
    }
    rows = [[cpu_seconds(root, *call) for call in calls.values()] for _ in range(rounds + _WARM_UP)]
    print(f"{size:,} memories")
    for column, name in enumerate(calls):
        median = statistics.median(row[column] for row in rows[_WARM_UP:])
        ratio = statistics.median(row[column] / row[0] for row in rows[_WARM_UP:])
        print(f"  {name:<17}{median * 1000:5.0f} ms  {ratio:.2f} times Python")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10_000])
    parser.add_argument("--rounds", type=int, default=30)
    args = parser.parse_args()
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder).resolve(), size, args.rounds)
