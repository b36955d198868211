"""V3 decorators: the `@@name value` lines of a lorebook entry."""

from collections.abc import Collection

import regex

_LINE = regex.compile(r"^[ \t]*+@@(@?)([A-Za-z_]++)(?:[ \t]++([^\r\n]*+))?\r?(?:\n|\Z)", regex.M)

_ANY = ".*"
_COUNT = "[0-9]{1,9}"
VALUES = {
    "activate": _ANY,
    "dont_activate": _ANY,
    "activate_only_after": _COUNT,
    "activate_only_every": "[1-9][0-9]{0,8}",
    "keep_activate_after_match": _ANY,
    "dont_activate_after_match": _ANY,
    "additional_keys": ".+",
    "exclude_keys": ".+",
    "scan_depth": _COUNT,
    "is_greeting": _COUNT,
    "ignore_on_max_context": _ANY,
    "depth": f"-?{_COUNT}",
    "role": "system|user|assistant",
    "position": "before_desc|after_desc|personality|scenario",
}
"""The decorators that Offbook knows, each with the values that it takes."""


def split_decorators(content: str, known: Collection[str]) -> tuple[dict[str, str], str]:
    """The decorators that apply, and the content without any.

    A `@@@` line applies only if the lines before it, back to a `@@` line, did not.
    """
    if "@@" not in content:
        return {}, content
    decorators: dict[str, str] = {}
    settled = True
    for is_fallback, name, value in _LINE.findall(content):
        if is_fallback and settled:
            continue
        settled = name in known and bool(regex.fullmatch(VALUES[name], value.strip()))
        if settled:
            decorators.setdefault(name, value.strip())
    return decorators, _LINE.sub("", content)
