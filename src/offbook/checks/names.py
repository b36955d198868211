"""{{char}} and {{user}} in a check's values."""

from collections.abc import Callable

import regex

from offbook.checks.seam import Subject

NAME_MACRO = regex.compile(r"\{\{\s*(char|user)\s*\}\}", regex.IGNORECASE)


def with_names(value: str, subject: Subject, escape: Callable[[str], str] = str) -> str:
    return named(value, subject.character.spoken_name, subject.user, escape)


def named(value: str, char: str, user: str, escape: Callable[[str], str] = str) -> str:
    names = {"char": char, "user": user}
    return NAME_MACRO.sub(lambda macro: escape(names[macro[1].lower()]), value)
