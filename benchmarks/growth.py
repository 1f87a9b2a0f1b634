"""How each command's cost grows: at a usual size, and at ten times that.

The size is that of the store and of the command's input alike. Costs are CPU times of whole
processes. `speed.py --growth` runs this. Needs Linux or macOS.
"""

import json
import random
import shlex
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from processes import TOOL, Usage, usage_of
from synthetic import build_store, git, query_for, sentence

FACTOR = 10
# Room for noise, and for the logarithm of a sort.
MOST_GROWTH = 12


class Command(NamedTuple):
    label: str
    line: str
    # The folder that it runs in, from `prepare`.
    folder: str = "store"
    # The folder is reset afterwards.
    writes: bool = False
    stdin: str = ""


def _event(name: str, **fields: object) -> str:
    return json.dumps({"hook_event_name": name, "session_id": "s", **fields})


_QUERY = "return the value of a header"
_FACT = "'Zebras graze beside the loading dock.' -q 'where do zebras graze'"
_HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}}
_MCP: list[dict[str, object]] = [
    {
        "id": 1,
        "method": "initialize",
        "params": _HELLO | {"clientInfo": {"name": "b", "version": "1"}},
    },
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/call", "params": {"name": "recall", "arguments": {"query": _QUERY}}},
]
COMMANDS = [
    Command("`add`, a batch into an empty store", "add --file ../candidates.json", "empty", True),
    Command("`add`", f"add {_FACT}", writes=True),
    Command("`audit`", "audit", "project"),
    Command("`bench`", "bench"),
    Command("`check-conflicts`", "check-conflicts --file ../candidate.json"),
    Command("`check-conflicts --all`", "check-conflicts --all"),
    Command("`checkpoint create`", "checkpoint create mark", writes=True),
    Command("`context`", f"context '{_QUERY}'"),
    Command("`delete`", "delete m1 --force", writes=True),
    Command("`diff`, a tenth edited", "diff HEAD~1"),
    Command("`doctor`", "doctor"),
    Command("`eval run`", "eval run"),
    Command("`feedback`", "feedback m1 useful", writes=True),
    Command("`history`", "history m1"),
    Command(
        "`hook`, a prompt", "hook", writes=True, stdin=_event("UserPromptSubmit", prompt=_QUERY)
    ),
    Command(
        "`hook`, a session's start",
        "hook",
        writes=True,
        stdin=_event("SessionStart", source="startup"),
    ),
    Command("`import`", "import ../project/AGENTS.md", "empty", True),
    Command("`ingest`", "ingest --dir ../pages", "empty", True),
    Command("`init`", "init", "project", True),
    Command("`link`", "link m1 m2 --relation supports", writes=True),
    Command("`list`", "list"),
    Command("`maintain`", "maintain", writes=True),
    Command(
        "`mcp`, one search",
        "mcp",
        stdin="".join(json.dumps({"jsonrpc": "2.0", **m}) + "\n" for m in _MCP),
    ),
    Command("`mv`", "mv m1 moved", writes=True),
    Command("`profile`", "profile"),
    Command("`reindex`", "reindex"),
    Command("`report`", "report --out ../report.html"),
    Command("`restore`", "restore m1 --at HEAD~1", writes=True),
    Command("`retire`", "retire m1", writes=True),
    Command("`retrospective run`, its packet", "retrospective run ../transcript.json --packet"),
    Command("`review`", "review"),
    Command("`scores`", "scores"),
    Command("`search`", f"search '{_QUERY}'"),
    Command("`session end`", "session end --summary 'Zebras now graze.'", writes=True),
    Command("`setup`", "setup", "project", True),
    Command("`show`", "show m1"),
    Command("`stats`", "stats"),
    Command("`test`", "test"),
    Command("`test`, with prompts", "test", "prompted"),
    Command("`trace`", "trace concepts/p0"),
    Command("`unlink`", "unlink m3 m2", writes=True),
    Command("`update`", "update m1 --priority 70", writes=True),
    Command("`validate`", "validate"),
    Command("`validate`, pages", "validate", "wiki"),
    Command("`verify`", "verify --due", writes=True),
]


