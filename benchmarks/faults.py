"""Run the tool under contention, kills and a failing machine, and report anything lost.

Each scenario returns the faults that it found. The test suite runs small versions. Properties,
limits and untrusted or oddly saved files have one size only, so their tests are run from here.
Needs Linux and the `test` extra. Without the right to mount a tmpfs, the full disk has 0 trials.
"""

import argparse
import ctypes
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import parse

from synthetic import git

from memory_cli import Store
from memory_cli.store.reading import current
from memory_cli.store.workspace import Workspace

# The real command, killed just before its Nth step that writes a file or starts a program.
_KILLED_AT = """
import os, signal, sys
from memory_cli.cli import main
left = int(sys.argv.pop(1))
steps = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.utime", "subprocess.Popen"}
def count(event, details):
    global left
    if event in steps or event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR):
        left -= 1
        if left == 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.dont_write_bytecode = True
sys.addaudithook(count)
sys.exit(main())
"""
KILL_TARGETS = {
    "add": ["add", "Queues drain on Sundays.", "--id", "new", "-q", "queues", "--supersedes", "m3"],
    "update": ["update", "m1", "--content", "Topic1 has moved.", "--add-query", "moved"],
    "mv": ["mv", "concepts/hub", "concepts/ops/centre"],
    "ingest": ["ingest", "--file", "manifest.json", "--overwrite"],
    "checkpoint restore": ["checkpoint", "restore", "early"],
    "indexing": ["reindex"],
}
# The writers that follow a repository's code and instructions. A fixed time makes them repeatable.
_FOLLOWERS = {
    "import": ["import", "AGENTS.md"],
    "maintain": ["maintain"],
    "audit --fix": ["audit", "--fix"],
    "drafting tests": ["maintain", "--draft-tests", "--answer", "tests.json"],
    "retrospective": ["retrospective", "run", "chat.json", "--answer", "lessons.json"],
}
KILL_TARGETS |= {name: [*words, "--now", "2030-01-01"] for name, words in _FOLLOWERS.items()}
TESTS = Path(__file__).parent.parent / "tests"
HELD_BY_TESTS = {
    "Latin-1 locale": ["system/test_faults.py::test_latin_1_locale_gives_the_same_files"],
    "properties": [
        "index/test_refresh.py::test_updated_index_ranks_as_a_rebuilt_one",
        "search/test_search.py::test_any_text_is_a_query",
        "store/pages/test_edit.py",
        "store/pages/test_parse.py",
    ],
    "limits": ["system/test_limits.py"],
    "untrusted stores": [
        "system/test_untrusted.py",
        "store/test_ids.py::test_unsafe_id_is_refused",
        "citations/test_anchoring.py::test_forbidden_files_are_refused_and_never_read",
        "importing/test_ingest.py::test_an_invalid_page_holds_up_no_other",
    ],
    "ways to save a file": ["system/test_saved_forms.py"],
}
_READERS = (["test"], ["scores"], ["context"], ["history", "m1"])
_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH = 24, 1, 2
_PAGE_BYTES = 4096


class Outcome(NamedTuple):
    trials: int
    faults: list[str]


class Answer(NamedTuple):
    code: int
    json: dict[str, Any]
    text: str


def tool(root: Path, *words: str, limited: Callable[[], object] | None = None) -> Answer:
    done = subprocess.run(
        [sys.executable, "-B", "-m", "memory_cli", *words],
        cwd=root,
        capture_output=True,
        encoding="utf-8",
        preexec_fn=limited,
    )
    document = json.loads(done.stdout) if done.stdout.startswith("{") else {}
    return Answer(done.returncode, document, done.stdout + done.stderr)


def small_store(root: Path, memories: int = 6) -> Path:
    store = Store.init(root)
    (root / "concepts/hub.md").write_text("# Hub\n\nSee [[spoke]].\n")
    (root / "concepts/spoke.md").write_text("# Spoke\n\nBack to [[hub|the hub]].\n")
    tool(root, "checkpoint", "create", "early")
    store.add_many(
        {"id": f"m{n}", "content": f"Topic{n} queues are known.", "queries": [f"topic{n}"]}
        for n in range(min(memories, 3))
    )
    for n in range(3, memories):
        memory = {"id": f"m{n}", "priority": 60, "content": f"Topic{n} is known."}
        (root / f"memories/m{n}.json").write_text(json.dumps(memory))
    tool(root, "link", "m1", "concepts/hub", "--relation", "related")
    pages = [{"slug": slug, "content": f"# New {slug}\n"} for slug in ("spoke", "one", "deep/two")]
    (root / "manifest.json").write_text(json.dumps(pages))
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Start")
    return root


