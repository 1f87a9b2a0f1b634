"""Find the commit that removed an identifier, a variable or a target, and its new name."""

import posixpath
import re
from bisect import bisect_right
from collections import defaultdict
from functools import lru_cache
from itertools import islice, takewhile

from memory_cli.audit.history import ChangeLog, Removal
from memory_cli.git.changes import PathChange
from memory_cli.references.extraction import Reference
from memory_cli.references.targets import RUNNERS, defines
from memory_cli.references.tree import Tree, folders_above, is_code, words_among

# `git log -S` over all of history takes minutes. The code is searched as it was when each name was
# first and last written, and in this many of the newest versions of files.
_RECENT_VERSIONS = 300
# For more names than this, splitting a file into words is quicker than looking for each.
_FEW_NAMES = 25
_KEYWORDS = (
    "class|const|def|defmodule|defp?|define|enum|fn|fun|func|function|interface|let|macro_rules!"
    "|message|mod|module|object|protocol|record|rpc|struct|trait|type|typedef|union|val|var"
)
_TEST = re.compile(r"(?i)(?:^|/)_*(?:tests?|specs?)_*/|[._](?:test|spec)\.\w+$")
# NAME stands where the name was.
_DECLARATION = re.compile(
    # TypeScript's `as const` declares nothing.
    rf"\b(?<!\bas )(?:{_KEYWORDS})[ *]+(?:\([^()]*\) *|self\.)?NAME\b"
    # A library, as against a name in it.
    r"|^(?:from|import|use) NAME\b(?! from|,)"
    # An extension in Kotlin, and a property in C#.
    r"|\bfun [^(=]*[. ]NAME\(|\bNAME *\{ *get\b"
    # A method, or a function of the C family.
    r"|^\s*(?!return|await|if|else|new|throw)(?:[\w<>\[\]*&:,?]+ +)*[*&]?(?:\w+::)*"
    r"NAME(?:<.*>)?\("
    r"(?:[^()]*\)[^;()=]*\{\s*$|[^()]*\w+ \w+[,)])"
    r"|^\s*(?:async|public|private|protected|internal|static) [^=(]*\bNAME\b"
)
_KEY = re.compile(
    # A field, a key, a constant, or a member of an enum.
    r"^\s*(?:(?:pub|export|readonly|static|private|public|protected) +|self\.|this\.)*"
    r"[\"']?NAME[\"']?(?:\?? *(?::(?!:)|=(?!=))|\s+[\w*\[\].]+ *(?:$|[=`/]))"
    # A name that users type, such as that of a tool or a setting.
    r"|[\"']NAME[\"']"
)


def definition_line(text: str, reference: Reference, *, is_test: bool = False) -> int | None:
    """Where `text` defines the name. A use is not enough: that may be of a library's name."""
    name, at = reference.name, -1
    # A key or a string may be any word, brand or person by chance, and in a test anything.
    is_word = name[1:].islower() or name.isupper() or not (reference.is_marked or name[0].islower())
    must_be_declared = is_test or (is_word and "_" not in name)
    while (at := text.find(name, at + 1)) >= 0:
        start = text.rfind("\n", 0, at) + 1
        line = text[start : at + 200].partition("\n")[0] if at - start < 200 else ""
        if _is_definition(line, name, reference.kind, must_be_declared):
            return start
    return None


@lru_cache(maxsize=65536)
def _is_definition(line: str, name: str, kind: str, must_be_declared: bool) -> bool:
    if line.lstrip().startswith(("# ", "//", "* ", "/*")):
        return False
    parts = re.split(rf"(?<!\w){re.escape(name)}(?!\w)", line)
    if len(parts) == 1 or kind == "variable":
        return len(parts) > 1
    line = "NAME".join(part.replace("NAME", "N") for part in parts)
    return bool(_DECLARATION.search(line) or (not must_be_declared and _KEY.search(line)))


def _is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def name_removals(history: ChangeLog, references: list[Reference]) -> dict[str, Removal]:
    """By name, for identifiers and variables that the code does not have."""
    if not references or not history.has_blobs:
        return {}
    in_order = sorted(references, key=lambda reference: reference.is_marked)
    named = {reference.name: reference for reference in in_order}
    versions = _versions_to_search(history, list(named))
    holders: dict[str, list[PathChange]] = defaultdict(list)
    by_blob = {change.old: change for change in versions}
    for blob, data in history.read(versions, "old"):
        wanted = versions[by_blob[blob]]
        few = len(wanted) <= _FEW_NAMES
        for word in {w for w in wanted if w in data} if few else words_among(data, wanted):
            text, is_test = data.decode(errors="replace"), _is_test(by_blob[blob].path)
            if definition_line(text, named[word.decode()], is_test=is_test) is not None:
                holders[word.decode()].append(by_blob[blob])
    removals = {name: _follow(history, named[name], holders[name]) for name in holders}
    return {name: removal for name, removal in removals.items() if removal}


def _versions_to_search(history: ChangeLog, names: list[str]) -> dict[PathChange, set[bytes]]:
    """Each change, with the names to look for in what it replaced."""
    # The last mention counts too, since a plan may name a thing before it is built.
    written = {(history.first_mention(name), name) for name in names}
    written |= {(history.last_mention(name), name) for name in names}
    ages = [age for age, _ in sorted(written)]
    words = [name.encode() for _, name in sorted(written)]
    versions = {}
    for path in sorted(filter(is_code, history.by_path)):
        its_changes = history.by_path[path]
        made = [*(change.age for change in its_changes[1:]), len(history.changes) + 1]
        for change, age in zip(its_changes, made, strict=True):
            # These names were written down while this version was the current one.
            current = words[bisect_right(ages, change.age) : bisect_right(ages, age)]
            if current and change.old:
                versions[change] = set(current)
    recent = (change for change in history.changes if change.old and is_code(change.path))
    return versions | {change: set(words) for change in islice(recent, _RECENT_VERSIONS)}


