"""What a judge is shown of one case, with all of it made safe to show."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import regex

from offbook.checks.judges.rubric.fencing import as_data
from offbook.checks.judges.rubric.spec import Rubric
from offbook.checks.judges.seam import Case
from offbook.text import first_words

_TURNS = 9  # The probe, and the four exchanges before it.
_USER_WORDS = 200
_CHARACTER_WORDS = 60
_NAME_CHARS = 60
_NEEDS_CARD = regex.compile(
    r"(?i)\b(?:the|its|his|her|their|character|\w+['’]s) "
    r"(?:card|persona|setting|lore|backstory|canon)\b|設定|カード|ペルソナ|人物像"
)
# In the wording, so that a calibration, which belongs to the wording, is of the same prompt.
_NEEDS_EVERY_TURN = regex.compile("the unabridged dialogue so far|省略のない対話全体")


@dataclass(frozen=True, slots=True)
class Exhibit:
    rubric: Rubric
    name: str
    card: str
    """Empty unless the rubric refers to it."""
    turns: tuple[tuple[str, str], ...]
    """Who spoke, and what they said."""
    reply: str
    whole: bool
    every_turn: bool = False
    """Whether the rubric asks for all of the turns, so that none may be clipped or left out."""

    def shorter(self) -> Iterator["Exhibit"]:
        """Itself, and then with fewer and fewer turns, down to the last."""
        for start in range(1 if self.every_turn else max(len(self.turns), 1)):
            yield replace(self, turns=self.turns[start:])


def exhibit_of(case: Case) -> Exhibit:
    written = Rubric.of(case.criterion)
    rubric = Rubric(
        as_data(written.criteria),
        tuple(map(as_data, written.steps)),
        {level: as_data(text) for level, text in written.levels.items()},
        written.passing,
    )
    name = as_data(case.name)[:_NAME_CHARS] or "Character"
    user = as_data(case.user)[:_NAME_CHARS] or "User"
    speakers = {"user": user if user == "User" else f"User ({user})", "assistant": name}
    wording = " ".join((rubric.criteria, *rubric.steps, *rubric.levels.values()))
    every_turn = bool(_NEEDS_EVERY_TURN.search(wording))
    turns = [turn for turn in case.turns if turn.role in speakers]
    said = [turn.content for turn in turns]
    if not every_turn:
        turns = turns[-_TURNS:]
        said = [
            _clipped(turn.content, _USER_WORDS if turn.role == "user" else _CHARACTER_WORDS)
            for turn in turns[:-1]
        ] + said[-1:]
    return Exhibit(
        rubric,
        name,
        as_data(case.card) if _NEEDS_CARD.search(wording) else "",
        tuple((speakers[turn.role], as_data(text)) for turn, text in zip(turns, said, strict=True)),
        as_data(case.reply),
        case.whole,
        every_turn,
    )


def _clipped(text: str, words: int) -> str:
    start = first_words(text, words)
    return text if start == text else f"{start}…"
