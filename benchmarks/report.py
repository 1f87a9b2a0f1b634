"""What the report costs on a large store: to write, to load, and to use.

    python benchmarks/report.py [--size 10000]

Writing is timed at a tenth of the size too, to show how it grows.

It needs Playwright, and Chromium on PATH. Times in the browser are the CPU time of its main thread.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright
from synthetic import build_store, git

from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.store import reading
from memory_cli.store.workspace import Workspace

_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
_PAINTED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
_RUNS = 3


def link_memories(root: Path, size: int) -> None:
    """An edge from each memory to an earlier one, so that the whole store is one graph."""
    chance = random.Random(size)
    for number in range(1, size):
        file = root / f"memories/m{number}.json"
        edges = [{"to": f"m{chance.randrange(number)}", "relation": "related"}]
        file.write_text(json.dumps(json.loads(file.read_bytes()) | {"edges": edges}))
    git(root, "commit", "-qam", "Link the memories")


def time_writing(root: Path, out: Path) -> float:
    """The CPU seconds of a whole report, in a process of its own, with the index built."""
    reading.read(Workspace(root), lambda snapshot: (Corpus.of(snapshot), Cases.of(snapshot)))
    command = [sys.executable, "-m", "memory_cli", "--store", str(root), "report", f"--out={out}"]
    for name, flags in (("without tests", ["--no-tests"]), ("with tests", [])):
        before = os.times()
        done = subprocess.run([*command, *flags], capture_output=True, check=True)
        after, result = os.times(), json.loads(done.stdout)
        seconds = after.children_user + after.children_system
        seconds -= before.children_user + before.children_system
        size = f"{result['entries']:,} entries, {result['bytes'] / 1e6:.1f} MB"
        print(f"write, {name}: {seconds:.1f} s of CPU ({size})", flush=True)
    return seconds


def time_using(out: Path) -> None:
    times: dict[str, list[float]] = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS)
        page = browser.new_page()
        tools = page.context.new_cdp_session(page)

        def busy() -> float:
            page.evaluate(_PAINTED)
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return float(next(m["value"] for m in metrics if m["name"] == "TaskDuration"))

        steps: dict[str, Callable[[], object]] = {
            "load": lambda: page.goto(out.as_uri()),
            "first filter": lambda: page.fill("#filter", "th"),
            "next filter": lambda: page.fill("#filter", "the"),
            "sort": lambda: page.click("th:first-child button"),
            "walk the graph": lambda: page.locator(".map circle").last.dispatch_event("click"),
        }
        for _ in range(_RUNS):
            page.goto("about:blank")
            tools.send("Performance.disable")
            tools.send("Performance.enable", {"timeDomain": "threadTicks"})
            for name, step in steps.items():
                before = 0 if name == "load" else busy()
                step()
                times.setdefault(name, []).append(busy() - before)
        browser.close()
    for name, seconds in times.items():
        print(f"{name}: {statistics.median(seconds) * 1000:.0f} ms (median of {_RUNS})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10_000)
    size = parser.parse_args().size
    with TemporaryDirectory() as folder:
        report, seconds = Path(folder, "report.html"), []
        for count in (size // 10, size):
            store = Path(folder, str(count))
            build_store(store, count, tested=True)
            link_memories(store, count)
            seconds.append(time_writing(store, report))
        print(f"ten times the entries: {seconds[1] / seconds[0]:.1f} times the time")
        time_using(report)
