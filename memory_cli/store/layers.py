"""The stores that a reader sees: the nearest, others of its repository, included ones, its own."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from memory_cli.git.config import included_paths
from memory_cli.git.repository import Repository
from memory_cli.results import Notice, Refused
from memory_cli.store import layout
from memory_cli.store.config import Config
from memory_cli.store.reading import current, read
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.sparse import require_checked_out
from memory_cli.store.workspace import (
    HIDDEN,
    SubtreeWorkspace,
    Workspace,
    is_store,
    personal_root,
    store_in,
    stores_around,
)
from memory_cli.text import globs

T = TypeVar("T")
PERSONAL = "personal"
# `package` is any other store of the repository, which counts for the files in its folder.
Kind = Literal["nearest", "above", "package", "included", "personal"]
# What it takes to read an included store's files. Any other setting is the reader's.
_FILE_SETTINGS = ("pages.", "search.languages")
# What a dependency or a test brings along says nothing about this project.
_EXCLUDED = ("node_modules", "site-packages", "testdata", "fixtures", "__fixtures__")


class Layer(NamedTuple):
    kind: Kind
    # `personal`, or its folder: from the top of the repository if it lies in there.
    name: str
    workspace: Workspace
    # The reader sees it only for a file's sake, and so has not been given its rules before.
    comes_with_files: bool = False

    @property
    def label(self) -> str:
        """What a result gives as its `store`. Empty for the nearest."""
        return "" if self.kind == "nearest" else self.name

    @property
    def is_own(self) -> bool:
        """Whether it belongs to the repository, so that its citations name the reader's files."""
        return self.kind not in ("included", "personal")


class Include(NamedTuple):
    name: str
    folder: Path
    # None if the folder has no store, as when its submodule is not checked out.
    root: Path | None


