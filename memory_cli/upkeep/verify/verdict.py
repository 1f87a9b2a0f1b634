"""A judge's verdict on an entry, and what may follow from it."""

import re
from dataclasses import dataclass, field
from typing import Any

from memory_cli.results import Json, Refused
from memory_cli.reviews.dossier import Exhibit
from memory_cli.store.schemas import schema_faults
from memory_cli.store.secrets import mask, secrets_in

_MIN_CONFIDENCE = 0.5
_CONFIDENCE_TO_REWORD = 0.85
# Models drift to these names for the keys that the prompt gives.
_KEY_ALIASES = {
    **dict.fromkeys(("proposed_text", "proposed_content", "proposal"), "proposed"),
    **dict.fromkeys(("evidence_used", "evidence_ids"), "evidence"),
    "reason": "reasons",
}


@dataclass
class JudgeVerdict:
    verdict: str
    confidence: float
    reasons: list[str]
    proposed: str | None = None
    # Where each piece of evidence that it used came from.
    evidence: list[str] = field(default_factory=list)

    def outcome(self, auto_apply: bool) -> str:
        if self.confidence < _MIN_CONFIDENCE or self.verdict in ("ambiguous", "unsupported"):
            return "flagged_needs_review"
        if self.proposed is None:
            return "revalidated" if self.verdict == "valid" else "flagged_needs_review"
        sure = self.verdict == "valid" and self.confidence >= _CONFIDENCE_TO_REWORD
        return "reworded" if sure and auto_apply else "correction_pending"

    @property
    def summary(self) -> str:
        said = " ".join(" ".join(self.reasons).split())
        return f"judged {self.verdict} ({self.confidence:g})" + (f": {said[:300]}" if said else "")


def read_verdict(reply: Any, exhibits: list[Exhibit], content: str) -> JudgeVerdict:
    """Refused unless it fits the schema and rests on nothing but `exhibits`."""
    if isinstance(reply, dict):
        reply = _normalize_reply(reply)
    faults = schema_faults("verdict", reply)
    if not faults and reply["confidence"] != reply["confidence"]:
        faults = ["'confidence' is NaN."]
    if faults:
        said = mask(" ".join(faults))[:400]
        raise Refused("judge_nonsense", f"The judge's reply is not a verdict. {said}")
    sources = {name: item.source for item in exhibits for name in (item.id, item.source)}
    if invented := [name for name in reply.get("evidence", []) if name not in sources]:
        raise Refused(
            "verdict_void",
            f"The verdict cites evidence that was not supplied ({mask(invented[0])[:80]}).",
        )
    proposed = (reply.get("proposed") or "").strip()
    if secrets_in(proposed).keys() - secrets_in(content).keys():
        raise Refused("verdict_void", "The proposed text holds what looks like a credential.")
    return JudgeVerdict(
        reply["verdict"],
        reply["confidence"],
        mask(reply["reasons"]),
        proposed if proposed and proposed.split() != content.split() else None,
        list(dict.fromkeys(sources[name] for name in reply.get("evidence", []))),
    )


def _normalize_reply(reply: Json) -> Json:
    """Correct unambiguous slips in keys and types. The schema refuses the rest."""
    given = {_KEY_ALIASES.get(key, key): value for key, value in reply.items() if value is not None}
    texts = {key: value for key, value in given.items() if isinstance(value, str)}
    if "verdict" in texts:
        given["verdict"] = "_".join(re.findall(r"[^\W_]+", texts["verdict"].lower()))
    if re.fullmatch(r"\s*[01]?\.?[0-9]+\s*", texts.get("confidence", "")):
        given["confidence"] = float(texts["confidence"])
    return given | {key: [texts[key]] for key in texts.keys() & {"reasons", "evidence"}}
