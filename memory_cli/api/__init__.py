"""The Python door: `Store`, and every type that it hands back."""

from memory_cli.api.store import Store
from memory_cli.authoring.add import AddManyResult
from memory_cli.authoring.check_candidate import ConflictsResult
from memory_cli.authoring.editing import EditResult
from memory_cli.browse.history import Authorship, Provenance
from memory_cli.browse.listing import Listed, ListResult
from memory_cli.browse.show import Evidence, Neighbour, ShowResult
from memory_cli.checks.bench import BenchResult
from memory_cli.checks.suite import SuiteResult
from memory_cli.checks.validate.validate import Problem, ValidateResult
from memory_cli.checks.verdict import Failure
from memory_cli.conflicts.find import Conflict, Related
from memory_cli.context.build import ContextResult
from memory_cli.index.reindex import ReindexResult
from memory_cli.results import Notice, Refused
from memory_cli.search.explain import Explanation
from memory_cli.search.search import Match, SearchResult
from memory_cli.upkeep.feedback import FeedbackResult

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
