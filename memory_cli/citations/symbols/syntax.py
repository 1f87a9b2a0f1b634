"""Flatten a syntax tree to a list that is the same before and after a formatter's run.

The list marks where each node opens and closes. So it needs no parentheses, commas or indentation
to tell `(a + b) * c` from `a + b * c`, or a statement in a loop from one after it.
"""

import re
import textwrap

from tree_sitter import Node

from memory_cli.citations.symbols.languages import Language

_PUNCTUATION = {"(", ")", ",", ";"}
# Two ways to write one thing.
_SYNONYMS = {
    "expression_list": "tuple",
    "pattern_list": "tuple",
    "tuple_pattern": "tuple",
    "flow_mapping": "block_mapping",
    "flow_pair": "block_mapping_pair",
    "flow_sequence": "block_sequence",
    "do_block": "block",
}
_LAYOUT = {"line_continuation", "empty_statement", "preproc_region", "preproc_endregion"}
_GROUPS = {"tuple_pattern", "tuple_expression", "parenthesized_statements", "block"}
_INTERPOLATIONS = {"interpolation", "template_substitution", "command_substitution"}
_NUMBERS = {"integer", "float", "number", "int_literal", "float_literal", "imaginary_literal"}
_PROSE = {"jsx_text", "heredoc_content"}
_MACRO_TOKEN = re.compile(r""""(?:\\.|[^"])*"|'(?:\\.|[^'])*'|//.*|\w+|[-+<>=&|#]+|[^\s\\]""")
_TEXT_BLOCKS = {"string_literal", "multi_line_string_literal", "raw_string_literal"}
_JUMPS = {"return_expression", "break_expression", "continue_expression"}
_OPENING_QUOTE = re.compile(r"""([A-Za-z]*)("{3}(?=.*"{3})|'{3}(?=.*'{3})|["'`])""", re.DOTALL)
# In these, single quotes turn off escapes and variables.
_LITERAL_QUOTES = {"ruby", "php.language_php", "bash", "toml", "yaml"}


def source_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def is_comment(node: Node, language: Language) -> bool:
    """A docstring is one too."""
    if language.grammar == "python" and node.type == "expression_statement":
        return node.child_count == 1 and node.children[0].type == "string"
    if language.grammar == "elixir" and node.type == "unary_operator":
        return source_of(node).startswith(("@doc ", "@moduledoc ", "@typedoc "))
    return node.type.endswith("comment")


class Normalizer:
    def __init__(self, language: Language, data: bytes) -> None:
        self.language = language
        self.data = data
        self._strings = set(language.strings.split())
        self._transparent = {"parenthesized_expression", *language.transparent.split()}
        self._optional = set(language.optional.split())

    def flatten(self, nodes: list[Node]) -> list[str]:
        flat: list[str] = []
        # A stack, since a long chain of calls nests deeper than Python may recurse.
        waiting: list[Node | str] = [*reversed(nodes)]
        while waiting:
            item = waiting.pop()
            if isinstance(item, str):
                flat.append(item)
            else:
                waiting += reversed(self._expand(item))
        return flat

    def _expand(self, node: Node) -> list[Node | str]:
        kind = node.type
        if not node.is_named:
            token = "".join(source_of(node).split())
            return [token] if token and kind not in _PUNCTUATION else []
        if kind == "empty_statement" and node.parent and node.parent.type == "for_statement":
            return [";"]
        if kind == "method_parameters" and not node.named_child_count:
            return []
        if kind in _LAYOUT or is_comment(node, self.language) or _is_jsx_filler(node):
            return []
        if kind in self._strings:
            return self._string(node)
        if self._is_dedented(node):
            return [textwrap.dedent(source_of(node).removeprefix('"""'))]
        if kind == "block_scalar":
            header, _, body = source_of(node).partition("\n")
            text = textwrap.dedent(body).rstrip()
            return [header.split()[0], *(text.split() if header.startswith(">") else [text])]
        if not node.child_count:
            return self._leaf(node)
        if self.language.grammar == "rust" and (inner := _inside_optional_rust_syntax(node)):
            return [inner]
        parts = self._parts(node)
        if kind in self._transparent or _is_needless_group(node):
            return parts
        return [f"<{_SYNONYMS.get(kind, kind)}", *parts, "/>"]

    def _is_dedented(self, node: Node) -> bool:
        """Whether it is a block of text that loses its margin, so that it may be indented anew."""
        if node.type == "multiline_string_literal":
            return self.data[node.end_byte :].lstrip().startswith((b".trimIndent", b".trimMargin"))
        return node.type in _TEXT_BLOCKS and self.data.startswith(b'"""\n', node.start_byte)

    def _leaf(self, node: Node) -> list[Node | str]:
        text = source_of(node)
        if node.type == "preproc_arg":
            return [token for token in _MACRO_TOKEN.findall(text) if not token.startswith("//")]
        if node.type in _PROSE or node.type == "keyword":  # Elixir's `do:` has the space after it.
            return [*text.split()]
        if node.type in _NUMBERS:
            return [_normal_number(text)]
        return [text] if text else []

    def _parts(self, node: Node) -> list[Node | str]:
        """The children, and any text between them that the grammar gives no node."""
        if node.type == "token_tree":
            return _macro_arguments(node)
        parts: list[Node | str] = []
        end = node.start_byte
        for child in node.children:
            parts += self._gap(end, child.start_byte)
            end = child.end_byte
            if child.type in _PUNCTUATION:
                parts += [child.type] if _punctuation_counts(child, node) else []
            elif f"{node.type}>{child.type}" not in self._optional:
                parts.append(_unquoted_key(child, node) or child)
        return parts + self._gap(end, node.end_byte)

    def _gap(self, start: int, end: int) -> list[Node | str]:
        words = self.data[start:end].decode(errors="replace").split()
        return [word for word in words if word not in ("\\", ";")]

    def _string(self, node: Node) -> list[Node | str]:
        """Strings that stand side by side are one, since a formatter may join them."""
        pieces = node.named_children if node.type == "concatenated_string" else [node]
        parts: list[Node | str] = ['"']
        for piece in pieces:
            for part in [] if is_comment(piece, self.language) else self._content(piece):
                if isinstance(part, str) and isinstance(parts[-1], str):
                    parts[-1] += part
                else:
                    parts.append(part)
        return parts

    def _content(self, node: Node) -> list[Node | str]:
        text, grammar = source_of(node), self.language.grammar
        opening = _OPENING_QUOTE.match(text) if node.type != "string_scalar" else None
        prefix, quote = opening.groups() if opening else ("", "")
        start, end = node.start_byte + len(prefix + quote), node.end_byte - len(quote)
        mark = "b" * ("b" in prefix.lower()) if grammar == "python" else prefix
        if "r" in prefix.lower() and "\\" in text:
            mark += "r"
        if grammar in _LITERAL_QUOTES and quote.startswith('"'):
            special = r"\\[^\"']" if grammar in ("toml", "yaml", "ruby") else r"\\[^\"']|[$`]"
            mark += quote if re.search(special, text) else ""
        parts: list[Node | str] = [f"\0{mark}\0"] if mark else []
        for child in node.named_children:
            if child.type in _INTERPOLATIONS:
                parts += [self._literal(start, child.start_byte), child]
                start = child.end_byte
        return [*parts, self._literal(start, end)]

    def _literal(self, start: int, end: int) -> str:
        text = self.data[start:end].decode(errors="replace")
        if self.language.grammar == "yaml":
            text = re.sub(r"\s*\n\s*", " ", text).replace("''", "'")
        if self.language.grammar == "rust":
            text = re.sub(r"\\\n\s*", "", text)
        return re.sub(r"""\\(["'`])|\\\\|\\x\w\w|\\u\w{4}""", lambda m: m[1] or m[0].lower(), text)