class Layers:
    """The layers around `nearest`, nearest first. `paths` add the stores of their packages.

    So does the `folder` in which the reader works. Paths are from the top of the repository. Only
    the folders above them are looked at. With none, those that `text` names stand in.
    """

    def __init__(
        self,
        nearest: Workspace,
        paths: Iterable[str] = (),
        folder: Path | None = None,
        text: str = "",
    ) -> None:
        # One who steps into an included store is still reading for the project.
        start, nearest = nearest.boundary, includer_of(nearest) or nearest
        if start != nearest.boundary:
            paths = ((start.relative_to(nearest.boundary) / path).as_posix() for path in paths)
        self.nearest, self.paths = nearest, list(paths)
        if not self.paths and ("/" in text or "\\" in text):
            from memory_cli.store.named_packages import paths_in_other_packages

            self.paths = paths_in_other_packages(nearest, text, folder)
        self.folder = folder.resolve() if folder else None
        # For each layer that is left out.
        self.warnings: list[Notice] = []
        # Includes that have no store.
        self.missing: list[Include] = []
        self._by_root = {nearest.root: Layer("nearest", _name_of(nearest), nearest)}
        if not nearest.is_personal:
            self._add_own_and_included()
            self._warn_of_sparse_checkout()
            if is_store(personal := personal_root(nearest).resolve()):
                self._add("personal", PERSONAL, nearest.open(personal))

    def __iter__(self) -> Iterator[Layer]:
        return iter(self._by_root.values())

    @property
    def others(self) -> list[Layer]:
        return [layer for layer in self if layer.kind != "nearest"]

    @cached_property
    def config(self) -> Config:
        """The nearest store's."""
        return current(self.nearest).config

    def read_each(self, work: Callable[[Layer, Snapshot], T]) -> Iterator[tuple[Layer, T]]:
        """A layer that cannot be read is left out with a warning, unless it is the nearest."""
        for layer in self:
            try:
                yield layer, self.read(layer, partial(work, layer))
            except Refused as refusal:
                if layer.kind == "nearest":
                    raise
                told = "" if layer.kind == "personal" else f"The store {layer.name} was not read. "
                root = str(layer.workspace.root)
                self.warnings.append(Notice(refusal.code, root, told + refusal.message))

    def read(self, layer: Layer, work: Callable[[Snapshot], T]) -> T:
        def under_readers_settings(snapshot: Snapshot) -> T:
            own = snapshot.config
            values = {k: v for k, v in self.config.values.items() if not _is_file_setting(k)}
            values |= {k: v for k, v in own.values.items() if _is_file_setting(k)}
            snapshot.config = Config(own.dialect, values, own.notices)
            return work(snapshot)

        return read(layer.workspace, under_readers_settings if layer.kind == "included" else work)

    def _add(self, kind: Kind, name: str, workspace: Workspace, with_files: bool = False) -> None:
        self._by_root.setdefault(workspace.root, Layer(kind, name, workspace, with_files))

    def _add_own_and_included(self) -> None:
        nearest, top = self.nearest, self.nearest.boundary
        above = stores_above(nearest)
        always = [*above, nearest.root, *(stores_around(self.folder, top) if self.folder else ())]
        of_paths = [root for path in self.paths for root in stores_around(top / path, top)]
        includes: list[Include] = []
        excluded = [*_EXCLUDED]
        standing: list[Include] = list(self._configured_includes())
        # From the top down, so that what is included is never asked for includes of its own.
        for root in sorted(dict.fromkeys([*of_paths, *always]), key=_depth):
            store = nearest.open(root)
            if root == nearest.root:
                config: Config | None = self.config
            elif _is_own(store, top, includes, () if root in above else excluded):
                kind: Kind = "above" if root in above else "package"
                self._add(kind, _name_of(store), store, root not in always)
                config = _config_if_readable(store)
            else:
                continue
            named = includes_of(store, config) if config else []
            excluded += config["exclude"] if config else []
            includes[:0] = named
            standing += named if root in always else []
        by_depth = sorted(self, key=lambda layer: -_depth(layer.workspace.root))
        self._by_root = {layer.workspace.root: layer for layer in by_depth}
        for include in dict.fromkeys([*includes, *standing]):
            if include.root:
                store = open_included(nearest, include)
                self._add("included", include.name, store, include not in standing)
            else:
                self.missing.append(include)
                self.warnings.append(Notice("include_missing", include.name, _why_missing(include)))

    def _warn_of_sparse_checkout(self) -> None:
        """A checkout of one package lacks the stores above it, and nothing on disk shows that."""
        top = self.nearest.boundary
        above = (folder for folder in self.nearest.folder.parents if folder.is_relative_to(top))
        try:
            require_checked_out(root for folder in above for root in (folder / HIDDEN, folder))
        except Refused as refusal:
            self.warnings.append(Notice(refusal.code, refusal.details["path"], refusal.message))

    def _configured_includes(self) -> Iterator[Include]:
        repository, top = self.nearest.repository, self.nearest.boundary
        for path in included_paths(repository) if repository else ():
            folder = (top / path).resolve()
            name = folder.relative_to(top) if folder.is_relative_to(top) else folder
            yield Include(name.as_posix(), folder, store_in(folder))


def store_mark(name: str) -> str:
    """How an entry is labelled with the layer of this name."""
    return name if name == PERSONAL else f"from {'./' if name == '.' else name}"


def includes_of(store: Workspace, config: Config) -> list[Include]:
    """What `include` names: from the top of the repository, or from the store after ./ or ../."""
    found, top = [], store.boundary
    for written in config["include"]:
        folder = (store.root if written.startswith(("./", "../")) else top) / written
        if not store.contains(folder) or store.root.is_relative_to(folder := folder.resolve()):
            found.append(Include(written, Path(), None))
            continue
        root = store_in(folder)
        is_inside = root and root.resolve().is_relative_to(folder)
        found.append(Include(_layer_name(folder, top), folder, root if is_inside else None))
    return found


def _why_missing(include: Include) -> str:
    if not include.folder.is_absolute():
        return (
            f"`include` may name only another folder of this repository, so {include.name} is not "
            "read. For a clone that lies elsewhere, use `git config memory.include`."
        )
    step = "Check the path, and that a sparse checkout has it."
    with suppress(OSError):
        step = step if os.listdir(include.folder) else "Run `git submodule update --init`."
    return f"{include.name} is included and holds no store, so its rules are missing. {step}"


