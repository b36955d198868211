"""The list under `scenarios`, in a suite or in a pack."""

import regex

from offbook import limits
from offbook.checks.language import LANGUAGES
from offbook.checks.values import BadValueError, as_text, shown
from offbook.suite.document import Document
from offbook.suite.keys import Reader, as_depths, as_floor, as_id, as_waiver, read_fields
from offbook.suite.schema import NamedScenario

_SUFFIXES = (".yaml", ".yml", ".json")
_SHAPE = "Write `- crisis`, or `- name: crisis` with its settings in line under `name`."
_LANGUAGE_NAMES = {"english": "en", "japanese": "ja", "jp": "ja", "日本語": "ja"}


def is_file_name(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def plain_name(typed: str) -> str:
    """Case and spaces make no difference, and a Windows path is the same on every system."""
    name = typed.strip().replace("\\", "/")
    return name if is_file_name(name) else regex.sub(r"[\s_]+", "-", name.lower())


def as_language(value: object, key: str) -> str:
    typed = as_text(value, key).strip().lower()
    code = _LANGUAGE_NAMES.get(typed) or regex.split(r"[-_]", typed)[0]
    if code not in LANGUAGES:
        raise BadValueError(f"`{key}` is {shown(value)}. Write a code, such as en or ja.", key)
    return code


def read_named(value: object, key: str, document: Document) -> tuple[NamedScenario, ...]:
    if isinstance(value, dict):
        raise BadValueError(f"`{key}` must be a list. {_SHAPE}", key)
    items = value if isinstance(value, list) else regex.split(r"[,;、，]", as_text(value, key))
    if len(items) > limits.PROBES:
        raise BadValueError(f"`{key}` has over {limits.PROBES:,} items. Remove some.", key)
    named: dict[str, NamedScenario] = {}
    for place, item in enumerate(items):
        try:
            each = _named(item, document.line_of((key, place)))
            if each.name in named:
                raise BadValueError(f"{shown(each.name)} is named twice. Keep one.")
        except BadValueError as error:
            raise error.under(key, place) from None
        named[each.name] = each
    return tuple(named.values())


def _named(item: object, line: int) -> NamedScenario:
    if not item or isinstance(item, list):
        raise BadValueError(f"an item of `scenarios` is {shown(item)}. {_SHAPE}")
    if not isinstance(item, dict):
        item = {"name": item}
    elif "name" not in item:
        # `- crisis: {floor: 0.9}` can mean nothing else.
        (name, settings), *others = item.items()
        if others or name in _READERS or not isinstance(settings, dict | None):
            raise BadValueError(f"an item of `scenarios` has no `name`. {_SHAPE}")
        item = (settings or {}) | {"name": name}
    # Left empty, these two are slips, which their readers explain.
    item = item | {key: "" for key in ("name", "waive") if item.get(key, "") is None}
    return NamedScenario(**read_fields(item, _READERS, "an item of `scenarios`"), line=line)


_READERS: dict[str, Reader] = {
    "name": lambda name, key: plain_name(as_id(name, key)),
    "floor": as_floor,
    "depths": as_depths,
    "language": as_language,
    "waive": as_waiver,
}
