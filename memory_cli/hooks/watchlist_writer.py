"""Make the watchlist from the stores' entries."""

import os
import re
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from memory_cli.citations.checker import checker_of
from memory_cli.citations.notation import cited_path, names_a_file
from memory_cli.git.config import config_files
from memory_cli.hooks.event import Event
from memory_cli.hooks.watchlist import Watchlist, WatchlistFile, paths_from, squeeze
from memory_cli.index.corpus import Corpus
from memory_cli.results import Refused
from memory_cli.search.filters import scope_of
from memory_cli.store import journal, layout
from memory_cli.store.entry import Entry
from memory_cli.store.layers import Layer, Layers
from memory_cli.store.local_state import replace_file
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import HIDDEN, Workspace, personal_root
from memory_cli.text import shell
from memory_cli.text.analysis import fold

_NOT_LITERAL = r"\[.*\]|\\.|^\./|[*?/\s]"


def save_watchlist(workspace: Workspace, event: Event, file: WatchlistFile) -> None:
    """One that cannot be saved only makes the next event slower."""
    if not file.path:
        return
    watchlist, read_at = Watchlist(), time.time_ns()
    watchlist.top = str(workspace.boundary)
    # Watched even if it is not there, since it is made on first use.
    _watch_store(watchlist, personal_root(workspace))
    if workspace.repository:
        watchlist.files += map(str, config_files(workspace.repository))
    with suppress(OSError, Refused):
        paths = paths_from(watchlist.top, event)
        layers = Layers(workspace, paths, Path(event.folder or "."))
        for layer in layers:
            layers.read(layer, partial(_add_layer, watchlist, layer))
        for include in (each for each in layers.missing if each.folder.is_absolute()):
            _watch_store(watchlist, include.folder)
            _watch_store(watchlist, include.folder / HIDDEN)
        watchlist.stamp = watchlist.current_stamp(read_at)
        if watchlist.stamp is not None:
            Path(file.path).parent.mkdir(exist_ok=True)
            replace_file(Path(file.path), file.encode(watchlist))


def _watch_store(watchlist: Watchlist, root: Path) -> None:
    if (memories := (str(root / layout.MEMORIES), ".json")) not in watchlist.folders:
        watchlist.folders.append(memories)
        watchlist.files += [str(root / layout.CONFIG), str(root / layout.WRITE_AREA / journal.NAME)]


def _add_layer(watchlist: Watchlist, layer: Layer, snapshot: Snapshot) -> None:
    corpus, workspace = Corpus.of(snapshot), snapshot.workspace
    _watch_store(watchlist, workspace.root)
    if workspace.contains(pages := workspace.root / snapshot.config["pages.dir"]):
        watchlist.folders.append((str(pages), ".md"))
    entries = corpus.with_facet("commands")
    watchlist.commands |= {p: shell.required_words(p) for entry in entries for p in entry.commands}
    if layer.kind != "personal":
        _add_scopes_and_words(watchlist, corpus)
    if layer.is_own:
        _add_cited(watchlist, snapshot)
    if layer.comes_with_files and corpus.rules():
        watchlist.scopes.append([])


def _add_cited(watchlist: Watchlist, snapshot: Snapshot) -> None:
    corpus, workspace, checker = Corpus.of(snapshot), snapshot.workspace, checker_of(snapshot)
    cited = [c for entry in corpus.with_facet("cites") for c in entry.citations if names_a_file(c)]
    lost = [citation for citation in cited if not checker.code.exists(cited_path(citation))]
    paths = {*map(cited_path, cited), *(checker.state(citation).path for citation in lost)}
    inside = (path for path in paths if workspace.contains(workspace.boundary / path))
    watchlist.cited |= {path: os.path.exists(workspace.boundary / path) for path in inside}
    if lost and workspace.repository:
        # Where a file went shows once the rename is staged.
        watchlist.files.append(str(workspace.repository.git_dir / "index"))


def _add_scopes_and_words(watchlist: Watchlist, corpus: Corpus) -> None:
    globs = {g for entry in corpus.with_facet("scoped") for g in scope_of(entry) if g[0] != "!"}
    watchlist.scopes += [re.split(_NOT_LITERAL, glob) for glob in globs]
    tokens = {token for entry in corpus.live() for token in _text_of(entry).split()}
    watchlist.words += f" {' '.join({w for token in tokens for w in _spellings(corpus, token)})} "


def _text_of(entry: Entry) -> str:
    labels = [entry.id, entry.subject, entry.title, entry.summary]
    sections = [f"{section['heading']} {section['text']}" for section in entry.sections]
    return " ".join(
        [entry.content, *labels, *entry.tags, *entry.keywords, *entry.aliases, *sections]
    )


def _spellings(corpus: Corpus, token: str) -> list[str]:
    """Only a compound can name a file: see `Offer._entries_about`."""
    if token.isalpha() and token.islower():
        return []
    words = [word for word in corpus.analyzer.words(token) if word.parts]
    return [squeeze(fold(each.text)) for word in words for each in (word, *word.parts)]
