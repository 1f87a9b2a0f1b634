import random

from memory_cli.store.edit_log import EditLog


def test_each_version_stays_what_a_copied_dict_would_be():
    chance = random.Random(0)
    versions = [(EditLog(), {})]
    for _ in range(200):
        log, plain = chance.choice(versions[-4:])
        edits = {
            path: chance.choice([None, b"", b"new"]) for path in chance.sample("abcdefghij", 2)
        }
        versions.append((log.with_edits(edits), plain | edits))
    for log, plain in versions:
        assert (dict(log), len(log)) == (plain, len(plain))
        other, other_plain = chance.choice(versions)
        differing = {path for path, _ in plain.items() ^ other_plain.items()}
        assert differing <= log.paths_written_since(other)
        assert differing <= log.paths_written_since(other_plain)


def test_a_step_names_only_its_own_paths():
    before = EditLog().with_edits({"a": b"1", "b": b"2"})
    assert before.with_edits({"c": None}).paths_written_since(before) == {"c"}
