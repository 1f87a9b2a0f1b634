"""The commands of note templates, such as `{{date}}` and `<% tp.date.now() %>`."""

import re

_COMMAND = r"\{\{[^{}\r\n]{0,200}+\}\}|<%(?:[^%<]|%(?!>)|<(?!%))*+%>"
_YAML_MARKS = "{}[]:,#\"'\\"
# Private-use characters stand in for these one for one, so that every offset stays.
_MASKS = {ord(mark): 0xF700 + ord(mark) for mark in _YAML_MARKS}
_MARKS = {mask: mark for mark, mask in _MASKS.items()}


def is_template(text: str) -> bool:
    return "{{" in text or "<%" in text


def mask_templates(block: str) -> str:
    """Frontmatter in which YAML takes each command for plain text, and passes over a script."""

    def mask(command: re.Match[str]) -> str:
        if command[0].startswith("<%*"):
            return re.sub(r"[^\r\n]", " ", command[0])
        return command[0].translate(_MASKS)

    return re.sub(_COMMAND, mask, block) if is_template(block) else block


def unmask_templates(value: str) -> str:
    return value if value.isascii() else value.translate(_MARKS)
