import json

import pytest

from tests.support.packets import judged, pack, tally


def test_a_packet_holds_nothing_that_tells_its_side(services, out):
    for file in list((services.root / "memories").glob("*.json")):
        memory = json.loads(file.read_bytes())
        services.memory(f"new-{memory['id']}", memory["content"], source="staging")
        file.unlink()
    assert pack(services, out, "--k", 1)["identical"] == 20
    text = ["The alder service listens on port 8000."]
    assert out.load("packets.json")[0] == {"turn": 1, "query": "alder port", "A": text, "B": text}


def test_the_seed_decides_every_byte(halved, out):
    first = pack(halved, out, "--turns", 12)
    files = out.files()
    sides = ("--snapshot", "HEAD", "--staging", ".", "--out", out.root)
    again = halved.spawn("eval", "packets", *sides, "--turns", 12).json
    assert (again, out.files(), first["turns"]) == (first, files, 12)
    other = pack(halved, out, "--turns", 12, "--seed", 2)
    assert out.files()["packets.json"] != files["packets.json"]
    assert other["warnings"][0]["code"] == "replaced_run"


def test_unlike_runs_are_told_apart(services, out):
    plain = pack(services, out)["conditions"]
    services.memory("more", "Entries are what is on trial, and no condition.")
    assert pack(services, out)["conditions"] == plain
    assert pack(services, out, "--k", 3)["conditions"] != plain
    assert pack(services, out, staging="search.weights.time=2")["conditions"] != plain
    staging = out.load("key.json")["staging"]
    assert (staging["settings"]["search.weights"]["time"], staging["model"]) == (2, None)
    assert tally(services, out, judged(out))["warnings"][0]["code"] == "unlike_sides"


@pytest.mark.parametrize(
    "content",
    [
        "[urgent] pine\r\n\r\noak\r\noak\r\n".encode("utf-16"),
        ["oak", "[urgent] pine"],
        '{"query": "oak"}\n{"query": "[urgent] pine", "turn": 7}\n',
        '"oak"\n"[urgent] pine"\n',
    ],
)
def test_turns_come_from_a_file_of_any_usual_form(services, out, content):
    name = "turns.jsonl" if str(content).startswith('"') else "turns"
    pack(services, out, "--turns-file", out.write(name, content))
    assert sorted(each["query"] for each in out.load("packets.json")) == ["[urgent] pine", "oak"]


def test_a_file_from_elsewhere_is_not_overwritten(services, out):
    out.write("key.json", {"mine": True})
    sides = ("--snapshot", ".", "--staging", ".")
    assert services.fails("eval", "packets", *sides, "--out", out.root)["error"] == "exists"
    assert list(out.files()) == ["key.json"]


def test_line_ends_do_not_tell_a_checkout_from_its_commit(project, out):
    project.memory("steps", "To release:\ntag it.", ["release"])
    project.write("concepts/releases.md", "# Releases\n\nA release is\ntagged first.\n")
    project.commit()
    project.memory("steps", "To release:\r\ntag it.", ["release"])
    project.write("concepts/releases.md", b"# Releases\r\n\r\nA release is\r\ntagged first.\r\n")
    assert pack(project, out)["identical"] == 1


def test_a_secret_written_by_hand_does_not_reach_the_judge(services, out):
    services.memory("dsn", "Alder uses postgres://app:s3cr3tpw9@db/x on its port.")
    pack(services, out)
    packets = json.dumps(out.load("packets.json"))
    assert ("Alder uses" in packets, "s3cr3tpw9" in packets) == (True, False)


def test_a_page_without_a_title_does_not_show_its_file_name(project, out):
    project.write("concepts/old.md", "A release is tagged first.\n")
    project.write("concepts/tags.md", "# tags\n\n## Signing\n\nSign each release.\n")
    project.commit()
    project.ok("mv", "concepts/old", "concepts/new")
    project.ok("mv", "concepts/tags", "concepts/labels")
    project.write("turns.txt", "tagged first\nsigning\n")
    assert pack(project, out, "--turns-file", "turns.txt", "--k", 1)["identical"] == 2
    assert out.load("packets.json")[1]["A"][0].startswith("tags > Signing\n")


@pytest.mark.parametrize("place", ["memories", "test-cases/judging"])
def test_packets_are_not_written_where_the_store_would_read_them(services, place):
    before = services.files()
    sides = ("--snapshot", "HEAD", "--staging", ".")
    assert services.fails("eval", "packets", *sides, "--out", place)["error"] == "write_failed"
    assert services.files() == before
