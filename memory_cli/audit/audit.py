"""Audit a repository's instructions against its tree and its history."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import accumulate
from pathlib import Path

from memory_cli.audit import excuses
from memory_cli.audit.documents import (
    AuditedFile,
    default_documents,
    named_documents,
)
from memory_cli.audit.history import ChangeLog, Removal
from memory_cli.audit.removals import (
    Mention,
    absent_mentions,
    find_removals,
    is_elsewhere,
    touched_mentions,
)
from memory_cli.git import changes, compare
from memory_cli.git.repository import Repository
from memory_cli.references.extraction import Reference, find_references
from memory_cli.references.tree import Tree
from memory_cli.results import Notice, Refused, plural
from memory_cli.store.decoding import decode_lossy
from memory_cli.store.snapshot import Snapshot

_DEEPEN = "Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`."


@dataclass
class Finding:
    # "gone" or "renamed". Among `unknown`, "unknown".
    code: str
    # From the top of the repository.
    path: str
    line: int
    reference: str
    # None if the removal is not committed yet.
    commit: str | None
    message: str
    suggestion: str | None = None
    date: str | None = None
    subject: str | None = None


@dataclass
class AuditResult:
    ok: bool
    files: int
    references: int
    findings: list[Finding]
    fixed: list[Finding] = field(default_factory=list)
    # Names that are not there, and that history does not show to have been.
    unknown: list[Finding] = field(default_factory=list)
    excused: int = 0
    warnings: list[Notice] = field(default_factory=list)


def audit(
    folder: Path,
    snapshot: Snapshot | None = None,
    paths: Sequence[str] = (),
    *,
    since: str | None = None,
    fix: bool = False,
    list_unknown: bool = False,
    staged: bool = False,
) -> AuditResult:
    """Audit the repository around `folder`, and the store that `snapshot` shows, if any.

    `staged` is for the commit hook: it audits the instruction files in the staging area.
    """
    repository = Repository.find(folder.resolve())
    if repository is None:
        raise Refused(
            "not_a_repository", f"`audit` reads git history, and {folder} is not in a repository."
        )
    tree = Tree(repository, staged=staged)
    result = AuditResult(ok=True, files=0, references=0, findings=[])
    listed = (
        named_documents(tree, paths, result.warnings)
        if paths
        else default_documents(tree, None if staged else snapshot, result.warnings)
    )
    documents = {document.path: document for document in listed}
    mentions = [mention for document in listed for mention in _mentions(document)]
    absent = absent_mentions(tree, touched_mentions(tree, mentions) if staged else mentions)
    removals = _removals(tree, documents, absent, since)
    unknown = [
        mention
        for mention in absent
        if mention not in removals and not is_elsewhere(tree, mention.reference)
    ]
    result.files, result.references = len(documents), len(mentions) - len(unknown)
    suffixes = {path.rpartition(".")[2] for path in tree.blobs}
    unknown = [mention for mention in unknown if _is_worth_listing(mention.reference, suffixes)]
    result.warnings += _clone_warnings(repository, len(unknown), since)
    if list_unknown:
        result.unknown = _distinct([_unknown_finding(documents[m.document], m) for m in unknown])
    ignored = snapshot.config["audit.ignore"] if snapshot else []
    false, result.excused = _false_mentions(documents, removals, ignored)
    fixed = {m: removal.new_name for m, removal in false.items() if fix and removal.new_name}
    if fixed:
        from memory_cli.audit.fixing import apply_renames

        result.warnings += apply_renames(repository, snapshot, documents, fixed)
    commits = changes.dates_and_subjects(repository, [r.commit for r in false.values() if r.commit])
    for mention, removal in false.items():
        finding = _finding(documents[mention.document], mention, removal, commits)
        (result.fixed if mention in fixed else result.findings).append(finding)
    result.findings, result.fixed = _distinct(result.findings), _distinct(result.fixed)
    result.ok = not result.findings
    return result


def _mentions(document: AuditedFile) -> Iterator[Mention]:
    prose = document.prose
    lines = prose.split("\n")
    ends = list(accumulate(len(line) + 1 for line in lines))
    for reference in find_references(prose):
        yield Mention(document.path, reference, lines[bisect_right(ends, reference.start)])


def _is_worth_listing(reference: Reference, suffixes: set[str]) -> bool:
    """Not a word of prose, a route, or a member such as `sys.path`, whose parts were looked up."""
    name = reference.name
    if reference.kind != "path":
        # These runners mostly start a program of a dependency.
        return reference.is_marked and reference.kind not in ("module", "uv", "hatch", "mix")
    is_file = "/" in name or name.rpartition(".")[2] in suffixes
    return reference.is_marked and is_file and not name.startswith("/")


def _removals(
    tree: Tree, documents: dict[str, AuditedFile], absent: list[Mention], since: str | None
) -> dict[Mention, Removal]:
    """With `since`, all of history is asked only about what was written since."""
    whole = ChangeLog(tree, documents)
    if since is None:
        return find_removals(whole, absent)
    if compare.is_shallow(tree.repository) and not tree.repository.find_commit(since):
        raise Refused("shallow_clone", f"This clone is shallow, and lacks '{since}'. {_DEEPEN}")
    commit = tree.repository.commit_id(since)
    base = compare.merge_base(tree.repository, commit, "HEAD") or commit
    old_names = {new: old for old, new in compare.renames(tree.repository, base).items()}
    before = {
        path: decode_lossy(compare.file_at(tree.repository, base, old_names.get(path, path)) or b"")
        for path in {mention.document for mention in absent}
    }
    new = [m for m in absent if m.reference.name not in before[m.document] and not tree.staged]
    removals = find_removals(ChangeLog(tree, documents, base), absent) | find_removals(whole, new)
    return {mention: removals[mention] for mention in absent if mention in removals}


def _false_mentions(
    documents: dict[str, AuditedFile], removals: dict[Mention, Removal], ignored: list[str]
) -> tuple[dict[Mention, Removal], int]:
    """Those that nothing excuses, and how many a comment or the setting does."""
    false, excused = {}, 0
    for mention, removal in removals.items():
        path, reference, _ = mention
        prose = documents[path].prose
        if (
            excuses.is_sample(prose, reference, removal.path)
            or excuses.is_placeholder(reference, removal.was_true)
            or excuses.says_it_is_gone(prose, reference, removal.was_true, removal.is_line_newer)
            or excuses.tells_of_rename(prose, reference, removal.new_name)
            # An agent's tool, whose name a helper of the tests had by chance.
            or (removal.was_only_in_tests and excuses.is_called_a_tool(prose, reference))
        ):
            continue
        names = (path, reference.name, reference.label)
        is_ignored = any(fnmatchcase(name, pattern) for name in names for pattern in ignored)
        if is_ignored or excuses.is_excused(documents[path].plain_text, reference):
            excused += 1
        else:
            false[mention] = removal
    return false, excused


def _finding(
    document: AuditedFile, mention: Mention, removal: Removal, commits: dict[str, tuple[str, str]]
) -> Finding:
    reference = mention.reference
    date, subject = commits[removal.commit] if removal.commit else (None, None)
    suggestion = removal.new_name and reference.call + removal.new_name
    is_path = reference.kind in ("path", "link", "module")
    what = "removed" if is_path else f"removed from {removal.path}"
    what = f"renamed to {suggestion}" if suggestion else what
    when = (
        f"in {removal.commit[:8]} ({date}, {subject})"
        if removal.commit
        else "since the last commit"
    )
    return Finding(
        "renamed" if suggestion else "gone",
        document.path,
        _line(document, mention),
        reference.label,
        removal.commit,
        f"{reference.label} was {what} {when}.",
        suggestion,
        date,
        subject,
    )


def _unknown_finding(document: AuditedFile, mention: Mention) -> Finding:
    label = mention.reference.label
    message = f"{label} is not in the repository, and was not found in its history."
    return Finding("unknown", document.path, _line(document, mention), label, None, message)


def _line(document: AuditedFile, mention: Mention) -> int:
    return document.plain_text.count("\n", 0, mention.reference.start) + 1


def _distinct(findings: list[Finding]) -> list[Finding]:
    """A link often has its path as its text too."""
    return list({(f.path, f.line, f.reference): f for f in findings}.values())


def _clone_warnings(repository: Repository, unknown: int, since: str | None) -> list[Notice]:
    names = f"{plural(unknown, 'name')} that the tree lacks (--all lists them)"
    if unknown and compare.is_shallow(repository):
        if since and compare.merge_base(repository, repository.commit_id(since), "HEAD"):
            return []
        message = f"This clone is shallow, so there was too little history to check {names}."
        return [Notice("shallow_clone", "", f"{message} {_DEEPEN}")]
    if unknown and changes.is_partial(repository):
        message = (
            f"This clone lacks the content of old files, so of {names}, only paths were checked. "
            "Clone without --filter to check identifiers and targets too."
        )
        return [Notice("partial_clone", "", message)]
    return []
