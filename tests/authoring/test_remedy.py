import re
import shlex

import pytest

from tests.support.delivering import stock


def advised_flags(message):
    return shlex.split(re.search(r"--(?:keyword|trigger) .*?(?=\. |\.$)", message)[0])


def test_one_call_mends_every_query(project):
    words = ("add", "The database is PostgreSQL.", "--keyword", "data store")
    words += ("-q", "which storage engine do we actually use", "what is our RDBMS")
    flags = advised_flags(project.fails(*words)["message"])
    assert flags[1::2] == ["data store", "storage engine", "rdbms"]
    assert project.ok(*words, *flags)["status"] == "added"


@pytest.mark.parametrize(
    ("content", "query", "keywords"),
    [
        ("Production deploys on Tuesdays.", "please tell me how the cadence works", ["cadence"]),
        ("Releases kommen montags.", "wann ist denn bei uns die Auslieferung", ["auslieferung"]),
        ("Релизы выходят по вторникам.", "когда у нас будет выкладка", ["выкладка"]),
        ("Livraison chaque mardi.", "quel est le déploiement pour nous", ["déploiement"]),
        ("Wdrażamy we wtorki.", "kiedy jest nasza publikacja", ["publikacja"]),
        ("Builds go green first.", "what happens in CI", ["ci"]),
    ],
)
def test_filler_is_never_suggested(project, content, query, keywords):
    refusal = project.fails("add", content, "-q", query)
    assert advised_flags(refusal["message"])[1::2] == keywords
    assert refusal["failures"][0]["missing_words"] == keywords


@pytest.mark.parametrize("query", ["how does it actually work", "什么时候可以"])
def test_a_query_of_filler_alone_is_to_be_reworded(project, query):
    message = project.fails("add", "Lunch: noon.", "-q", query)["message"]
    assert "--keyword" not in message and "Ask more specifically" in message


def test_a_refusal_is_short_and_names_one_rival(project):
    for number in range(7):
        project.memory(f"rival-{number}", f"Cache {number}.")
    words = ("add", "The cache sits somewhere among many other words.", "-q", "cache", "the cache")
    refusal = project.fails(*words)
    assert len(refusal["message"]) < 250 and refusal["message"].count("rival-") == 1
    assert len(refusal["failures"][0]["outranked_by"]) == 5


def test_a_regression_names_the_update_that_mends_the_other_test(project):
    project.memory("old", "Backups of everything run at two.", ["backups schedule"], max_rank=1)
    words = ("add", "Backups, backups!", "--untested")
    message = project.fails(*words)["message"]
    assert "`memory-cli update old` with --keyword schedule" in message
    project.ok("update", "old", *advised_flags(message))
    project.ok(*words)


def test_one_call_mends_a_prompt_and_keeps_the_silence(project):
    words = ("update", "changelog", "--prompt", "Please draft the upgrade announcement for me")
    words += ("--silent-on", "Draft a reply to this announcement")
    stock(project).ok(*words, *advised_flags(project.fails(*words)["message"]))
