import pytest
from gate_data import model_labelled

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


@pytest.fixture
def thirty(project):
    facts = next(model_labelled()).memories
    for fact in facts[:30]:
        project.memory(fact["id"], fact["content"])
    project.memory("changelog", "The changelog is written by release-please.")
    project.memory("lint-exit", "The linter's exit code 2 means a bad config.")
    project.memory("inotify", "ENOSPC from the file watcher means that inotify's limit is too low.")
    return project


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Remind me how the changelog works before I go on.", ["changelog"]),
        ("ENOSPC: System limit for number of file watchers reached", ["inotify"]),
        ("what does exit code 2 from the linter mean?", ["lint-exit"]),
        ("<task-notification>The linter is done (exit code 0)</task-notification>", []),
        ("7", []),
        ("continue", []),
        ("so how did the research go?", []),
    ],
)
def test_a_prompt_gets_what_bears_on_it_and_no_more(thirty, prompt, expected):
    assert included(thirty, prompt) == expected


@pytest.mark.parametrize(
    ("facts", "small_talk", "question"),
    [
        (
            ["我们的生产环境每周二部署。", "测试数据库每天晚上都会被清空，这个不可以关闭。"],
            ["好的，这个可以，继续", "谢谢"],
            "什么时候部署？",
        ),
        (
            ["Das Deployment ist immer am Dienstag.", "Das ist nicht gut für die Datenbank."],
            ["Danke, das ist gut so, mach bitte weiter", "ist das für dich gut?", "nicht"],
            "Wann ist das Deployment?",
        ),
        (
            ["Die Datenbank wird jeden Tag gesichert.", "Am Morgen läuft der Import weiter."],
            ["Guten Tag", "Guten Morgen", "danke, weiter so"],
            "Datenbank gesichert?",
        ),
        (
            ["Релиз выходит каждый вторник.", "Это нельзя делать, если база ещё не готова."],
            ["Хорошо, это можно, давай дальше", "ещё нет"],
            "Когда выходит релиз?",
        ),
        (
            ["本番環境へのデプロイは火曜日です。", "これはテストのデータベースです。"],
            ["はい、これでいいです"],
            "デプロイはいつですか？",
        ),
        (
            ["デプロイは火曜日に行います。", "データベースは毎晩消えるので、注意してください。"],
            ["ありがとうございます、続けてください", "コミットしてください"],
            "デプロイはいつですか？",
        ),
        (
            ["배포는 매주 화요일에 합니다.", "데이터베이스는 매일 밤 비워집니다. 주의해 주세요."],
            ["감사합니다", "네, 계속해 주세요"],
            "배포는 언제 하나요?",
        ),
        (
            ["L'index est reconstruit le mardi.", "La base est vidée, et c'est très bien."],
            ["Merci, c'est très bien, continue", "d'accord, c'est bon"],
            "c'est quand qu'on reconstruit cet index ?",
        ),
    ],
)
def test_other_languages_need_no_setting(project, facts, small_talk, question):
    for number, fact in enumerate(facts):
        project.memory(f"f{number}", fact)
    assert [included(project, prompt) for prompt in small_talk] == [[]] * len(small_talk)
    assert included(project, question) == ["f0"]


def test_an_english_word_that_is_a_stop_word_elsewhere_counts(store):
    store.memory("pod", "A pod is restarted by deleting it.")
    assert store.ok("context", "do I restart a pod?", "--explain")["explain"][0]["words"] in (
        ["pod", "restart"],
        ["restart", "pod"],
    )


def test_an_everyday_word_is_not_about_an_identifier_that_has_it(store):
    store.memory("hook", "`push_common.go` holds the shared PrePush logic.")
    store.memory("notes", "`gen_changelog.sh` runs at each release.")
    assert included(store, "Commit and push") == []
    assert included(store, "where is the pre push logic?") == ["hook"]
    assert included(store, "what writes the changelog?") == ["notes"]


def test_the_threshold_is_a_setting(store):
    [row] = store.ok("context", "When do we deploy?", "--explain")["explain"]
    store.configure(context={"threshold": row["probability"] + 0.001})
    assert included(store, "When do we deploy?") == []
    store.configure(context={"threshold": row["probability"] - 0.001})
    assert included(store, "When do we deploy?") == ["deploy-day"]


def test_pages_can_be_kept_out_of_prompts_and_stay_in_search(store):
    store.write("concepts/kafka.md", "# Kafka\n\nKafka partitions are keyed by tenant.\n")
    prompt = "how are the Kafka partitions keyed?"
    assert included(store, prompt) == ["concepts/kafka"]
    store.configure(context={"pages": False})
    assert included(store, prompt) == []
    assert store.ok("search", prompt)["matches"][0]["id"] == "concepts/kafka"


def test_a_tag_finds_an_entry_behind_many_likelier_ones(store):
    for number in range(30):
        store.memory(f"shard-{number}", f"Kafka partition rebalancing pauses shard {number}.")
    store.memory("tagged", "Ask first, since Kafka partition rebalancing is slow.", tags=["ops"])
    store.configure(context={"threshold": 0.01})
    assert len(included(store, "Kafka partition rebalancing")) == 4
    assert included(store, "Kafka partition rebalancing", "--tag", "ops") == ["tagged"]


def test_an_entry_among_its_like_counts_for_less_with_the_model(meaning):
    def hubness():
        rows = meaning.ok("context", "what breed is Ana's dog?", "--explain")["explain"]
        return next(row["factors"].get("hubness", 0) for row in rows if row["id"] == "pet")

    alone = hubness()
    meaning.memory("twin", "Ben owns a golden retriever too.")
    assert hubness() < alone
