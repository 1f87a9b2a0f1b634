"""Each door words a refusal's advice for its own caller."""

import pytest

from memory_cli import Refused, Store
from memory_cli.advice import Argument

RIVAL = {"content": "Production deploys go out on Thursdays.", "queries": ["when do we deploy"]}


@pytest.fixture
def store(project):
    store = Store(project.root)
    store.add("Production deploys go out on Tuesdays.", "when do we deploy", id="day")
    return store


def test_the_command_line_names_flags(project, store):
    refusal = project.fails("add", RIVAL["content"], "-q", *RIVAL["queries"])
    assert refusal["message"].endswith(
        "). If it replaces that, pass --supersedes day; if both hold, pass --distinct-from day. "
        "To leave it to a reviewer, pass --propose. To write it anyway, pass --allow conflict."
    )
    assert project.fails("add", "Lunch is at noon.", "--id", "day", "-q", "lunch")["message"] == (
        "'day' is in the store already. "
        "Use `memory-cli update day`, pick another id, or replace it with --force."
    )


def test_python_names_keyword_arguments_that_work(store):
    with pytest.raises(Refused) as raised:
        store.add(**RIVAL)
    refusal = raised.value
    assert "`supersedes=['day']`" in refusal.message and "--" not in refusal.message
    assert "pass" not in refusal.reason
    options = [option for advice in refusal.advice for option in advice.options]
    assert len(options) == 4 and Argument("allow", "conflict") in options
    for name, value in options:
        assert store.add(**RIVAL, **{name: value}, dry_run=True).status in ("added", "proposed")


def test_a_batch_words_its_results_for_its_caller(store):
    [result] = store.add_many([RIVAL]).results
    assert result["message"].endswith("pass `allow='conflict'`.")


@pytest.mark.anyio
async def test_a_tool_names_only_the_arguments_that_it_takes(project, store, connect):
    async with connect(project.root) as client:
        conflict = await client.call_tool("remember", RIVAL)
        exists = await client.call_tool("remember", RIVAL | {"id": "day"})
    assert conflict.structured_content["message"].endswith("pass `propose: true`.")
    assert exists.structured_content["message"] == "'day' is in the store already."


def test_retire_takes_the_override_that_its_refusal_names(store):
    reason = "It was postgres://app:" + "s3cr3tpw9@db/x"
    with pytest.raises(Refused, match="allow='secret'"):
        store.retire("day", reason)
    assert store.retire("day", reason, allow="secret").status == "retired"
