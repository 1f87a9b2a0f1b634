"""The targets of make, just, npm and their like: how each is called, and where it is defined."""

import json
import re
import tomllib
from collections.abc import Callable
from typing import Any, NamedTuple


class Runner(NamedTuple):
    # What comes before the target in a command.
    call: str
    # The paths of the files that define targets.
    manifests: str
    # The targets in such a file. `%` in one stands for any text.
    parse: Callable[[str], set[str]]


def _make_targets(text: str) -> set[str]:
    rules = re.findall(r"(?m)^([^\s#:=][^#:=\n]*)::?(?![:=])", text.replace("\\\n", " "))
    names = {re.sub(r"\$[({].*", "%", name) for rule in rules for name in rule.split()}
    # `$(TOOLS):` is a rule for each word of the variable.
    for variable in re.findall(r"\$[({](\w+)[)}]", " ".join(rules)):
        values = re.findall(rf"(?m)^{variable}\s*[:+?]*=((?:.*\\\n)*.*)", text)
        names.update(word for word in " ".join(values).split() if "%" not in word)
    return names - {"%"}


def _matches(pattern: str) -> Callable[[str], set[str]]:
    return lambda text: set(re.findall(pattern, text, re.MULTILINE))


def _keys(load: Callable[[str], Any], *tables: str) -> Callable[[str], set[str]]:
    def parse(text: str) -> set[str]:
        try:
            document = load(text)
        except (ValueError, RecursionError):
            return {"%"}  # A file that cannot be read may define anything.
        names: set[str] = set()
        for table in tables:
            value = document
            for key in table.split("."):
                value = value.get(key) if isinstance(value, dict) else None
            names.update(value if isinstance(value, dict) else ())
        return names

    return parse


def _taskfile_tasks(text: str) -> set[str]:
    names = re.findall(r"(?m)^ {2,4}[\"']?(\w[\w:.*-]*)[\"']?:(?:\s|$)", text)
    aliases = " ".join(re.findall(r"aliases:((?:\s+- .*)+|.*)", text))
    return {re.sub(r"\*.*", "%", name) for name in [*names, *re.findall(r"\w[\w:.-]*", aliases)]}


def _rake_tasks(text: str) -> set[str]:
    """With their namespaces, which indentation shows."""
    tasks, namespaces = set(), list[tuple[str, str]]()
    for indent, word, name in re.findall(r"(?m)^( *)(namespace|task)[ (]+[:\"']?([\w:]*\w)", text):
        namespaces = [outer for outer in namespaces if outer[0] < indent]
        if word == "task":
            tasks.add(":".join([*(outer for _, outer in namespaces), name]))
        else:
            namespaces.append((indent, name))
    return tasks


def _mise_tasks(text: str) -> set[str]:
    """A file that mise.toml includes has its tasks at the top."""
    aliases = " ".join(re.findall(r"(?m)^alias\s*=.*", text))
    tables = re.findall(r"(?m)^\[[\"']?([\w:-]+)[\"']?\]|^[\"']?([\w:-]+)[\"']? *= *\{", text)
    names = {*map("".join, tables), *re.findall(r"[\"']([\w:-]+)[\"']", aliases)}
    return _keys(tomllib.loads, "tasks")(text) | names


def _tox_environments(text: str) -> set[str]:
    sections = re.findall(r"(?m)^\[(?:testenv:|(?:tool\.tox\.)?env\.)\"?([^\]\"]+)", text)
    listed = " ".join(re.findall(r"(?m)^env_?list *=(.*(?:\n[ \t].*|\n(?=\n))*)", text))
    names = [*sections, *re.findall(r"(?:[\w.-]|\{[^{}]*\})+", listed)]
    return {re.sub(r"\{.*\}", "%", name) for name in names}


def _nox_sessions(text: str) -> set[str]:
    found = re.findall(r"(?m)^def (\w+)\(\s*\w*session|\bname *= *[\"']([\w.-]+)", text)
    return set(map("".join, found))


def _hatch_scripts(text: str) -> set[str]:
    """Each environment has the scripts of the default one too."""
    environments = _keys(tomllib.loads, "tool.hatch.envs", "envs")(text) if "envs" in text else ()
    return {
        name
        for each in environments
        for script in _keys(
            tomllib.loads,
            *(f"{top}envs.{of}.scripts" for top in ("", "tool.hatch.") for of in (each, "default")),
        )(text)
        for name in (script, f"{each}:{script}")
    }


