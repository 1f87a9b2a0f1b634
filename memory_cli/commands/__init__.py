"""One module for each command, imported only when it is run.

A command's docstring is its help. It has `EXAMPLE`, `configure(parser)`, `run(args)` and
`view(result, screen)`. `run` returns a dataclass, or `Raw` text. The exit code is 1 if the result's
`ok` is false, or if the module has a `failed(result, args)` that says so.
"""

GROUPS = {
    "Remember": {
        "init": "make a store",
        "add": "remember a fact, with the queries that must find it",
        "check-conflicts": "see what a fact would repeat or contradict",
        "update": "change a memory or its test",
        "retire": "take a memory out of search",
        "restore": "bring back a retired memory, or an old version",
        "delete": "remove entries for good",
        "import": "turn AGENTS.md, rules, skills or a transcript into memories",
        "ingest": "bring in markdown pages",
    },
    "Recall": {
        "search": "find memories and pages",
        "list": "list entries",
        "show": "print one entry",
        "context": "build the block that an agent should read",
    },
    "Check": {
        "audit": "find the lines of AGENTS.md that are no longer true",
        "test": "run the retrieval tests",
        "validate": "check files, links and limits",
        "diff": "see how recall differs between two revisions",
        "bench": "time the store's queries against its budget",
        "doctor": "check the installation and say how to mend it",
    },
    "Graph": {
        "link": "connect two entries",
        "unlink": "remove a connection",
        "trace": "follow the connections of an entry",
        "mv": "rename an entry, and every link to it",
    },
    "Upkeep": {
        "history": "list the versions of an entry",
        "scores": "see what is used, volatile or due for a check",
        "verify": "check memories against the code that they cite",
        "review": "decide on proposed changes",
        "feedback": "say whether a result was useful",
        "checkpoint": "save and restore the whole store",
        "maintain": "do the background work, for cron or CI",
        "stats": "count what the store holds",
        "reindex": "rebuild the index from nothing",
    },
    "Agents": {
        "setup": "wire up git, an agent client, the model or a shell",
        "mcp": "serve the store over MCP",
        "profile": "keep short facts about the user and the assistant",
        "session": "start, end and resume a piece of work",
        "retrospective": "learn from a transcript",
    },
    "Measure": {
        "eval": "measure and compare recall",
        "report": "write an HTML report of the store",
    },
}
SUMMARIES = {name: summary for group in GROUPS.values() for name, summary in group.items()}
# For `setup` to wire in.
HIDDEN = ("hook", "merge-driver")


def module_name(command: str) -> str:
    return f"{__name__}.{'import_' if command == 'import' else command.replace('-', '_')}"