def _follow(history: ChangeLog, reference: Reference, holders: list[PathChange]) -> Removal | None:
    """The last change to take the definition out of a file, as it moves from file to file."""

    def has(text: str) -> bool:
        return definition_line(text, reference) is not None

    last = None
    later = {c for holder in holders for c in history.by_path[holder.path] if c.age <= holder.age}
    while dropped := history.last_drop(sorted(later, key=lambda c: (c.age, c.path)), has):
        last = dropped
        beside = [c for c in history.by_commit[last[0].commit] if c.new and is_code(c.path)]
        texts = zip(beside, history.texts(beside), strict=True)
        homes = [change.path for change, (_, new) in texts if has(new)]
        later = {c for home in homes for c in history.by_path[home] if c.age < last[0].age}
    if last is None:
        return None
    change, old, new = last
    if not new and (moved := history.renames(change.commit).get(change.path)):
        new = history.texts([c for c in history.by_commit[change.commit] if c.path == moved])[0][1]
    new_name = _new_name(reference.name, definition_line(old, reference) or 0, old, new)
    if new_name and not history.tree.files_with({new_name}):
        new_name = None
    in_tests = all(_is_test(holder.path) for holder in holders)
    return history.removal(change, reference.name, new_name)._replace(was_only_in_tests=in_tests)


def target_removal(history: ChangeLog, reference: Reference, document: str) -> Removal | None:
    """For a target that no manifest in or above the document's folder defines."""
    if not history.has_blobs:
        return None
    name, runner = reference.name, reference.kind
    now = history.tree.targets(runner)
    is_elsewhere = any(defines(targets, name) for targets in now.values())
    above = tuple(folders_above(document))
    if is_elsewhere and "-" in reference.call:  # an option picks the package
        return None
    mention = history.first_mention(reference.label)
    versions = history.manifest_versions(runner, above if is_elsewhere else None)
    drops = (
        (change, old, new)
        for change, old, new, removed_lines in versions
        if any(part in removed_lines for part in name.split(":"))
        if name.rpartition(":")[2] in old and name in _targets(runner, old)
        if not defines(_targets(runner, new), name)
    )
    if not (drop := next(drops, None)) or (is_elsewhere and drop[0].age >= mention):
        return None
    change, old, new = drop
    if _is_included(history.tree, reference, change.path):
        return None
    # A line that was written later more likely knows of a way to define it that is not parsed.
    if change.age >= mention > 0 and any(
        name.encode() in data for _, data in history.tree.read(now)
    ):
        return None
    line = re.search(rf"(?m)^[ \t]*(?:task :|\[tasks\.)?[\"'@]?{re.escape(name)}(?![\w-])", old)
    new_name = _new_name(name, line.start(), old, new) if line else None
    if new_name not in now.get(change.path, ()):
        new_name = None
    return history.removal(change, reference.label, new_name)


def _is_included(tree: Tree, reference: Reference, manifest: str) -> bool:
    """Whether a target that left `manifest` goes on in a file that it may include."""
    name, runner = reference.name, reference.kind
    if runner == "mise" and any(
        "tasks/" in p for p in tree.paths.ending_in(name.replace(":", "/"))
    ):
        return True
    if runner == "mix" and tree.paths.ending_in(f"mix/tasks/{name}.ex"):
        return True
    if runner == "cargo" and tree.paths.ending_in(f"{name}.rs"):
        return True  # cargo finds a program by its file's name too
    return any(
        (name in targets and posixpath.basename(path) != posixpath.basename(manifest))
        or (runner == "task" and name.partition(":")[2] in targets)
        for path, targets in tree.targets(runner).items()
    )


@lru_cache(maxsize=4096)
def _targets(runner: str, text: str) -> set[str]:
    return RUNNERS[runner].parse(text) if text else set()


def _new_name(name: str, start: int, old: str, new: str) -> str | None:
    """The one new name under which the same definition goes on."""
    first, *rest = re.split(r"\n\s*\n", old[start : start + 2000])[0].split("\n")
    # `def f():` and `clients:` say too little alone, so the start of the body must be the same too.
    body = takewhile(lambda line: _indent(line) > _indent(first), rest[:2])
    lines = [line.strip() for line in (first, *body)]
    before, *after = re.split(rf"(?<!\w){re.escape(name)}(?!\w)", "\n".join(lines).rstrip(","))
    if not after or len(re.findall(r"\w+", " ".join([before, *after]))) < 2:
        return None
    pattern = (
        re.escape(before) + r"([\w:.-]+)" + rf"(?:\1|{re.escape(name)})".join(map(re.escape, after))
    )
    stripped = "\n".join(filter(None, map(str.strip, new.split("\n"))))
    names = set(re.findall(f"(?m)^{pattern},?$", stripped))
    names = {n for n in names if not re.search(rf"(?<![\w-]){re.escape(n)}(?![\w:-]\w)", old)}
    return names.pop() if len(names) == 1 else None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
