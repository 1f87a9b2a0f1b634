"""Which files instruct an agent, and which other files they point to. Nothing is read here."""

import posixpath
import re
from urllib.parse import unquote

# Files that instruct an agent in the folder where they stand. Group 1 is that folder.
INSTRUCTIONS = re.compile(
    r"(?i)(.*?)(?:^|/)(?:(?:\.claude/)?(?:AGENTS|CLAUDE|GEMINI)(?:\.local|\.override)?\.md"
    r"|\.(?:cursor|windsurf|cline)rules|\.(?:cursor|claude|windsurf|roo|kilocode)/rules/.+\.mdc?"
    r"|\.clinerules/(?!workflows/|hooks/).+\.(?:md|txt)|\.kiro/steering/.+\.md"
    r"|\.github/(?:copilot-instructions|instructions/.+\.instructions)\.md)"
)
_RULES = re.compile(r"\.(?:\w+/|cline)(?:rules|steering)/|(?:^|/)\.claude/[^/]+$")
INDEX, SKILL = "MEMORY.md", "SKILL.md"
# What `setup` wrote tells an agent about this tool, and is no memory.
OWN_NAME = "memory-cli"
_AGENT_FOLDERS = (
    *(".agents", ".claude", ".clinerules", ".codex", ".cursor"),
    *(".gemini", ".github", ".kilocode", ".kiro", ".roo", ".windsurf"),
)
_VENDORED = ("node_modules", "site-packages", "vendor")
_LINKED = re.compile(
    r"(?m)\]\(<?([^()<>#\n]+\.md)[^()\n]*\)|\[\[([^\[\]|#\n]+)|`([^`\n]+\.md)`"
    r"|^(?:[-*+] )?([\w./-]+\.md)\b"
)
_INCLUDED = re.compile(r"(?<![\w`])@((?:[\w./-]|\\ )*\w)")
_CODE_OR_COMMENT = re.compile(
    r"(?ms)^[ \t>]*(`{3,}+|~{3,}+)[^`\n]*$.*?(?:^[ \t>]*\1|\Z)|`[^`\n]+`|<!--.*?(?:-->|\Z)"
    # Indented code, below a line that is no item of a list.
    r"|^\w(?![\d.)])[^\n`@]*\n(?:\n+(?: {4}|\t)[^\n]*)++"
)
_PROSE_SUFFIXES = ("", ".md", ".mdc", ".mdx", ".markdown", ".txt")


def is_searched_folder(name: str) -> bool:
    """Whether a folder of this name may hold the project's own instructions."""
    return name in _AGENT_FOLDERS or not (name.startswith(".") or name in _VENDORED)


def is_instruction_file(path: str) -> bool:
    if not path.lower().endswith((".md", ".mdc", ".txt", "rules")):  # far quicker than the pattern
        return False
    folder, name = posixpath.split(path)
    if (posixpath.basename(folder) if name == SKILL else posixpath.splitext(name)[0]) == OWN_NAME:
        return False
    return name in (INDEX, SKILL) or bool(INSTRUCTIONS.fullmatch(path))


def is_found_by_name(path: str, is_at_top: bool) -> bool:
    """In a search of a folder. Below its top, `docs/agents.md` is a page about agents."""
    is_lower_case = posixpath.basename(path) in ("agents.md", "claude.md", "gemini.md")
    return is_instruction_file(path) and bool(is_at_top or not is_lower_case or _RULES.search(path))


def included_names(text: str) -> list[str]:
    """The prose that an instruction file may include with `@`, from its own folder."""
    prose = _CODE_OR_COMMENT.sub(" ", text.replace("\r\n", "\n"))
    names = [name.replace("\\ ", " ") for name in _INCLUDED.findall(prose)]
    names += [f"{name}.md" for name in names if not posixpath.splitext(name)[1]]
    return [name for name in names if posixpath.splitext(name)[1] in _PROSE_SUFFIXES]


def topic_names(text: str) -> list[str]:
    """The topic files that a MEMORY.md lists, from its own folder."""
    names = (unquote("".join(groups)).strip() for groups in _LINKED.findall(text))
    return [f"{name.removesuffix('.md')}.md" for name in names]
