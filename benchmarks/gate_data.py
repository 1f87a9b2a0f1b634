"""The trials on which the gate is fitted and measured: sets of prompts, crossed with stores.

If all unrelated prompts met one store, a fit would learn that store's size and not relevance. So
every set meets its own store and the others, whole, cut down and padded.
"""

import ast
import json
import random
import re
import sysconfig
import zlib
from collections.abc import Iterator
from functools import cache
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from memory_cli import Store
from memory_cli.results import Json
from memory_cli.search import semantic
from memory_cli.search.semantic import vectors
from memory_cli.store.ids import generate_id
from memory_cli.store.reading import current
from memory_cli.store.workspace import Workspace
from memory_cli.text.analysis import Analyzer

DATA = Path(__file__).parent / "data"
_embedders: dict[str, object] = {}
FOLDS = 5
CUT, PADDED = (5, 30), (1000, 10_000)


class Labelled(NamedTuple):
    prompt: str
    # What should be handed to the agent, and what would be no distraction.
    needed: frozenset[str] = frozenset()
    fine: frozenset[str] = frozenset()

    @property
    def fold(self) -> int:
        """By its text, so that a prompt is in the same fold whichever store it meets."""
        return zlib.crc32(self.prompt.encode()) % FOLDS


class Project(NamedTuple):
    kind: str
    name: str
    memories: list[Json]
    prompts: list[Labelled]
    # Markdown by id.
    pages: dict[str, bytes]


class Trial(NamedTuple):
    # The kind of the prompts, and how the store relates to them.
    kind: str
    setting: str
    # The name of the store's folder, and what is in it.
    store: str
    memories: list[Json]
    pages: dict[str, bytes]
    prompts: list[Labelled]


def read_lines(file: Path) -> list[Json]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def model_labelled() -> Iterator[Project]:
    for file in sorted(DATA.glob("gate-*.jsonl")):
        rows = read_lines(file)
        prompts = [
            Labelled(row["prompt"], frozenset(filter(None, [row["answer"]])))
            for row in rows
            if "prompt" in row
        ]
        yield Project("plain", file.stem, [row for row in rows if "content" in row], prompts, {})


def projects(data: Path) -> list[Project]:
    typed = [
        Labelled(row["prompt"], frozenset(row["needed"]), frozenset(row["fine"]))
        for row in read_lines(data / "prompts/prompts.jsonl")
    ]
    tasks, questions = (
        [Labelled(row["query"], frozenset(row["relevant"])) for row in read_lines(file)]
        for file in (data / "peps/queries.jsonl", DATA / "foam-queries.jsonl")
    )
    wiki = data / "foam-docs"
    pages = {
        f"concepts/{file.relative_to(wiki).with_suffix('').as_posix()}": file.read_bytes()
        for file in sorted(wiki.rglob("*.md"))
    }
    return [
        Project("real", "prompts", read_lines(data / "prompts/memories.jsonl"), typed, {}),
        Project("tasks", "peps", read_lines(data / "peps/memories.jsonl"), tasks, {}),
        Project("wiki", "foam", [], questions, pages),
        *model_labelled(),
    ]


def trials(all_projects: list[Project]) -> Iterator[Trial]:
    for project in all_projects:
        kind, name, memories, prompts, pages = project
        yield Trial(kind, "own", name, memories, pages, prompts)
        for other in all_projects:
            if other.kind != kind:
                unrelated = [Labelled(each.prompt) for each in prompts]
                setting = f"foreign {other.kind}"
                yield Trial(kind, setting, other.name, other.memories, other.pages, unrelated)
            if kind == "real" and other.pages:
                yield Trial(kind, "with pages", f"{name}-pages", memories, other.pages, prompts)
        if memories:
            yield from _resized(project)


def _resized(project: Project) -> Iterator[Trial]:
    kind, name, memories, prompts, _ = project
    for size, seed in product(CUT, range(3)):
        if size >= len(memories):
            continue
        few = random.Random(seed).sample(memories, size)
        ids = {memory["id"] for memory in few}
        left = [Labelled(each.prompt, each.needed & ids, each.fine & ids) for each in prompts]
        yield Trial(kind, f"cut to {size}", f"{name}-{size}-{seed}", few, {}, left)
    # The padding is about Python, so it is not unrelated to tasks that are.
    for size in PADDED if kind != "tasks" else ():
        padded = [*memories, *padding()][:size]
        yield Trial(kind, f"padded to {size:,}", f"{name}-{size}", padded, {}, prompts)


def open_store(work: Path, trial: Trial, **settings: Json) -> Workspace:
    """The trial's store with these settings. One that `work` has already is used again."""
    root = work / trial.store
    if not root.exists():
        _make_store(root, trial.memories, trial.pages)
    (root / "memory.config.json").write_text(json.dumps({"format": 1, **settings}))
    workspace = Workspace(root)
    # The stores share most of their text, and the prompts, so each is embedded once.
    workspace.warm.update(_embedders)
    vectors.SPARE_VECTORS = 10 * max(PADDED)
    semantic.require(current(workspace))
    _embedders.update({k: v for k, v in workspace.warm.items() if k.startswith("embedder")})
    return workspace


def _make_store(root: Path, memories: list[Json], pages: dict[str, bytes]) -> None:
    Store.init(root)
    files = {
        f"memories/{m['id']}.json": json.dumps({"priority": 60} | m).encode() for m in memories
    }
    for name, data in (files | {f"{id_}.md": text for id_, text in pages.items()}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)


@cache
def padding() -> list[Json]:
    """Sentences from the docstrings of Python's library: technical prose on other subjects."""
    analyzer, rows = Analyzer(("en",)), []
    for sentence in islice(_docstring_sentences(), max(PADDED)):
        # An id is searched too, so it is made of the first words, as `add` makes one.
        words = [w.text for w in analyzer.words(sentence) if not w.is_stop and w.text.isalnum()]
        rows.append({"id": generate_id(words, sentence), "content": sentence})
    return rows


def _docstring_sentences() -> Iterator[str]:
    seen = set()
    library = Path(sysconfig.get_path("stdlib"))
    for file in sorted(library.rglob("*.py")):
        if {"site-packages", "test", "tests", "idlelib", "lib2to3"} & set(
            file.relative_to(library).parts
        ):
            continue
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                text = " ".join((ast.get_docstring(node) or "").split())
                for sentence in re.split(r"(?<=\.) ", text):
                    if 40 <= len(sentence) <= 200 and sentence not in seen:
                        seen.add(sentence)
                        yield sentence
