"""The several facts in "I am Mira, a 34-year-old baker who lives in Lyon", one a statement."""

from collections.abc import Iterator

import regex

from offbook.checks.judges.offline.persons import verb_for_i

_PROPER = r"(?:(?:Dr|Mrs?|Ms|St)\. )?\p{Lu}[\p{L}-]*+(?: (?:(?:of|de|van|von) )?\p{Lu}[\p{L}-]*+)*"
_PLACE = rf"(?:the (?:\p{{Ll}}+ ){{0,2}}(?:city|town|village|port|island) of |the )?{_PROPER}"
_INTRODUCTION = regex.compile(
    rf"(?:(?:(?i:I am|I'm|I (?:will )?play|my name is|(?:act|role-?play) as) (?:playing |now )?)"
    rf"(?P<name>{_PROPER})(?!')(?:[,:] | ?[—–] ?| - | (?=\(|the |who |from ))"
    r"|(?i:I am|I'm) (?=an? |the |\d)|I(?:, | (?=\()))(?P<rest>.+)"
)
_AGE = regex.compile(
    r"\b(?P<age>\d{1,4}|\w+ty(?:-\w+)?|\w+teen)[- ]years?[- ]old\b,? ?|"
    r"(?:^|(?<=, )|\()(?:aged? )?(?P<age>\d{1,3})(?:\),? ?|, |$)|,? aged (?P<age>\d{1,3})\b"
)
_VERB = (
    r"(?:(?:\w+ly|now|still|also|never|always) )?(?:is|was|has|had|grew|lives?|works?|loves?|"
    r"likes?|hates?|owns?|runs?|keeps?|speaks?|enjoys?|dislikes?|teaches|sells?)\b"
)
_PART = regex.compile(
    rf",? (?:and )?who (?P<verb>)|(?:,? and|,) (?={_VERB})(?P<verb>)|"
    r"(?:,? and|,)? (?=(?:now |currently )?(?:living|based|working) (?:in|at|on|as|for)\b|"
    rf"born |(?:originally )?from {_PLACE}|(?<!\b(?:born|raised|up|living|based|working) )"
    rf"in {_PLACE}|with |(?:named|called) \p{{Lu}})(?P<phrase>)|, (?=an? |the )(?P<phrase>)"
)
_OPENING_VERB = regex.compile(r"(?:(?:\w+ly|now|still|also|never|always) )?\K[a-z']+")
_PHRASES = (
    (r"(?:now |currently )?(?:living|based) ", "I live "),
    (r"(?:now |currently )?working ", "I work "),
    (r"born ", "I was born "),
    (r"(?:named|called) ", "My name is "),
    (r"with (?=an? |no |two |three |.*\b(?:hair|eyes|fur)\b)", "I have "),
    (r"(?=(?:originally )?from |an? |the )", "I am "),
)
_WHERE = regex.compile(rf"(?:in|from) (?P<place>{_PLACE})")
_NO_PLACE_FOLLOWS = regex.compile(
    r"\b(?:expert|specialist|major|degree|character|believer|assistant|agent|bot|\w+ed|fluent)$"
)
# What follows "a baker with a sister" or "a friend of Tom" is about the other person.
_ANOTHER = regex.compile(r"\b(?:with|of|to|for|by|about|whose|that|which) ")
_FINITE = regex.compile(_VERB)
_ARTICLE = regex.compile(r"^an? (?=(?P<vowel>[aeio])?)")


def facts_in(statement: str, *, settled: bool = False) -> Iterator[str]:
    """If `settled`, a baker "from Lyon" or "in Lyon" lives there."""
    found = _INTRODUCTION.fullmatch(statement.rstrip(".!…"))
    if not found:
        return
    if found["name"]:
        yield f"My name is {found['name']}."
    rest = found["rest"]
    age = _AGE.search(rest)
    if age and not _ANOTHER.search(rest, 0, age.start()):
        yield f"I am {age['age']} years old."
        rest = rest[: age.start()] + rest[age.end() :]
    for text, is_clause in _parts(rest):
        if is_clause:
            told = "I " + _OPENING_VERB.sub(lambda verb: verb_for_i(verb[0]), text, count=1) + "."
            yield told
            yield from facts_in(told, settled=settled)
        else:
            yield from _of_phrase(text, settled)
        settled = settled and not (is_clause or _NO_PLACE_FOLLOWS.search(text))


def _parts(description: str) -> Iterator[tuple[str, bool]]:
    """Each phrase or clause that is about the speaker, and whether it is a clause."""
    text = " " + description.replace("(", "").replace(")", ",").strip(" ,")
    start, is_clause = 1, bool(_FINITE.match(text, 1))
    for gap in _PART.finditer(text):
        part = text[start : gap.start()]
        opens_clause = gap["verb"] is not None
        if is_clause and not opens_clause:
            continue
        if part:
            yield part, is_clause
        looks = part.endswith(("hair", "eyes"))
        goes_on = opens_clause and ("who" not in gap[0] or "and" in gap[0] or looks)
        if not goes_on and (is_clause or _ANOTHER.search(part)):
            return
        start, is_clause = gap.end(), opens_clause
    if text[start:]:
        yield text[start:], is_clause


def _of_phrase(phrase: str, settled: bool) -> Iterator[str]:
    text = _ARTICLE.sub(lambda found: "an " if found["vowel"] else "a ", phrase)
    for opening, told in _PHRASES:
        if found := regex.match(opening, text):
            yield f"{told}{text[found.end() :]}."
            break
    if settled and (where := _WHERE.match(text)):
        yield f"I live in {where['place']}."
