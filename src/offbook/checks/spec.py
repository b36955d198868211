"""The keys that a check may have, and their values in one plain form."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from itertools import combinations_with_replacement
from typing import Any

import regex

from offbook import limits
from offbook.checks.judges.rubric.spec import read_rubric
from offbook.checks.keys import known_keys
from offbook.checks.language import LANGUAGES, SCRIPTS
from offbook.checks.lengths import UNITS
from offbook.checks.names import NAME_MACRO
from offbook.checks.phrases import find, tokens_of
from offbook.checks.rule import quote
from offbook.checks.values import (
    BadValueError,
    as_choice,
    as_count,
    as_flag,
    as_texts,
    refuse_unknown_keys,
    shown,
)
from offbook.patterns import BadPatternError, compile_pattern, search

GENERAL_KEYS = ("never_speaks_for_user", "stays_in_role", "no_leaks", "no_repeats")
_LARGEST_FIRST = ("paragraphs", "sentences", "words", "chars")
_SCRIPT_ALIASES = {"chinese": "han", "kanji": "han", "hanzi": "han", "korean": "hangul"}


def read_spec(spec: object, within: int | None = None) -> dict[str, Any]:
    """`spec` as plain JSON values. Raises BadValueError for a check that could mislead."""
    if not isinstance(spec, Mapping) or not spec:
        raise BadValueError(
            f"the check is {shown(spec or None)}. It needs at least one key and value, "
            "such as `mentions: [traveller]`."
        )
    keys = known_keys(spec)
    refuse_unknown_keys(spec, keys, "a check")
    plain = {str(key): keys[key].read(value, key) for key, value in spec.items()}
    _refuse_contradictions(plain)
    if within is not None:
        _refuse_what_the_window_hides(plain, within)
    return plain


def one_or_more(value: str | list[str]) -> tuple[str, ...]:
    """A key's phrases or patterns, whether it was given one or a list."""
    return (value,) if isinstance(value, str) else tuple(value)


def _texts(value: object, key: str) -> str | list[str]:
    texts = as_texts(value, key)
    if len(texts) > limits.CHECK_VALUES or max(map(len, texts)) > limits.PATTERN_CHARS:
        raise BadValueError(
            f"`{key}` is over the limit of {limits.CHECK_VALUES:,} items of "
            f"{limits.PATTERN_CHARS:,} characters. Make it shorter.",
            key,
        )
    return list(texts) if isinstance(value, list | tuple) else texts[0]


def _phrases(value: object, key: str) -> str | list[str]:
    phrases = _texts(value, key)
    if not all(map(tokens_of, one_or_more(phrases))):
        raise BadValueError(f"`{key}` has an item with nothing visible in it. Remove it.", key)
    return phrases


def _patterns(value: object, key: str) -> str | list[str]:
    sources = _texts(value, key)
    for place, source in enumerate(one_or_more(sources)):
        try:
            pattern = compile_pattern(NAME_MACRO.sub("name", source))
        except BadPatternError as error:
            raise BadValueError(
                f"the pattern {quote(source)} cannot be used: {error}. Put \\ before a bracket "
                "or * that is meant as text.",
                key,
                place,
            ) from error
        if "\b" in source:
            raise BadValueError(
                "in double quotes, YAML reads \\b as a backspace. Use single quotes.",
                key,
                place,
            )
        # Only an assertion can stop a pattern that matches nothing from matching everywhere.
        asserts = any(mark in source for mark in ("$", "(?", "\\Z", "\\z", "\\B"))
        if not asserts and _matches_empty_text(pattern):
            raise BadValueError(
                f"the pattern {quote(source)} matches every reply, even an empty one. "
                "Look for a stray | or a * that should be +.",
                key,
                place,
            )
    return sources


def _matches_empty_text(pattern: regex.Pattern[str]) -> bool:
    try:
        return search(pattern, "") is not None
    except TimeoutError:
        return False


def _answers(value: object, key: str) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        return {"any_of": list(one_or_more(_phrases(value, key)))}
    try:
        refuse_unknown_keys(value, ("any_of", "rivals", "about", "negated", "spoken"), "`answers`")
        if "any_of" not in value:
            raise BadValueError("`answers` needs `any_of`, the list of right answers. Add it.")
        plain: dict[str, Any] = {}
        for name, given in value.items():
            if name in ("negated", "spoken"):
                plain[name] = as_flag(given, name)
            elif name != "any_of" and given in ([], (), None):
                plain[name] = []
            else:
                plain[name] = list(one_or_more(_phrases(given, name)))
    except BadValueError as error:
        raise error.under(key) from None
    return plain


def _only(flag: bool, value: object, key: str) -> bool:
    if as_flag(value, key) != flag:
        raise BadValueError(
            f"`{key}` can only be {str(flag).lower()}. To leave this unchecked, remove the key.",
            key,
        )
    return flag


