"""A trace as a Mermaid diagram."""

import re

from memory_cli.browse.trace import Trace


def mermaid(traced: Trace) -> str:
    """Nodes get generated names, so that an entry's text appears only inside a quoted label."""
    names = {node.id: f"n{number}" for number, node in enumerate(traced.nodes)}
    lines = ["graph LR"]
    for node in traced.nodes:
        label = f'"{_inert(node.id)}<br>{_inert(node.title)}"'
        shape = f"[{label}]" if node.type == "concept" else f"({label})"
        lines.append(f"  {names[node.id]}{shape}")
    lines += [f"  {names[e['from']]} -->|{e['relation']}| {names[e['to']]}" for e in traced.edges]
    if traced.omitted:
        lines.append(f"  %% {traced.omitted} more not shown")
    return "\n".join(lines)


def _inert(text: str) -> str:
    """As entity codes: even in a label, Mermaid reads HTML, Markdown, `%%{` and `direction TB`."""
    shown = "".join(c if c.isprintable() else " " for c in text)
    markup = r"[^\w ,./'?-]|_|(?<=\d)\.(?= )|^-|(?<=direction) "
    return re.sub(markup, lambda found: f"#{ord(found[0])};", shown)
