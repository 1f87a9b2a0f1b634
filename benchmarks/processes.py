"""What one whole process costs. Needs Linux or macOS."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

TOOL = str(Path(sys.executable).with_name("memory-cli"))
# A forked child starts with its parent's peak memory, so a small parent does the measuring.
_MEASURE = """
import os, subprocess, sys, time
started = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=sys.stderr)
_, status, usage = os.wait4(child.pid, 0)
cpu, code = usage.ru_utime + usage.ru_stime, os.waitstatus_to_exitcode(status)
print(time.perf_counter() - started, cpu, usage.ru_maxrss, code)
"""


class Usage(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    code: int
    output: str


def usage_of(command: Sequence[str], root: Path, *, stdin: str = "") -> Usage:
    """Run it in `root`, with the user's own data and settings in folders beside that."""
    private = {f"XDG_{name}_HOME": str(root.parent / name) for name in ("DATA", "CONFIG")}
    private["INDEX_PATH"] = str(root.parent / "qmd.sqlite")
    done = subprocess.run(
        [sys.executable, "-S", "-c", _MEASURE, *command],
        cwd=root,
        env=os.environ | private,
        input=stdin,
        capture_output=True,
        text=True,
        check=True,
    )
    seconds, cpu, peak, code = map(float, done.stdout.split())
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return Usage(seconds, cpu, megabytes, int(code), done.stderr)
