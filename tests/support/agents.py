"""Stand-ins for the clients. Each runs the hooks in the files that `setup` wrote, as its docs say.

A method acts out one moment, and returns the text that would reach the agent.
"""

import json
import os
import re
import shutil
import subprocess


class Claude:
    SETUP, FILE = "claude", ".claude/settings.json"
    START, PROMPT, BEFORE, AFTER = "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"
    SHELL, COMMAND_KEY = "Bash", "command"

    def __init__(self, project, session="s1", **env):
        self.project, self.session, self.env = project, session, env
        self.cwd = project.root
        self.transcript = str(project.root.parent / "transcript.jsonl")

    def start(self):
        return self.context(self.START, source="startup")

    def subagent(self):
        return self.context("SubagentStart", agent_id="a1", agent_type="Explore")

    def prompt(self, text):
        return self.context(self.PROMPT, prompt=text)

    def edit(self, path):
        return self.after("Edit", {"file_path": str(self.project.root / path)}, tool_response={})

    def run(self, command):
        return self.after(self.SHELL, {"command": command}, **self.result("done", 0))

    def fail(self, command, error):
        return self.context(
            "PostToolUseFailure",
            tool_name="Bash",
            tool_input={"command": command},
            error=f"Exit code 2\n{error}",
        )

    def compact(self):
        return self.context(self.START, source="compact")

    def denial(self, command):
        replies = self.fire(self.BEFORE, tool_name=self.SHELL, tool_input={"command": command})
        return "".join(map(self.reason, replies))

    def result(self, output, code):
        return {"tool_response": {"stdout": output, "stderr": ""}}

    def after(self, tool, arguments, **more):
        return self.context(self.AFTER, tool_name=tool, tool_input=arguments, **more)

    def context(self, event, **details):
        return "".join(self.text(event, reply) for reply in self.fire(event, **details))

    def text(self, event, reply):
        text = reply["hookSpecificOutput"]["additionalContext"]
        assert reply == {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}
        return text

    def reason(self, reply):
        output = reply["hookSpecificOutput"]
        assert (output["hookEventName"], output["permissionDecision"]) == ("PreToolUse", "deny")
        return output["permissionDecisionReason"]

    def payload(self, event):
        return {
            "hook_event_name": event,
            "session_id": self.session,
            "transcript_path": self.transcript,
            "cwd": str(self.cwd),
        }

    def commands(self, event, tool, file=None):
        for item in self.project.load(file or self.FILE)["hooks"].get(event, []):
            if tool is None or re.fullmatch(item.get("matcher", ".*"), tool):
                for handler in item.get("hooks", [item]):
                    yield handler.get(self.COMMAND_KEY) or handler["command"]

    def shell(self, command):
        return [shutil.which("sh"), "-c", command]

    def fire(self, event, **details):
        """The replies of the event's hooks, which all run at once."""
        env = os.environ | {"CLAUDE_PROJECT_DIR": str(self.project.root)} | self.env
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        running = [
            subprocess.Popen(self.shell(command), cwd=self.cwd, env=env, **pipes)
            for command in self.commands(event, details.get("tool_name"))
        ]
        for process in running:
            try:
                os.write(process.stdin.fileno(), json.dumps(self.payload(event) | details).encode())
            except BrokenPipeError:  # the tool is not installed
                continue
            finally:
                process.stdin.close()
                process.stdin = None
        outputs = [process.communicate() for process in running]
        assert [p.returncode for p in running] == [0] * len(running)
        assert not any(error for _, error in outputs)
        return [json.loads(output) for output, _ in outputs if output]


class ToolFailures(Claude):
    """A client that reports a failed command as it does any other."""

    def fail(self, command, error):
        return self.after(self.SHELL, {"command": command}, **self.result(error, 2))


class Codex(ToolFailures):
    SETUP, FILE = "codex", ".codex/hooks.json"

    def __init__(self, project, session="s1", **env):
        super().__init__(project, session, **{"CLAUDE_PROJECT_DIR": "", **env})
        self.cwd = project.root / "src"

    def edit(self, path):
        path = os.path.relpath(self.project.root / path, self.cwd)
        patch = f"*** Begin Patch\n*** Add File: new.txt\n+x\n*** Update File: {path}\n@@\n-a\n+b\n"
        return self.after("apply_patch", {"command": f"{patch}*** End Patch"}, turn_id="1")

    def result(self, output, code):
        header = f"Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code {code}\nOutput:\n"
        return {"tool_response": header + output, "turn_id": "1"}


