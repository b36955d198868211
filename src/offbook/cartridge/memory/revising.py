"""Fitting what a user has just told among the memories that stand."""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

import regex

from offbook import limits
from offbook.cartridge.memory.claims import Claim
from offbook.cartridge.memory.extraction import Amendment, Note, Outcome, Told
from offbook.cartridge.memory.mood import feeling_of
from offbook.cartridge.memory.record import Feeling, Memory, standing
from offbook.cartridge.memory.terms import terms_of

_SOLVED, _UNSOLVED = " This was solved.", " What was tried did not work."
_LATELY = 5  # "No, Tuesday" corrects one of the last few things told.


@dataclass(kw_only=True)
class Revision:
    standing: list[Memory]
    claim_of: Callable[[str], Claim]
    conversation: str
    time: datetime

    def take(self, told: Told) -> Memory | None:
        """The new memory, if it makes one."""
        if isinstance(told, Outcome):
            return self._conclude(told)
        if isinstance(told, Amendment):
            return self._amend(told)
        return None if self.repeated(told.content) else self._keep(told, self._outdated_by(told))

    def repeated(self, content: str) -> Memory | None:
        claim = self.claim_of(content)
        return next((m for m in self.standing if claim.repeats(self.claim_of(m.content))), None)

    def _outdated_by(self, note: Note) -> list[Memory]:
        claim = self.claim_of(note.content)
        old = [memory for memory in self.standing if claim.outdates(self.claim_of(memory.content))]
        if old or not note.corrects:
            return old
        for age, memory in enumerate(reversed(self.standing)):
            other = self.claim_of(memory.content)
            alike = bool(claim.head) and claim.head == other.head
            if note.wrong:
                related = alike or bool((claim.gist - terms_of(note.wrong)) & other.gist)
                if related and _phrase(note.wrong).search(memory.content):
                    return [memory]
            elif alike and age < _LATELY and self._only_one_holds(claim, memory):
                return [memory]
        return []

    def _only_one_holds(self, claim: Claim, memory: Memory) -> bool:
        """A day or a place gives way to another; "actually, I like tea" takes nothing back."""
        return claim.head.endswith((" on ", " at ", " in ", " from ")) or (
            claim.head.endswith(" is a ") and memory is self.standing[-1]
        )

    def _amend(self, amendment: Amendment) -> Memory | None:
        wrong = _phrase(amendment.wrong)
        for memory in reversed(self.standing):
            if wrong.search(memory.content):
                content = wrong.sub(lambda _: amendment.right, memory.content)
                significance = max(7, round(memory.psychometrics.significance))
                note = Note(content=content, kind="correction", significance=significance)
                return None if self.repeated(content) else self._keep(note, [memory])
        return None

    def _conclude(self, outcome: Outcome) -> Memory | None:
        tasks = (m for m in reversed(self.standing) if m.kind == "task")
        task = next((m for m in tasks if m.conversation == self.conversation), None)
        ending = _SOLVED if outcome.solved else _UNSOLVED
        if task is None or task.content.endswith((_SOLVED, ending)):
            return None
        content = task.content.removesuffix(_UNSOLVED) + ending
        return self._keep(Note(content=content, kind="task", significance=6), [task])

    def _keep(self, note: Note, outdated: list[Memory]) -> Memory:
        felt = feeling_of(note.said or note.content)
        corrected = note.corrects and outdated and note.kind in ("fact", "preference")
        memory = Memory(
            id=secrets.token_hex(6),
            kind="correction" if corrected else note.kind,
            content=note.content[: limits.MEMORY_CHARS],
            psychometrics=Feeling(
                valence=felt.valence, arousal=felt.arousal, significance=note.significance
            ),
            time=self.time,
            conversation=self.conversation,
            replaces=tuple(old.id for old in outdated),
        )
        self.standing = standing([*self.standing, memory])
        return memory


def _phrase(words: str) -> regex.Pattern[str]:
    return regex.compile(rf"(?i)(?<!\w){regex.escape(words)}(?!\w|'s)")
