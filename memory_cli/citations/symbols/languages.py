"""A row for each language: its grammar, what defines a name in it, and what is only layout.

Nodes are named by their types in the grammar. `type=a/b` says that a node of that type defines the
name found by going to its field or child `a`, then to `b`. A bare `type` is short for `type=name`.
Of `a|b`, the first that finds a name counts.
"""

import posixpath
import re
from typing import NamedTuple


class Language(NamedTuple):
    # The module of the grammar, without `tree_sitter_`, and its function if not `language`.
    grammar: str
    suffixes: str
    # Functions and methods. The variables inside them are local.
    functions: str = ""
    # Types, modules and keys.
    containers: str = ""
    variables: str = ""
    members: str = ""
    # Members that a constructor defines. `tree.py` tells them from its other variables.
    properties: str = ""
    # These lend their name to what is inside, and define nothing.
    scopes: str = ""
    # Elements of a list, which are named by their position.
    items: str = ""
    # Parents that belong to the definition, and siblings before it that do.
    wrappers: str = ""
    attributes: str = ""
    # Text in quotes, whose kind does not count.
    strings: str = ""
    # Nodes that a formatter adds and removes around the same content.
    transparent: str = ""
    # Tokens that say nothing in their parent, as `parent>token`.
    optional: str = ""


_SCRIPT = Language(
    "javascript",
    "js jsx mjs cjs",
    functions="function_declaration generator_function_declaration function_signature "
    "method_definition method_signature abstract_method_signature "
    "arrow_function=- function_expression=-",
    containers="class_declaration abstract_class_declaration interface_declaration "
    "enum_declaration type_alias_declaration internal_module module",
    variables="variable_declarator assignment_expression=left",
    members="public_field_definition field_definition=property property_signature pair=key "
    "enum_assignment enum_body>property_identifier=.",
    properties="required_parameter=pattern optional_parameter=pattern",
    wrappers="export_statement lexical_declaration variable_declaration ambient_declaration",
    attributes="decorator",
    strings="string template_string",
    transparent="arguments formal_parameters required_parameter parenthesized_type union_type",
    optional="union_type>|",
)
_C = Language(
    "c",
    "c",
    functions="function_definition=declarator preproc_function_def",
    containers="struct_specifier union_specifier enum_specifier class_specifier preproc_def "
    "type_definition=declarator alias_declaration namespace_definition concept_definition",
    variables="init_declarator=declarator",
    members="field_declaration=declarator enumerator declaration>identifier=. "
    "declaration>function_declarator=. declaration>pointer_declarator=. "
    "declaration>array_declarator=.",
    wrappers="template_declaration declaration",
    strings="string_literal concatenated_string",
)

