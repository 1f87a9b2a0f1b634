"""Where a path in a document may point."""

import posixpath

from memory_cli.references.extraction import Reference
from memory_cli.references.tree import folders_above


def tail_of(reference: Reference) -> str:
    """The path without what says where it starts."""
    name = reference.name.replace(".", "/") if reference.kind == "module" else reference.name
    parts = posixpath.normpath(name).split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))


def exact_places(reference: Reference, document: str) -> list[str]:
    """From the document's own folder, then from each above it. None leaves the repository."""
    name = tail_of(reference) if reference.kind == "module" else reference.name
    own, *above = folders_above(document)
    # A skill or a rule speaks of its own folder or of the project, not of `.claude/`.
    above = [folder for folder in above if "/." not in f"/{folder}"]
    places = (
        posixpath.normpath(posixpath.join(folder, name.lstrip("/"))) for folder in (own, *above)
    )
    return list(dict.fromkeys(p for p in places if p.partition("/")[0] not in ("..", ".", ".git")))
