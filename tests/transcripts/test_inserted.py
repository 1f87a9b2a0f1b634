import pytest

from memory_cli.transcripts.inserted import strip_inserted_text

NOTIFICATION = "<task-notification>\n<summary>Done (exit code 0)</summary>\n</task-notification>"


@pytest.mark.parametrize(
    ("message", "typed"),
    [
        (NOTIFICATION, ""),
        (f"{NOTIFICATION}\nRead the output file to retrieve the result: /tmp/b1.output", ""),
        (f"{NOTIFICATION}\nnow fix it", "now fix it"),
        ("<ide_opened_file>The user opened a.go</ide_opened_file>why?", "why?"),
        ('<codex_internal_context source="goal">Go on.</codex_internal_context>', ""),
        (
            "# Context from my IDE setup:\n## Open tabs:\n- a.go\n## My request for Codex:\nwhy?",
            "why?",
        ),
        ("<user_query>\nwhy?\n</user_query>", "why?"),
        (
            "what is a <system-reminder>, and <b>why</b>?",
            "what is a <system-reminder>, and <b>why</b>?",
        ),
        ("# Plan\n## My request:\nwhy?", "# Plan\n## My request:\nwhy?"),
    ],
)
def test_only_what_was_typed_is_kept(message, typed):
    assert strip_inserted_text(message) == typed
