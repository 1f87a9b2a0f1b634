"""Find the commands that a line of shell runs, and match them against prefixes.

`shlex` drops line ends, and knows neither here-documents nor `$(...)`.
"""

import re

_HERE_DOCUMENT = (
    r"""(?<!<)<<-?[ \t]*\\?(['"]?)([A-Za-z_][\w-]*+)\1(.*+)(?s:.*?)(?:^[ \t]*+\2\r?$|\Z)"""
)
# A quote that is never closed runs to the end.
_WORD = r"""(?:\\.|'[^']*+'?|"(?:[^"\\]|\\.)*+"?|(?!\$\()[^\s;&|()`<>])++"""
# A comment, a redirection, an operator or a word.
_TOKEN = rf"(?s)#[^\n]*|\d*+(?:&>|[<>])[<>&]*[ \t]*(?:{_WORD})?|(\$\(|[\n;&|()`])|({_WORD})"
_QUOTED = r"""(?s)'([^']*)'|"((?:[^"\\]|\\.)*)"|\\([ '"\\])"""
# What follows one of these is a command too.
_RUNNERS = frozenset(
    {"!", "{", "do", "elif", "else", "if", "then", "until", "while"}
    | {"command", "env", "exec", "nice", "nohup", "sudo", "time", "timeout", "xargs"}
)
_OPTIONS_WITH_VALUE = {"sudo": ("-u", "-g"), "env": ("-u", "-C"), "timeout": ("-s", "-k")}


def commands_in(line: str) -> list[list[str]]:
    """The words of each command: of `A=1 sudo make && ls`, `sudo make`, `make` and `ls`."""
    line = line.replace("\\\n", "")
    if "<<" in line:
        line = re.sub(_HERE_DOCUMENT, r"\3", line, flags=re.MULTILINE)
    chain: list[list[str]] = [[]]
    for operator, word in re.findall(_TOKEN, line):
        if operator:
            chain.append([])
        elif word:
            chain[-1].append(_unquote(word))
    return [command for words in chain for command in _unwrap(words)]


def runs(commands: list[list[str]], prefix: str) -> bool:
    """Whether one of `commands` starts with the words of `prefix`.

    Options may stand anywhere: `git push -f` matches `git -C app push origin -f`.
    """
    wanted = _words_of(prefix)
    return bool(wanted) and any(_starts_with(words, wanted) for words in commands)


def required_words(prefix: str) -> list[str]:
    """A line that lacks one of these does not run `prefix`."""
    return re.findall(r"\w+", " ".join(_words_of(prefix)))


def _words_of(prefix: str) -> list[str]:
    return next(iter(commands_in(prefix)), [])


def _unquote(word: str) -> str:
    is_plain = not any(mark in word for mark in "'\"\\")
    return word if is_plain else re.sub(_QUOTED, r"\1\2\3", word)


def _unwrap(words: list[str]) -> list[list[str]]:
    found, runner, is_value = [], "", False
    for place, word in enumerate(words):
        name, equals, _ = word.partition("=")
        if runner == "command" and word in ("-v", "-V"):  # only looks the name up
            break
        if is_value or (equals and name.isidentifier()) or (runner and word[:1] in "-0123456789"):
            is_value = word in _OPTIONS_WITH_VALUE.get(runner, ())
            continue
        found.append(words[place:])
        if word not in _RUNNERS or len(found) > len(_RUNNERS):
            break
        runner = word
    return found


def _starts_with(words: list[str], wanted: list[str]) -> bool:
    program = words[0].replace("\\", "/").removesuffix(".exe")
    if not f"/{program}".endswith("/" + wanted[0].removeprefix("./").lstrip("/")):
        return False
    names = [word for word in wanted[1:] if not word.startswith("-")]
    options = {word for word in wanted[1:] if word.startswith("-")}
    if not options <= {*words, *(word.partition("=")[0] for word in words)}:
        return False
    may_be_value = False
    for word in words[1:]:
        if names and word == names[0]:
            del names[0]
        elif not (word.startswith("-") or may_be_value):
            break
        may_be_value = word.startswith("-") and "=" not in word
    return not names
