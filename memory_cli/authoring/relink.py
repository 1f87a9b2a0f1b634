"""Keep every link of the pages pointing where it did, when one entry gets another name."""

import posixpath
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from memory_cli.authoring.editing import edit_page
from memory_cli.index.graph import Graph
from memory_cli.results import Refused
from memory_cli.store import layout
from memory_cli.store.change import Change
from memory_cli.store.entry import Entry, Link
from memory_cli.store.pages.parse import parse_page
from memory_cli.store.pages.resolve import FOLDER_PAGES, Resolver, loose_key, names_of, slug_of
from memory_cli.store.pages.retarget import retarget


class Relinker:
    """Rewrites links to a renamed entry, and links that would now resolve to it by mistake."""

    def __init__(self, change: Change, old: Entry, new: Entry) -> None:
        self.change = change
        self.old = old
        self.new = new
        self.graph = Graph.of(change.before)
        self.before = self.graph.resolver
        self.after = Resolver(change.before, self._lookup_after_rename)
        self._new_names = names_of(new)

    def run(self) -> None:
        """Rewrite the links. The change must already have the entry's file at its new path."""
        for page in self._affected_pages():
            moved = self._after_rename(page)
            edit_page(self.change, moved.path, partial(self._rewrite_links, page))

    def _affected_pages(self) -> list[Entry]:
        # The index knows nothing of targets in HTML or in unused definitions, hence the text.
        names = names_of(self.old) | self._new_names
        ends = (self.old, self.new)
        linking = {entry.path for end in ends for entry in self.graph.backlink_candidates(end)}
        return [
            page
            for page in self.graph.corpus.with_facet("page")
            if page.path in linking or page.path == self.old.path or _mentions(page, names)
        ]

    def _rewrite_links(self, page: Entry, data: bytes) -> bytes:
        edited = retarget(data, partial(self._new_target, page))
        reread = parse_page(page.path, slug_of(page.id), edited).entry
        if reread is None or len(reread.links) != len(page.links):
            raise self._cannot_link_refusal(page)
        return edited

    def _new_target(self, page: Entry, link: Link) -> str | None:
        was, moved = self.before.among_entries(page, link), self._after_rename(page)
        now = self.after.among_entries(moved, link)
        if was.entry:
            wanted = self._after_rename(was.entry)
            is_old_id = "relation" in link and slug_of(link["target"]) == slug_of(self.old.id)
            if now.entry and now.entry.path == wanted.path and not is_old_id:
                return None
            for target in self._spellings(moved, link, was.entry, wanted):
                found = self.after.among_entries(moved, {**link, "target": target}).entry
                if found and found.path == wanted.path:
                    return target
            raise self._cannot_link_refusal(page)
        if was.state == "ambiguous" and self.old.id in (entry.id for entry in was.candidates):
            message = f"[[{link['target']}]] on line {link['line']} named several pages, "
            message += f"{self.old.id} among them, and was left as it is. Check it."
            self.change.warn("ambiguous_link", moved.path, message)
        return (
            self._rebase_file_link(link) if moved is self.new and was.state == "dangling" else None
        )

    def _spellings(self, page: Entry, link: Link, was: Entry, wanted: Entry) -> Iterator[str]:
        """Link targets for `wanted`, starting with one in the style of the original link."""
        typed, slug = link["target"], slug_of(wanted.id)
        ending = ".md" if typed.lower().endswith(".md") and wanted.is_page else ""
        is_bare_name = "/" not in typed and typed.removesuffix(".md") != slug_of(was.id)
        if link["style"] == "markdown" or typed.startswith(("./", "../", "/")):
            path = self._path_like(typed, page, was, wanted)
            folder, name = posixpath.split(path.removesuffix(".md"))
            if wanted.is_page and not ending:
                if name in FOLDER_PAGES and not typed.removesuffix(".html").endswith(name):
                    yield (folder or ".") + ("/" if typed.endswith("/") else "")
                yield path.removesuffix(".md") + (".html" if typed.endswith(".html") else "")
            yield path
        elif typed == was.id:
            yield wanted.id
        elif wanted is self.new and is_bare_name:
            yield slug.rpartition("/")[2] + ending
        yield slug + ending
        yield wanted.id if wanted.is_page else f"{layout.MEMORIES}/{wanted.id}"

    def _path_like(self, typed: str, page: Entry, was: Entry, wanted: Entry) -> str:
        if not typed.startswith("/"):
            return _relative_path(self.after.place(wanted), self.after.place(page), typed)
        from_pages = wanted.is_page and typed.count("/") <= was.id.count("/")
        return f"/{slug_of(wanted.id)}.md" if from_pages else f"/{self.after.place(wanted)}"

    def _rebase_file_link(self, link: Link) -> str | None:
        """A moved page's link to an image or other file, from the page's new folder."""
        typed = link["target"]
        old_place, new_place = self.before.place(self.old), self.after.place(self.new)
        if typed.startswith("/") or posixpath.dirname(old_place) == posixpath.dirname(new_place):
            return None
        [path] = self.before.paths(self.old, typed)
        is_relative = link["style"] == "markdown" or typed.startswith(("./", "../"))
        if not is_relative and not ("/" in typed and self.before.has_file(path)):
            return None
        return _relative_path(path, new_place, typed) + ("/" if typed.endswith("/") else "")

    def _after_rename(self, entry: Entry) -> Entry:
        return self.new if entry.path == self.old.path else entry

    def _lookup_after_rename(self, key: str) -> list[Entry]:
        others = [entry for entry in self.before.named(key) if entry.path != self.old.path]
        return [*others, self.new] if key in self._new_names else others

    def _cannot_link_refusal(self, page: Entry) -> Refused:
        return Refused(
            "cannot_edit",
            f"{self.change.workspace.display_path(page.path)}: its links cannot be kept working "
            f"with the name '{self.new.id}', so nothing was changed. Pick a plainer name.",
        )


def _mentions(page: Entry, names: set[str]) -> bool:
    text = loose_key(unquote(page.content))
    return any(name in text for name in names if name != ".")


def _relative_path(path: str, page_path: str, typed: str) -> str:
    # `relpath` works from the current folder, which must not limit how far up a path can go.
    depth = "/_" * (path.count("../") + 1)
    target = posixpath.relpath(f"{depth}/{path}", f"{depth}/{posixpath.dirname(page_path)}")
    return f"./{target}" if typed.startswith("./") and not target.startswith(".") else target
