import json

import pytest

from tests.support.verifying import VALID


@pytest.mark.parametrize(
    "reply",
    [
        f"Here it is:\n```json\n{json.dumps(VALID)}\n```\nAnything else?",
        f'<think>{{"verdict": "outdated"}}</think> So: {json.dumps(VALID)} Done.',
        json.dumps({"type": "result", "result": json.dumps(VALID)}),
        json.dumps(VALID).encode("utf-16"),
        json.dumps(VALID | {"verdict": " Valid.", "confidence": "0.9", "evidence": None}),
        json.dumps(VALID | {"reasons": "Fine.", "evidence_used": ["E1"]}),
    ],
)
def test_an_answer_is_read_as_models_write_it(stale, reply):
    result = stale.ok("verify", "retries", "--answer", "-", stdin=reply)
    assert result["results"][0]["outcome"] == "revalidated"
