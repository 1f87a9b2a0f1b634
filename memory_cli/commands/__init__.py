"""One module for each command, imported only when it is run.

A command's docstring is its help. It has `EXAMPLE`, `configure(parser)`, `run(args)` and
`view(result, screen)`. `run` returns a dataclass, or `Raw` text. The exit code is 1 if the result's
`ok` is false, or if the module has a `failed(result, args)` that says so.
"""

GROUPS = {
    "Every day": {
        "setup": "adopt the tool in this repository, or wire up one part of it",
        "audit": "find the lines of AGENTS.md that are no longer true",
        "add": "remember a fact, with the queries that must find it",
        "search": "find memories and pages",
        "context": "build the block that an agent should read",
        "update": "change a memory or its test",
        "test": "run the retrieval tests",
        "verify": "check memories against the code that they cite",
        "review": "decide on proposed changes",
    },
    "Write": {
        "init": "make a store",
        "import": "turn AGENTS.md, rules, skills or a transcript into memories",
        "ingest": "bring in markdown pages",
        "check-conflicts": "see what a fact would repeat or contradict",
        "retire": "take a memory out of search",
        "restore": "bring back a retired memory, or an old version",
        "delete": "remove entries for good",
        "checkpoint": "save and restore the whole store",
    },
    "Read": {
        "list": "list entries",
        "show": "print one entry",
        "history": "list the versions of an entry",
        "report": "write an HTML report of the store",
        "stats": "count what the store holds",
    },
    "Check": {
        "validate": "check files, links and limits",
        "diff": "see how recall differs between two revisions",
        "doctor": "check the installation and say how to mend it",
        "bench": "time the store's queries against its budget",
        "eval": "measure and compare recall",
    },
    "Graph": {
        "link": "connect two entries",
        "unlink": "remove a connection",
        "trace": "follow the connections of an entry",
        "mv": "rename an entry, and every link to it",
    },
    "Upkeep": {
        "maintain": "do the background work, for cron or CI",
        "feedback": "say whether a result was useful",
        "scores": "see what is used, volatile or due for a check",
        "reindex": "rebuild the index from nothing",
    },
    "Agents": {
        "mcp": "serve the store over MCP",
        "profile": "keep short facts about the user and the assistant",
        "session": "start, end and resume a piece of work",
        "retrospective": "learn from a transcript",
    },
}
SUMMARIES = {name: summary for group in GROUPS.values() for name, summary in group.items()}
# For `setup` to wire in.
HIDDEN = ("hook", "merge-driver")


def module_name(command: str) -> str:
    return f"{__name__}.{'import_' if command == 'import' else command.replace('-', '_')}"