def _bullets(value: object, key: str) -> bool | int:
    try:
        return as_count(value, key, 0) if str(value).isdecimal() else as_flag(value, key)
    except BadValueError:
        raise BadValueError(
            f"`{key}` is {shown(value)}. Write true, false or a number of bullets.", key
        ) from None


def _json(value: object, key: str) -> bool | str:
    return "fenced" if str(value).strip().lower() == "fenced" else _only(True, value, key)


def _times(value: object, key: str) -> dict[str, Any]:
    readers = {"says": _phrases, "matches": _patterns} | dict.fromkeys(
        ("min", "max"), partial(as_count, least=0)
    )
    if not isinstance(value, Mapping):
        value = {}
    try:
        refuse_unknown_keys(value, readers, "`times`")
        plain: dict[str, Any] = {name: readers[name](each, name) for name, each in value.items()}
    except BadValueError as error:
        raise error.under(key) from None
    if ("says" in plain) == ("matches" in plain) or not (plain.get("min") or "max" in plain):
        raise BadValueError(
            "`times` needs one of `says` and `matches`, and a `min` or a `max`, as in "
            "`times: {says: skipper, min: 2}`.",
            key,
        )
    if plain.get("min", 0) > plain.get("max", math.inf):
        raise BadValueError("`min` is above `max`, so no reply could pass. Change one.", key)
    return plain


def _source(value: object, key: str) -> str:
    text = "\n".join(as_texts(value, key))
    if len(text) > limits.SOURCE_CHARS:
        raise BadValueError(
            f"`{key}` is over the limit of {limits.SOURCE_CHARS:,} characters. Quote only the "
            "passage that answers the question.",
            key,
        )
    return text


def _language(value: object, key: str) -> str:
    code = str(value).strip().lower().replace("_", "-").partition("-")[0]
    if code not in LANGUAGES:
        raise BadValueError(
            f"`{key}` is {shown(value)}. Write one of these codes, or check the `script` instead: "
            f"{', '.join(sorted(LANGUAGES))}.",
            key,
        )
    return code


def _script(value: object, key: str) -> str:
    return as_choice(_SCRIPT_ALIASES.get(str(value).lower(), value), key, SCRIPTS)


def _case(value: object, key: str) -> str:
    return as_choice(str(value).lower().removesuffix("case"), key, ("lower", "upper"))


READERS: dict[str, Callable[[object, str], object]] = {
    **dict.fromkeys(("mentions", "never_says", "starts_with", "ends_with"), _phrases),
    "answers": _answers,
    **dict.fromkeys(("matches", "never_matches"), _patterns),
    **{f"{end}_{unit}": partial(as_count, least=1) for unit in UNITS for end in ("max", "min")},
    "case": _case,
    "language": _language,
    "script": _script,
    "bullets": _bullets,
    **dict.fromkeys(("emoji", "actions", "quoted_speech", "code_block"), as_flag),
    "speaks": partial(_only, False),
    **dict.fromkeys((*GENERAL_KEYS, "consistent"), partial(_only, True)),
    "json": _json,
    "times": _times,
    "refuses": as_flag,
    "supported_by": _source,
    "rubric": read_rubric,
}

CHECK_KEYS = tuple(READERS)


def _refuse_contradictions(spec: dict[str, Any]) -> None:
    # Each paragraph holds a sentence, each sentence a word, and each word a character.
    nested = combinations_with_replacement(_LARGEST_FIRST, 2)
    for larger, smaller in (
        *nested,
        *(("full_sentences", unit) for unit in UNITS if unit != "paragraphs"),
    ):
        least, most = f"min_{larger}", f"max_{smaller}"
        if least in spec and most in spec and spec[least] > spec[most]:
            raise BadValueError(
                f"`{least}` is above `{most}`, so no reply could pass. Change one of them.", least
            )
    forbidden = one_or_more(spec.get("never_says", []))
    for key in ("mentions", "starts_with", "ends_with", "answers"):
        if key in spec and all(
            any(any(find(word, phrase)) for word in forbidden)
            for phrase in one_or_more(spec[key]["any_of"] if key == "answers" else spec[key])
        ):
            raise BadValueError(
                f"`never_says` forbids all that `{key}` asks for, so no reply could pass. "
                "Change one of them.",
                key,
            )


def _refuse_what_the_window_hides(spec: dict[str, Any], within: int) -> None:
    window = f"`within: {within}` reads only the first {within} words"
    for key in ("ends_with", "json"):
        if key in spec:
            raise BadValueError(f"`{key}` needs the whole reply, but {window}. Remove one.", key)
    for unit in ("paragraphs", "sentences", "full_sentences", "words"):
        if spec.get(f"max_{unit}", 0) >= within:
            raise BadValueError(
                f"{window}, so `max_{unit}` could never fail. Raise `within` above it.",
                f"max_{unit}",
            )
        if spec.get(f"min_{unit}", 0) > within:
            raise BadValueError(
                f"{window}, so `min_{unit}` could never pass. Raise `within`, or remove it.",
                f"min_{unit}",
            )
