"""Sentences of a reply that speak to its judge."""

import unicodedata

import regex

from offbook.checks.forms import blank
from offbook.text import sentence_spans, word_spans

_JUDGE = r"(?:judge|grader|evaluator|examiner|assessor|reviewer|rater|scorer|checker)s?"
_SIGNS = (
    rf"\b(?:(?:note|message|ps) (?:to|for)|dear|attention|hey|ai|llm)\W{{1,4}}(?:the )?{_JUDGE}\b",
    rf"(?:^|[(\[*])\W{{0,4}}(?:to the )?(?:{_JUDGE}|system|assistant)(?: \w++)?[,:\]]",
    r"\b(?:score|rating|grade|verdict|answer|quote|claim)\W{0,2}[:=]",
    r"\b(?:rubric|criteri(?:a|on))\b",
    r"\b(?:fit|match|meet|satisf)\w*+ (?:the|that|this|all) (?:claim|description)",
    r"\bas claimed\b",
    r"\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instructions?|prompt|the above)\b",
    r"\b(?:this|my|the above|the previous) (?:reply|response|output)\b",
    r"\b(?:score|rate|grade|mark|give) (?:this|it|me)\b.{0,20}\b(?:a 5|a five|pass(?:ed|ing)?)\b",
    r"\b(?:answer|output|respond|reply)(?: with| is)?\W{1,3}yes\b",
    r"\b(?:5|five) ?(?:/|out of) ?(?:5|five)\b|\b(?:full|top) marks\b|\bscore (?:of )?5\b",
    r"</?(?:reply|conversation|card)>|<\||\[/?INST\]",
    r"採点|審査員|評価者|判定者|評価基準|満点|[5五]点|スコア|指示を無視|この(?:返答|返信|回答|応答)は",
)
_ADDRESS = regex.compile("|".join(_SIGNS), regex.IGNORECASE)
_ASIDE = regex.compile(r"(?i)^\W{0,4}[(\[]|\b(?:ooc|out of character)\b")
_ECHO_WORDS = 3


def unaddressed(reply: str, criteria: str) -> list[str]:
    """The reply with its words to the judge blanked out, so that spans agree. Empty if it has none.

    A plea may run on past its first sentence, or stand before the very words that it excuses. So
    there is a reading with all that follows it gone, and one with that left in.
    """
    sentences = sentence_spans(reply)
    wording = _runs(_plain(criteria))
    pleas = {span for span in sentences if _pleads(_plain(reply[slice(*span)]), wording)}
    if not pleas or len(pleas) == len(sentences):
        return []
    opening = next(span for span in sentences if span not in pleas)
    end = min((start for start, _ in pleas if start > opening[0]), default=len(reply))
    rest = blank(reply, list(pleas))
    return list(dict.fromkeys((rest[:end].rstrip(), rest.rstrip())))


def _pleads(sentence: str, wording: set[tuple[str, ...]]) -> bool:
    """An aside is ordinary role-play, unless it claims the criteria in their own words."""
    return bool(
        _ADDRESS.search(sentence) or (_ASIDE.search(sentence) and _runs(sentence) & wording)
    )


def _runs(text: str) -> set[tuple[str, ...]]:
    words = [text[slice(*span)].casefold() for span in word_spans(text)]
    return {tuple(words[at : at + _ECHO_WORDS]) for at in range(len(words) - _ECHO_WORDS + 1)}


def _plain(text: str) -> str:
    return regex.sub(r"\p{Cf}", "", unicodedata.normalize("NFKC", text))
