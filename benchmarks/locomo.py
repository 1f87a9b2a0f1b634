"""Recall on the LoCoMo conversations, beside simple baselines.

    python benchmarks/locomo.py FOLDER [--semantic] [--ablate] [--observations]

FOLDER has one JSON file for each conversation of LoCoMo (Maharana et al., ACL 2024).
docs/benchmarks.md has the method.
"""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from recall import Collection, arguments, report

from memory_cli.evaluation.queries import LabelledQuery
from memory_cli.results import Json

_UNANSWERABLE = 5


def conversation(path: Path, *, observations: bool = False) -> Collection:
    data = json.loads(path.read_bytes())
    memories = list(_turns(data))
    ids = {memory["id"] for memory in memories}
    questions = []
    for asked in data["qa"]:
        evidence = ids.intersection(_turn_ids(" ".join(asked.get("evidence", []))))
        if evidence and asked["category"] != _UNANSWERABLE:
            questions.append(LabelledQuery(asked["question"], tuple(sorted(evidence))))
    if observations:
        memories += _observations(data)
    return Collection(path.stem, memories, {}, questions)


def _observations(data: Json) -> Iterator[Json]:
    """The data set's notes on each session, as conclusions drawn from the turns that they cite."""
    sessions = (data[key] for key in data if re.fullmatch(r"session_\d+_observation", key))
    notes = (note for session in sessions for own in session.values() for note in own)
    for number, (text, cited) in enumerate(notes):
        edges = [{"to": turn, "relation": "derived_from"} for turn in _turn_ids(str(cited))]
        yield {"id": f"note-{number}", "content": text, "priority": 60, "edges": edges}


def _turn_ids(text: str) -> list[str]:
    return [turn.replace(":", "-") for turn in re.findall(r"D\d+:\d+", text)]


def _turns(data: Json) -> Iterator[Json]:
    for session in (key for key in data if re.fullmatch(r"session_\d+", key)):
        held = datetime.strptime(data[f"{session}_date_time"], "%I:%M %p on %d %B, %Y")
        for position, turn in enumerate(data[session]):
            photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            yield {
                "id": turn["dia_id"].replace(":", "-"),
                "content": f"{turn['speaker']}: {turn['text']}{photo}",
                "priority": 60,
                "kind": "episodic",
                "session": session,
                "position": position,
                "occurred_at": held.isoformat(),
            }


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--observations",
        action="store_true",
        help="also store linked notes, to ablate the graph lane; not comparable with other figures",
    )
    args = parser.parse_args()
    if not (files := sorted(args.folder.glob("*.json"))):
        parser.error(f"{args.folder} has no conversation")
    report([conversation(file, observations=args.observations) for file in files], args)