def open_included(reader: Workspace, include: Include) -> Workspace:
    """Read-only, and bounded by its own tree."""
    assert include.root, "only an include that has a store is opened"
    key = f"included:{include.root}"
    if key not in reader.warm:
        store = Workspace(include.root, now=reader.fixed_now, read_only=True)
        if store.boundary == reader.boundary:
            top = store.folder if include.folder == store.root else include.folder
            store = SubtreeWorkspace(store, top)
        reader.warm[key] = store
    opened: Workspace = reader.warm[key]
    return opened


def stores_above(workspace: Workspace) -> list[Path]:
    """The other stores from its folder to the top of the repository, nearest first."""
    found = stores_around(workspace.folder, workspace.boundary)
    return [root for root in found if root != workspace.root]


def outermost(workspace: Workspace) -> Workspace:
    above = stores_above(workspace)
    return workspace.open(above[-1]) if above else workspace


def includer_of(workspace: Workspace) -> Workspace | None:
    """The store above that includes this one. For a submodule, that is in its superproject."""
    roots, repository = stores_above(workspace), workspace.repository
    if repository and repository.git_dir == repository.common_dir != repository.root / ".git":
        outer = Repository.find(repository.root.parent)
        roots += stores_around(repository.root.parent, outer.root) if outer else []
    for store in map(workspace.open, roots):
        config = _config_if_readable(store)
        if config and _lies_in(workspace.root, includes_of(store, config)):
            return store
    return None


def part_of(workspace: Workspace) -> Path:
    """The folder that a store speaks for. With no store above it, that is the whole repository."""
    is_package = workspace.root.name == HIDDEN or stores_above(workspace)
    return workspace.folder if is_package else workspace.boundary


def repository_stores(workspace: Workspace) -> list[Workspace]:
    """All that git tracks or would track, from the top down, but for those included or excluded."""
    top, roots = workspace.boundary, {workspace.root}
    if workspace.repository:
        wanted = ("--cached", "--others", "--exclude-standard", f":(glob)**/{layout.CONFIG}")
        listed = os.fsdecode(workspace.repository.run("ls-files", "-z", *wanted))
        roots.update((top / path).parent for path in listed.split("\0") if path)
    return own_stores(workspace, filter(is_store, roots))


def own_stores(workspace: Workspace, roots: Iterable[Path]) -> list[Workspace]:
    """Those of this repository that none of them includes or excludes, from the top down."""
    stores: list[Workspace] = []
    includes: list[Include] = []
    excluded = [*_EXCLUDED]
    for root in sorted(set(roots), key=lambda root: (_depth(root), root)):
        store = workspace.open(root)
        if _is_own(store, workspace.boundary, includes, () if store is workspace else excluded):
            stores.append(store)
            if config := _config_if_readable(store):
                includes += includes_of(store, config)
                excluded += config["exclude"]
    return [store for store in stores if not _lies_in(store.root, includes)]


def _is_own(store: Workspace, top: Path, includes: list[Include], excluded: Sequence[str]) -> bool:
    return (
        store.boundary == top
        and not _lies_in(store.root, includes)
        and not globs.matches(excluded, store.repository_path(layout.CONFIG))
    )


def _config_if_readable(store: Workspace) -> Config | None:
    """A fault in it is reported when the store itself is read."""
    with suppress(Refused):
        return current(store).config
    return None


def _lies_in(root: Path, includes: list[Include]) -> bool:
    return any(each.root and root.is_relative_to(each.folder) for each in includes)


def _depth(root: Path) -> int:
    return len(root.parts) - (root.name == HIDDEN)


def _name_of(store: Workspace) -> str:
    return _layer_name(store.root, store.boundary)


def _layer_name(folder: Path, top: Path) -> str:
    name = folder.relative_to(top).as_posix()
    return f"./{name}" if name == PERSONAL else name


def _is_file_setting(key: str) -> bool:
    return key.startswith(_FILE_SETTINGS)
