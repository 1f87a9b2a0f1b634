"""File a candidate that conflicts as a replacement, for a person to decide on."""

from memory_cli.authoring import editing
from memory_cli.authoring.candidate import read_candidate
from memory_cli.authoring.editing import EditResult
from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, Refused
from memory_cli.store.change import Change
from memory_cli.store.review import file_proposal


def propose_in(change: Change, given: Json, refusal: Refused) -> EditResult:
    """`refusal` is what `add` said: a conflict, or that the id is taken. No memory is touched."""
    allow_secret = "secret" in change.options.allow
    memory, test, links, _ = read_candidate(
        change.after, given, untested=True, allow_secret=allow_secret
    )
    conflicts = refusal.details.get("conflicts", [])
    reasons = {
        other: f"It conflicts with {other} ({conflict['kind']}: {conflict['reason']})."
        for conflict in conflicts
        for other in conflict["matching_ids"]
    }
    if reasons:
        links["supersedes"] = list(dict.fromkeys([*reasons, *links.get("supersedes", [])]))
    else:
        reasons = {memory["id"]: "A memory has this id already."}
    target = Corpus.of(change.after).require(next(iter(reasons)))
    proposed = editing.anchor_citations(change, memory) | test | links
    review = file_proposal(change, target, "replacement", proposed, list(reasons.values()))
    change.check(review.path, change.edits.get(review.path))
    if review.status == "rejected":
        note = f" The note was: {review.note}" if review.note else ""
        message = f"The same replacement was rejected before, in {review.id}.{note}"
        raise Refused("rejected", message, status="rejected", id=memory["id"], review=review.id)
    path = editing.absolute_path(change, review.path)
    return EditResult("proposed", memory["id"], path, review=review.id)
