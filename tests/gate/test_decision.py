import pytest

from memory_cli.store import usage
from memory_cli.store.workspace import Workspace
from tests.support.context import included


@pytest.mark.parametrize(
    ("prompt", "reason"),
    [
        ("thanks, go on", "no_informative_words"),
        ("", "no_informative_words"),
        ("write a haiku", "no_match"),
        ("suggest a quiet restaurant near the harbour for Tuesday", "weak_match"),
    ],
)
def test_the_gate_is_silent_and_logs_why(store, prompt, reason):
    block = store.ok("context", prompt)
    assert block == {"text": "", "tokens": 0, "included": [], "omitted": 0, "reason": reason}
    [event] = usage.events(Workspace(store.root), "gate", "injected")
    assert (event["open"], event["reason"], event["store_size"]) == (False, reason, 3)
    assert store.text("context", prompt) == ""


def test_an_edit_that_fits_any_code_brings_nothing(store):
    store.memory("retry", "The retry helper wraps each upload in a loop.")
    assert included(store, "extract that into a helper") == []
    assert included(store, "why does the upload helper retry") == ["retry"]


def test_a_question_is_found_at_the_end_of_a_long_paste(store):
    paste = "".join(f"worker{n} heartbeat latency nominal shard{n}\n" for n in range(3000))
    assert store.ok("context", "-", stdin=f"{paste}When do we deploy?")["included"] == [
        "deploy-day"
    ]
    assert store.ok("context", "-", stdin=paste)["text"] == ""


def test_triggers_identifiers_and_other_scripts_open_the_gate(store):
    store.memory("freeze", "Nothing merges during the audit.", triggers=["go ahead"])
    store.memory("lookup", "Call getUserById, never the raw table.")
    store.memory("chinese", "生产环境每周二部署。")
    assert included(store, "ok, go ahead") == ["freeze"]
    assert included(store, "why is get_user_by_id slow") == ["lookup"]
    assert included(store, "我们什么时候部署到生产环境？") == ["chinese"]
    assert included(store, "谢谢，请继续") == []


def test_the_model_lets_a_paraphrase_through_the_gate_and_no_other_ticket(meaning):
    def included(prompt):
        return meaning.ok("context", prompt)["included"]

    assert included("what breed is her dog?") == ["pet"]
    assert included("OPS-43") == included("write a haiku") == []
    meaning.configure(search={"semantic": False})
    assert included("what breed is her dog?") == []