LANGUAGES = (
    Language(
        "python",
        "py pyi pyw",
        functions="function_definition",
        containers="class_definition type_alias_statement=left",
        variables="assignment=left",
        properties="assignment=left/attribute",
        wrappers="decorated_definition",
        strings="string concatenated_string",
        transparent="argument_list",
    ),
    _SCRIPT,
    _SCRIPT._replace(grammar="typescript.language_typescript", suffixes="ts mts cts"),
    _SCRIPT._replace(grammar="typescript.language_tsx", suffixes="tsx"),
    Language(
        "go",
        "go",
        functions="function_declaration func_literal=- "
        "method_declaration=receiver/parameter_declaration/type+name",
        containers="type_spec type_alias",
        variables="const_spec var_spec",
        members="field_declaration=name|type method_elem",
        transparent="parenthesized_type statement_list",
    ),
    Language(
        "rust",
        "rs",
        functions="function_item function_signature_item macro_definition",
        containers="struct_item enum_item union_item trait_item type_item mod_item const_item "
        "static_item associated_type",
        members="field_declaration enum_variant",
        scopes="impl_item=type",
        attributes="attribute_item",
        strings="string_literal",
        transparent="token_tree",
    ),
    Language(
        "java",
        "java",
        functions="method_declaration constructor_declaration",
        containers="class_declaration interface_declaration enum_declaration record_declaration "
        "annotation_type_declaration",
        variables="variable_declarator",
        members="enum_constant formal_parameter",
        wrappers="field_declaration constant_declaration",
        transparent="inferred_parameters enum_body_declarations",
    ),
    Language(
        "kotlin",
        "kt kts",
        functions="function_declaration",
        containers="class_declaration object_declaration type_alias=type",
        variables="property_declaration=variable_declaration/identifier",
        members="enum_entry=identifier class_parameter=identifier",
    ),
    Language(
        "swift",
        "swift",
        functions="function_declaration protocol_function_declaration init_declaration",
        containers="class_declaration protocol_declaration typealias_declaration",
        variables="property_declaration",
        members="enum_entry protocol_property_declaration=name/bound_identifier",
    ),
    _C,
    _C._replace(grammar="cpp", suffixes="h cc cpp cxx hh hpp hxx"),
    Language(
        "c_sharp",
        "cs",
        functions="method_declaration constructor_declaration local_function_statement",
        containers="class_declaration struct_declaration interface_declaration enum_declaration "
        "record_declaration delegate_declaration namespace_declaration",
        variables="variable_declarator",
        members="property_declaration enum_member_declaration parameter",
        wrappers="variable_declaration field_declaration event_field_declaration",
        # The grammar leaves it outside the `#region` that it starts.
        optional="declaration_list># block>#",
    ),
    Language(
        "ruby",
        "rb rake gemspec Rakefile Gemfile",
        functions="method singleton_method",
        containers="class module",
        variables="assignment=left",
        # Calls such as `attr_reader :size`, which `tree.py` tells from other calls.
        members="call=arguments/simple_symbol|arguments/pair/key|arguments/string",
        strings="string",
        transparent="block_body body_statement",
        optional="block>{ block>} do_block>do do_block>end then>then "
        "string_array>%w( symbol_array>%i(",
    ),
    Language(
        "php.language_php",
        "php",
        functions="function_definition method_declaration",
        containers="class_declaration interface_declaration trait_declaration enum_declaration",
        variables="const_element",
        members="property_element enum_case",
        properties="property_promotion_parameter",
        wrappers="const_declaration property_declaration",
        strings="string encapsed_string",
        transparent="arguments",
        optional="array_creation_expression>array array_creation_expression>[ "
        "array_creation_expression>]",
    ),
    Language(
        "lua",
        "lua",
        functions="function_declaration function_definition=-",
        variables="assignment_statement=variable_list/name",
        members="field",
        wrappers="variable_declaration",
        strings="string",
    ),
    # Its definitions are calls of macros, which `tree.py` tells from other calls.
    Language("elixir", "ex exs", containers="call=arguments/0", variables="unary_operator=operand"),
    Language(
        "bash",
        "sh bash",
        functions="function_definition",
        variables="variable_assignment",
        wrappers="declaration_command",
        strings="string raw_string",
        optional="function_definition>function command_substitution>` command_substitution>$(",
    ),
    Language(
        "json",
        "json jsonc .babelrc .eslintrc .swcrc",
        containers="pair=key",
        items="array>object",
        strings="string",
    ),
    Language(
        "yaml",
        "yml yaml",
        containers="block_mapping_pair=key flow_pair=key",
        items="block_sequence_item flow_sequence>flow_node",
        strings="string_scalar single_quote_scalar double_quote_scalar",
        transparent="block_node flow_node plain_scalar block_sequence_item",
        optional="flow_mapping>{ flow_mapping>} flow_sequence>[ flow_sequence>] "
        "block_sequence_item>-",
    ),
    Language(
        "toml",
        "toml",
        containers="table=0 table_array_element=0 pair=0",
        items="array>inline_table",
        strings="string",
    ),
)
_MAKEFILE = re.compile(r"(?:^|/)(?:Makefile(?:\.\w+)?|(?:GNU)?makefile)$")
_SHEBANG = re.compile(
    r"#!.*\b(?:(?P<py>python|uv run)|(?P<rb>ruby)|(?P<js>node)|(?P<sh>(?:ba)?sh\b))"
)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes.split()}


def suffix_of(path: str) -> str:
    return posixpath.splitext(path)[1].lower().removeprefix(".")


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(suffix_of(path) or posixpath.basename(path))


def language_of_script(path: str, text: str) -> Language | None:
    """By the first line of a file with no extension."""
    found = None if suffix_of(path) else _SHEBANG.match(text)
    return _BY_SUFFIX[found.lastgroup] if found and found.lastgroup else None


def is_makefile(path: str) -> bool:
    return suffix_of(path) == "mk" or (not language_of(path) and bool(_MAKEFILE.search(path)))


def is_markdown(path: str) -> bool:
    return suffix_of(path) in ("md", "markdown", "mdx", "mdc")


def nests_by_indentation(path: str) -> bool:
    return suffix_of(path) in ("py", "pyi", "pyw", "yml", "yaml")
