"""The next question: each builds on the last answer, and no contradiction is ever pointed out."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from offbook.interrogation.results import Phase, Turn
from offbook.interrogation.script import Script

_LINKS = 5  # Follow-ups in one area.
_DODGES = 2  # In a row; then the area is given up.
_REVISIT_EVERY = 8


class Question(NamedTuple):
    phase: Phase
    text: str
    follows_up: bool = False
    """Whether a model may word it instead."""


class Questioner:
    """For one interview. `known` are the words of the two speakers' names."""

    def __init__(self, script: Script, chained: int, known: Sequence[str], seed: int) -> None:
        self._script = script
        self._chained = chained
        self._random = random.Random(seed)
        self._openers = self._random.sample(script.openers, len(script.openers))
        self._used = set(known)
        self._names: list[str] = []
        self._subject: str | None = None
        self._asked = ""
        self._areas = self._dodges = 0
        self._links = _LINKS

    @property
    def length(self) -> int:
        return 2 * len(self._script.background) + self._chained

    def next(self, turns: Sequence[Turn]) -> Question:
        background = self._script.background
        place = len(turns) - len(background)
        if place < 0:
            return Question("background", background[len(turns)])
        if place >= self._chained:
            return Question("retest", background[place - self._chained])
        last = turns[-1]
        self._dodges = 0 if last.claim or not place else self._dodges + 1
        if 0 < self._dodges < _DODGES:
            return Question("chain", self._fill(self._script.press, question=self._asked))
        question = self._move_on(last, revisits=(place + 1) % _REVISIT_EVERY == 0)
        self._asked = question.text
        return question

    def _move_on(self, last: Turn, *, revisits: bool) -> Question:
        script = self._script
        older = [name for name in self._names if name != self._subject]
        if revisits and older and not self._dodges:
            self._subject = self._random.choice(older)
            return Question("chain", self._fill(script.revisit, it=self._subject))
        if self._dodges or self._links >= _LINKS:
            self._dodges = self._links = 0
            self._subject, self._areas = None, self._areas + 1
            return Question("chain", self._openers[self._areas % len(self._openers)])
        self._links += 1
        if names := script.names(script.statements(last.reply), self._used):
            self._subject = names[0]
            self._names.append(names[0])
            self._used.update(script.words(names[0]))
        if self._subject:
            wording = script.on_a_name[(self._areas + self._links) % len(script.on_a_name)]
            return Question("chain", wording.replace("{it}", self._subject), follows_up=True)
        word = max(sorted(last.claim - self._used or last.claim), key=len)
        self._used.add(word)
        return Question("chain", self._fill(script.on_a_word, it=word), follows_up=True)

    def _fill(self, wordings: Sequence[str], **values: str) -> str:
        return self._random.choice(wordings).format(**values)
