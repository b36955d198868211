"""A bare answer and its question as one statement: "1874" says nothing that NLI could check."""

import regex

from offbook.checks.phrases import tokens_of

_POINTS = regex.compile(r"(?i)^(?:it|that)(?:'s| is| was| would be) | (?:did|does)$")
_PREPOSITION = r"(?i:in|on|at|by|since|from|to|for|near|after|before|during)"
_PLACED = regex.compile(rf"{_PREPOSITION} |.* ago$")
_LEAD = regex.compile(rf"(?:(?i:back )?{_PREPOSITION} )?(?i:(?:the|an?|about|around|exactly) )?")
_NAME_OR_WORD = regex.compile(
    r"\p{Lu}[\w.'-]*(?:,? (?:(?:and|of|the|de|van|von) )?\p{Lu}[\w.'-]*)*|[\w-]+(?: and [\w-]+)?"
)
_AFTER_NUMBER = regex.compile(r"\S*(?: (?!(?:is|are|was|were)\b)\w+){0,2}")
_QUESTION = regex.compile(
    rf"(?i)(?:.*, )?(?:(?P<link>{_PREPOSITION}) )?(?:(?P<time>when|(?:what|which) (?:year|month|"
    r"day|date|time|century))|(?P<place>where)|how (?:many|much)(?: (?P<counted>\w+(?: \w+)??))??"
    r"(?= (?:is|are|was|were|do|does|did|has|have|had|can|will)\b)|how many (?P<counted>\w+)|"
    r"how (?P<measure>\w+)|whom?|(?:what|which)(?: \w+(?: \w+)??)??(?='s| (?:is|are|was|were|do|"
    r"does|did|has|have)\b)|(?:what|which)(?: \w+)?(?= \w+(?:s|ed)\b))"
    r"(?:(?P<be>'s| (?:am|is|are|was|were))| (?P<do>do|does|did|has|have|had|can|will))?"
    r" (?P<rest>[^,?]+?)(?: again| exactly)?(?:,[^?]*)?\?+"
)
_PARTICIPLE = regex.compile(
    r"(?:^| )(?:first |last )?(?:\p{Ll}{2,}ed|built|born|made|written|held|found|sold|kept|known|"
    r"taken|lit|from)(?: (?:in|on|at|by|of|for|after)\b.*)?$"
)
_THERE = regex.compile(r"there\b|(?=(?:in|on|at) )")
_MEASURES = ("tall", "high", "long", "wide", "deep", "old", "thick")


def as_statement(question: str, answer: str) -> str | None:
    """None unless it is a bare number, name or word. The grammar is only what NLI needs."""
    said = _POINTS.sub("", answer.rstrip(".!…"))
    asked = _QUESTION.fullmatch(question)
    if not asked or not _is_bare(said):
        return None
    said = _completed(said, asked)
    rest, verb = asked["rest"], (asked["be"] or "").strip().replace("'s", "is")
    participle = _PARTICIPLE.search(rest)
    if verb and (there := _THERE.match(rest)):
        parts = ["there", verb, said, rest[there.end() :]]
    elif verb and participle and participle.start():
        parts = [rest[: participle.start()], verb, participle[0], said]
    elif verb and not participle:
        parts = [rest, verb, said]
    elif asked["do"] and not (asked["do"] in ("has", "had") and regex.match("an? ", rest)):
        parts = [rest, said]
    else:
        parts = [said, verb or asked["do"] or "", rest]
    text = " ".join(" ".join(parts).split())
    return f"{text[0].upper()}{text[1:]}."


def _is_bare(answer: str) -> bool:
    lead = _LEAD.match(answer)
    core = answer[lead.end() if lead else 0 :]
    numbers = [token for token in tokens_of(core)[:2] if token.value is not None]
    if numbers and numbers[0].span[0] <= 1:
        return bool(_AFTER_NUMBER.fullmatch(core, numbers[0].span[1]))
    return bool(_NAME_OR_WORD.fullmatch(core))


def _completed(answer: str, asked: regex.Match[str]) -> str:
    """With what the question leaves understood: "in 1874", "212 steps", "42 metres tall"."""
    tokens = tokens_of(answer)
    lead = _LEAD.match(answer)
    if (lead and lead[0]) or tokens[0].value is not None:
        answer = answer[0].lower() + answer[1:]
    if (asked["link"] or asked["time"] or asked["place"]) and not _PLACED.match(answer):
        is_year = tokens[-1].value is not None and tokens[-1].value > 24
        usual = "in" if is_year or asked["place"] else "at"
        return f"{(asked['link'] or usual).lower()} {answer}"
    ends_in_number = tokens[-1].value is not None
    if asked["counted"] and ends_in_number:
        return f"{answer} {asked['counted']}"
    measure = (asked["measure"] or "").lower()
    if measure in _MEASURES and asked["be"] and not answer.endswith(_MEASURES):
        return f"{answer}{' years' * (measure == 'old' and ends_in_number)} {measure}"
    return answer
