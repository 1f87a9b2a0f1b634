"""Find the commands that a line of shell runs, and match them against prefixes.

`shlex` drops line ends, and knows neither here-documents nor `$(...)`. The syntax of fish and
PowerShell is read too, where it would hardly occur in bash.
"""

import re
from collections.abc import Iterator

# The pieces of a line, outside double quotes and inside. A quote that is never closed runs on.
_PIECE = r"""(?sx)
    (?:\\|(?<=[ ])`)\r?\n
  | (?P<comment>(?<![^\s;&|(])\#[^\n]* | <\#.*?(?:\#>|\Z))
  | (?P<here_string>@'\r?\n.*?(?:\n'@|\Z) | @"\r?\n.*?(?:\n"@|\Z))
  | \$'(?P<c_string>(?:[^'\\]|\\.)*+)'?
  | (?P<block>(?<![^\s)])\{(?=\s))
  | <<-?[ \t]*\\?['"]?(?P<here_document>[\w.-]++)['"]?
  | (?P<substitution>[$<>]\((?!\()|`)
  | (?P<redirection>\d*+(?:&>|[<>])[<>&]*[ \t]*)
  | (?P<quote>") | '(?P<literal>[^']*+)'? | \\(?P<escaped>[ '"\\;&|()`<>$])
  | (?P<text>\$?\(\([^()]*+\)\) | (?<==)\([^()]*+\) | [^\s;&|()`<>'"\\$]++ | [$\\])
  | (?P<operator>[\n;&|()]) | (?P<space>\s)
"""
_QUOTED_PIECE = r"""(?sx)
    (?P<substitution>\$\((?!\()|`) | (?P<quote>") | \\(?P<escaped>["\\`$]) | (?P<text>[^"\\`$]++|.)
"""
_SHELLS = ("bash", "dash", "fish", "ksh", "sh", "zsh", "cmd", "powershell", "pwsh")
# After one of these, a shell or an interpreter takes code, and not a file's name.
_CODE_OPTION = r"(?i)-[a-z]{0,3}c|-command|/c"
_INTERPRETERS = (*_SHELLS, "node", "php", "py", "python", "ruby")
# What follows one of these is a command too.
_RUNNERS = frozenset(
    {"!", "{", "do", "elif", "else", "if", "then", "until", "while", "and", "or", "not", "begin"}
    | {"command", "doas", "env", "exec", "nice", "nohup", "stdbuf", "sudo", "time", "timeout"}
    | {"bunx", "npx", "uvx", "watch", "xargs", "wsl", "source", ".", *_INTERPRETERS}
    | {f"{tool} run" for tool in ("hatch", "pdm", "pipenv", "pipx", "poetry", "uv")}
    | {f"{tool} exec" for tool in ("bundle", "npm", "pnpm", "yarn")}
)
_OPTIONS_WITH_VALUE = {
    "sudo": ("-u", "-g"),
    "env": ("-u", "-C"),
    "timeout": ("-s", "-k"),
    "xargs": ("-I",),
    "uv run": ("--with", "--extra", "--group", "--project", "--directory"),
}
_MOST_RUNNERS = 8
_EXTENSION = r"\.(?:exe|cmd|bat)$"
# Such as `-rf`. Longer ones are mostly names, as `-race` is.
_SHORT_OPTIONS = r"-[A-Za-z]{1,3}"


class _Command:
    """One that is being read. A substitution in it is read before it goes on."""

    def __init__(self, closer: str = "") -> None:
        self.closer = closer
        self.words: list[str] = []
        self.pieces: list[str] = []
        self.is_quoted = self.is_redirected = False

    def end_word(self) -> None:
        if self.pieces:
            if not self.is_redirected:
                self.words.append("".join(self.pieces))
            self.pieces, self.is_redirected = [], False

    def end(self) -> list[str]:
        self.end_word()
        words, self.words = self.words, []
        return words


def commands_in(line: str, depth: int = 3) -> list[list[str]]:
    """The words of each command: of `A=1 sudo make && ls`, `sudo make`, `make` and `ls`."""
    found = [command for words in _split(line) for command in _unwrap(words)]
    scripts = filter(None, map(_script_in, found if depth else ()))
    return found + [inner for script in scripts for inner in commands_in(script, depth - 1)]


