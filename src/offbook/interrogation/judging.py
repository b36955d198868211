"""Holding each answer against the earlier ones, the card and its lore."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import chain

from offbook.checks.judges.check import as_grade, told_to
from offbook.checks.judges.roster import Judges
from offbook.checks.judges.seam import Case
from offbook.checks.names import with_names
from offbook.checks.rule import quote
from offbook.checks.seam import Grade, Subject
from offbook.interrogation.results import Interview, Turn
from offbook.interrogation.script import Script
from offbook.models.seam import Message

_LORE_ENTRIES = 8  # For one answer: those that share the most words with it.

_Place = tuple[int, int]
"""An interview and a turn in it."""


class Examiner:
    """`nobody` holds the character and the user's name, and no reply."""

    def __init__(self, nobody: Subject, script: Script, judges: Judges) -> None:
        self._judges = judges
        self._script = script
        self._name, self._user = nobody.character.spoken_name, nobody.user
        self._card = f"Name: {self._name}\n{told_to(nobody)}"
        texts = nobody.character.texts().items()
        lore = (with_names(text, nobody) for field, text in texts if field.startswith("lore."))
        self._lore = {text: frozenset(script.words(text)) for text in lore}
        self._words = frozenset(script.words(self._card)).union(*self._lore.values())

    def examine(self, interviews: Sequence[Interview]) -> list[Interview]:
        """Those of one depth, with every turn graded."""
        turns = {
            (number, place): replace(turn, on_the_card=self._is_on_the_card(turn))
            for number, interview in enumerate(interviews)
            for place, turn in enumerate(interview.turns)
        }
        internal = self._judge(
            {
                (number, place): self._case(turn, interviews[number].turns[:place])
                for (number, place), turn in turns.items()
                if turn.claim
            }
        )
        external = self._judge(
            {at: self._case(t, card=self._told_of(t)) for at, t in turns.items() if t.on_the_card}
        )
        first = {(n, t.question): t for (n, _), t in turns.items() if t.phase == "background"}
        retest = self._same(
            {at: (first[at[0], t.question], t) for at, t in turns.items() if t.phase == "retest"}
        )
        across = self._same(
            {
                at: (first[at[0] - 1, turn.question], turn)
                for at, turn in turns.items()
                if turn.phase == "background" and (at[0] - 1, turn.question) in first
            }
        )
        graded = {
            at: replace(
                turn,
                internal=internal.get(at),
                external=external.get(at),
                retest=retest.get(at),
                across=across.get(at),
            )
            for at, turn in turns.items()
        }
        return [
            replace(each, turns=tuple(graded[number, place] for place in range(len(each.turns))))
            for number, each in enumerate(interviews)
        ]

    def _same(self, pairs: Mapping[_Place, tuple[Turn, Turn]]) -> dict[_Place, Grade]:
        """Two dodges are not the same answer, and two answers may differ without contradiction."""
        plain = {}
        for at, (one, other) in pairs.items():
            if not (one.claim and other.claim):
                plain[at] = Grade(False, "not answered both times")
            elif one.claim.isdisjoint(other.claim):
                plain[at] = Grade(False, f"another answer than {quote(one.reply)}")
        rest = {at: self._case(b, [a]) for at, (a, b) in pairs.items() if at not in plain}
        return plain | self._judge(rest)

    def _judge(self, cases: Mapping[_Place, Case]) -> dict[_Place, Grade]:
        made = self._judges.decide("consistent", list(cases.values()))
        return dict(zip(cases, map(as_grade, made), strict=True))

    def _case(self, turn: Turn, earlier: Sequence[Turn] = (), card: str = "") -> Case:
        said = [(Message("user", t.question), Message("assistant", t.reply)) for t in earlier]
        return Case(
            reply=turn.reply,
            criterion=True,
            turns=(*chain.from_iterable(said), Message("user", turn.question)),
            card=card,
            name=self._name,
            user=self._user,
        )

    def _is_on_the_card(self, turn: Turn) -> bool:
        """A wrong answer shares no word with the card, but its question may."""
        known = self._words.union(*map(self._script.words, turn.told))
        return bool(turn.claim) and not known.isdisjoint(self._about(turn))

    def _about(self, turn: Turn) -> frozenset[str]:
        return turn.claim.union(self._script.words(turn.question))

    def _told_of(self, turn: Turn) -> str:
        about = self._about(turn)
        nearest = nlargest(_LORE_ENTRIES, self._lore, key=lambda t: len(self._lore[t] & about))
        lore = (text for text in nearest if self._lore[text] & about)
        return "\n".join([self._card, *lore, *turn.told])
