"""Windows PowerShell pipes and redirects text as UTF-16."""

import json
import subprocess
import sys

import pytest


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_prompt_is_read_in_any_unicode_encoding(tmp_path, encoding):
    def output(*words, stdin=""):
        command = [sys.executable, "-m", "memory_cli", *words]
        data = stdin.encode(encoding)
        return subprocess.run(command, input=data, cwd=tmp_path, capture_output=True).stdout

    prompt = "when do production deploys go out"
    output("init")
    output("add", "Production deploys go out on Tuesdays.", "-q", prompt)
    event = {"hook_event_name": "UserPromptSubmit", "prompt": prompt, "cwd": str(tmp_path)}
    assert b"Tuesdays" in output("context", "-", stdin=prompt)
    assert b"Tuesdays" in output("hook", stdin=json.dumps(event))
