"""What counts as a definition in each language, in its tree-sitter grammar's terms."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import tree_sitter_bash
import tree_sitter_glsl
import tree_sitter_python
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser


@dataclass(frozen=True, slots=True)
class Definition:
    name: str
    node: Node
    """The function or class itself, within whatever exports, decorates or names it."""
    has_members: bool = False


@dataclass(frozen=True, slots=True)
class Grammar:
    language: Callable[[], object]
    definition: Callable[[Node], Definition | None]

    def parse(self, code: bytes) -> Node:
        return Parser(_loaded(self.language)).parse(code).root_node


_BRANCHES = frozenset(
    {
        *("if_statement", "elif_clause", "if_clause", "conditional_expression"),
        *("for_statement", "for_in_statement", "for_in_clause", "c_style_for_statement"),
        *("while_statement", "do_statement", "except_clause", "catch_clause"),
        *("case_clause", "case_item", "switch_case", "ternary_expression"),
        *("boolean_operator", "&&", "||", "??"),
    }
)
_SCRIPT_VALUES = ("arrow_function", "function_expression", "generator_function")
_SCRIPT_LEAVES = (
    *("function_declaration", "generator_function_declaration", "function_signature"),
    *("method_definition", "method_signature", "abstract_method_signature"),
    *("interface_declaration", "type_alias_declaration", "enum_declaration"),
)
_SCRIPT_HOLDERS = ("class", "class_declaration", "abstract_class_declaration", "internal_module")
_SCRIPT_WRAPPERS = (
    *("export_statement", "expression_statement", "ambient_declaration"),
    *("lexical_declaration", "variable_declaration"),
)
_SCRIPT_BINDINGS = {
    "variable_declarator": ("name", "value"),
    "public_field_definition": ("name", "value"),
    "assignment_expression": ("left", "right"),
    "pair": ("key", "value"),
}


def complexity_of(function: Node) -> int:
    """McCabe's: one, and one more for each branch, loop, handler and short circuit."""
    branches, waiting = 0, [function]
    while waiting:
        node = waiting.pop()
        # GLSL calls each case a statement, and Bash the whole switch.
        is_case = node.type == "case_statement" and node.children[-1].type != "esac"
        branches += is_case or node.type in _BRANCHES
        waiting += node.children
    return 1 + branches


@cache
def _loaded(language: Callable[[], object]) -> Language:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # GLSL's binding.
        return Language(language())


def _field(node: Node, name: str) -> str:
    found = node.child_by_field_name(name)
    return (found.text or b"").decode(errors="replace") if found else ""


def _python(node: Node) -> Definition | None:
    if node.type == "decorated_definition":
        node = node.child_by_field_name("definition") or node
    if node.type in ("function_definition", "class_definition"):
        return Definition(_field(node, "name"), node, node.type == "class_definition")
    return None


def _bash(node: Node) -> Definition | None:
    if node.type == "redirected_statement":
        node = node.child_by_field_name("body") or node
    return Definition(_field(node, "name"), node) if node.type == "function_definition" else None


def _glsl(node: Node) -> Definition | None:
    if node.type == "function_definition" and (head := node.child_by_field_name("declarator")):
        return Definition(_field(head, "declarator"), node)
    if node.type == "struct_specifier" and node.child_by_field_name("body"):
        return Definition(_field(node, "name"), node)
    return None


def _script(node: Node) -> Definition | None:
    name = ""
    while node.type in _SCRIPT_WRAPPERS:
        inner = [each for each in node.named_children if each.type not in ("decorator", "comment")]
        if len(inner) != 1:
            return None
        name, node = "default" if node.type == "export_statement" else "", inner[0]
    if fields := _SCRIPT_BINDINGS.get(node.type):
        name = _field(node, fields[0]).strip("'\"").replace(".prototype.", ".")
        name = name.removeprefix("module.").removeprefix("exports.")
        node = _bound(node.child_by_field_name(fields[1]) or node, name)
    if name in ("", "default", "exports"):
        name = _field(node, "name").strip("'\"") or name
    if node.type in (*_SCRIPT_VALUES, *_SCRIPT_LEAVES):
        return Definition(name, node)
    holds = node.type in _SCRIPT_HOLDERS or (node.type == "object" and _has_methods(node))
    return Definition(name, node, has_members=True) if holds else None


def _bound(value: Node, name: str) -> Node:
    """The function in `Button = memo(() => …)`, but not the one in `sizes = xs.map(x => …)`."""
    arguments = value.child_by_field_name("arguments")
    for argument in arguments.named_children[:1] if arguments else ():
        body = argument.child_by_field_name("body") if argument.type in _SCRIPT_VALUES else None
        if body and (body.type == "statement_block" or name[:1].isupper()):
            return argument
    return value


def _has_methods(node: Node) -> bool:
    members = (each.child_by_field_name("value") or each for each in node.named_children)
    return any(each.type in ("method_definition", *_SCRIPT_VALUES) for each in members)


_TSX = Grammar(tree_sitter_typescript.language_tsx, _script)
GRAMMARS = {
    "python": Grammar(tree_sitter_python.language, _python),
    "typescript": Grammar(tree_sitter_typescript.language_typescript, _script),
    "tsx": _TSX,
    "javascript": _TSX,  # Which may hold JSX, and never TypeScript's <Type>value casts.
    "bash": Grammar(tree_sitter_bash.language, _bash),
    "glsl": Grammar(tree_sitter_glsl.language, _glsl),
}
