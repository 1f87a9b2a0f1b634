"""Files of the store that git ignores, and that therefore never reach a teammate."""

from collections.abc import Iterable

from memory_cli.git.ignored import ignoring_rules
from memory_cli.results import Notice, Refused, plural
from memory_cli.store.workspace import Workspace

CODE = "ignored_file"


def ignored_files(workspace: Workspace, paths: Iterable[str]) -> list[Notice]:
    """One notice for each rule, at the first file that it hides."""
    names = {workspace.repository_path(path): path for path in sorted(paths)}
    try:
        rules = ignoring_rules(workspace.repository, names) if workspace.repository else {}
    except Refused:  # a store can be written without the git program
        return []
    hidden: dict[str, list[str]] = {}
    for name, rule in rules.items():
        hidden.setdefault(rule, []).append(names[name])
    return [
        Notice(CODE, first, _message(rule, len(rest))) for rule, (first, *rest) in hidden.items()
    ]


def _message(rule: str, more: int) -> str:
    what = f"this and {plural(more, 'more file')}, so they" if more else "this file, so it"
    return f"Git ignores {what} will not be shared. Change the rule {rule}, or use `git add -f`."
