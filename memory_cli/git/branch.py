"""What the current branch has changed."""

import os

from memory_cli.git.repository import Repository

_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
_TRUNKS = (
    *("refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master"),
    *("refs/heads/main", "refs/heads/master"),
)


def changed_on_branch(repository: Repository) -> set[str]:
    """The files that are not committed as they are, or that differ since HEAD left the trunk."""

    def lines(*arguments: str, end: str = "\0") -> list[str]:
        output = os.fsdecode(repository.attempt(*arguments, env=_OFFLINE).stdout)
        return output.split(end)[:-1]

    status = ("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
    changed = {row[len("XY ") :] for row in lines(*status, "--ignore-submodules=dirty")}
    trunks = lines("for-each-ref", "--format=%(objectname)", *_TRUNKS, end="\n")
    # Given several, git takes the newest fork point, so a trunk that lags behind does no harm.
    for base in lines("merge-base", "HEAD", *trunks, end="\n") if trunks else ():
        changed.update(lines("diff-tree", "-r", "--name-only", "-z", base, "HEAD"))
    return changed
