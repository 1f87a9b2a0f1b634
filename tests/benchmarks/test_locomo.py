from argparse import Namespace

from locomo import conversation
from recall import report


def test_locomo_is_read_by_its_method_and_measured_beside_fts5(folder, capsys):
    turns = [
        {"speaker": "Ana", "dia_id": "D1:1", "text": "Name of the puppy?", "blip_caption": "a pug"},
        {"speaker": "Bo", "dia_id": "D1:2", "text": "Biscuit."},
    ]
    questions = [
        {"question": "What is the puppy called?", "evidence": ["D1:1; D1:2"], "category": 1},
        {"question": "Unanswerable?", "evidence": ["D1:1"], "category": 5},
        {"question": "No such turn?", "evidence": ["D9:9"], "category": 1},
    ]
    held = "1:56 pm on 8 May, 2023"
    file = folder.write(
        "1.json", {"session_1": turns, "session_1_date_time": held, "qa": questions}
    )
    talk = conversation(file)
    assert talk.queries == [("What is the puppy called?", ("D1-1", "D1-2"))]
    assert talk.memories[0]["content"] == "Ana: Name of the puppy? [photo: a pug]"
    assert talk.memories[0]["occurred_at"] == "2023-05-08T13:56:00"

    report([talk], Namespace(semantic=False, ablate=10))
    _, ours, baseline, *lanes = capsys.readouterr().out.splitlines()
    assert ours.split()[:4] == ["memory-cli", "1", "0.500", "1.000"]
    assert baseline.split()[:5] == ["SQLite", "FTS5", "1", "0.500", "0.500"]
    assert any("neighbour" in line and "1 worse" in line for line in lanes)
