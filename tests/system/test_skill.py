import re
import subprocess

import frontmatter
import pytest


@pytest.mark.posix
def test_the_installed_skill_has_the_format_and_every_command_runs(app):
    app.ok("retire", "retries")
    app.ok("add", "The export runs nightly.", "--id", "nightly-export", "-q", "when is the export")
    app.ok("setup", "claude")
    skill = frontmatter.loads(app.read(".claude/skills/memory-cli/SKILL.md"))
    assert skill.metadata.keys() == {"name", "description"}
    assert skill["name"] == "memory-cli" and len(skill["description"]) <= 1024

    blocks = re.findall(r"(?ms)^```sh\n(.*?)^```", skill.content)
    assert "".join(blocks).count("memory-cli ") == skill.content.count("memory-cli ")
    for block in blocks:
        done = subprocess.run(["bash", "-ec", block], cwd=app.root, capture_output=True, text=True)
        assert done.returncode == 0, block + done.stdout + done.stderr
    assert app.found("do we resend an upload")[0] == "upload-retries-5"
    assert app.ok("test")["failed"] == 0


def test_every_command_of_the_instructions_runs(app):
    app.ok("setup", "codex")
    commands = re.findall(r"`(memory-cli [^`]+)`", app.read("AGENTS.md"))
    assert len(commands) == 3
    for command in commands:
        filled = command.replace("FACT", "Lunch is at noon.").replace("QUESTION", "when is lunch")
        subprocess.run(filled, shell=True, cwd=app.root, check=True, capture_output=True)
    assert app.found("lunch")
