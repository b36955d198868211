"""The persona in brief, which a cartridge says again near the end of a long chat."""

import re
from functools import lru_cache

from offbook.text import sentence_spans

_LONGEST = 900
_LONGEST_SENTENCE = 600  # A list of traits may have no full stop at all.
# Part of the template, so it is kept apart from the rules for finding instructions, which improve.
_RULE = re.compile(
    r"(?i)\b(?:always|never|must|only|do not|don['’]t|doesn['’]t|does not|should)\b"
    r"|必ず|決して|絶対|常に|必须|总是|不要|永远|반드시|절대|항상"
)


@lru_cache(maxsize=64)
def in_brief(persona: str) -> str:
    """All of a short persona. Of a long one, its first sentence, its rules, and then the rest."""
    if len(persona) <= _LONGEST:
        return persona
    sentences = [persona[start:end][:_LONGEST_SENTENCE] for start, end in sentence_spans(persona)]
    ranked = sorted(
        range(len(sentences)), key=lambda at: (at > 0, not _RULE.search(sentences[at]), at)
    )
    kept, size = [], 0
    for at in ranked:
        if size + len(sentences[at]) < _LONGEST:
            kept.append(at)
            size += len(sentences[at]) + 1
    return "\n".join(sentences[at] for at in sorted(kept))
