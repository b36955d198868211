"""Fitting what a user has just told among the memories that stand."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

import regex

from offbook import limits
from offbook.cartridge.memory.claims import Claim
from offbook.cartridge.memory.extraction import Amendment, Note, Outcome, Told
from offbook.cartridge.memory.kinds import is_vital
from offbook.cartridge.memory.mood import feeling_of
from offbook.cartridge.memory.record import Feeling, Memory, standing
from offbook.cartridge.memory.terms import terms_of

_SOLVED, _UNSOLVED = " This was solved.", " What was tried did not work."
_ONE_AT_A_TIME = regex.compile(
    r"i (?:am a|drive(?: a)?|prefer|use(?: a)?) |(?:my|our|the) .* is (?:a )?"
)
_NAME = regex.compile(r"(?!\w+day\b)\p{Lu}")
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
        return None if self.repeated(told.content) else self.keep(told)

    def keep(self, note: Note) -> Memory:
        return self._replacing(self._outdated_by(note), note)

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
            elif alike and not is_vital(memory.content) and self._is_meant(note, memory, age):
                return [memory]
        return []

    def _is_meant(self, correction: Note, memory: Memory, age: int) -> bool:
        """A day or a place gives way to another; "actually, I like tea" takes nothing back."""
        claim, other = self.claim_of(correction.content), self.claim_of(memory.content)
        difference = other.gist - claim.gist
        is_disputed = bool(difference) and difference <= terms_of(correction.answers)
        if is_disputed and memory.kind != "preference":
            return True
        if claim.head.endswith((" on ", " at ", " in ", " from ")):
            return age < _LATELY
        return self._was_just_told(memory) and bool(_ONE_AT_A_TIME.fullmatch(claim.head))

    def _was_just_told(self, memory: Memory) -> bool:
        return memory is self.standing[-1] and memory.conversation == self.conversation

    def _amend(self, amendment: Amendment) -> Memory | None:
        wrong = _phrase(amendment.wrong)
        # "It's cold, not hot" says nothing of a taste for hot curry.
        is_name = bool(_NAME.match(amendment.wrong))
        in_hand = terms_of(amendment.answers) - terms_of(amendment.wrong)
        for memory in reversed(self.standing):
            if wrong.search(memory.content) and (
                is_name or self._was_just_told(memory) or in_hand & terms_of(memory.content)
            ):
                content = wrong.sub(lambda _: amendment.right, memory.content)
                significance = max(7, round(memory.psychometrics.significance))
                note = Note(content=content, kind="correction", significance=significance)
                return None if self.repeated(content) else self._replacing([memory], note)
        return None

    def _conclude(self, outcome: Outcome) -> Memory | None:
        tasks = (m for m in reversed(self.standing) if m.kind == "task")
        task = next((m for m in tasks if m.conversation == self.conversation), None)
        ending = _SOLVED if outcome.solved else _UNSOLVED
        if task is None or task.content.endswith((_SOLVED, ending)):
            return None
        content = task.content.removesuffix(_UNSOLVED) + ending
        return self._replacing([task], Note(content=content, kind="task", significance=6))

    def _replacing(self, outdated: list[Memory], note: Note) -> Memory:
        felt = feeling_of(note.content)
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
