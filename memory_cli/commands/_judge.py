"""The arguments of every command that can ask a judge."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.commands import _input
from memory_cli.store.decoding import Unreadable, decode
from memory_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen
    from memory_cli.judge import Judge, Packet


def add_judge_arguments(parser: ArgumentParser, *, by_hand: bool = True) -> None:
    """`by_hand` adds --packet and --answer. The command prints its `Packet` if `args.packet`."""
    ways = parser.add_mutually_exclusive_group()
    ways.add_argument(
        "--judge",
        metavar="COMMAND",
        help="a program that reads a prompt and prints JSON; '' for none "
        "(default: $MEMORY_CLI_JUDGE, then `git config memory.judge`)",
    )
    if by_hand:
        ways.add_argument("--packet", action="store_true", help="print the prompt, to answer it")
        ways.add_argument("--answer", metavar="FILE", help="the reply to a packet; - for stdin")
    parser.add_argument(
        "--judge-timeout",
        type=float,
        metavar="SECONDS",
        help="how long one call may take (default: $MEMORY_CLI_JUDGE_TIMEOUT, then 120)",
    )


def judge_from(args: Namespace, workspace: Workspace) -> Judge | None:
    """The reply that --answer names, else the user's judge if there is one."""
    from memory_cli.judge import Answer, find_judge

    name = getattr(args, "answer", None)
    if name is None:
        return find_judge(workspace, args.judge, args.judge_timeout)
    try:
        return Answer(decode(_input.read_bytes(name)))
    except Unreadable as fault:
        raise fault.refusal(_input.name_of(name)) from None


def view_packet(packet: Packet, screen: Screen) -> None:
    screen.line(packet.prompt)
    screen.line(("Give the reply with: ", "dim"), packet.answer_with)
