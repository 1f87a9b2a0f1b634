"""Long-term memory for AI agents: files in git, with retrieval that is tested like code."""

# ruff: noqa: F403, F405
__version__ = "0.2.0"
__all__ = [
    "AddManyResult",
    "Authorship",
    "BenchResult",
    "Conflict",
    "ConflictsResult",
    "ContextResult",
    "EditResult",
    "Evidence",
    "Explanation",
    "Failure",
    "FeedbackResult",
    "ListResult",
    "Listed",
    "Match",
    "Neighbour",
    "Notice",
    "Problem",
    "Provenance",
    "Refused",
    "ReindexResult",
    "Related",
    "SearchResult",
    "ShowResult",
    "Store",
    "SuiteResult",
    "ValidateResult",
]

TYPE_CHECKING = False  # as in `typing`, which a hook with nothing to do need not import

if TYPE_CHECKING:
    from memory_cli.api import *
else:
    # On demand, so that a command imports only what it uses.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'memory_cli' has no attribute '{name}'")
        from importlib import import_module

        return getattr(import_module("memory_cli.api"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
