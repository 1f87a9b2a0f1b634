"""What the prompt hook delivers for a prompt, and why it does or does not deliver an entry.

This is the first prompt of a session at the top of the repository, with no personal store, so
every clone gets the same answer.
"""

from contextlib import suppress

from memory_cli.block.items import entry_item
from memory_cli.block.text import (
    HOOK_CHARS,
    MEMORIES,
    PROFILE,
    RULES,
    BlockItem,
    fit_to_budget,
    format_item,
)
from memory_cli.checks.what_if import without_triggers
from memory_cli.gate.decision import assess, decide
from memory_cli.index.corpus import Corpus
from memory_cli.results import Refused, quote_each
from memory_cli.store import layout
from memory_cli.store.entry import Entry
from memory_cli.store.profile_lines import facts_in, profile_text
from memory_cli.store.snapshot import Snapshot
from memory_cli.transcripts.inserted import strip_inserted_text

_BUDGET = "context.prompt_budget_tokens"
# The settings that decide what is delivered.
SETTINGS = ("context.threshold", "context.pages", _BUDGET)


def delivered_ids(snapshot: Snapshot, prompt: str, *, pointers: bool = False) -> list[str]:
    """The rules, then the memories. With `pointers`, also those that are only pointed to."""
    items = _block_items(snapshot, prompt)
    return [item.id for item in items if item.id and (pointers or not item.is_pointer)]


def _block_items(snapshot: Snapshot, prompt: str) -> list[BlockItem]:
    if not strip_inserted_text(prompt):
        return []
    known, budget = snapshot.memoize(_blocks_by_prompt), snapshot.config[_BUDGET]
    if prompt not in known:
        passed = decide(snapshot, prompt).passed
        items = [entry_item(snapshot, MEMORIES, s.entry, s.section, budget) for s in passed]
        known[prompt] = fit_to_budget(
            snapshot.memoize(_standing_items), items, budget, HOOK_CHARS
        ).items
    return known[prompt]


def _standing_items(snapshot: Snapshot) -> list[BlockItem]:
    """The rules and the profile, which leave the memories less room."""
    rules, budget = Corpus.of(snapshot).rules(), snapshot.config[_BUDGET]
    items = [entry_item(snapshot, RULES, rule, 0, budget) for rule in rules]
    for of in layout.PROFILES:
        with suppress(Refused):
            facts = facts_in(profile_text(snapshot, of))
            items += [BlockItem(PROFILE, "", format_item(of, [], fact), fact) for fact in facts]
    return items


def _blocks_by_prompt(_: Snapshot) -> dict[str, list[BlockItem]]:
    return {}


def explain_miss(snapshot: Snapshot, prompt: str, entry: Entry) -> str:
    """Why the entry is not delivered, and what to change."""
    config = snapshot.config
    if entry.is_page and not config["context.pages"]:
        return "context.pages is false, so no page is delivered. Turn it on, or drop the prompt."
    passed = [each.entry.id for each in decide(snapshot, prompt).passed]
    if entry.id in passed or entry.pinned:
        return (
            f"It does not fit: {_BUDGET} is {config[_BUDGET]:,}, and with the rules and "
            f"the profile a block has at most {HOOK_CHARS:,} characters. Shorten or split the "
            "texts, or raise that setting."
        )
    probability, threshold = (
        assess(snapshot, prompt, entry).probability,
        config["context.threshold"],
    )
    if probability >= threshold and passed:
        cause = f"The hook prefers {passed[0]} to it."
    else:
        cause = f"The hook does not deliver it: {_odds(probability, threshold)}."
    return f"{cause} Use the prompt's words in its content, or give it a trigger from the prompt."


def explain_noise(snapshot: Snapshot, prompt: str, entry: Entry) -> str:
    """Why the entry is delivered, and what to change."""
    if entry.pinned:
        return "It is pinned, so it comes with any prompt. Unpin it, or drop this from silent_on."
    untriggered = snapshot.memoize(without_triggers) if entry.triggers else None
    if untriggered and entry.id not in delivered_ids(untriggered, prompt, pointers=True):
        return "The hook delivers it because of a trigger. Make that phrase longer, or remove it."
    scored = assess(snapshot, prompt, entry)
    odds = _odds(scored.probability, snapshot.config["context.threshold"])
    if scored.named:
        return (
            f"The hook delivers it because the prompt names {scored.named}, which it cites. "
            "Remove that citation, or drop this from silent_on."
        )
    words = quote_each(scored.shared) if scored.shared else "the prompt's words"
    return (
        f"The hook delivers it: {odds}. Take {words} out of its content, keywords and tags, "
        "or raise that setting."
    )


def _odds(probability: float, threshold: float) -> str:
    return f"its probability is {probability:.2f}, and context.threshold is {threshold:g}"