def prepare(folder: Path, size: int) -> None:
    """The repositories and the inputs that the commands run on."""
    chance = random.Random(0)
    texts = [sentence(chance) for _ in range(size)]
    candidates = [
        {
            "id": f"c{number}",
            "priority": 60,
            "content": text,
            "queries": [query_for(text, chance), query_for(text, chance)],
            "must_include": text.split()[:1],
        }
        for number, text in enumerate(texts)
    ]
    turns = [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)]
    inputs = {"candidates": candidates, "candidate": candidates[0], "transcript": turns}
    for name, value in inputs.items():
        _write(folder / f"{name}.json", json.dumps(value))
    for number, text in enumerate(texts):
        page = (
            f"# Page {number}\n\n{text} See [[p{number // 2}]].\n\n## More\n\n{sentence(chance)}\n"
        )
        _write(folder / f"pages/d{number % 10}/p{number}.md", page)
    _prepare_project(folder / "project", texts)
    _prepare_stores(folder, size, chance)


def _prepare_project(root: Path, texts: list[str]) -> None:
    """No store yet. One instruction in five names code, and a few of those files are gone."""
    lines = []
    for number, text in enumerate(texts):
        lines += [f"\n## Part {number}\n"] if number % 20 == 0 else []
        code = f" See `job_{number}` in `src/job{number}.py`." if number % 5 == 0 else ""
        lines.append(f"- {text}{code}")
        _write(root / f"src/job{number}.py", f"def job_{number}():\n    return {number}\n")
    _write(root / "AGENTS.md", "\n".join(lines) + "\n")
    git(root, "init", "-q")
    _commit(root)
    for number in range(0, len(texts), 50):
        (root / f"src/job{number}.py").unlink()
    _commit(root)


def _prepare_stores(folder: Path, size: int, chance: random.Random) -> None:
    store = folder / "store"
    notes = build_store(store, size, tested=True)[:size]
    shutil.copytree(store, folder / "prompted")
    for note in notes:
        _patch(folder / f"prompted/test-cases/{note.id}.json", prompts=note.queries[:1])
    for note in notes[1::10]:
        _patch(store / f"memories/{note.id}.json", content=f"{note.text} {sentence(chance)}")
    _run(store, "link m3 m2 --relation supports")
    _commit(store)
    for name in ("empty", "wiki"):
        (folder / name).mkdir()
        git(folder / name, "init", "-q")
        _run(folder / name, "init")
        _commit(folder / name)
    _run(folder / "wiki", "ingest --dir ../pages")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def _patch(path: Path, **fields: object) -> None:
    path.write_text(json.dumps(json.loads(path.read_bytes()) | fields))


def _commit(root: Path) -> None:
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Change the files")


def _run(root: Path, line: str, stdin: str = "") -> Usage:
    usage = usage_of([TOOL, *shlex.split(line)], root, stdin=stdin)
    # Findings, such as a test that fails, also exit with 1.
    if usage.code and (usage.code > 1 or "error" in json.loads(usage.output)):
        raise SystemExit(f"`{line}` failed in {root.name}: {usage.output}")
    return usage


def measure(folder: Path, command: Command) -> Usage:
    root = folder / command.folder
    usage = _run(root, command.line, command.stdin)
    if command.writes:
        git(root, "reset", "-q", "--hard")
        git(root, "clean", "-qfdx")
        _warm_up(root)
    return usage


def _warm_up(root: Path) -> None:
    """Bring both indexes up to date, so that no command is charged for that."""
    if (root / "memories").is_dir():
        time.sleep(0.05)  # or the newest files are read again
        _run(root, "list --untested --limit 1")


def print_table(size: int, runs: int, verbs: Sequence[str]) -> bool:
    """The least of `runs` that take turns. Returns whether every command is within the limit."""
    commands = [each for each in COMMANDS if not verbs or each.line.split()[0] in verbs]
    worst = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, "usual"), Path(scratch, "large")]
        for folder, entries in zip(folders, (size, size * FACTOR), strict=True):
            prepare(folder, entries)
            for name in {command.folder for command in commands}:
                _warm_up(folder / name)
        print(f"| | {size:,} | {size * FACTOR:,} | growth | peak memory |\n|---|---|---|---|---|")
        for command in commands:
            rounds = [[measure(folder, command) for folder in folders] for _ in range(runs)]
            usual, large = (min(side, key=lambda u: u.cpu) for side in zip(*rounds, strict=True))
            worst = max(worst, large.cpu / usual.cpu)
            print(
                f"| {command.label} | {usual.cpu:.2f} s | {large.cpu:.2f} s "
                f"| {large.cpu / usual.cpu:.1f} × | {large.megabytes:.0f} MB |",
                flush=True,
            )
    return worst <= MOST_GROWTH
