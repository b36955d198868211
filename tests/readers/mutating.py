"""Seeded damage to a sample: to its values where it has a structure, else to its text or bytes."""

import json
import re
from copy import deepcopy
from functools import cache

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

_VALUES = (
    *(None, True, False, 0, -1, 1, 2, 0.5, -0.0, 1e308, 2**63, 10**400, float("nan"), float("inf")),
    *("", " ", "\n", "\0", "\ud800", "a\udfffb", "\x1b[2J", "²", "٣", "1" * 5_000, "é" * 300),
    *("..", "/", "a/\0", "{{", "/(/", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"),
    *([], {}, [None], [[]], [{}], [""], [1, "a"], {"": ""}, {"a": []}, {"\ud800": 1}),
)
PIECES = (
    *("{", "}", "[", "]", "(", ")", "<", ">", '"', "'", "`", "*", "_", "|", "\\", "#", "=", "-"),
    *(",", ";", ":", ": ", ".", "!", "?", "&", "%", "@@", "/", " ", "\t", "\n", "\r", "\r\n", "a"),
    *("\0", "\x0c", "\x85", "\xa0", "\u2028", "\ufeff", "\u0301", "²", "٣", "İ", "ß", "「", "。"),
    *("{{", "}}", "::", "```", "---\n", "- ", "? ", "<!--", "<div>", "</p>", "<think>", "[[", "1"),
    *("\\ud800", "\\u0000", "&#0;", "&#xD800;", "&#99999999999;", "9" * 400, "1" * 5_000, "1e999"),
)
_TYPED = (
    *("nan", ".inf", "inf", "~", "0x1F", "0o7", "1_0", "1e3", "1:30", "2026-02-30", "2026-01-01"),
    *("2026-01-01T10:00:00+01:00", "10:00:00", "!!binary aGk=", "!!set {a}", "!!omap [a: 1]"),
    *("!!pairs [a: 1]", "!a b", "!a [b]", "&a [*a]", "&a true", "*a", "{[a]: b}", "{{a: b}: c}"),
    *("{1: a}", "{~: a}", "{<<: {a: b}}", "[a: b]", "=", "|", ">-", "[]", "{}", "[[1]]", "{a = 1}"),
    *('""', '"\\ud800"', '"\\0"', '"\\u0000"', "true", "-1", "9" * 400, "1e999", "1,234", "²", "%"),
)
_VALUE = re.compile(r"(?:(?<=[:=-] )|(?<=[,\[]))[^\n,\]}]+|(?<=[:=] ).+|\b\d+|\w+(?=:| =)")


def mutated(data, random):
    structure = _structure(data)
    ways = [_with_odd_value, _with_odd_value, _with_odd_piece, _with_lines_moved]
    if structure and random.random() < 0.5:
        return _with_tree_changed(*structure, random)
    text = data.decode(errors="surrogateescape")
    for _ in range(random.choice((1, 1, 2, 4))):
        text = random.choice(ways)(text, random)
    return text.encode(errors="surrogateescape")


def with_bytes_damaged(data, random):
    damaged = bytearray(data)
    for _ in range(random.choice((1, 1, 2, 8))):
        at = random.randrange(len(damaged) + 1)
        damaged[at : at + 1] = random.choice((b"\0", b"\xff", b"\x01", random.randbytes(1)))
    return bytes(damaged[: random.randrange(len(damaged))] if random.random() < 0.1 else damaged)


@cache
def _structure(data):
    """Its documents, and what follows them. JSON is also YAML, so each is written back as JSON."""
    text = data.decode("utf-8-sig", "replace")
    front = re.fullmatch(r"(---\n)(.*?\n)(---\n.*)", text, re.DOTALL)
    before, text, after = front.groups() if front else ("", text, "")
    try:
        return before, [json.loads(line) for line in text.splitlines()], after
    except ValueError:
        try:
            document = YAML(typ="safe").load(text)
        except YAMLError:
            return None
    return (before, [document], after) if isinstance(document, dict | list) else None


def _places(holder):
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])


def _with_tree_changed(before, documents, after, random):
    documents = deepcopy(documents)
    for _ in range(random.choice((1, 1, 1, 2, 3))):
        if not (places := list(_places(documents))):
            break
        (holder, key), (other, other_key) = random.choice(places), random.choice(places)
        match random.randrange(8):
            case 0:
                del holder[key]
            case 1:
                holder[key] = [holder[key]] * random.choice((1, 2))
            case 2:
                holder[key] = deepcopy(other[other_key])
            case 3 if isinstance(holder, dict):
                holder[str(other_key)] = deepcopy(other[other_key])
            case 4 if isinstance(holder[key], str):
                holder[key] = _with_odd_piece(holder[key], random)
            case _:
                holder[key] = deepcopy(random.choice(_VALUES))
    lines = "".join(f"{json.dumps(each, default=str)}\n" for each in documents)
    return f"{before}{lines}{after}".encode()


def _with_odd_value(text, random):
    spans = [found.span() for found in _VALUE.finditer(text)]
    start, end = random.choice(spans or [(0, 0)])
    return text[:start] + random.choice(_TYPED) + text[end:]


def _with_odd_piece(text, random):
    at = random.randrange(len(text) + 1)
    piece = random.choice(PIECES) * random.choice((1, 1, 1, 2, 3))
    return text[:at] + piece + text[at + random.choice((0, 0, 1, 5)) :]


def _with_lines_moved(text, random):
    lines = text.split("\n")
    at = random.randrange(len(lines))
    line = lines[at]
    lines[at : at + 1] = random.choice(
        ([], [line, line], [f"  {line}"], [line.lstrip()], [random.choice(lines), line])
    )
    return "\n".join(lines)
