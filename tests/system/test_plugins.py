"""The repository is a plugin of Claude Code and of Codex, with what `setup` would write."""

import json

import pytest

from memory_cli import __version__
from tests.project import ROOT
from tests.support.agents import Claude, Codex


def load(path):
    return json.loads((ROOT / path).read_bytes())


@pytest.mark.parametrize("client", [Claude, Codex])
def test_a_plugin_has_the_skill_and_the_hooks_and_server_of_setup(app, client, server_entry):
    manifest = load(f".{client.SETUP}-plugin/plugin.json")
    assert (manifest["name"], manifest["version"]) == ("memory-cli", __version__)
    assert (ROOT / manifest.get("skills", "skills") / "memory-cli/SKILL.md").is_file()
    app.ok("setup", client.SETUP)
    assert load(manifest["hooks"]) == app.load(client.FILE)
    entry = {key: value for key, value in server_entry(app, client.SETUP).items() if key != "type"}
    assert load(manifest["mcpServers"]) == {"mcpServers": {"memory-cli": entry}}


def test_the_marketplace_lists_the_plugin():
    [listed] = load(".claude-plugin/marketplace.json")["plugins"]
    assert load(f"{listed['source']}/.claude-plugin/plugin.json")["name"] == listed["name"]
