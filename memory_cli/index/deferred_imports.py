"""Import a library without the heavy modules that it names at the top and seldom uses."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any


class _Deferred(ModuleType):
    """Stands in for a module, and imports the real one when one of its functions is called."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is not self:
            return getattr(import_module(self.__name__), name)
        return lambda *args, **keywords: getattr(self, name)(*args, **keywords)


@contextmanager
def defer_imports(*names: str) -> Iterator[None]:
    """Only for a pinned library that is known to take nothing but functions from these modules."""
    # Another thread could import a stand-in by mistake, so a program that may have one gets none.
    alone = "threading" not in sys.modules
    absent = [name for name in names if alone and name not in sys.modules]
    sys.modules.update({name: _Deferred(name) for name in absent})
    try:
        yield
    finally:
        for name in absent:
            del sys.modules[name]


def import_standard_library_lightly() -> None:
    """Load two modules that every command needs, without what they import for rare cases.

    A dataclass with no docstring still loads `inspect`, as any does from Python 3.12 on.
    """
    if sys.version_info < (3, 13):
        with defer_imports("copy", "inspect", "urllib.parse"):
            import_module("dataclasses")
            import_module("pathlib")
