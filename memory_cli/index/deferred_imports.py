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
