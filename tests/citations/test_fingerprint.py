import subprocess
import sys


def loads_a_parser(project):
    command = [sys.executable, "-X", "importtime", "-m", "memory_cli", "search", "uploads"]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=True)
    assert "retries" in done.stdout
    return "tree_sitter" in done.stderr


def test_a_parser_is_loaded_only_once_the_cited_text_has_changed(cited, edit):
    assert not loads_a_parser(cited)
    edit("30", "60")
    assert not loads_a_parser(cited)
    edit("attempts = 3", "attempts = 3  # Enough.")
    assert loads_a_parser(cited)
    assert not loads_a_parser(cited)
