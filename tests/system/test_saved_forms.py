"""However a file was saved, it gives the clean file's result or a message that names the cause."""

import codecs
import json
from unicodedata import normalize

import pytest

MEMORY = {"id": "m", "priority": 60, "content": "The café opens early.", "tags": ["café"]}

CASE = {"memory_id": "m", "priority": 60, "queries": ["café"], "must_include": ["café"]}

PAGE = "---\ntags: [café]\n---\n\n# Café\n\nIt opens early.\n"

CONFIG = {"format": 1, "pages": {"exclude": ["café*"]}}

# kind: (the file, its clean content, the command that reads it, what that gives)
KINDS = {
    "candidate": (
        "in.json",
        MEMORY
        | {"id": "new", "content": "Café tea is free.", "queries": ["tea"], "must_include": []},
        "add --file in.json",
        '"id":"new"',
    ),
    "manifest": (
        "in.json",
        [{"slug": "p", "content": PAGE}],
        "ingest --file in.json",
        '"written":1',
    ),
    "config": ("memory.config.json", CONFIG, "validate", '"page_count":0'),
    "page": ("concepts/p.md", PAGE, "search early --type concept --tag café", '"id":"concepts/p"'),
    "memory": ("memories/m.json", MEMORY, "search early --tag café", '"id":"m"'),
    "test case": ("test-cases/m.json", CASE, "test", '"total":1,"failed":0'),
    "profile": (
        "profile/USER.md",
        "# Café\n\n-\xa0Likes tea.\n",
        "profile",
        '"lines":["Likes tea."]',
    ),
}

FORMS = {
    "clean": str.encode,
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big end first": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines around": lambda text: f"\n{text}\n\n".encode(),
    "decomposed accents": lambda text: normalize("NFD", text).encode(),
}


def read_as(project, kind, save):
    path, content, command, _ = KINDS[kind]
    project.write("memories/m.json", MEMORY)
    project.write("concepts/café.md", "Another page.")
    text = (
        content if isinstance(content, str) else json.dumps(content, indent=2, ensure_ascii=False)
    )
    project.write(path, save(text))
    return project.run(*command.split())


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kind", KINDS)
def test_each_form_gives_the_clean_result(project, kind, form):
    run = read_as(project, kind, FORMS[form])
    assert (run.code, KINDS[kind][3] in run.out) == (0, True), run.out


@pytest.mark.parametrize("kind", KINDS)
def test_a_code_page_is_named_with_its_file(project, kind):
    told = read_as(project, kind, lambda text: text.encode("cp1252")).out
    assert "Save the file as UTF-8" in told
    assert KINDS[kind][0] in told


def test_id_in_another_unicode_form_is_told_apart(project):
    project.memory(normalize("NFD", "café"), "A fact.")
    assert "Unicode form" in project.fails("show", "café")["message"]


def test_unreadable_config_stops_writers_until_it_is_restored(project):
    project.configure(pages={"dir": "docs"})
    project.ok("checkpoint", "create", "sound")
    project.write("memory.config.json", project.read("memory.config.json").rstrip("}\n"))
    before, pages = project.files(), [{"slug": "p", "content": PAGE}]
    assert project.fails("ingest", stdin=pages)["message"].startswith("memory.config.json:")
    assert project.files() == before
    project.ok("checkpoint", "restore", "sound")
    project.ok("ingest", stdin=pages)
    assert project.read("docs/p.md") == PAGE


def test_doctor_names_a_misspelt_pages_folder(project):
    project.configure(pages={"dir": "dosc"})
    (config,) = (
        check for check in project.run("doctor").json["checks"] if check["name"] == "config"
    )
    assert (config["status"], "'dosc'" in config["message"]) == ("warning", True)
