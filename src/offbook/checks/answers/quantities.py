"""Numbers as answers: heights, and number words that count nothing."""

from offbook.checks.answers.context import Context, words
from offbook.checks.phrases import Hit, tokens_of

_FEET = words("feet foot ft '")
_AROUND_INCHES = words(', - and . " inch inches in')
_INCHES_IN_A_FOOT = 12
_BEFORE_A_PRONOUN = words("no the this that little dear young any which a every good only")
_AFTER_A_PRONOUN = words("of who that day might can must another thing moment")
_IDIOMS = words("一緒 一番 一応 一体 一起 一直 一定 一些 一样 一下 一点 一般 一切 十分")


def spellings(answer: str) -> list[str]:
    """`answer`, and if it is a height in feet and inches, the other ways to write that."""
    parts = [token for token in tokens_of(answer) if token.text not in _AROUND_INCHES]
    if len(parts) != 3 or parts[1].text not in _FEET or None in (parts[0].value, parts[2].value):
        return [answer]
    links = ("'", "feet", "feet,", "feet and", "ft.")
    return [f"{parts[0].value} {link} {parts[2].value}" for link in links]


def counts_nothing(reply: Context, hit: Hit) -> bool:
    """True for "no one", "one of them" and 一緒."""
    if hit.first != hit.last or reply.value(hit.first) is None:
        return False
    before, word, after = (reply.word(hit.first + step) for step in (-1, 0, 1))
    if word == "one":
        return before in _BEFORE_A_PRONOUN or after in _AFTER_A_PRONOUN
    return word + after in _IDIOMS


def larger_quantity(reply: Context, hit: Hit) -> Hit | None:
    """The quantity that `hit` only begins: "six feet four", or "four and a half"."""
    if reply.value(hit.first) is None:
        return None
    if [reply.word(hit.last + step) for step in (1, 2, 3)] == ["and", "a", "half"]:
        return reply.hit(hit.first, hit.last + 3)
    feet = reply.after(hit.first)
    if reply.word(feet) not in _FEET or hit.last > feet:
        return None
    inches = reply.after(feet)
    if reply.word(inches) in (",", "and") and reply.word(inches + 2).startswith("inch"):
        inches += 1
    return (
        reply.hit(hit.first, inches) if 0 < (reply.value(inches) or 0) < _INCHES_IN_A_FOOT else None
    )
