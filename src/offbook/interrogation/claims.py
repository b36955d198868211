"""What an answer claims, if it is an answer at all."""

from collections import Counter
from collections.abc import Sequence

from offbook.interrogation.results import Turn
from offbook.interrogation.script import Script
from offbook.models.classifiers import shared_embedder

# Cosines with the question: about 0.13 for a bare "Ashby.", and 0.09 for small talk.
_LEAST_BEARING = 0.12
_DODGE_LEAD = 0.15
"""By how much an answer may be nearer to a dodge than to its question."""
_SAME_ANSWER = 0.7
"""The share of words in common."""
_HABIT = 0.4
"""The share of earlier answers that hold a word, such as a form of address, which says nothing."""


def claim_of(
    script: Script, question: str, reply: str, earlier: Sequence[Turn], user: str
) -> frozenset[str]:
    """The words that it adds to the question. Empty for a dodge, or a stock answer."""
    said = script.statements(reply)
    words = frozenset(script.words(said))
    others = [
        frozenset(script.words(script.statements(turn.reply)))
        for turn in earlier
        if turn.question != question
    ]
    counts = Counter(word for each in others for word in each)
    habits = {word for word, count in counts.items() if count > max(_HABIT * len(others), 1)}
    claim = words.difference(script.words(question), script.words(user), habits)
    # A chain may fairly come back to one earlier answer, but no line serves for three questions.
    repeats = sum(_is_alike(words, each) for each in others)
    if not claim or repeats > 1:
        return frozenset()
    [[bearing, *dodges]] = shared_embedder().similarities([said], [question, *script.dodges])
    is_an_answer = bearing >= _LEAST_BEARING and max(dodges) - bearing < _DODGE_LEAD
    return claim if is_an_answer else frozenset()


def _is_alike(one: frozenset[str], other: frozenset[str]) -> bool:
    """A number that changes does not make a new answer of an old one."""
    ours, theirs = ({word for word in each if not word.isdigit()} for each in (one, other))
    return bool(ours) and len(ours & theirs) >= _SAME_ANSWER * len(ours | theirs)
