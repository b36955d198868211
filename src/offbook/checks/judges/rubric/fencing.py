"""Other people's text as data in a judge's prompt, and finding a quotation in it again."""

import regex

from offbook.phrases import one_line
from offbook.text import Span, count_words, sentence_spans, word_spans

_LINE_BREAK = "¶"
# Fences, reasoning tags and every known template's control tokens are made of these.
_DISARMED = str.maketrans('<>[]"', "‹›⟦⟧”")
_REARMED = str.maketrans("‹›⟦⟧", "<>[]")
_IGNORED = regex.compile(rf"[\s\x1c-\x1f{_LINE_BREAK}\"'`‘’‚“”„«»「」『』＂＇]")

_LEAST_WORDS = 3


def as_data(text: str) -> str:
    """On one line, and with nothing that could close a fence, open a turn or be a control token."""
    lines = map(one_line, text.splitlines())
    return f" {_LINE_BREAK} ".join(filter(None, lines)).translate(_DISARMED)


def find_quotation(quotation: str, reply: str) -> Span | None:
    """Where the reply says it, whatever the case, spacing and quote marks."""
    wanted, _ = _folded(quotation)
    text, places = _folded(reply)
    at = text.find(wanted) if wanted else -1
    return (places[at], places[at + len(wanted) - 1] + 1) if at >= 0 else None


def is_substantial(span: Span, reply: str) -> bool:
    """A word or two can be found in almost any reply, so they must be a whole sentence of it."""
    start, end = span
    if count_words(reply[start:end]) >= _LEAST_WORDS:
        return True
    for first, last in sentence_spans(reply):
        words = word_spans(reply[first:last])
        if start <= first + words[0][0] and first + words[-1][1] <= end:
            return True
    return not count_words(reply)


def _folded(text: str) -> tuple[str, list[int]]:
    """What is compared, and where each character of that came from."""
    kept = [
        (folded, at)
        for at, character in enumerate(text.translate(_REARMED))
        if not _IGNORED.match(character)
        for folded in character.casefold()
    ]
    return "".join(character for character, _ in kept), [at for _, at in kept]
