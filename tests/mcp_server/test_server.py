import json
import os
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
from mcp import MCPError
from mcp.types import INVALID_PARAMS

pytestmark = pytest.mark.anyio

DEPLOYS = {
    "id": "deploy-day",
    "content": "Production deploys go out on Tuesdays.",
    "queries": ["when do we deploy"],
}

THURSDAYS = "Production deploys go out on Thursdays."


async def call(client, tool, refused=None, **arguments):
    result = await client.call_tool(tool, arguments)
    document = json.loads(result.content[0].text)
    assert document == result.structured_content
    assert (result.is_error, document.get("error")) == (refused is not None, refused), document
    return document


async def recalled(client, query):
    return [match["content"] for match in (await call(client, "recall", query=query))["matches"]]


async def test_the_sdk_client_drives_the_whole_loop(app, connect):
    async with connect(app.root) as client:
        assert await recalled(client, "when do we deploy") == []
        assert (await call(client, "remember", **DEPLOYS))["status"] == "added"
        assert await recalled(client, "when do we deploy") == [DEPLOYS["content"]]
        assert (await call(client, "read", id="deploy-day"))["tests"][0]["queries"] == [
            "when do we deploy"
        ]

        rival = DEPLOYS | {"id": "other-day", "content": THURSDAYS}
        refusal = await call(client, "remember", "conflict", **rival)
        assert "deploy-day" in refusal["message"] and "--" not in refusal["message"]
        assert "revise" in refusal["next"]
        assert (await call(client, "remember", **rival, propose=True))["status"] == "proposed"

        revised = await call(client, "revise", id="deploy-day", content=THURSDAYS)
        assert revised["previous"] == {"content": DEPLOYS["content"]}
        checked = await call(client, "check")
        assert (checked["ok"], checked["total"]) == (True, 2)
        assert THURSDAYS in (await call(client, "recall"))["text"]

        await call(client, "revise", id="deploy-day", retire="we deploy continuously")
        assert await recalled(client, "when do we deploy") == []
    assert (
        app.load(".memory/memories/deploy-day.json")["retired_reason"] == "we deploy continuously"
    )


async def test_a_warm_server_sees_every_edit(app, connect):
    file = app.root / ".memory/memories/retries.json"
    async with connect(app.root) as client:
        assert await recalled(client, "uploads") == ["Failed uploads are retried three times."]
        before = file.stat()
        file.write_text(file.read_text().replace("three", "seven"))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert await recalled(client, "uploads") == ["Failed uploads are retried seven times."]

        assert "stale" not in (await call(client, "recall", path="src/upload.py"))["matches"][0]
        app.write("src/upload.py", "def send(file):\n    return post(file)\n")
        assert (await call(client, "recall", path="src/upload.py"))["matches"][0]["stale"]

        file.unlink()
        assert await recalled(client, "uploads") == []
        checked = await call(client, "check")
        assert (checked["ok"], checked["failures"][0]["memory_id"]) == (False, "retries")
        app.git("checkout", "--", ".")
        assert (await call(client, "check"))["ok"]


async def test_bad_calls_are_answered_and_change_nothing(app, connect):
    before = app.files()
    async with connect(app.root) as client:
        for tool, arguments, code, told in [
            ("remember", {"content": "No queries."}, "usage", "'queries' is a required"),
            ("remember", DEPLOYS | {"priority": 101}, "usage", "priority: 101"),
            ("remember", DEPLOYS | {"force": True}, "usage", "'force' was unexpected"),
            ("remember", DEPLOYS | {"id": "../x"}, "invalid", "id"),
            ("remember", DEPLOYS | {"id": "retries"}, "exists", "retries"),
            ("remember", DEPLOYS | {"queries": ["zebra"]}, "unfindable", "zebra"),
            ("remember", DEPLOYS | {"content": "postgres://app:s3cr3tpw9@db/x"}, "secret", "kept"),
            ("revise", {"id": "retries"}, "usage", "either"),
            ("revise", {"id": "retries", "retire": "old", "priority": 1}, "usage", "either"),
            ("read", {"id": "retrys"}, "not_found", "Did you mean 'retries'"),
            ("read", {"id": "retries", "personal": True}, "not_found", "no personal store"),
            ("recall", {"path": "../elsewhere"}, "outside_repository", "not inside"),
            ("recall", {"path": "src\0"}, "usage", "NUL"),
        ]:
            refusal = await call(client, tool, code, **arguments)
            assert told in refusal["message"]
            assert "s3cr3tpw9" not in str(refusal) and "--allow" not in refusal["message"]
        with pytest.raises(MCPError, match="recall, read, remember") as unknown:
            await client.call_tool("forget", {})
        assert unknown.value.error.code == INVALID_PARAMS
        assert (await call(client, "recall", query="uploads", limit=1.0, tags=None))["matches"]
    assert app.files() == before
    assert not Path(os.environ["MEMORY_CLI_USER_STORE"]).exists()


