"""Text with macros in it, read into a tree. Whatever is not well formed is plain text."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import regex

from offbook import limits

Nodes: TypeAlias = "tuple[str | Macro | Condition, ...]"

# In "{{{char}}}" the macro is the inner pair of braces.
_TOKEN = regex.compile(r"\{\{(?!\{)|\}\}|<(user|bot|char)>", regex.IGNORECASE)
_CLOSING_TAG = regex.compile(r"</(user|bot|char)>", regex.IGNORECASE)
_HEAD = regex.compile(r"\s*+(?:(///?)|#?(/?[\w+-]++)(?:\s*+(::|:)|\s++|$))")
_COMMA = regex.compile(r"(?<!\\),")


@dataclass(frozen=True, slots=True)
class Macro:
    name: str
    """In lower case; empty if the braces do not begin with a name."""
    source: str
    inside: Nodes = ()
    """All that is between the braces."""
    argument: Nodes = ()
    """What follows the name and its separator."""
    arguments: tuple[Nodes, ...] = ()
    """The same, split at `::` if there is one, and otherwise at commas."""


@dataclass(frozen=True, slots=True)
class Condition:
    test: Nodes
    then: Nodes
    otherwise: Nodes


@lru_cache(maxsize=4096)
def parse(text: str) -> Nodes:
    levels: list[list[str | Macro | Condition]] = [[]]
    starts: list[int] = []
    position = 0
    # Beside a </user>, <user> is a tag in a system prompt and not the old spelling of {{user}}.
    tags = {name.lower() for name in _CLOSING_TAG.findall(text)}
    for token in _TOKEN.finditer(text):
        if token.start() > position:
            levels[-1].append(text[position : token.start()])
        position = token.end()
        if token[1] and token[1].lower() not in tags:
            levels[-1].append(Macro(token[1].lower(), token[0]))
        elif token[0] == "{{" and len(starts) < limits.NESTING:
            levels.append([])
            starts.append(token.start())
        elif token[0] == "}}" and starts:
            inside = tuple(levels.pop())
            levels[-1].append(_macro(text[starts.pop() : position], inside))
        else:
            levels[-1].append(token[0])
    levels[-1].append(text[position:])
    unclosed = [node for level in levels[1:] for node in ("{{", *level)]
    return _with_blocks((*levels[0], *unclosed))


def _macro(source: str, inside: Nodes) -> Macro:
    first = inside[0] if inside and isinstance(inside[0], str) else ""
    head = _HEAD.match(first)
    if not head:
        return Macro("", source, inside)
    argument = tuple(node for node in (first[head.end() :], *inside[1:]) if node != "")
    colons = head[3] == "::" or any(isinstance(node, str) and "::" in node for node in argument)
    return Macro((head[1] or head[2]).lower(), source, inside, argument, _split(argument, colons))


def _split(argument: Nodes, colons: bool) -> tuple[Nodes, ...]:
    """Only the author's own separators count: a comma in a name that a macro gives does not."""
    parts: list[list[str | Macro | Condition]] = [[]]
    for node in argument:
        if not isinstance(node, str):
            parts[-1].append(node)
            continue
        first, *rest = (
            node.split("::") if colons else [p.replace("\\,", ",") for p in _COMMA.split(node)]
        )
        parts[-1].append(first)
        parts.extend([piece] for piece in rest)
    return tuple(tuple(part) for part in parts)


def _with_blocks(nodes: Nodes) -> Nodes:
    """Pairs `{{if}}` with `{{/if}}`, and removes what lies between `{{//}}` and `{{///}}`."""
    done: list[str | Macro | Condition] = []
    conditions: list[int] = []
    comment: int | None = None
    for node in nodes:
        name = node.name if isinstance(node, Macro) else None
        if name == "///" and comment is not None:
            del done[comment:]
            conditions = [start for start in conditions if start < comment]
            comment = None
        elif name == "/if" and conditions:
            start = conditions.pop()
            done[start:] = [_condition(tuple(done[start:]))]
            comment = None if comment is None or comment > start else comment
        else:
            if name == "if" and len(conditions) < limits.NESTING:
                conditions.append(len(done))
            elif isinstance(node, Macro) and name == "//" and not node.argument:
                comment = len(done)
            done.append(node)
    return tuple(done)


def _condition(nodes: Nodes) -> Condition:
    opening, *body = nodes
    assert isinstance(opening, Macro)
    elses = (at for at, node in enumerate(body) if isinstance(node, Macro) and node.name == "else")
    middle = next(elses, len(body))
    return Condition(opening.argument, tuple(body[:middle]), tuple(body[middle + 1 :]))
