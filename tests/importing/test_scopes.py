import pytest

from memory_cli.importing.scopes import rule_scope


@pytest.mark.parametrize(
    ("front", "folder", "scope"),
    [
        ({}, "app/[slug]", ["app/\\[slug]/**"]),
        ({"globs": "*.{ts,go}"}, "web", ["web/**/*.ts", "web/**/*.go"]),
        ({"applyTo": "*.{ts,go}"}, "web", ["web/**/*.ts", "web/**/*.go"]),
        ({"globs": "./Makefile"}, "", ["/Makefile"]),
        ({"globs": "**, !docs/**"}, "", ["**", "!docs/**"]),
        ({"globs": "!old/**"}, "web", ["web/**", "!web/old/**"]),
        ({"paths": ["*.md", "src/*.md"]}, "", ["/*.md", "src/*.md"]),
    ],
)
def test_a_clients_globs_become_gitignores(front, folder, scope):
    assert rule_scope(front, folder) == scope


@pytest.mark.parametrize(
    ("source", "front", "stored", "path"),
    [
        ("app/[slug]/AGENTS.md", "", "app/[slug]/**", "app/[slug]/page.tsx"),
        ("web/.cursor/rules/a.mdc", "---\nglobs: *.ts\n---\n", "web/*.ts", "web/src/a.ts"),
    ],
)
def test_a_scope_that_the_first_release_imported_holds(project, source, front, stored, path):
    project.write(source, f"{front}Use tabs.\n")
    project.memory("tabs", "Use tabs.", source=source, applies_to=[stored])
    assert project.ok("search", "tabs", "--path", path)["matches"]
    assert project.ok("import", ".")["added"] == 0