def _store_for(verb: str, root: Path, memories: int = 6) -> Path:
    """A store in which `verb` has something to write."""
    small_store(root, memories)
    if verb not in _FOLLOWERS:
        return root
    rules = "- Requests time out after {} seconds.\n- Generate clients with `scripts/gen.sh`.\n"
    (root / "scripts").mkdir()
    (root / "scripts/gen.sh").write_text("echo generating the clients\n")
    (root / "limits.py").write_text("RETRIES = 3\n")
    (root / "AGENTS.md").write_text(rules.format(30))
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Add code")
    tool(root, "import", "AGENTS.md")
    tool(root, "add", "Uploads get 3 retries.", "-q", "retries", "--cite", "limits.py::RETRIES")
    tool(root, "add", "Stubs come from `scripts/gen.sh`.", "-q", "stubs")
    (root / "limits.py").write_text("RETRIES = 5\n")
    (root / "AGENTS.md").write_text(rules.format(60))
    git(root, "mv", "scripts/gen.sh", "scripts/generate.sh")
    replies = {
        "chat": [{"role": "user", "content": "No, the cache moved to Valkey in May."}],
        "lessons": [{"content": "The cache runs on Valkey.", "queries": ["which cache"]}],
        "tests": [{"id": f"m{n}", "queries": [f"topic{n}"]} for n in (3, 4)],
    }
    for name, reply in replies.items():
        (root / f"{name}.json").write_text(json.dumps(reply))
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Change the code")
    return root


def contend(folder: Path, processes: int, operations: int, *, work_trees: int = 1) -> Outcome:
    """Every acknowledged write must be there, and no reader may fail or see half a change."""
    roots = [small_store(folder / "main")]
    for number in range(1, work_trees):
        roots.append(folder / f"tree{number}")
        git(roots[0], "worktree", "add", "-q", str(roots[-1]))
    chance = random.Random(1)
    verbs = chance.choices(
        ("add", "update", "link", "search", "test"), (3, 2, 2, 2, 1), k=operations
    )
    plan = [(number, verb, chance.choice(roots)) for number, verb in enumerate(verbs)]
    for number, verb, root in plan:
        if verb == "update":
            (folder / f"{number}.json").write_text(json.dumps({f"field{number}": number}))
        elif verb == "link":
            target = {"id": f"t{number}", "priority": 20, "content": f"Target{number}."}
            (root / f"memories/t{number}.json").write_text(json.dumps(target))

    def perform(step: tuple[int, str, Path]) -> str | None:
        n, verb, root = step
        words = {
            "add": [f"Word{n} exists.", "--id", f"a{n}", "-q", f"word{n}"],
            "update": ["m0", "--file", str(folder / f"{n}.json")],
            "link": ["m0", f"t{n}", "--relation", "related"],
            "search": ["topic2"],
            "test": [],
        }[verb]
        answer = tool(root, verb, *words)
        targets = sum(v == "link" and r == root for _, v, r in plan)
        wrong = (
            # A memory without its test, or the reverse, would be half of an `add`.
            (verb == "test" and answer.json.get("untested") != 3 + targets)
            or (
                verb == "search" and [m["id"] for m in answer.json.get("matches", ())][:1] != ["m2"]
            )
            or (verb in ("test", "search") and answer.json.get("warnings"))
        )
        return f"{verb} {n}: {answer.text}" if answer.code or wrong else None

    with ThreadPoolExecutor(processes) as pool:
        faults = list(filter(None, pool.map(perform, plan)))
    faults += [f"{verb} {n} is lost" for n, verb, root in plan if not _is_there(root, verb, n)]
    faults += [answer.text for root in roots if (answer := tool(root, "validate")).code]
    return Outcome(operations, faults)


def _is_there(root: Path, verb: str, number: int) -> bool:
    shared = json.loads((root / "memories/m0.json").read_bytes())
    checks: dict[str, bool] = {
        "add": all(
            (root / f"{area}/a{number}.json").exists() for area in ("memories", "test-cases")
        ),
        "update": shared.get(f"field{number}") == number,
        "link": any(edge["to"] == f"t{number}" for edge in shared.get("edges", ())),
    }
    return checks.get(verb, True)


