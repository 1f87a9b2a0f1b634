"""Find the commit that removed the heading which a link points to."""

import re
from collections import Counter

from memory_cli.audit.history import ChangeLog, Removal
from memory_cli.references.extraction import Reference
from memory_cli.references.places import exact_places
from memory_cli.references.tree import Tree

_HEADING = re.compile(r"(?m)^[ >]*#{1,6}[ \t](.*)|^(.+)\n[=-]+\r?$|<h[1-6]\b[^<>]*>(.*)")
_NAMED = re.compile(r"""\{:? ?#([\w.:-]++)|\s(?:id|name)=["']([^"']++)""")
_NOT_SHOWN = re.compile(r"\]\([^()]*+\)|\{:? ?#[^{}]*+\}|</?[a-z][^<>]*+>")


def linked_page(tree: Tree, reference: Reference, document: str) -> str | None:
    name = reference.name.partition("#")[0]
    places = exact_places(reference._replace(name=name), document) if name else [document]
    pages = (place for place in places if place in tree.blobs and place not in tree.opaque)
    return next(pages, None)


def anchor_of(reference: Reference) -> str:
    return _letters(reference.name.partition("#")[2])


def anchors_in(text: str) -> set[str]:
    """A repeated heading is `setup`, then `setup-1`."""
    titles = ["".join(groups) for groups in _HEADING.findall(text)]
    counts = Counter(_letters(_NOT_SHOWN.sub("", title)) for title in titles)
    numbered = {f"{title}{n or ''}" for title, count in counts.items() for n in range(count)}
    return numbered | set(map(_letters, [*titles, *map("".join, _NAMED.findall(text))]))


def _letters(text: str) -> str:
    """Each host has its own way to make a slug, so only letters and digits must agree."""
    return re.sub(r"[\W_]+", "", text.casefold())


def heading_removal(history: ChangeLog, reference: Reference, document: str) -> Removal | None:
    page, anchor = linked_page(history.tree, reference, document), anchor_of(reference)
    changes = history.by_path.get(page, []) if page and history.has_blobs else []
    drop = history.last_drop(changes, lambda text: anchor in anchors_in(text))
    return drop and history.removal(drop[0], reference.name)
