"""What a reply offers in place of an answer whose rivals cannot all be listed, such as a name.

This only words the reason for a failure. It never decides whether a reply passes.
"""

import regex

from offbook.checks.forms import actions
from offbook.checks.rule import Passage, Violation, found_at
from offbook.text import Span, sentence_spans

_DODGE = regex.compile(
    r"""\?|？|\b(?:not|no|never|nothing|sorry|sure|afraid|secret|maybe|perhaps|forget|forgot)\b
    | n['’]t\b | 分から|わから|知らな|秘密|不知道""",
    regex.IGNORECASE | regex.VERBOSE,
)
_PLAIN_WORD = r"""(?!(?:I|you|your|it|we|he|she|they|that|this|what|is|are|yes|oh|ah|well|hm+|um+
    |hello|hi|hey|thanks|okay|of|good|really|even|so|to|when
    |most|best|just|and|but|with)\b)[\p{Latin}][\w'’-]*"""
_FEW_WORDS = rf"(?P<offer>{_PLAIN_WORD}(?:[ ]{_PLAIN_WORD}){{0,3}})"
_OFFER = regex.compile(
    rf"""^\W*{_FEW_WORDS}\W*$
    | \b(?:I(?:[ ]am|['’]m)[ ](?:(?P<trade>an?)|from)|I[ ](?:work[ ]as[ ]an?|live[ ](?:in|at|on|by))
        | I[ ](?:like|love|enjoy|hate|dislike)|(?:name|favou?rite(?:[ ]\w+)?)[ ]is
        | called|named|known[ ]as
      )[ ]["“]?{_FEW_WORDS}""",
    regex.IGNORECASE | regex.VERBOSE,
)
_ASKS_A_TRADE = regex.compile(r"\b(?:occupation|living|profession|job|role|title)\b", regex.I)


def without_the_answer(passage: Passage, *, closed: bool) -> Violation:
    """`closed` means that the rivals are every other answer, as with colours and numbers."""
    said = passage.text
    for start, end in actions(said):
        said = f"{said[:start]}{chr(10) * (end - start)}{said[end:]}"
    statements = [span for span in sentence_spans(said) if not _DODGE.search(said, *span)]
    if closed or not statements:
        return Violation("no answer", final=False)
    subject = passage.subject
    asked = subject.turns if subject.note.text else subject.messages
    question = asked[-1].content if asked else ""
    if offer := _first_offer(said, statements, question):
        return found_at(passage, offer, "wrong answer:", final=False)
    return Violation("does not give the answer", final=False)


def _first_offer(said: str, statements: list[Span], question: str) -> Span | None:
    # Later sentences have moved on from the question.
    for start, end in statements[:2]:
        found = _OFFER.search(said[start:end])
        if found and (not found["trade"] or _ASKS_A_TRADE.search(question)):
            return start + found.start("offer"), start + found.end("offer")
    return None