def kill_writers(folder: Path, verb: str, every: int = 1, *, indexed: bool = True) -> Outcome:
    """Kill `verb` at each of its steps in turn. The store must be as before, or as after."""
    start = _store_for(verb, folder / "start", memories=320 if verb == "indexing" else 6)
    if not indexed:
        shutil.rmtree(start / ".git/memory-cli")
    done = _copy(start, folder / "done")
    finished = tool(done, *KILL_TARGETS[verb])
    whole = (_as_read(start), _as_read(done))
    is_idle = verb != "indexing" and whole[0] == whole[1]
    faults = [finished.text] if finished.code or is_idle else []
    for kills, step in enumerate(range(1, 10_000, every)):
        root = _copy(start, folder / "trial")
        command = [sys.executable, "-c", _KILLED_AT, str(step), *KILL_TARGETS[verb]]
        if subprocess.run(command, cwd=root, capture_output=True).returncode != -signal.SIGKILL:
            return Outcome(kills, faults)
        faults += [f"{verb}, step {step}: {fault}" for fault in _after_a_mishap(root, whole)]
        if _instructions(root) not in (_instructions(start), _instructions(done)):
            faults.append(f"{verb}, step {step}: AGENTS.md is half written")
    raise AssertionError(f"{verb} never ends")


def _instructions(root: Path) -> list[bytes]:
    return [file.read_bytes() for file in root.glob("AGENTS.md")]


def _after_a_mishap(root: Path, whole: tuple[dict[str, Any], ...]) -> Iterator[str]:
    seen = _as_read(root)
    if seen not in whole:
        yield "readers see half a change"
    store = Store(root)
    ids = {Path(path).stem for path in seen if not path.startswith(("test-cases/", "reviews/"))}
    if {Path(row.path).stem for row in store.list(limit=0).memories} != ids:
        yield "the index differs from the files"
    if not all(store.search(f"topic{n}", record=False).matches for n in (1, 2) if f"m{n}" in ids):
        yield "search misses a memory"
    added = store.add("Zebras graze.", "zebras", id="next")
    on_disk = {
        path.relative_to(root).as_posix(): path.read_bytes()
        for area in ("memories", "test-cases", "concepts", "reviews")
        for path in (root / area).rglob("[!.]*.*")
        if path.stem != added.id
    }
    if on_disk != seen or (root / ".write").exists():
        yield "the next write did not leave the store as readers had seen it"


def _as_read(root: Path) -> dict[str, Any]:
    snapshot = current(Workspace(root))
    reviews = snapshot.listing("reviews", ".json")
    return dict(snapshot.read_many([*snapshot.entry_files(), *snapshot.case_files(), *reviews]))


def _copy(source: Path, target: Path) -> Path:
    shutil.rmtree(target, ignore_errors=True)
    return shutil.copytree(source, target)