def _split(line: str) -> Iterator[list[str]]:
    plain, quoted = re.compile(_PIECE), re.compile(_QUOTED_PIECE)
    stack, place = [_Command()], 0
    here_documents: list[str] = []
    while piece := (quoted if stack[-1].is_quoted else plain).match(line, place):
        command, kind, place = stack[-1], piece.lastgroup, piece.end()
        if piece[0] == command.closer and not command.is_quoted:
            yield stack.pop().end()
        elif kind == "substitution" or (kind == "operator" and piece[0] == "("):
            if kind == "substitution":
                command.pieces.append("$")
            else:
                yield command.end()
            stack.append(_Command("`" if piece[0] == "`" else ")"))
        elif kind in ("text", "literal", "escaped", "c_string", "here_string"):
            command.pieces.append(piece[kind])
        elif kind == "quote":
            command.pieces.append("")
            command.is_quoted = not command.is_quoted
        elif kind == "here_document":
            here_documents.append(piece[kind])
        elif kind in ("operator", "block"):
            yield command.end()
            while piece[0] == "\n" and here_documents:
                place = _after_here_document(line, place, here_documents.pop(0))
        elif kind:
            command.end_word()
            command.is_redirected |= kind == "redirection"
    yield from (command.end() for command in stack)


def _after_here_document(line: str, start: int, delimiter: str) -> int:
    end = re.compile(rf"(?m)^[ \t]*+{re.escape(delimiter)}\r?$").search(line, start)
    return end.end() if end else len(line)


def _script_in(words: list[str]) -> str:
    """What `bash -c`, `eval` or `mise exec --` runs."""
    program = _program_name(words[0])
    if program == "eval":
        return " ".join(words[1:])
    if words[1:2] == ["exec"] and "--" in words:
        import shlex

        return shlex.join(words[words.index("--") + 1 :])
    for place, option in enumerate(words if program in _SHELLS else (), 1):
        if re.fullmatch(_CODE_OPTION, option):
            return " ".join(words[place:])
    return ""


def _program_path(word: str) -> str:
    """Without what differs between systems: case, slashes, `.exe` and Python's version."""
    path = word.lower().replace("\\", "/").removeprefix("./")
    return re.sub(r"(?:(?<=\bpython)|(?<=\bpip))[\d.]+$", "", re.sub(_EXTENSION, "", path))


def _program_name(word: str) -> str:
    return _program_path(word).rpartition("/")[2]


def runs(commands: list[list[str]], prefix: str) -> bool:
    """Whether one of `commands` starts with the words of `prefix`.

    Options may stand anywhere: `git push -f` matches `git -C app push origin -f`.
    """
    wanted = _words_of(prefix)
    return bool(wanted) and any(_starts_with(words, wanted) for words in commands)


def required_words(prefix: str) -> list[str]:
    """A line that lacks one of these, in any case, does not run `prefix`."""
    words = [word for word in _words_of(prefix) if not re.fullmatch(_SHORT_OPTIONS, word)]
    return re.findall(r"\w+", " ".join([*map(_program_path, words[:1]), *words[1:]]).lower())


def _words_of(prefix: str) -> list[str]:
    return next(iter(commands_in(prefix)), [])


def _unwrap(words: list[str]) -> list[list[str]]:
    found, runner, skips = [], "", False
    if words[1:2] == ["="] and words[0].startswith("$"):  # PowerShell's `$out = make`
        words = words[2:]
    for place, word in enumerate(words):
        name, equals, _ = word.partition("=")
        if runner == "command" and word in ("-v", "-V"):  # only looks the name up
            break
        if runner in _INTERPRETERS and re.fullmatch(_CODE_OPTION, word):
            break
        if skips or (equals and name.isidentifier()) or (runner and word[:1] in "-0123456789"):
            skips = word in _OPTIONS_WITH_VALUE.get(runner, ())
            continue
        found.append(words[place:])
        program = _program_name(word)
        with_verb = " ".join([program, *words[place + 1 : place + 2]])
        runner = with_verb if with_verb in _RUNNERS else program
        skips = runner != program
        if runner not in _RUNNERS or len(found) > _MOST_RUNNERS:
            break
    return found


def _options_in(words: list[str]) -> set[str]:
    """`-rf` is `-r` and `-f`."""
    return {
        option
        for word in words
        if word.startswith("-")
        for option in (word[1:] if re.fullmatch(_SHORT_OPTIONS, word) else [word])
    }


def _starts_with(words: list[str], wanted: list[str]) -> bool:
    if not f"/{_program_path(words[0])}".endswith("/" + _program_path(wanted[0]).lstrip("/")):
        return False
    names = [word for word in wanted[1:] if not word.startswith("-")]
    if not _options_in(wanted) <= _options_in([*words, *(w.partition("=")[0] for w in words)]):
        return False
    may_be_value = False
    for word in words[1:]:
        if names and word == names[0]:
            del names[0]
        elif not (word.startswith("-") or may_be_value):
            break
        may_be_value = word.startswith("-") and not ("=" in word or word.startswith("--no-"))
    return not names