class Cursor(Claude):
    SETUP, FILE = "cursor", ".cursor/hooks.json"
    START, PROMPT, BEFORE, AFTER = "sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse"
    SHELL = "Shell"
    subagent = None

    def start(self):
        return self.context(self.START, session_id=self.session, composer_mode="agent")

    def edit(self, path):
        return self.after("Write", {"file_path": str(self.project.root / path)}, cwd="")

    def fail(self, command, error):
        details = {"tool_input": {"command": command}, "error_message": error}
        return self.context(
            "postToolUseFailure", tool_name="Shell", failure_type="error", **details
        )

    def compact(self):
        return self.context("preCompact", trigger="auto") + self.prompt("go on")

    def result(self, output, code):
        return {"tool_output": json.dumps({"exitCode": code, "stdout": output})}

    def text(self, event, reply):
        assert reply.pop("continue", False) == (event == self.PROMPT)
        assert list(reply) == ["additional_context"]
        return reply["additional_context"]

    def reason(self, reply):
        assert reply["permission"] == "deny"
        return reply["agent_message"]

    def payload(self, event):
        return {
            "hook_event_name": event,
            "conversation_id": self.session,
            "cursor_version": "3.20.17",
            "workspace_roots": [str(self.project.root)],
            "transcript_path": self.transcript,
        }


class Gemini(ToolFailures):
    SETUP, FILE = "gemini", ".gemini/settings.json"
    PROMPT, BEFORE, AFTER, SHELL = "BeforeAgent", "BeforeTool", "AfterTool", "run_shell_command"
    subagent = None

    def prompt(self, text):
        answer = super().prompt(text)
        # Sent on every turn, whether or not anything is compressed.
        self.fire("PreCompress", trigger="auto")
        return answer

    def edit(self, path):
        return self.after("replace", {"file_path": path}, tool_response={"llmContent": "Done."})

    def compact(self):
        return self.context("PreCompress", trigger="manual") + self.prompt("go on")

    def result(self, output, code):
        lines = [f"Output: {output}", *[f"Exit Code: {code}"] * bool(code), "Process Group PGID: 9"]
        return {"tool_response": {"llmContent": "\n".join(lines), "returnDisplay": output}}

    def text(self, event, reply):
        text = super().text(event, reply)
        assert "<" not in text
        return text

    def reason(self, reply):
        assert reply["decision"] == "deny"
        return reply["reason"]

    def payload(self, event):
        return super().payload(event) | {"timestamp": "2026-01-01T00:00:00Z"}


class CopilotCli(ToolFailures):
    SETUP, FILE, COMMAND_KEY = "copilot", ".github/hooks/memory-cli.json", "bash"

    def subagent(self):
        return self.context("subagentStart", agentName="explore", transcriptPath=self.transcript)

    def prompt(self, text):
        self.fire("UserPromptSubmit", prompt=text)  # whose output is dropped
        replies = self.fire("userPromptTransformed", prompt=text, transformedPrompt=f"[t] {text}")
        prompts = [reply["modifiedTransformedPrompt"] for reply in replies]
        assert all(prompt.startswith(f"[t] {text}\n") for prompt in prompts)
        return "".join(prompt.partition("\n")[2] for prompt in prompts)

    def edit(self, path):
        return self.after("Edit", {"path": str(self.project.root / path)}, **self.result("Ok", 0))

    def compact(self):
        return self.context("PreCompact", trigger="auto") + self.prompt("go on")

    def result(self, output, code):
        text = f"{output}\n<shellId: 2 completed with exit code {code}>"
        return {"tool_result": {"result_type": "success", "text_result_for_llm": text}}

    def text(self, event, reply):
        return reply["additionalContext"]

    def reason(self, reply):
        assert reply["permissionDecision"] == "deny"
        return reply["permissionDecisionReason"]

    def payload(self, event):
        if event[0].islower():
            return {"sessionId": self.session, "timestamp": 1767225600000, "cwd": str(self.cwd)}
        common = {"session_id": self.session, "timestamp": "2026-01-01T00:00:00Z"}
        return {"hook_event_name": event, "cwd": str(self.cwd), **common}