async def test_parallel_calls_all_land(app, connect):
    animals = ["otter", "heron", "badger", "lynx", "marten", "stoat"]

    async def keep(client, animal):
        await call(client, "remember", id=animal, content=f"{animal.title()}.", queries=[animal])
        assert await recalled(client, animal) == [f"{animal.title()}."]

    async with connect(app.root) as client, anyio.create_task_group() as tasks:
        for animal in animals:
            tasks.start_soon(keep, client, animal)
    assert app.ok("test")["total"] == len(animals) + 1


async def test_the_server_waits_for_a_store_and_has_a_personal_one(folder, connect):
    async with connect(folder.root) as client:
        refusal = await call(client, "recall", "memory_project_not_found", query="deploy")
        assert "memory-cli init" in refusal["next"]
        folder.ok("init")
        await call(client, "remember", **DEPLOYS, personal=True)
        found = await call(client, "recall", query="deploy")
        assert (found["matches"], found["personal"][0]["id"]) == ([], "deploy-day")
        assert (await call(client, "read", id="deploy-day", personal=True))["memory"]["content"]


@pytest.mark.parametrize(
    "how", [{"args": ["mcp", "--read-only"]}, {"MEMORY_CLI_READ_ONLY": "1"}], ids=["flag", "env"]
)
async def test_nothing_writes_when_read_only(app, connect, how):
    before = app.files()
    async with connect(app.root, **how) as client:
        assert [t.name for t in (await client.list_tools()).tools] == ["recall", "read", "check"]
        await call(client, "remember", "read_only", **DEPLOYS)
        await call(client, "remember", "read_only", **DEPLOYS, personal=True)
        await call(client, "revise", "read_only", id="retries", retire="old")
        assert await recalled(client, "uploads")
    assert app.files() == before
    assert not Path(os.environ["MEMORY_CLI_USER_STORE"]).exists()


def test_only_protocol_reaches_standard_output_and_the_listing_is_small(app):
    app.write(".memory/memories/broken.json", "{")
    hello = {"capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    requests = [
        {"id": 1, "method": "initialize", "params": hello | {"protocolVersion": "2025-06-18"}},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
        {"id": 3, "method": "tools/call", "params": {"name": "check"}},
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "memory_cli", "mcp", "--text"],
        cwd=app.root,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as server:
        lines = []
        for request in requests:
            server.stdin.write(json.dumps({"jsonrpc": "2.0"} | request).encode() + b"\n")
            server.stdin.flush()
            lines += [server.stdout.readline()] if "id" in request else []
        rest, _ = server.communicate()
    assert (server.returncode, rest) == (0, b"")
    answers = [json.loads(line) for line in lines]
    assert [answer["id"] for answer in answers] == [1, 2, 3]
    assert answers[2]["result"]["structuredContent"]["unreadable"] == 1

    assert len(lines[1]) < 6000
    tools = answers[1]["result"]["tools"]
    assert all(tool["outputSchema"]["properties"] for tool in tools)
    hints = {tool["name"]: tool["annotations"] for tool in tools}
    assert [name for name in hints if hints[name]["readOnlyHint"]] == ["recall", "read", "check"]
    assert [hints[name]["destructiveHint"] for name in ("remember", "revise")] == [False, True]


def test_without_the_extra_the_reason_goes_to_standard_error(app, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    run = app.run("mcp")
    assert (run.code, run.out) == (1, "")
    assert "pip install '.[mcp]'" in run.err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
async def test_a_file_with_nan_and_a_name_in_no_encoding_is_still_read(app, connect):
    file = app.root / ".memory/memories" / os.fsdecode(b"caf\xe9.json")
    file.write_text('{"id": "lunch", "priority": 60, "content": "Lunch is at noon.", "x": NaN}')
    async with connect(app.root) as client:
        assert await recalled(client, "lunch") == ["Lunch is at noon."]
        assert (await call(client, "read", id="lunch"))["memory"]["x"] is None


async def test_a_reference_memory_with_no_content_fits_the_output_schema(folder, connect):
    folder.write("memories/bare.json", {"id": "bare"})
    async with connect(folder.root) as client:
        assert (await call(client, "read", id="bare"))["memory"]["id"] == "bare"


async def test_a_client_that_sends_only_strings_can_save_and_recall_by_date(app, connect):
    async with connect(app.root) as client:
        sent = {"queries": '["when do we deploy"]', "priority": "80", "propose": "false", "id": ""}
        added = await call(client, "remember", content=DEPLOYS["content"], **sent)
        unused = {"path": "null", "tags": [""], "limit": "", "until": ""}
        found = await call(client, "recall", query="deploy", since="2020-01-01", **unused)
        assert [(m["id"], m["priority"]) for m in found["matches"]] == [(added["id"], 80)]
        assert (await call(client, "recall", query="deploy", until="2020-01-01"))["matches"] == []
        app.ok(
            "add", "The office moved.", "--id", "old", "--occurred-at", "2021-01-01", "-q", "office"
        )
        listed = await call(client, "recall", since="2020-01-01")
        assert [row["id"] for row in listed["matches"]] == [added["id"], "retries", "old"]