def failing_machine(folder: Path) -> Outcome:
    """Each mishap must end in a right answer or a clear error."""
    start = small_store(folder / "start", memories=320)
    tool(start, "search", "topic2")
    # name: (what is done to the store, what limits the process, whether a write can succeed)
    mishaps: dict[str, tuple[Callable[[Path], object], Callable[[], None] | None, bool]] = {
        "no file may grow": (lambda _: None, _no_room, False),
        "read-only store": (_make_read_only, obey_permissions, False),
        "read-only folder": (lambda r: _make_read_only(r / "test-cases"), obey_permissions, False),
        "read-only .git": (lambda root: _make_read_only(root / ".git"), obey_permissions, True),
        "truncated state": (lambda root: _damage(root, lambda b: b[: len(b) // 2]), None, True),
        "garbage state": (
            lambda root: _damage(root, lambda b: random.randbytes(len(b))),
            None,
            True,
        ),
        "state of another user": (_give_state_away, obey_permissions, True),
        "C locale": (lambda _: None, _c_locale, True),
    }
    faults = []
    for number, (name, (prepare, limited, writable)) in enumerate(mishaps.items()):
        root = _copy(start, folder / f"trial{number}")
        for words in (["search", "topic2"], ["scores"], ["show", "m1"], ["history", "m1"]):
            tool(root, *words)
        prepare(root)
        before = _as_read(root)
        found = tool(root, "search", "topic2", limited=limited)
        if [match["id"] for match in found.json.get("matches", ())][:1] != ["m2"]:
            faults.append(f"{name}: {found.text}")
        readers = (tool(root, *words, limited=limited) for words in _READERS)
        faults += [f"{name}: {answer.text}" for answer in readers if answer.code]
        added = tool(root, "add", "Zèbres graze.", "--id", "z", "-q", "zebres", limited=limited)
        refused = added.json.get("error") == "write_failed" and _as_read(root) == before
        if not (added.code == 0 if writable else refused):
            faults.append(f"{name}: {added.text}")
        subprocess.run(["chmod", "-R", "u+rwX", root], check=True)
    return Outcome(len(mishaps), faults)


def closed_output(folder: Path) -> Outcome:
    """A write that nobody hears of is still made, in silence."""
    root, faults = small_store(folder / "store"), []
    reader, writer = os.pipe()
    os.close(reader)
    closings = {
        "pipe": (lambda: os.dup2(writer, 1), 128 + signal.SIGPIPE),
        "stream": (lambda: os.close(1), 0),
    }
    trials = list(product(closings, ("--json", "--text")))
    for number, (name, mode) in enumerate(trials):
        close, code = closings[name]
        words = ("add", f"Word{number} exists.", "--id", f"a{number}", "-q", f"word{number}", mode)
        answer = tool(root, *words, limited=close)
        if (answer.code, answer.text) != (code, "") or not _is_there(root, "add", number):
            faults.append(f"closed {name}, {mode}: exit {answer.code} {answer.text}")
    os.close(writer)
    return Outcome(len(trials), faults)


def _tests(folder: Path, nodes: list[str]) -> Outcome:
    report = folder / "report.xml"
    command = [sys.executable, "-m", "pytest", "-q", f"--junitxml={report}", *nodes]
    done = subprocess.run(command, cwd=TESTS, capture_output=True, encoding="utf-8")
    ran = [case for case in parse(report).iter("testcase") if case.find("skipped") is None]
    return Outcome(len(ran), [done.stdout + done.stderr] if done.returncode else [])


@contextmanager
def small_disk(folder: Path) -> Iterator[Path | None]:
    """A file system of 4 MB, or None if this user may not mount one."""
    disk = folder / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", str(disk)]
    if subprocess.run(mount, capture_output=True).returncode:
        yield None
        return
    try:
        yield disk
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def filling_disk(folder: Path, disk: Path, verb: str, every: int = 1) -> Outcome:
    """Run `verb` with no room, then a page more each time, until it succeeds."""
    start = _store_for(verb, folder / "start")
    done = _copy(start, folder / "done")
    tool(done, *KILL_TARGETS[verb])
    before, after, faults = _as_read(start), _as_read(done), []
    for trials, pages in enumerate(range(0, 200, every), 1):
        (disk / "ballast").unlink(missing_ok=True)
        root = _copy(start, disk / "store")
        (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - pages * _PAGE_BYTES))
        answer = tool(root, *KILL_TARGETS[verb])
        is_clear = "No space left" in answer.json.get("message", "")
        if _as_read(root) != (before if answer.code else after) or (answer.code and not is_clear):
            faults.append(f"{verb}, {pages} pages free: {answer.text}")
        if (listed := tool(root, "search", "hub")).code or not listed.json["matches"]:
            faults.append(f"search after {verb}, {pages} pages free: {listed.text}")
        (disk / "ballast").unlink()
        faults += [f"{verb}, {pages} pages: {f}" for f in _after_a_mishap(root, (before, after))]
        if answer.code == 0:
            return Outcome(trials, faults)
    raise AssertionError(f"{verb} never has room enough")


def _on_a_small_disk(folder: Path, verb: str) -> Outcome:
    with small_disk(folder) as disk:
        return filling_disk(folder, disk, verb) if disk else Outcome(0, [])


def _no_room() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))


def obey_permissions() -> None:
    """Even as root."""
    for capability in (_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH):
        ctypes.CDLL(None).prctl(_PR_CAPBSET_DROP, capability)


def _give_state_away(root: Path) -> None:
    """As it looks after someone with a strict umask has used the repository."""
    (root / ".git/memory-cli").chmod(0)


def _c_locale() -> None:
    os.environ.update(LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")


def _make_read_only(folder: Path) -> None:
    subprocess.run(["chmod", "-R", "a-w", folder], check=True)


def _damage(root: Path, spoil: Callable[[bytes], bytes]) -> None:
    for path in filter(Path.is_file, (root / ".git/memory-cli").rglob("*")):
        path.write_bytes(spoil(path.read_bytes()))


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    scenarios: dict[str, Callable[[Path], Outcome]] = {
        "16 processes, one store": lambda folder: contend(folder, 16, 1000),
        "16 processes, two work trees": lambda folder: contend(folder, 16, 1000, work_trees=2),
        "failing machine": failing_machine,
        "closed output": closed_output,
        **{name: partial(_tests, nodes=nodes) for name, nodes in HELD_BY_TESTS.items()},
    }
    for verb in KILL_TARGETS:
        scenarios[f"SIGKILL in {verb}"] = partial(kill_writers, verb=verb)
        scenarios[f"SIGKILL in {verb}, no index"] = partial(kill_writers, verb=verb, indexed=False)
        scenarios[f"full disk in {verb}"] = partial(_on_a_small_disk, verb=verb)
    failed = False
    for name, scenario in scenarios.items():
        with tempfile.TemporaryDirectory() as folder:
            os.environ["XDG_CACHE_HOME"] = os.environ["XDG_DATA_HOME"] = f"{folder}/home"
            trials, faults = scenario(Path(folder))
        print(
            f"{name:<42}{trials:>6,} trials, {len(faults)} faults",
            *faults[:5],
            sep="\n  ",
            flush=True,
        )
        failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
