"""What the report costs on a large store: to write, to load, and to use.

    python benchmarks/report.py [--size 10000]

It needs Playwright, and Chromium on PATH. Times in the browser are the CPU time of its main thread.
"""

import argparse
import json
import random
import shutil
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright
from synthetic import build_store, git

from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.report.data import gather_report_data
from memory_cli.report.output import save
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


def time_writing(root: Path, out: Path) -> None:
    workspace = Workspace(root)
    reading.read(workspace, lambda snapshot: (Corpus.of(snapshot), Cases.of(snapshot)))
    for name, run_tests in (("without tests", False), ("with tests", True)):
        started = time.process_time()
        result = save(gather_report_data(reading.current(workspace), run_tests=run_tests), out)
        print(f"write, {name}: {time.process_time() - started:.1f} s of CPU")
    print(f"{result.entries:,} entries, {result.bytes / 1e6:.1f} MB")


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
        store, report = Path(folder, "store"), Path(folder, "report.html")
        build_store(store, size, tested=True)
        link_memories(store, size)
        time_writing(store, report)
        time_using(report)
