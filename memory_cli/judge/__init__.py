"""The judge: any program that reads a prompt on standard input and prints JSON.

The user names it, and never a file of the store, which may have come from anyone.
"""

import os
import signal
import subprocess
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO, Any

from memory_cli.judge.budget import spend_a_call
from memory_cli.judge.reply import parse_reply
from memory_cli.results import Refused, UsageError
from memory_cli.store.decoding import decode_lossy
from memory_cli.store.secrets import mask
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace

_DEFAULT_TIMEOUT = 120.0
# Set for the judge, so that the hooks of an agent that serves as one do not call it again.
_INSIDE_JUDGE = "MEMORY_CLI_JUDGING"
_REPLY_BYTES = 1024 * 1024
_POLL_SECONDS = 0.01


@dataclass
class Packet:
    """A prompt for the calling agent to answer, in place of a judge."""

    prompt: str
    # The command that takes the reply.
    answer_with: str

    def __post_init__(self) -> None:
        self.prompt = mask(self.prompt)


class Judge(ABC):
    @abstractmethod
    def ask(self, snapshot: Snapshot, prompt: str) -> Any:
        """The JSON object or list of the reply, for the caller to check. Hold no lock meanwhile.

        Refused with `judge_budget`, `judge_timeout`, `judge_failed` or `judge_nonsense`.
        """


class Answer(Judge):
    """A reply that was written for a packet. It costs none of the budget."""

    def __init__(self, text: str) -> None:
        self.text = text

    def ask(self, snapshot: Snapshot, prompt: str) -> Any:
        return parse_reply(self.text)


class Program(Judge):
    def __init__(self, command: str, timeout: float) -> None:
        self.command = command
        self.timeout = timeout

    def ask(self, snapshot: Snapshot, prompt: str) -> Any:
        spend_a_call(snapshot)
        # Files, not pipes: a judge that reads nothing, or leaves a child behind, blocks no one.
        with TemporaryFile() as given, TemporaryFile() as reply, TemporaryFile() as errors:
            given.write(mask(prompt).encode(errors="replace"))
            given.seek(0)
            code = self._run(given, reply, errors)
            if code != 0:
                said = " ".join((_text_of(errors) or _text_of(reply)).split())
                raise Refused(
                    "judge_failed",
                    f"The judge `{mask(self.command)}` exited with code {code}"
                    + (f": {mask(said)[-300:]}" if said else "."),
                )
            return parse_reply(_text_of(reply))

    def _run(self, given: IO[bytes], reply: IO[bytes], errors: IO[bytes]) -> int:
        process = subprocess.Popen(
            self.command,
            shell=True,
            stdin=given,
            stdout=reply,
            stderr=errors,
            # Windows would look for the program among the clone's own files first.
            env={**os.environ, _INSIDE_JUDGE: "1", "NoDefaultCurrentDirectoryInExePath": "1"},
            start_new_session=True,
        )
        deadline = time.monotonic() + self.timeout
        try:
            while (code := process.poll()) is None:
                if time.monotonic() > deadline:
                    raise Refused(
                        "judge_timeout",
                        f"The judge `{mask(self.command)}` gave no answer in {self.timeout:g} s. "
                        "--judge-timeout or MEMORY_CLI_JUDGE_TIMEOUT allows it more.",
                    )
                if _size(reply) > _REPLY_BYTES or _size(errors) > 16 * _REPLY_BYTES:
                    raise Refused("judge_nonsense", "The judge printed far more than a verdict.")
                time.sleep(_POLL_SECONDS)
            return code
        finally:
            if process.returncode is None:
                _kill_process_group(process)


def find_judge(
    workspace: Workspace, named: str | None = None, timeout: float | None = None
) -> Judge | None:
    """The one that is `named`, else $MEMORY_CLI_JUDGE, else `git config memory.judge`.

    An empty name means none, whatever the later places say.
    """
    if os.environ.get(_INSIDE_JUDGE):
        return None
    command = named if named is not None else os.environ.get("MEMORY_CLI_JUDGE") or None
    if command is None and workspace.repository:
        with suppress(Refused):
            command = workspace.repository.setting("memory.judge")
    return Program(command, _resolve_timeout(timeout)) if command and command.strip() else None


def _resolve_timeout(given: float | None) -> float:
    variable = os.environ.get("MEMORY_CLI_JUDGE_TIMEOUT") or _DEFAULT_TIMEOUT
    with suppress(ValueError):
        if (seconds := float(variable if given is None else given)) > 0:
            return seconds
    raise UsageError("The judge's time-out must be a number of seconds above 0.")


def _kill_process_group(process: subprocess.Popen[bytes]) -> None:
    """End the shell and all that it started."""
    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _text_of(file: IO[bytes]) -> str:
    file.seek(0)
    return decode_lossy(file.read(_REPLY_BYTES))
