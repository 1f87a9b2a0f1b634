"""Commits that hang from a ref of their own, beside the user's branches.

`git fast-import` writes them: it needs no identity, leaves HEAD and the staging area alone, applies
no filter or line-end conversion, and works in repositories that libgit2 cannot open.
"""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from memory_cli.git.repository import Repository
from memory_cli.results import Refused

_CRASH_REPORT = re.compile(r"\s*fast-import: dumping crash report to .*(fast_import_crash_\d+)")


class Ref(NamedTuple):
    name: str
    commit: str
    date: str
    subject: str


def save_files(
    repository: Repository, ref: str, files: Mapping[str, bytes], message: str, when: datetime
) -> None:
    """Point the new `ref` at a commit with no parent that holds exactly `files`."""
    stream = [
        b"commit %b\n" % ref.encode(),
        b"committer memory-cli <> %d +0000\n" % max(0, int(when.timestamp())),
        _data(message.replace("\0", "").encode(errors="replace")),
    ]
    for path, content in files.items():
        stream += [b"M 100644 inline %b\n" % _quote_path(path), _data(content)]
    # With --done, a stream that is cut short is an error, not a smaller commit.
    try:
        repository.run("fast-import", "--quiet", "--done", stdin=b"".join([*stream, b"done\n"]))
    except Refused as refusal:
        # Git takes any failure, a full disk too, for a bug in the stream, and files a report.
        for report in _CRASH_REPORT.findall(refusal.message):
            with suppress(OSError):
                (repository.git_dir / report).unlink()
        raise Refused(refusal.code, _CRASH_REPORT.sub("", refusal.message)) from None


def refs_under(repository: Repository, folder: str) -> list[Ref]:
    """The refs in `folder`, named from there."""
    columns = "%(refname)%00%(objectname)%00%(committerdate:iso-strict)%00%(subject)"
    listed = repository.run("for-each-ref", f"--format={columns}", f"{folder}/")
    rows = (row.decode(errors="replace") for row in listed.split(b"\n") if row)
    return [Ref(*row.removeprefix(f"{folder}/").split("\0", 3)) for row in rows]


def is_locked(repository: Repository, ref: str) -> bool:
    return os.path.exists(repository.common_dir / f"{ref}.lock")


def delete_refs(repository: Repository, refs: Iterable[str]) -> None:
    if commands := "".join(f"delete {ref}\n" for ref in refs):
        repository.run("update-ref", "--stdin", stdin=commands.encode())


def _data(content: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(content), content)


def _quote_path(path: str) -> bytes:
    name = os.fsencode(path).replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n")
    return b'"%b"' % name