class VsCode(ToolFailures):
    SETUP, FILE, COMMAND_KEY = CopilotCli.SETUP, CopilotCli.FILE, "bash"
    SHELL = "run_in_terminal"
    compact = CopilotCli.compact

    def start(self):
        return self.context(self.START, source="new")

    def edit(self, path):
        edits = [{"filePath": str(self.project.root / path)}]
        return self.after("multi_replace_string_in_file", {"replacements": edits})

    def result(self, output, code):
        return {"tool_response": output + f"\n\nCommand exited with code {code}" * bool(code)}

    def text(self, event, reply):
        return super().text(event, {"hookSpecificOutput": reply["hookSpecificOutput"]})

    def payload(self, event):
        return super().payload(event) | {"timestamp": "2026-01-01T00:00:00Z"}


class OpenCode:
    """Node loads the plugin, and calls it back as OpenCode does."""

    SETUP = "opencode"
    DRIVER = """
        import { readFileSync } from "node:fs";
        import { createInterface } from "node:readline";
        const source = readFileSync(".opencode/plugins/memory-cli.js").toString("base64");
        const [plugin] = Object.values(await import(`data:text/javascript;base64,${source}`));
        const hooks = await plugin({ directory: process.cwd(), worktree: process.cwd() });
        for await (const line of createInterface({ input: process.stdin })) {
          const [name, input, output] = JSON.parse(line);
          const thrown = await hooks[name](input, output).then(() => "", (error) => error.message);
          console.log(JSON.stringify([output, thrown]));
        }
    """

    def __init__(self, project, session="s1", **env):
        self.project, self.session = project, session
        self.node = subprocess.Popen(
            [shutil.which("node"), "--input-type=module", "-e", self.DRIVER],
            cwd=project.root,
            env=os.environ | env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def __del__(self):
        self.node.communicate()

    def start(self):
        self.event("session.created", info={"id": self.session})
        return self.prompt("hello")

    def subagent(self):
        self.event("session.created", info={"id": "child", "parentID": self.session})
        return self.prompt("look around", "child")

    def prompt(self, text, session=None):
        ids = {"sessionID": session or self.session, "messageID": "msg_1"}
        typed = {"id": "prt_1", "type": "text", "text": text, **ids}
        output = {"message": {"id": "msg_1", "sessionID": ids["sessionID"]}, "parts": [typed]}
        output, thrown = self.call("chat.message", ids, output)
        first, *added = output["parts"]
        assert (first, thrown) == (typed, "")
        assert all(p["synthetic"] and p["id"] > "prt_1" and ids.items() < p.items() for p in added)
        return "".join(part["text"] for part in added)

    def edit(self, path):
        return self.tool("edit", {"filePath": str(self.project.root / path)}, "Done.", {})

    def run(self, command):
        return self.tool("bash", {"command": command}, "done", {"exit": 0})

    def fail(self, command, error):
        return self.tool("bash", {"command": command}, error, {"exit": 2})

    def compact(self):
        self.event("session.compacted", sessionID=self.session)
        return self.prompt("go on")

    def denial(self, command):
        call = {"tool": "bash", "sessionID": self.session, "callID": "c0"}
        return self.call("tool.execute.before", call, {"args": {"command": command}})[1]

    def tool(self, name, arguments, printed, metadata):
        call = {"tool": name, "sessionID": self.session, "callID": "c1"}
        assert self.call("tool.execute.before", call, {"args": arguments})[1] == ""
        result, thrown = self.call(
            "tool.execute.after", call, {"output": printed, "metadata": metadata}
        )
        assert result["output"].startswith(printed) and not thrown
        return result["output"].removeprefix(printed)

    def event(self, kind, **properties):
        assert self.call("event", {"event": {"type": kind, "properties": properties}}, {})[1] == ""

    def call(self, *arguments):
        print(json.dumps(arguments), file=self.node.stdin, flush=True)
        return json.loads(self.node.stdout.readline())


AGENTS = [Claude, Codex, Cursor, Gemini, CopilotCli, VsCode, OpenCode]
