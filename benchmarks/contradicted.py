"""How well `contradicted` tells facts that history made false from those that it left true.

Takes the constants and settings of a repository at several old commits and at HEAD, words a fact
about each old value, and compares `list --stale` with the two values. Those are read by a pattern
and evaluated by Python, so the truth does not come from the code under test. A fact cites its
symbol, the lines around it, or its whole file. The repository itself is only read.

    python benchmarks/contradicted.py REPO... [--facts N] [--seed N] [--show]
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from memory_cli.citations.anchoring import Anchorer
from memory_cli.git.repository import Repository
from memory_cli.git.trees import read_blobs
from memory_cli.results import Refused
from memory_cli.store.entry import count_tokens
from memory_cli.store.workspace import Workspace

LEAST_CAUGHT = 0.8
MOST_FALSE = 0.05
# How far back the old commits are, as shares of the history.
_DEPTHS = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5)
_FILES = re.compile(r"\.(go|py|tsx?|rs|toml|ya?ml)$|(^|/)(Makefile|package\.json)$")
_NOT_WRITTEN_BY_HAND = re.compile(r"test|\.pb\.|_gen\.|mock|cassette|snap|lock|vendor|fixture")
_SETTING = re.compile(
    r"\s*(?:(?:export|pub|pub\(crate\)|const|var|let|static|readonly|private) )*"
    r"\"?(?P<name>[A-Za-z_][\w-]{3,})\"?(?:: ?[\w&]+(?= =))?\s*(?:[:?]?=|:)\s*"
    r"(?P<value>.+?)[,;]?(?:\s+(?:#|//).*)?"
)
_GO_SECONDS = {"Millisecond": "0.001", "Second": "1", "Minute": "60", "Hour": "3600"}
_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SENTENCES = (
    "The {topic} is {value}.",
    "`{name}` is set to {value}.",
    "We use {value} as the {topic}, see {file}.",
    "By default the {topic} is {value}; change it in `{file}` and not at the call sites.",
    "Keep in mind that {name} defaults to {value}, which matters when you write tests.",
)


class Setting(NamedTuple):
    line: int
    # seconds, bytes, number, switch or text
    kind: str
    value: Any


class Fact(NamedTuple):
    path: str
    name: str
    then: Setting
    now: Setting
    old_file: bytes
    new_file: bytes


def git(folder: Path, *arguments: str) -> str:
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    return subprocess.check_output(["git", "-C", str(folder), *identity, *arguments], text=True)


def memory_cli(folder: Path, *arguments: str) -> Any:
    command = [sys.executable, "-m", "memory_cli", "--json", *arguments]
    return json.loads(subprocess.check_output(command, cwd=folder))


def evaluate(name: str, text: str) -> tuple[str, Any] | None:
    if text.lower() in ("true", "false"):
        return "switch", text.lower() == "true"
    if found := re.fullmatch(r"(['\"]?)[\^~]?(v?\d+\.\d+\.\d+)\1|(['\"])([\w./:@-]{3,60})\3", text):
        return "text", found[2] or found[4]
    sum_ = re.sub(r"time\.(\w+)", lambda unit: _GO_SECONDS.get(unit[1], "?"), text)
    sum_ = re.sub(r"Duration::from_secs\((.*)\)", r"\1", sum_)
    if not re.fullmatch(r"[\d_.]+( ?(\*|<<) ?[\d_.]+)*", sum_):
        return None
    with suppress(SyntaxError, TypeError, NameError, AttributeError):
        number = eval(sum_)  # digits and two operators only
        if sum_ != text or re.search(r"(?i)seconds$|_secs?$", name):
            return "seconds", number
        if re.search(r"(_MS|_ms|Ms|Millis)$", name):
            return "seconds", number / 1000
        return "bytes" if re.search(
            "(?i)size|bytes", name
        ) and number % 1024 == 0 else "number", number
    return None


def settings_in(data: bytes) -> dict[str, Setting]:
    """Those whose name is set once in the file."""
    lines = data.decode(errors="replace").split("\n")
    rows = [(n, found) for n, line in enumerate(lines, 1) if (found := _SETTING.fullmatch(line))]
    counts = Counter(found["name"] for _, found in rows)
    return {
        found["name"]: Setting(line, *value)
        for line, found in rows
        if counts[found["name"]] == 1 and (value := evaluate(found["name"], found["value"]))
    }


def facts_of(source: Path) -> Iterator[Fact]:
    git_dir = Path(git(source, "rev-parse", "--absolute-git-dir").strip())
    commits = git(source, "rev-list", "--first-parent", "HEAD").split()
    seen = set()
    for depth in _DEPTHS:
        base = commits[int(len(commits) * depth)]
        rows = git(source, "diff-tree", "-r", "--diff-filter=M", base, "HEAD").splitlines()
        files = {row.split("\t")[1]: row.split()[2:4] for row in rows}
        paths = [p for p in files if _FILES.search(p) and not _NOT_WRITTEN_BY_HAND.search(p)]
        blobs = read_blobs(Repository(source, git_dir), [b for p in paths for b in files[p]])
        for path, old, new in zip(paths, blobs[::2], blobs[1::2], strict=True):
            now = settings_in(new or b"")
            for name, then in settings_in(old or b"").items():
                if old and new and name in now and (name, then.value) not in seen:
                    seen.add((name, then.value))
                    yield Fact(path, name, then, now[name], old, new)


def word_value(setting: Setting, choose: random.Random) -> str:
    """As a person might write it, which is seldom as the code does."""
    value = setting.value
    if setting.kind == "switch":
        return choose.choice([str(value).lower(), f"`{value}`", "enabled" if value else "disabled"])
    if setting.kind == "text":
        return choose.choice([value, f"`{value}`", f'"{value}"'])
    if setting.kind == "bytes" and value:
        size, unit = (2**20, "M") if value % 2**20 == 0 else (2**10, "K")
        return f"{value // size}{choose.choice([' {}B', ' {}iB', '{}B']).format(unit)}"
    units = [""]
    if setting.kind == "seconds":
        scales = {3600: ("hour", "h"), 60: ("minute", " min"), 1: ("second", "s")}
        size = next((s for s in scales if value >= s and value % s == 0), 0)
        long, short = scales[size] if size else ("millisecond", " ms")
        value = value / size if size else value * 1000
        units = [f" {long}{'s' * (value != 1)}"] * 2 + [short]
    unit = choose.choice(units)
    if value != int(value):
        return f"{value}{unit}"
    spelled = [_WORDS[int(value)]] if value < len(_WORDS) and len(unit) not in (1, 3, 4) else []
    return choose.choice([str(int(value)), f"{int(value):,}", *spelled]) + unit


def word_fact(fact: Fact, choose: random.Random) -> str:
    topic = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", fact.name)).lower()
    value, file = word_value(fact.then, choose), Path(fact.path).name
    return choose.choice(_SENTENCES).format(topic=topic, name=fact.name, value=value, file=file)


def build_store(root: Path, facts: list[Fact], choose: random.Random) -> list[str]:
    """Cite each old file, then commit the new ones. Returns what each fact says."""
    git(root, "init", "-q")
    memory_cli(root, "init")
    for number, fact in enumerate(facts):
        file = root / "code" / str(number) / fact.path
        file.parent.mkdir(parents=True)
        file.write_bytes(fact.old_file)
    git(root, "add", "-f", ".")
    git(root, "commit", "-qm", "Then")
    anchorer, texts = Anchorer(Workspace(root)), [word_fact(fact, choose) for fact in facts]
    for number, fact in enumerate(facts):
        path, line = f"code/{number}/{fact.path}", fact.then.line
        last = min(line + 3, fact.old_file.count(b"\n"))
        forms = [f"{path}::{fact.name}", f"{path}:{max(1, line - 3)}-{last}", path]
        for form in forms[number % 3 :]:
            with suppress(Refused):
                citation = anchorer.anchor(form)
                first, _, end = citation.get("lines", f"{line}").partition("-")
                if int(first) <= line <= int(end or first):
                    break
        memory = {"id": f"f{number}", "priority": 60, "content": texts[number]}
        (root / f"memories/f{number}.json").write_text(
            json.dumps(memory | {"citations": [citation]})
        )
        (root / path).write_bytes(fact.new_file)
    git(root, "add", "-f", ".")
    git(root, "commit", "-qm", "Now")
    # Another clone would have to read the old text from git.
    shutil.rmtree(root / ".git/memory-cli")
    return texts


def packet_tokens(root: Path, ids: list[str]) -> int:
    tokens = 0
    while ids:
        packet = memory_cli(root, "verify", *ids, "--packet")
        tokens += count_tokens(packet["prompt"])
        ids = [each for each in ids if each not in packet["answer_with"].split()]
    return tokens


def measure(source: Path, most: int, seed: int, show: bool) -> Counter[str]:
    choose, found = random.Random(seed), list(facts_of(source))
    choose.shuffle(found)
    false = [fact for fact in found if fact.then.value != fact.now.value][:most]
    facts = false + [fact for fact in found if fact.then.value == fact.now.value][:most]
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        texts = build_store(Path(folder), facts, choose)
        listed = memory_cli(Path(folder), "list", "--stale", "--limit", "0")["memories"]
        stale = {row["id"]: row for row in listed}
        twelve = choose.sample(sorted(stale), min(12, len(stale)))
        counts["tokens"] = packet_tokens(Path(folder), twelve)
    for number, fact in enumerate(facts):
        row, truth = stale.get(f"f{number}", {}), "false" if number < len(false) else "true"
        is_marked, reason = bool(row.get("contradicted")), row.get("stale_reason", "")
        counts[truth] += 1
        counts[f"{truth} stale"] += bool(row)
        counts[f"{truth} contradicted"] += is_marked
        counts[f"{truth} with the new value"] += is_marked and "no longer" not in reason
        if show and (is_marked != (truth == "false") or "no longer" in reason):
            print(f"  {truth}: {texts[number]} Now {fact.now.value!r}. {reason}")
    return counts


def print_row(name: str, counts: Counter[str], tokens: str) -> None:
    false, true = max(1, counts["false"]), max(1, counts["true"])
    print(
        f"| {name} | {counts['false']} | {counts['false contradicted'] / false:.1%} "
        f"| {counts['false with the new value'] / false:.1%} | {counts['true']} "
        f"| {counts['true stale'] / true:.1%} | {counts['true contradicted'] / true:.1%} "
        f"| {tokens} |",
        flush=True,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPO")
    parser.add_argument("--facts", type=int, default=100, help="at most so many false, and true")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print each fact that was misjudged")
    args = parser.parse_args()
    print(
        "| repository | false | contradicted | with the new value | true | stale | contradicted "
        "| tokens for twelve |"
    )
    total: Counter[str] = Counter()
    for source in args.repositories:
        counts = measure(source.resolve(), args.facts, args.seed, args.show)
        print_row(str(source), counts, f"{counts['tokens']:,}")
        total += counts
    print_row("all", total, "")
    caught = total["false contradicted"] >= LEAST_CAUGHT * total["false"]
    return int(not caught or total["true contradicted"] > MOST_FALSE * total["true"])


if __name__ == "__main__":
    sys.exit(main())
