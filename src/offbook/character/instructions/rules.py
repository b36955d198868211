"""Crisp rules: those whose breach can be seen without a judge."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from offbook.character.instructions.lexicon import groups_of, pattern, table
from offbook.character.instructions.numbers import whole_number
from offbook.character.instructions.people import Marked, subject_at
from offbook.text import Span


@dataclass(frozen=True, slots=True)
class Rule:
    form: str
    """A key of `[forms]` in rules.toml, or `status_block`."""
    span: Span
    phrases: tuple[str, ...] = ()
    number: int = 0
    unit: str = ""
    """`words`, `sentences`, `paragraphs` or `chars`."""
    condition: str = ""
    """As the card words it, without its "if"."""
    hedged: bool = False

    @property
    def meaning(self) -> tuple[str, str, str]:
        """The same for two wordings of one rule."""
        said = "|".join(sorted(self.phrases)).casefold()
        return self.form, f"{self.condition}{self.hedged}", f"{said}{self.number}{self.unit}"


_UNITS = {
    "chars": "character|字",
    "sentences": "sentence|文|句",
    "paragraphs": "paragraph",
    "words": "word|語",
}
# These forms ask for something, so "never" before one of them turns it round.
_POSITIVE = {
    *("address", "starts_with", "starts_with_letter", "ends_with", "ends_with_question"),
    *("mentions", "exactly", "language", "lower_case", "upper_case", "emoji", "bullets", "json"),
    *("code_block", "actions", "quoted_speech", "third_person", "at_least", "fixed_reply"),
}
_FORBIDDEN = r"""(?:<never>|<never_cjk>|\b(?:no|hates?|dislikes?)\s)(?:(?!\b(?:and|but|always
        |instead)\b)[^,;，、])*$"""
_ORDERED = r"""<start>(?:<imperative>|no)\b | \b(?:must|should|shall)\b | <S>\s+will\s+(?:not
        |never|always|only)\b
    | <P>\s+(?:<replies>|goal|task|job\s+is\s+to) | こと。?$ | ください | ないで | ^(?:请|记住)
        | 必须 | 需要 | 不要 | 禁止"""
_ABSOLUTE = r"""\b(?:never|always|must|only|do\s+not|don['’]t|will\s+not|under\s+no|every)\b|必ず
        |絶対|必须|不要|禁止"""
# The length of something other than a reply: a password, or the cast.
_OTHER_LENGTH = r"""\b(?!<replies>|max|min|limit|total|length|count)\w+\s+of\s+
      (?:<at_most>|at\s+least)
    | \b(?:[1-7]|two|three|four|five)\s+characters"""
_BREAK = re.compile(r";|\b(?:and|but) (?:\S+ )?(?:never|always)")
_EVERY_TURN = r"(?:<S>\s+)?<speak>(?:\s+(?:to\s+)?(?:<U>|questions))?\s*"
_STATUS = r"\b(?:status|info|stats?|board|panel|tracker)\b|ステータス|状态"
_ALWAYS = r"\b(?:always|every|each|end\s+of)\b|毎回|必ず|每次"
_TEMPLATE_KEY = re.compile(r"^[\s*\[-]*([^\W\d][\w ]{0,24}?)\**[:：]", re.MULTILINE)


def rules_in(marked: Marked) -> list[Rule]:
    if marked.statement.mode != "told" or marked.owner != "self":
        return []
    condition, start, end = _condition(marked)
    text = marked.text[start:end]
    hedges = list(pattern(table("rules")["when"]["hedge"]).finditer(_outside_quotes(text)))
    rules: dict[tuple[str, tuple[str, ...], str], Rule] = {}
    for form, found in _matches(text, conditional=bool(condition)):
        # In "often rude, but never swears" the hedge does not reach the rule.
        hedged = any(not _BREAK.search(text, hedge.start(), found.end()) for hedge in hedges)
        if rule := _rule(marked, form, found, start):
            span = (marked.statement.start, marked.statement.end) if condition else rule.span
            rule = replace(rule, span=span, condition=condition, hedged=hedged)
            rules.setdefault((rule.form, rule.phrases, rule.unit), rule)
    return sorted([*rules.values(), *_status_block(marked)], key=lambda rule: rule.span)


@lru_cache(maxsize=16)
def is_order(text: str) -> bool:
    """Whether marked `text` tells the model what to do, rather than what is so."""
    return bool(pattern(_ORDERED).search(text))


def is_absolute(text: str) -> bool:
    """Whether an order leaves no room for degree, even if only a judge could check it."""
    return bool(pattern(_ABSOLUTE).search(text))


def _outside_quotes(text: str) -> str:
    return pattern("<quoted>").sub(lambda quoted: "_" * len(quoted[0]), text)


def _condition(marked: Marked) -> tuple[str, int, int]:
    """The statement's condition, if it has one, and where the rest of it lies."""
    text = marked.text
    found = pattern(table("rules")["when"]["condition"]).search(text)
    if not found or not found.lastgroup or _outside_quotes(text)[found.start()] == "_":
        return "", 0, len(text)
    span = found.span(found.lastgroup)
    always_met = pattern(_EVERY_TURN).fullmatch(text, *span)
    condition = "" if always_met else marked.statement.text[slice(*span)]
    rest = re.sub(r"^[\s,;，、]+(?:then\s+)?", "", text[found.end() :])
    if found.start() > len(rest):
        return condition, 0, found.start()
    return condition, len(text) - len(rest), len(text)


def _matches(text: str, *, conditional: bool) -> list[tuple[str, re.Match[str]]]:
    matches = [
        (form, found)
        for form, sources in table("rules")["forms"].items()
        for source in sources
        for found in pattern(source).finditer(text)
        if _is_laid_down(form, found)
    ]
    if conditional and not matches:
        said = pattern(table("rules")["when"]["says"]).finditer(text)
        matches = [("mentions", found) for found in said if _is_laid_down("mentions", found)]
    return matches


def _is_laid_down(form: str, found: re.Match[str]) -> bool:
    text = found.string
    if form in _POSITIVE and not pattern("<never>").match(text, found.start()):
        reach = found.start() if found.re.groupindex else found.end()
        if pattern(_FORBIDDEN).search(text, max(0, found.start() - 60), reach):
            return False
    if "unit" in found.re.groupindex and pattern(_OTHER_LENGTH).search(found[0]):
        return False
    return subject_at(text, found.start()) != "person"


def _rule(marked: Marked, form: str, found: re.Match[str], offset: int) -> Rule | None:
    start = marked.statement.start + offset
    rule = Rule(form, (start + found.start(), start + found.end()))
    groups = {name: said for name, said in found.groupdict().items() if said}
    if "unit" in groups:
        unit = next(
            unit for unit, said in _UNITS.items() if re.search(said, groups["unit"].lower())
        )
        number = whole_number(groups["number"])
        return replace(rule, number=number, unit=unit) if number else None
    if not groups:
        return rule
    value = marked.statement.text[offset:][slice(*found.span(next(iter(groups))))]
    if form == "language":
        return replace(rule, phrases=groups_of("languages", value))
    phrases = _phrases(value, listed=form == "never_says")
    return replace(rule, phrases=phrases) if phrases else None


def _phrases(value: str, *, listed: bool) -> tuple[str, ...]:
    if pattern("<quoted>").match(value):
        said = [quoted[1:-1] for quoted in pattern("<quoted>").findall(value)]
    else:
        said = re.split(r",\s*(?:or |and )?| or | and ", value) if listed else [value]
    # "Dear [name]" and "I think..." are fixed only up to the gap.
    fixed = (re.split(r"\[|<(?!user>)|\.\.\.|…", each)[0].strip(" ,.!。、！〜～") for each in said)
    return tuple(dict.fromkeys(each for each in fixed if re.search(r"[^\s*_~\u200b\ufe0f-]", each)))


def _status_block(marked: Marked) -> Iterator[Rule]:
    """A fenced template of "Key: value" lines that every reply must carry."""
    statement = marked.statement
    keys = tuple(dict.fromkeys(_TEMPLATE_KEY.findall(statement.template)))
    asked = pattern(_STATUS).search(marked.text) and pattern(_ALWAYS).search(marked.text)
    if len(keys) > 1 and asked:
        yield Rule("status_block", (statement.start, statement.end), keys)
