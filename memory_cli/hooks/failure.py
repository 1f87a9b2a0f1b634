"""Pick out what a command's output says went wrong."""

import re
from itertools import pairwise

from memory_cli.text import shell

_COLOUR_CODE = r"\x1b\[[0-9;]*[A-Za-z]"
_ERROR = r"""(?x)
    (?:(?<![Nn]o[ ])\b(?i:error|fatal|panic)|Error|Exception)(?:\[\w+\]|[ ][A-Z]+\d+)?:[ ]
  | ^\W*(?:FAIL|ERROR|FATAL|error[ ]|npm[ ](?:ERR!|error)|E[ ]{3}|E[A-Z]{3,}:)
  | ^\S+\.\w+:\d+:\d+:[ ] | [ ]panicked[ ]at[ ]
  | :[ ](?i:command[ ]not[ ]found|permission[ ]denied|no[ ]such[ ]file|connection[ ]refused)
"""
# A place in the code, as traces and compilers give it.
_FRAME = r'\w\.[A-Za-z]\w*+(?::|", line |\()[0-9]'
# What any failure says. It would bring whatever the store has on errors or on exit codes.
_BOILERPLATE = r"""(?xi)
    exit(?:ed[ ]with)?[ ](?:code|status):?[ ]1\b | ^npm[ ](?:ERR!|error)
  | ^Traceback[ ]\(most[ ]recent[ ]call[ ]last\): | \bcommand[ ]failed\b
  | (?<![\w./-])(?:errors?|fatal|failed|fail)(?![\w/-]|\.\w)
"""
# Output of more lines is mostly progress, whose many words would drown the error's.
_MOST_LINES = 12
# An error that these print is only some file's text.
_READERS = (
    *("awk", "cat", "diff", "grep", "head", "jq", "nl", "rg", "sed", "tail"),
    *("git blame", "git diff", "git grep", "git log", "git show", "git status"),
    *("cd", "echo", "ls", "printf", "pwd", "sort", "wc"),
)


def error_in(output: str) -> str:
    """Of a command that failed: all of a short output, of a long one its errors and frames."""
    lines = _lines(output)
    if len(lines) > _MOST_LINES:
        lines = _errors_and_frames(lines) or lines
    return "\n".join(re.sub(_BOILERPLATE, "", line) for line in lines).strip()


def suspected_error_in(output: str, command: str) -> str:
    """Where the client does not say whether the command failed, only lines of errors count."""
    errors = _errors_and_frames(_lines(output))
    if not errors or all(map(_only_prints, shell.commands_in(command))):
        return ""
    return "\n".join(errors)


def _lines(output: str) -> list[str]:
    return [line for line in re.sub(_COLOUR_CODE, "", output).splitlines() if line.strip()]


def _errors_and_frames(lines: list[str]) -> list[str]:
    """Nothing without an error. The errors come first, since the gate weighs early words more."""
    found = []
    for line, after in pairwise([*lines, ""]):
        if re.search(_ERROR, line):
            goes_on = after and (line.endswith(":") or after[0].isspace())
            found += [line, after] if goes_on else [line]
    frames = [line for line in lines if found and re.search(_FRAME, line)]
    return list(dict.fromkeys(found + frames))


def _only_prints(words: list[str]) -> bool:
    return any(shell.runs([words], prefix) for prefix in _READERS)
