"""Shared by the tests of `eval compare`."""


def record(result):
    return result["wins"], result["losses"], result["ties"]