def _mix_aliases(text: str) -> set[str]:
    """Not one that wraps the task of its own name, which works without it."""
    block = "".join(re.findall(r"(?ms)^  defp? aliases\b(.*?)^  end", text))
    aliases = re.findall(r'(?m)^ +"?([\w.]+)"?:\s+(\[[^\]]*|.*)', block)
    return {name for name, tasks in aliases if not re.search(f'"{re.escape(name)}[ "]', tasks)}


# Options between a runner and its target. Those that are named take a value.
_OPTIONS = r"(?:(?:-[CFfw]|--(?:filter|prefix|workspace|dir|cwd)) +\S+ +|-\S+ +|\w+=\S* +)*"
RUNNERS = {
    "make": Runner(
        rf"g?make +{_OPTIONS}",
        r"(?:GNUm|[Mm])akefile(?:\.\w+)?|[^/]*\.(?:mk|mak|make|[Mm]akefile)",
        _make_targets,
    ),
    "just": Runner(
        rf"just +{_OPTIONS}(?:[\w-]+::)*",
        r"\.?[Jj]ustfile|[^/]*\.just",
        _matches(r"^(?:alias +(?=.*:=)|mod\?? +|@?(?=[^:\n]*:(?!=)))([\w-]+)"),
    ),
    "npm": Runner(
        rf"(?:npm +{_OPTIONS}run(?:-script)? +|(?:pnpm|yarn|bun|turbo) +{_OPTIONS}"
        rf"(?:workspace +\S+ +)?(?:run +)?|npm +(?=test\b|start\b)){_OPTIONS}",
        r"package\.json",
        # pnpm, yarn and bun also run a dependency's program.
        _keys(json.loads, "scripts", "dependencies", "devDependencies"),
    ),
    "composer": Runner(
        r"composer +(?:run(?:-script)? +)?", r"composer\.json", _keys(json.loads, "scripts")
    ),
    "deno": Runner(r"deno +task +", r"deno\.jsonc?", _keys(json.loads, "tasks")),
    "task": Runner(
        rf"task +{_OPTIONS}",
        r"[Tt]askfile[\w.-]*\.ya?ml",
        _taskfile_tasks,
    ),
    "mise": Runner(rf"mise +(?:run|r) +{_OPTIONS}", r"\.?mise\.toml|tasks\.toml", _mise_tasks),
    "poe": Runner(
        r"(?:poe|pdm +run|pixi +run) +",
        r"pyproject\.toml|pixi\.toml",
        _keys(tomllib.loads, "tool.poe.tasks", "tool.pdm.scripts", "tool.pixi.tasks", "tasks"),
    ),
    "uv": Runner(
        r"(?:uv|poetry) +run +",
        r"pyproject\.toml",
        _keys(tomllib.loads, "project.scripts", "tool.poetry.scripts"),
    ),
    "tox": Runner(
        r"tox +(?:[\w-]+ +){0,3}?-e *", r"tox\.(?:ini|toml)|pyproject\.toml", _tox_environments
    ),
    "nox": Runner(
        r"nox +(?:-\S+ +){0,3}?(?:-[rR]?[se]|--sessions?) +", r"noxfile\.py", _nox_sessions
    ),
    "hatch": Runner(r"hatch +run +", r"(?:pyproject|hatch)\.toml", _hatch_scripts),
    "mix": Runner(r"mix +", r"mix\.exs", _mix_aliases),
    "cargo": Runner(
        r"cargo +(?:[\w+=-]+ +){1,8}?(?:-p|--package|--bin|--example|--bench) +",
        r"Cargo\.toml",
        _matches(r"""^name *= *["']([\w-]+)"""),
    ),
    "rake": Runner(r"(?:rake|rails) +", r"Rakefile|[^/]*\.rake", _rake_tasks),
}
# The package managers' own commands, which work with no script of that name.
BUILT_IN = frozenset(
    "add audit ci create dlx exec i init install link outdated pack publish remove run update "
    "upgrade version why workspace workspaces x".split()
)
_MANIFEST = re.compile("|".join(runner.manifests for runner in RUNNERS.values()))


def runners_of(path: str) -> list[str]:
    """The runners whose targets this file defines."""
    file = path.rpartition("/")[2]
    if not _MANIFEST.fullmatch(file):
        return []
    return [name for name, runner in RUNNERS.items() if re.fullmatch(runner.manifests, file)]


def defines(targets: set[str], name: str) -> bool:
    patterns = (target.partition("%") for target in targets if "%" in target)
    return name in targets or any(
        name.startswith(start) and name.endswith(end) for start, _, end in patterns
    )
