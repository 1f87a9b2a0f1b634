"""What a link points to. Search imports this, so it reads no YAML and no Markdown."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from memory_cli.store import layout
from memory_cli.store.entry import Entry, Link
from memory_cli.store.ids import fold_id
from memory_cli.store.snapshot import Snapshot

# A link to a folder shows one of these, on a git host or a generated site.
FOLDER_PAGES = ("index", "README", "readme", "_index")
_ATTACHMENT = (
    r"(?i)\.(a?png|jpe?g|gif|bmp|svg|webp|avif|heic|tiff?|ico|psd|mp[34]|m4[av]|wav|og[gv]|flac"
    r"|opus|3gp|webm|mov|mkv|avi|pdf|epub|docx?|xlsx?|pptx?|od[pst]|rtf|txt|[ct]sv|zip|t?gz|7z"
    r"|canvas|base|excalidraw|drawio|html?)$"
)


class Target(NamedTuple):
    """`state` is "found", "ambiguous", "dangling", or "outside" for an attachment or other file."""

    state: str
    candidates: Sequence[Entry] = ()

    @property
    def entry(self) -> Entry | None:
        return self.candidates[0] if self.state == "found" else None


def is_url(target: str) -> bool:
    """Also true of a site generator's placeholder, which only that generator can fill in."""
    return bool(re.match(r"[A-Za-z][A-Za-z0-9+.-]*:|//|www\.|\{[{%]|\$\{", target))


def slug_of(entry_id: str) -> str:
    return entry_id.removeprefix(layout.PAGE_ID_PREFIX)


def loose_key(name: str) -> str:
    """Equal in any case, and with space, `-` and `_` for each other."""
    return fold_id(name).replace("\xa0", "-").replace(" ", "-").replace("_", "-")


@lru_cache(maxsize=20_000)
def name_key(name: str) -> str:
    """The last part of a path or name. A link and its target always have this in common."""
    last = loose_key(name).rstrip("/").rpartition("/")[2]
    return re.sub(r"(?:\.md|\.json|\.html)+$", "", last).strip(".") or "."


def names_of(entry: Entry) -> set[str]:
    """The keys of all links that could point to `entry`."""
    names = [entry.id, entry.path]
    if entry.is_page:
        names += entry.aliases
        folder, _, name = slug_of(entry.id).rpartition("/")
        if name in FOLDER_PAGES:
            names += [folder, posixpath.dirname(entry.path), "."]
    return {name_key(name) for name in names}


def names_linked_by(entry: Entry) -> set[str]:
    targets = [edge["to"] for edge in entry.edges] + [link["target"] for link in entry.links]
    return {name_key(target) for target in targets if target}


class Resolver:
    """`named(key)` gives the entries that have `key` among their `names_of`."""

    def __init__(self, snapshot: Snapshot, named: Callable[[str], Iterable[Entry]]) -> None:
        self.snapshot = snapshot
        self.named = named
        self._pages_dir = snapshot.repository_path(snapshot.config["pages.dir"])
        self._near: dict[str, dict[str, Entry]] = {}

    def place(self, entry: Entry) -> str:
        """An entry's path from the top of the repository."""
        return _nfc(self.snapshot.repository_path(entry.path))

    def by_id(self, entry_id: str) -> Entry | None:
        """What a memory's edge points to."""
        return next((e for e in self.named(name_key(entry_id)) if e.id == entry_id), None)

    def resolve(self, page: Entry, link: Link) -> Target:
        """With a look at the repository's other files, if the link names no entry."""
        target = self.among_entries(page, link)
        if target.state == "dangling" and self._is_outside(page, link):
            return Target("outside")
        return target

    def among_entries(self, page: Entry, link: Link) -> Target:
        if not link["target"]:
            return Target("found", [page])
        near = self._by_place(name_key(link["target"]))
        if link["style"] == "wiki":
            found = self._by_name(page, _nfc(link["target"]), near)
        else:
            found = self._by_path(self.paths(page, link["target"]), near)
        state = "ambiguous" if len(found) > 1 else "found" if found else "dangling"
        return Target(state, sorted(found, key=lambda entry: entry.id))

    def paths(self, page: Entry, target: str) -> list[str]:
        """The places in the repository that `target` may mean, taken as a path."""
        rooted = target.startswith("/")
        starts = [self._pages_dir, "."] if rooted else [posixpath.dirname(self.place(page))]
        return [_join_path(start, target) for start in starts]

    def has_file(self, path: str) -> bool:
        from memory_cli.store.pages.other_files import OtherFiles

        return self.snapshot.memoize(OtherFiles).has(path)

    def _by_place(self, key: str) -> dict[str, Entry]:
        if key not in self._near:
            self._near[key] = {self.place(entry): entry for entry in self.named(key)}
        return self._near[key]

    def _by_path(self, paths: list[str], near: dict[str, Entry]) -> list[Entry]:
        for path in paths:
            pages = [path.removesuffix(".html"), *(_join_path(path, name) for name in FOLDER_PAGES)]
            for place in (path, *(f"{name}.md" for name in pages)):
                if place in near:
                    return [near[place]]
        return []

    def _by_name(self, page: Entry, target: str, near: dict[str, Entry]) -> list[Entry]:
        name = re.sub(r"(?i)\.md$", "", target)
        if "/" not in name and len(near) == 1:  # the usual case, with nothing to choose between
            [(place, entry)] = near.items()
            if entry.is_page and place.endswith(f"/{name}.md"):
                return [entry]
        places = [self.paths(page, f"{name}.md")[-1]]
        if not name.startswith(("./", "../")):
            slugs = (slug_of(name), name) if "/" in name else (name,)
            as_slugs = [_join_path(self._pages_dir, f"{slug}.md") for slug in slugs]
            places = [as_slugs[-1], *places, as_slugs[0]]
        if exact := [near[place] for place in places if place in near]:
            return exact[:1]
        pages = [(loose_key(f"/{place}"), entry) for place, entry in near.items() if entry.is_page]
        for wanted in (loose_key(f"/{place}") for place in places):
            if found := [entry for place, entry in pages if place == wanted]:
                return found
        ending = loose_key(f"/{name}.md")
        memory_id = target.removeprefix(f"{layout.MEMORIES}/")
        return (
            [entry for place, entry in pages if place.endswith(ending)]
            or [entry for _, entry in pages if loose_key(target) in map(loose_key, entry.aliases)]
            or [e for e in near.values() if not e.is_page and _nfc(e.id) == memory_id][:1]
        )

    def _is_outside(self, page: Entry, link: Link) -> bool:
        target = link["target"]
        is_site_route = link["style"] == "markdown" and target[0] == "/" and target[-3:] != ".md"
        # A wikilink's definition is a link too, and is judged in its place.
        if re.search(_ATTACHMENT, target) or is_site_route or link.get("defined"):
            return True
        paths = self.paths(page, target)
        if link["style"] == "wiki":
            paths += self.paths(page, f"/{target}")[:1]
            paths = [path for path in paths if posixpath.splitext(path)[1]] + [
                f"{path}.md" for path in paths
            ]
        return any(map(self.has_file, paths))


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _join_path(folder: str, target: str) -> str:
    return _nfc(posixpath.normpath(posixpath.join(folder, target.lstrip("/"))))
