"""Find the packages whose files a prompt, a query or an error names, so that their stores count."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from memory_cli.store.workspace import Workspace, stores_around

_SEPARATORS = r"""[\s"'`<>(){},;=*|?!#\0]+"""
# A trace can run through many packages, and each would bring its rules.
_MOST_PACKAGES, _MOST_PATHS = 3, 50


def paths_in_other_packages(workspace: Workspace, text: str, folder: Path | None) -> list[str]:
    """A path for each store but `workspace` and those above it, from the top."""
    words = [word for word in re.split(_SEPARATORS, text) if "/" in word or "\\" in word]
    top, here = workspace.boundary, (folder or Path.cwd()).resolve()
    seen = stores_around(workspace.folder, top)
    found: dict[Path, str] = {}
    for word in list(dict.fromkeys(words))[:_MOST_PATHS]:
        place = next(_places(workspace, word, here), None)
        root = next(iter(stores_around(place, top)), None) if place else None
        if place and root and root not in seen:
            found.setdefault(root, place.relative_to(top).as_posix())
    return list(found.values())[:_MOST_PACKAGES]


def _places(workspace: Workspace, word: str, here: Path) -> Iterator[Path]:
    """What the word may name: from `here` or the top, as in a diff too. A new file counts."""
    typed = re.sub(r"^@|^file://|:\d.*|[.:]+$", "", word.replace("\\", "/"))
    for path in dict.fromkeys([typed, re.sub("^[ab]/", "", typed)]):
        for place in dict.fromkeys([here / path, workspace.boundary / path]):
            is_there = not workspace.is_remote(place) and os.path.isdir(place.parent)
            if is_there and workspace.contains(place):
                yield Path(os.path.realpath(place))
