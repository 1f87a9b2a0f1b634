"""How much of `rules.budget_tokens` the pinned rules take."""

from memory_cli.index.corpus import Corpus
from memory_cli.store.snapshot import Snapshot

ADVICE = "Shorten or unpin a rule; `memory-cli list --pinned` shows them."
_WARNING_SHARE = 0.8


class RulesBudget:
    def __init__(self, snapshot: Snapshot) -> None:
        self.used = Corpus.of(snapshot).rule_tokens()
        budget: int = snapshot.config["rules.budget_tokens"]
        self.is_over = self.used > budget
        self.is_nearly_spent = self.used >= budget * _WARNING_SHARE
        self.usage = (
            f"The pinned rules come to {self.used:,} of the {budget:,} tokens in "
            "rules.budget_tokens."
        )
