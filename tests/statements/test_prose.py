import pytest

from memory_cli.statements.prose import statements


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (
            "Never:\n- push to main\n- skip the tests",
            ["Never:\npush to main", "Never:\nskip the tests"],
        ),
        ("We are small. Never:\n- push to main", ["We are small.", "Never:\npush to main"]),
        ("Be brief.\n\nGood:\n\n```\na\n```\n\nBad:\n\n```\nb\n```", None),
        ("-\xa0One thing.\n-\xa0Another.", ["One thing.", "Another."]),
        ("We use:\n- React\n- Vite", None),
        ("To release:\n1. Tag the commit.\n2. Push the tag.", None),
        ("Ports:\n\n| a | b |\n|---|---|\n| x | y |", None),
        ("- Build with:\n\n```\nmake\n```", ["Build with:\n\n```\nmake\n```"]),
        ("Build with:\n# Next\nOther text.", ["Build with:", "Other text."]),
        ("* One thing.\n\n---\n\n> A warning.", ["One thing.", "> A warning."]),
        ("One thing.\n\n=== php rules ===\n\nAnother.", ["One thing.", "Another."]),
        ("<rules>\n\n- One thing.\n- Another.\n</rules>", ["One thing.", "Another."]),
        ("<never>\nPush to main.\n</never>", None),
        ("-\n- 生产环境每周二部署。", ["生产环境每周二部署。"]),
    ],
)
def test_what_belongs_together_stays_together(markdown, expected):
    assert [found.text for found in statements(markdown)] == (expected or [markdown])


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (
            "## Do NOT\n- Hardcode URLs\n- Never skip CI",
            ["Do NOT:\nHardcode URLs", "Never skip CI"],
        ),
        ("## Anti-patterns\n### SQL\n- Join in a loop", ["Anti-patterns > SQL:\nJoin in a loop"]),
        ("## Don'ts:\nMock the database", ["Don'ts:\nMock the database"]),
        (
            "Use a real database.\n\n**Why:** mocks lie.",
            ["Use a real database.\n\n**Why:** mocks lie."],
        ),
        ("- Pin it.\n- Reason: drift.\n- Tag it.", ["Pin it.\n\nReason: drift.", "Tag it."]),
        ("Pin it.\n# Other\nWhy: drift.", ["Pin it.", "Why: drift."]),
        ("Naming Conventions\n- Use dashes in names", ["Naming Conventions\nUse dashes in names"]),
        ("Use pnpm here\n- Use dashes in names", ["Use pnpm here", "Use dashes in names"]),
        ("- [ ] Run the linter", ["Run the linter"]),
    ],
)
def test_a_statement_means_alone_what_it_meant_in_its_file(markdown, expected):
    assert [found.text for found in statements(markdown)] == expected


def test_headings_that_are_rules_or_conditions_are_kept():
    markdown = (
        "## Never run migrations on Friday\n## Notes On The Build\n## Ask first\n- Deleting files\n"
        "## Other\n<details><summary>More</summary>\n\nLogs are JSON.\n\n</details>\n\n"
        "[docs]: https://example.com/docs\n"
    )
    assert [found.text for found in statements(markdown)] == [
        "Never run migrations on Friday",
        "Ask first:\nDeleting files",
        "Logs are JSON.",
    ]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (
            "## Layout\n- `/docs`: documentation\n- `/api`: protos.",
            ["Layout:\n- `/docs`: documentation\n- `/api`: protos."],
        ),
        ("## Layout\n- `/docs`: documentation", ["Layout:\n`/docs`: documentation"]),
        ("## Ports\n| a |\n|---|\n| 80 |", ["Ports:\n| a |\n|---|\n| 80 |"]),
        ("## Build\n```\nmake\n```", ["Build:\n```\nmake\n```"]),
        (
            "## To send a fix\n- Fork it.\n- Push a branch.\n- Then, open a pull request.",
            ["To send a fix:\n- Fork it.\n- Push a branch.\n- Then, open a pull request."],
        ),
        ("Push a branch.\n\nThen, open a pull request.", None),
        ("Run `make gen`.\n\nThis rewrites the clients.", None),
        ("Each entry point has a root that:\n- Reads the config\n- Picks the runtime mode", None),
        ("Be brief.\n\nThis project is in Go.", ["Be brief.", "This project is in Go."]),
        ("# Release\n## Step 2\nTag the commit.", ["Release > Step 2:\nTag the commit."]),
        ("This file provides guidance to agents in this repository.\n\nBe brief.", ["Be brief."]),
    ],
)
def test_lists_and_steps_stay_whole_and_show_their_subject(markdown, expected):
    assert [found.text for found in statements(markdown)] == (expected or [markdown])


def test_a_long_list_is_cut_into_parts_that_each_have_the_lead_in():
    bullets = [f"- `pkg/part{n}/`: the code of part {n}" for n in range(100)]
    found = [each.text.split("\n") for each in statements("\n".join(["The folders:", *bullets]))]
    assert [part[0] for part in found] == ["The folders:"] * 2
    assert [line for part in found for line in part[1:]] == bullets


@pytest.mark.parametrize(
    ("line", "needs_heading"),
    [
        ("Return message types from `Update()` to signal actions", True),
        ("**`confirm`:** Asks a question, and waits for the answer.", True),
        ("`width` (default: `40`): How many columns it takes.", True),
        ("Never open one dialog from inside another", False),
        ("Lint: `task lint` and then `task fmt`", False),
        ("Dialogs close on Escape.", False),
    ],
)
def test_a_remark_or_a_term_gets_the_heading_that_it_is_about(line, needs_heading):
    [found] = statements(f"# Guide\n## Dialogs\n- {line}")
    assert found.text == "Dialogs:\n" * needs_heading + line
