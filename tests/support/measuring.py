"""Shared by the tests of `eval run`."""

import json


def lines(*rows):
    return "".join(json.dumps({"query": q, "relevant": ids}) + "\n" for q, ids in rows)
