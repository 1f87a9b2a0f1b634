"""What the committed versions of one file have held."""

from memory_cli.git.repository import Repository
from memory_cli.git.trees import literal, read_blobs

_MOST_VERSIONS = 200


def versions_of(repository: Repository, path: str) -> list[str]:
    """The latest commits that added, changed or deleted the file, newest first."""
    options = (f"--max-count={_MOST_VERSIONS}", "--full-history", "--no-merges")
    return (
        repository.attempt("rev-list", *options, "HEAD", "--", literal(path))
        .stdout.decode()
        .split()
    )


def past_contents(repository: Repository, path: str) -> list[bytes]:
    """Those that this clone has."""
    commits = [] if "\n" in path else versions_of(repository, path)
    found = read_blobs(repository, [f"{commit}:{path}" for commit in commits])
    return [data for data in found if data is not None]
