"""Which language each row of labels is in."""

from collections import Counter
from collections.abc import Sequence

from offbook.checks.calibration.label import Label
from offbook.checks.language import foreign_run, language_of
from offbook.text import count_words

# A few English words can pass for Spanish or Dutch: "No, a me problem".
_ENOUGH_LATIN_WORDS = 12
_LAST_TURNS = 4


def languages_of(labels: Sequence[Label]) -> list[str]:
    """A row that is too short to show its own is taken to be in that of most of the rest."""
    texts = ["" if label.language else _text_of(label) for label in labels]
    found = [label.language or language_of(text) for label, text in zip(labels, texts, strict=True)]
    sure = [
        language if not text or _is_telling(text) else None
        for language, text in zip(found, texts, strict=True)
    ]
    # Failing any that is sure, many short rows together are as good as one long one.
    together = "\n".join(text for text, known in zip(texts, sure, strict=True) if not known)
    votes = Counter(filter(None, sure))
    usual = language_of(together) if _is_telling(together) else None
    return [
        language or usual or max(votes, key=votes.__getitem__, default="en") for language in sure
    ]


def _text_of(label: Label) -> str:
    # A run goes by what was asked, so a reply in the wrong language stays with its fellows.
    asked = [turn.content for turn in label.messages if turn.role == "user"][-_LAST_TURNS:]
    text = "\n".join(asked)
    return text if _is_telling(text) and language_of(text) else f"{text}\n{label.reply}"


def _is_telling(text: str) -> bool:
    return count_words(text) >= _ENOUGH_LATIN_WORDS or foreign_run(text, "latin") is not None