def _normal_number(text: str) -> str:
    """`1.50E+3` is `1.5e3`, `.5` is `0.5`, and `1_000` is `1000`."""
    text = text.lower().replace("_", "")
    if text.startswith("0x"):
        return text
    text = re.sub(r"(\.\d*?)0+(?!\d)", r"\1", text).replace("e+", "e")
    return f"0{text}" if text.startswith(".") else text


def _punctuation_counts(mark: Node, parent: Node) -> bool:
    """As in `for (;a;)`, Python's `x[a,]` and JavaScript's `[, a]`."""
    if mark.type == ";":
        return parent.type in ("for_clause", "for_statement") or parent.type.startswith("array_")
    if mark.type != ",":
        return False
    if parent.type == "subscript":
        return len(parent.children_by_field_name("subscript")) == 1
    before = mark.prev_sibling if parent.type in ("array", "array_pattern") else None
    return before is not None and before.type in ("[", ",")


def _is_needless_group(node: Node) -> bool:
    """`(a)`, which some grammars take for a tuple or a block."""
    return node.type in _GROUPS and node.child_count == 3 and node.children[0].type == "("


def _unquoted_key(child: Node, parent: Node) -> str | None:
    if child.type == "string" and child in map(parent.child_by_field_name, ("key", "name")):
        return source_of(child)[1:-1]
    return None


def _is_jsx_filler(node: Node) -> bool:
    """`{" "}`, which keeps a space at the end of a wrapped line, and `{/* a comment */}`."""
    return node.type == "jsx_expression" and all(
        child.type == "comment" or source_of(child) in ('" "', "' '")
        for child in node.named_children
    )


def _inside_optional_rust_syntax(node: Node) -> Node | None:
    """Whether `|a| { b }` has its braces, or `return` its semicolon, is up to the line's length."""
    if node.type not in ("block", "expression_statement"):
        return None
    inside = [child for child in node.named_children if not child.type.endswith("comment")]
    if len(inside) != 1:
        return None
    if node.type == "expression_statement":
        return inside[0] if inside[0].type in _JUMPS or node.children[-1].type != ";" else None
    parent = node.parent
    return inside[0] if parent and parent.type in ("closure_expression", "match_arm") else None


def _macro_arguments(node: Node) -> list[Node | str]:
    """Rust leaves these unparsed, so all punctuation counts but that which rustfmt adds."""
    tokens = [child for child in node.children if not child.type.endswith("comment")]
    if len(tokens) > 2 and tokens[-2].type == ",":
        del tokens[-2]
    before = node.prev_sibling
    is_body = before is not None and before.type in ("|", "||", "=>") and tokens[0].type == "{"
    if is_body and not any(token.type == ";" for token in tokens):
        tokens = tokens[1:-1]
    return [token if token.is_named else source_of(token) for token in tokens]
