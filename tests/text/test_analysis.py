"""Ways of writing a word that must meet, and ones that must stay apart."""

import pytest


@pytest.mark.parametrize(
    ("query", "wanted", "beside"),
    [
        (".NET", "The billing service runs on .NET today.", "A safety net."),
        ("env", "Secrets go in .env.", "Nothing else."),
        ("10000", "The cap is 10,000 rows.", "The cap is 10 rows."),
        ("10,000", "The cap for each upload is 10000 rows.", "The cap is 10 rows."),
        ("USA", "The U.S.A. office.", "Another office."),
        ("US region", "The US region is the slow one.", "The EU region."),
        ("what does Don maintain", "Don maintains the old linter.", "Ana maintains it."),
        ("PAY-7", "The branch feature/PAY-7-retry-cards is stale.", "PAY-8 has 7 tasks."),
        ("oeuvre", "Son œuvre.", "Rien."),
        ("елка", "Ёлка стоит.", "Ничего."),
        ("الثلاثاء", "يوم الثُّلاثاء", "لا شيء"),
        ("שלום", "שָׁלוֹם", "כלום"),
        ("rpoduction", "Production is slow.", "Nothing else."),
        ("cubernetes", "Kubernetes runs it.", "Nothing else."),
    ],
)
def test_the_query_puts_its_memory_first(project, query, wanted, beside):
    project.memory("zz", wanted)
    project.memory("qq", beside)
    assert project.found(query)[0] == "zz"


@pytest.mark.parametrize(
    ("query", "content"),
    [
        ("CVE-2024-9999", "CVE-2024-3094 affects xz."),
        ("OPS_43", "OPS-42 is flaky."),
        ("K8S-43", "K8S-42 is flaky."),
        ("10.0.0.99", "The printer is 10.0.0.13."),
        ("docker", "The locker is full."),
        ("US zeppelin", "The US region."),
    ],
)
def test_a_near_thing_is_another_thing(project, query, content):
    project.memory("zz", content)
    assert project.found(query) == []


@pytest.mark.parametrize(
    ("trigger", "query", "fires"),
    [
        ("force push", "may I force-push", True),
        ("force-push", "may I force push", True),
        ("db.py", "edit src/app/db.py", True),
        ("getUserById", "call get_user_by_id", True),
        ("猫", "我的猫在哪里", True),
        ("force push", "push with force", False),
        ("OPS-42", "look at OPS-421", False),
    ],
)
def test_a_trigger_fires_inside_a_compound(project, trigger, query, fires):
    project.memory("zz", "Ask first.", triggers=[trigger])
    assert project.found(query) == ["zz"] * fires


def test_length_counts_for_more_among_long_texts(project):
    def lead_of_the_shorter(words):
        for name, length in (("short", words), ("long", 2 * words)):
            project.memory(name, "cache " + "filler " * (length - 1))
        short, long = (match["score"] for match in project.ok("search", "cache")["matches"])
        return short / long

    assert 1 < lead_of_the_shorter(5) < lead_of_the_shorter(100)
