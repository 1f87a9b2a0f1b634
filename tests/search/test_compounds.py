import pytest


@pytest.mark.parametrize(
    ("language", "content", "query"),
    [
        ("en", "Roll back with helm.", "rollback"),
        ("en", "We rolled back twice.", "rollback"),
        ("en", "Log in with a key.", "login"),
        ("en", "A rollback takes a minute.", "roll back"),
        ("en", "The setup takes a minute.", "set up"),
        ("de", "Die Datenbankverbindung läuft über den Proxy.", "Verbindung"),
        ("de", "Die Datenbankverbindungen laufen über den Proxy.", "Datenbank"),
        ("de", "Die Tageszeitung kommt um sechs.", "Zeitung"),
        ("de", "Die Verbindung zur Datenbank ist langsam.", "Datenbankverbindung"),
        ("nl", "De databaseverbinding loopt via de proxy.", "verbinding"),
        ("sv", "Databasanslutningen går via en proxy.", "anslutning"),
    ],
)
def test_found_however_it_is_joined(project, language, content, query):
    project.configure(search={"languages": [language]})
    project.memory("m", content)
    [match] = project.ok("search", query, "--explain")["matches"]
    assert match["explain"]["words"]


@pytest.mark.parametrize(
    ("languages", "content", "query"),
    [
        (["en"], "Come back for a spring roll.", "rollback"),
        (["en"], "Geese fly in formation.", "information"),
        (["en"], "Ask support.", "port"),
    ],
)
def test_not_found_by_accident(project, languages, content, query):
    project.configure(search={"languages": languages})
    project.memory("m", content)
    assert project.found(query) == []


def test_the_word_itself_comes_first_and_hides_no_other_form(project):
    project.configure(search={"languages": ["en", "de"]})
    facts = ["Die Verbindung ist langsam.", "Die Datenbankverbindung steht.", "Roll back now."]
    facts += ["A rollback is slow.", "The port is 80.", "Ask support."]
    for number, content in enumerate(facts):
        project.memory(f"m{number}", content)
    assert project.found("Verbindung") == ["m0", "m1"]
    assert sorted(project.found("rollback")) == ["m2", "m3"]
    assert project.found("port") == ["m4"]
