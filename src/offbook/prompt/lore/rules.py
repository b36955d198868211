"""A lorebook entry as one app reads it, from its fields, its extensions and its decorators."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeVar, cast

from offbook.character.schema import LoreEntry
from offbook.models.seam import Role
from offbook.prompt.lore.decorators import VALUES, split_decorators
from offbook.prompt.lore.keys import Key, read_key

Place = Literal[
    "before_char",
    "after_desc",
    "personality",
    "scenario",
    "after_char",
    "before_examples",
    "after_examples",
    "in_chat",
]
Logic = Literal["any", "not_all", "none", "all"]

# By SillyTavern's numbers. Places 2 and 3 are the author's note, which is in the chat too.
_PLACES: tuple[Place, ...] = (
    *("before_char", "after_char", "in_chat", "in_chat", "in_chat"),
    *("before_examples", "after_examples"),
)
_AUTHORS_NOTE = (2, 3)
_LOGICS: tuple[Logic, ...] = ("any", "not_all", "none", "all")
_ROLES: tuple[Role, ...] = ("system", "user", "assistant")
_DEFAULT_DEPTH = 4

_SILLYTAVERN_DECORATORS = ("activate", "dont_activate")
# SillyTavern sets use_regex on all that it exports, yet means only /slashed/ keys as patterns.
_SILLYTAVERN_MARKS = ("selectiveLogic", "display_index", "exclude_recursion", "useProbability")

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Rule:
    number: int
    """The entry's position in the lorebook."""
    content: str
    order: float
    priority: float

    always: bool
    keys: frozenset[Key]
    conditions: tuple[tuple[Logic, frozenset[Key]], ...]
    scan_depth: int
    probability: float
    groups: tuple[str, ...]
    group_weight: float
    wins_group: bool

    found_by_recursion: bool
    only_by_recursion: bool
    starts_recursion: bool

    sticky: float
    """Messages for which it stays once triggered; likewise `cooldown`, for which it cannot."""
    cooldown: float
    after_messages: float
    after_replies: int
    every_replies: int
    greeting: int | None

    place: Place
    depth: int
    role: Role
    spare: bool
    """Whether it is left out of any prompt that overflows."""

    def matches(self, found: frozenset[Key]) -> bool:
        return self.always or (
            not self.keys.isdisjoint(found)
            and all(_holds(logic, keys, found) for logic, keys in self.conditions)
        )


def _holds(logic: Logic, keys: frozenset[Key], found: frozenset[Key]) -> bool:
    if logic in ("any", "none"):
        return keys.isdisjoint(found) == (logic == "none")
    return keys.issubset(found) == (logic == "all")


def read_rule(
    number: int,
    entry: LoreEntry,
    *,
    sillytavern: bool,
    scan_depth: int,
    expand: Callable[[str], str],
) -> Rule | None:
    """None for an entry that can never enter a prompt."""
    decorators, content = split_decorators(
        entry.content, _SILLYTAVERN_DECORATORS if sillytavern else VALUES
    )
    if not entry.enabled or ("dont_activate" in decorators and "activate" not in decorators):
        return None
    extra = entry.extensions
    exported = sillytavern or any(mark in extra for mark in _SILLYTAVERN_MARKS)
    case_sensitive = extra.get("case_sensitive") or (not sillytavern and entry.case_sensitive)

    def read_keys(texts: Iterable[str]) -> frozenset[Key]:
        return frozenset(
            read_key(
                key,
                case_sensitive=bool(case_sensitive),
                whole_words=extra.get("match_whole_words") is not False,
                use_regex=bool(entry.use_regex) and not exported,
            )
            for text in texts
            if (key := expand(text).strip())
        )

    conditions: list[tuple[Logic, frozenset[Key]]] = [
        (
            _choice(extra, "selectiveLogic", _LOGICS) or "any",
            read_keys(entry.secondary_keys if entry.selective else ()),
        ),
        ("any", read_keys(decorators.get("additional_keys", "").split(","))),
        ("none", read_keys(decorators.get("exclude_keys", "").split(","))),
    ]
    by_chance = extra.get("useProbability") is not False and "activate" not in decorators
    groups = extra["group"].split(",") if isinstance(extra.get("group"), str) else []
    return Rule(
        number=number,
        content=content,
        order=entry.insertion_order,
        priority=entry.insertion_order if sillytavern or entry.priority is None else entry.priority,
        always=entry.constant or "activate" in decorators,
        keys=read_keys(entry.keys),
        conditions=tuple((logic, keys) for logic, keys in conditions if keys),
        scan_depth=int(decorators.get("scan_depth") or _number(extra, "scan_depth", scan_depth)),
        probability=_number(extra, "probability", 100) / 100 if by_chance else 1,
        groups=tuple(group.strip() for group in groups if group.strip()),
        group_weight=_number(extra, "group_weight", 100),
        wins_group=bool(extra.get("group_override")),
        found_by_recursion=not extra.get("exclude_recursion"),
        only_by_recursion=bool(extra.get("delay_until_recursion")),
        starts_recursion=not extra.get("prevent_recursion"),
        sticky=math.inf if "keep_activate_after_match" in decorators else _number(extra, "sticky"),
        cooldown=(
            math.inf if "dont_activate_after_match" in decorators else _number(extra, "cooldown")
        ),
        after_messages=_number(extra, "delay"),
        after_replies=int(decorators.get("activate_only_after", 0)),
        every_replies=int(decorators.get("activate_only_every", 1)),
        greeting=int(decorators["is_greeting"]) if "is_greeting" in decorators else None,
        place=_place(entry, decorators),
        depth=max(0, int(decorators.get("depth") or _depth(extra))),
        role=cast(Role, decorators.get("role") or _choice(extra, "role", _ROLES) or "system"),
        spare="ignore_on_max_context" in decorators,
    )


def _place(entry: LoreEntry, decorators: Mapping[str, str]) -> Place:
    if position := decorators.get("position"):
        return "before_char" if position == "before_desc" else cast(Place, position)
    if "depth" in decorators:
        return "in_chat"
    return _choice(entry.extensions, "position", _PLACES) or (
        "before_char" if entry.position == "before_char" else "after_char"
    )


def _depth(extra: Mapping[str, object]) -> float:
    if extra.get("position") in _AUTHORS_NOTE:
        return _DEFAULT_DEPTH
    return _number(extra, "depth", _DEFAULT_DEPTH)


def _number(extra: Mapping[str, object], name: str, default: float = 0) -> float:
    """Extensions are free-form, so a value of the wrong kind counts as absent."""
    value = extra.get(name)
    usable = isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 1e9
    return cast(float, value) if usable else default


def _choice(extra: Mapping[str, object], name: str, choices: tuple[_T, ...]) -> _T | None:
    index = int(_number(extra, name, len(choices)))
    return choices[index] if index < len(choices) else None
