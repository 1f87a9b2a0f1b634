"""`Store`, and every type that it returns. Each name is imported at its first use.

The doors take their result types from here. The few names outside `__all__` are for them alone.
"""

from importlib import import_module
from typing import TYPE_CHECKING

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

_NAMES_BY_MODULE = {
    "api.store": ("Store",),
    "authoring.add": ("AddManyResult",),
    "authoring.check_candidate": ("ConflictsResult",),
    "authoring.editing": ("EditResult",),
    "authoring.init": ("InitResult",),
    "browse.history": ("Authorship", "Provenance"),
    "browse.listing": ("Listed", "ListResult", "SORTS"),
    "browse.show": ("Evidence", "Neighbour", "ShowResult"),
    "checks.bench": ("BenchResult",),
    "checks.suite": ("SuiteResult",),
    "checks.validate.validate": ("Problem", "ValidateResult", "PROBLEMS_SHOWN"),
    "checks.verdict": ("Failure",),
    "conflicts.find": ("Conflict", "Related"),
    "context.build": ("ContextResult",),
    "index.reindex": ("ReindexResult",),
    "results": ("Notice", "Refused"),
    "search.explain": ("Explanation",),
    "search.search": ("Match", "SearchResult"),
    "upkeep.feedback": ("FeedbackResult",),
}

if TYPE_CHECKING:
    from memory_cli.api.store import Store
    from memory_cli.authoring.add import AddManyResult
    from memory_cli.authoring.check_candidate import ConflictsResult
    from memory_cli.authoring.editing import EditResult
    from memory_cli.authoring.init import InitResult as InitResult
    from memory_cli.browse.history import Authorship, Provenance
    from memory_cli.browse.listing import SORTS as SORTS
    from memory_cli.browse.listing import Listed, ListResult
    from memory_cli.browse.show import Evidence, Neighbour, ShowResult
    from memory_cli.checks.bench import BenchResult
    from memory_cli.checks.suite import SuiteResult
    from memory_cli.checks.validate.validate import PROBLEMS_SHOWN as PROBLEMS_SHOWN
    from memory_cli.checks.validate.validate import Problem, ValidateResult
    from memory_cli.checks.verdict import Failure
    from memory_cli.conflicts.find import Conflict, Related
    from memory_cli.context.build import ContextResult
    from memory_cli.index.reindex import ReindexResult
    from memory_cli.results import Notice, Refused
    from memory_cli.search.explain import Explanation
    from memory_cli.search.search import Match, SearchResult
    from memory_cli.upkeep.feedback import FeedbackResult
else:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"memory_cli.{module}"), name)
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
