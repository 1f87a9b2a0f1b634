"""What a caller can do about a refusal, and how each door spells it.

A workflow names the arguments that would help. The door that the request came through says how
they are written: as flags, as a tool's arguments or, by default, as Python's keyword arguments.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple


class Argument(NamedTuple):
    """An argument of the request, by its name in Python. With no value, only the name is shown."""

    name: str
    value: bool | str | list[str] | None = None


class Verb(NamedTuple):
    """Another request to make about an entry."""

    name: str
    entry_id: str


# Gives None for what the door does not offer.
Spelling = Callable[[Argument | Verb], str | None]


@dataclass(init=False)
class Advice:
    """One way forward. `template` is a literal with a `{}` for each option."""

    template: str
    options: tuple[Argument | Verb, ...]

    def __init__(self, template: str, *options: Argument | Verb) -> None:
        self.template = template
        self.options = options

    def needs(self, name: str) -> bool:
        return any(option.name == name for option in self.options)

    def sentence(self) -> str:
        """In the current spelling. Empty if the door lacks one of the options."""
        spelled = list(map(_spelling.get(), self.options))
        return "" if None in spelled else self.template.format(*spelled)


def with_advice(reason: str, advice: Iterable[Advice]) -> str:
    return " ".join(filter(None, [reason, *(each.sentence() for each in advice)]))


def as_python(option: Argument | Verb) -> str:
    if isinstance(option, Verb):
        return f"`{option.name}({option.entry_id!r})`"
    if option.name == "store":
        return "`Store(path)`"
    return f"`{option.name}`" if option.value is None else f"`{option.name}={option.value!r}`"


_spelling: ContextVar[Spelling] = ContextVar("spelling", default=as_python)


@contextmanager
def use_spelling(spelling: Spelling) -> Iterator[None]:
    """Spell all advice this way for one request, also that in a batch's results and in warnings."""
    token = _spelling.set(spelling)
    try:
        yield
    finally:
        _spelling.reset(token)
