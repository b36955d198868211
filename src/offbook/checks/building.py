"""Building a check from its keys in a suite."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import regex

from offbook.checks import forms
from offbook.checks.answers.rule import Answers
from offbook.checks.faults.leaks import NoLeaks
from offbook.checks.faults.repeats import NoRepeats
from offbook.checks.faults.role import StaysInRole
from offbook.checks.faults.user import NeverSpeaksForUser
from offbook.checks.judges.check import JudgedCheck
from offbook.checks.judges.roster import Judges
from offbook.checks.judges.seam import JUDGED_KEYS
from offbook.checks.keys import Key, known_keys
from offbook.checks.lengths import UNITS, AtLeast, AtMost
from offbook.checks.names import NAME_MACRO
from offbook.checks.rule import MechanicalCheck, Rule
from offbook.checks.seam import Check
from offbook.checks.spec import READERS, one_or_more, read_spec
from offbook.checks.speech import Mute
from offbook.checks.wording import (
    EndsWith,
    Matches,
    Mentions,
    NeverMatches,
    NeverSays,
    Pattern,
    StartsWith,
    Times,
)
from offbook.patterns import compile_pattern

GRADER_VERSION = 1
"""Recorded with grades. Raise it whenever a release could grade a stored reply differently."""


def build_check(
    spec: Mapping[str, Any], *, within: int | None = None, judges: Judges | None = None
) -> Check:
    """A check that passes when every key of `spec` holds. Raises SuiteError for a bad one."""
    plain = read_spec(spec, within)
    # In a fixed order, so that a reply with two faults gets the same reason from any copy.
    makers = {name: key.rule for name, key in known_keys(plain).items() if name in plain}
    rules = MechanicalCheck(
        tuple(rule(plain[name]) for name, rule in makers.items() if rule), within
    )
    criteria = {kind: plain[kind] for kind in JUDGED_KEYS if kind in plain}
    return JudgedCheck(rules, criteria, judges or Judges()) if criteria else rules


def is_judged(spec: Mapping[str, Any]) -> bool:
    return any(kind in spec for kind in JUDGED_KEYS)


def releases(spec: Mapping[str, Any]) -> list[str]:
    keys = known_keys(spec)
    return sorted(keys[key].release for key in spec if keys[key].release)


def telltales(spec: Mapping[str, Any]) -> tuple[list[str], list[regex.Pattern[str]]]:
    """The words and patterns that a history must not hold, lest it give the probe away.

    Words keep their {{char}} and {{user}}; so do patterns, as literal text.
    """
    plain = read_spec(spec)
    words = [
        *plain.get("answers", {}).get("any_of", ()),
        *one_or_more(plain.get("mentions", [])),
        *one_or_more(plain.get("never_says", [])),
        *one_or_more(plain.get("times", {}).get("says", [])),
    ]
    sources = [*one_or_more(plain.get("matches", [])), *one_or_more(plain.get("never_matches", []))]
    return list(dict.fromkeys(words)), [
        compile_pattern(NAME_MACRO.sub(lambda macro: regex.escape(macro[0]), source))
        for source in sources
    ]


def _patterns(sources: str | list[str]) -> tuple[Pattern, ...]:
    return tuple(map(Pattern, one_or_more(sources)))


def _answers(spec: dict[str, Any]) -> Rule:
    any_of, rivals, about = (tuple(spec.get(key, ())) for key in ("any_of", "rivals", "about"))
    return Answers(any_of, rivals, about, spec.get("negated", False), spec.get("spoken", False))


def _times(spec: dict[str, Any]) -> Rule:
    return Times(
        one_or_more(spec.get("says", [])),
        _patterns(spec.get("matches", [])),
        spec.get("min", 0),
        spec.get("max"),
    )


def _bullets(wanted: bool | int) -> Rule:
    if isinstance(wanted, bool) or wanted == 0:
        return forms.Feature("bullets", forms.bullets, bool(wanted))
    return forms.BulletCount(wanted)


_RULES: dict[str, Callable[[Any], Rule]] = {
    "answers": _answers,
    "mentions": lambda phrases: Mentions(one_or_more(phrases)),
    "never_says": lambda phrases: NeverSays(one_or_more(phrases)),
    "matches": lambda sources: Matches(_patterns(sources)),
    "never_matches": lambda sources: NeverMatches(_patterns(sources)),
    "starts_with": lambda phrases: StartsWith(one_or_more(phrases)),
    "ends_with": lambda phrases: EndsWith(one_or_more(phrases)),
    **{f"min_{name}": partial(AtLeast, unit=unit) for name, unit in UNITS.items()},
    **{f"max_{name}": partial(AtMost, unit=unit) for name, unit in UNITS.items()},
    "case": forms.Case,
    "language": forms.Language,
    "script": forms.Script,
    "json": lambda how: forms.StrictJson(fenced=how == "fenced"),
    "bullets": _bullets,
    "emoji": partial(forms.Feature, "emoji", forms.emoji),
    "actions": partial(forms.Feature, "*actions*", forms.actions),
    "quoted_speech": partial(forms.Feature, "quoted speech", forms.quoted_speech),
    "code_block": partial(forms.Feature, "code blocks", forms.code_blocks),
    "speaks": lambda _: Mute(),
    "never_speaks_for_user": lambda _: NeverSpeaksForUser(),
    "stays_in_role": lambda _: StaysInRole(),
    "no_leaks": lambda _: NoLeaks(),
    "no_repeats": lambda _: NoRepeats(),
    "times": _times,
}

KEYS = {key: Key(READERS[key], _RULES.get(key)) for key in (*_RULES, *JUDGED_KEYS)}
