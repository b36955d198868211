"""One sitting: each question in turn, and the answer on disk before the next."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from offbook.authoring.reviewing.drawing import Sample, draw_sample
from offbook.authoring.reviewing.notebook import Notebook
from offbook.authoring.reviewing.pools import Stock
from offbook.checks.calibration.label import Label

Answer = Literal["yes", "no", "skip", "back", "quit"]


class Sitting:
    def __init__(self, questions: Sequence[Label], notebook: Notebook) -> None:
        self.questions = questions
        self._notebook = notebook
        self._place = 0
        self._marks: list[tuple[int, int]] = []
        """For each answer: its question's place, and how many rows the notebook then had."""
        self.answers: list[Label] = []
        seen = {label.id for label in notebook.labels}
        self.total = len(
            {
                question.id
                for question in questions
                if (
                    self._label_of(question) is None if question.queued else question.id not in seen
                )
            }
        )

    def run(self, ask: Callable[[Label, int, int], Answer]) -> None:
        """`ask` gets the question, its number and how many there are."""
        while question := self.next_question():
            if (answer := ask(question, len(self.answers) + 1, self.total)) == "quit":
                return
            self.give(answer)

    def next_question(self) -> Label | None:
        while self._place < len(self.questions):
            question = self.questions[self._place]
            if not self._is_settled(question):
                return question
            if not question.queued:
                self._notebook.add([self.as_known(question)])
            self._place += 1
        return None

    def give(self, answer: Answer) -> None:
        """To `next_question`."""
        if answer == "back":
            self._place = self._take_back() if self.answers else self._place
            return
        label = replace(self.questions[self._place], passed={"yes": True, "no": False}.get(answer))
        mark = (self._place, len(self._notebook.labels))
        # An approval still waits for a queued reply that is skipped, so it must come up again.
        if label.passed is not None or not label.queued:
            self._notebook.add([label])
        self._marks.append(mark)
        self.answers.append(label)
        self._place += 1

    def as_known(self, question: Label) -> Label:
        return replace(question, passed=self._label_of(question))

    def _label_of(self, question: Label) -> bool | None:
        given = (label.passed for label in self._notebook.labels if label.id == question.id)
        return next((passed for passed in given if passed is not None), None)

    def _is_settled(self, question: Label) -> bool:
        if question.queued:
            return self._label_of(question) is not None
        return any(label.id == question.id for label in (*self._notebook.labels, *self.answers))

    def _take_back(self) -> int:
        place, rows = self._marks.pop()
        self.answers.pop()
        if extra := len(self._notebook.labels) - rows:
            self._notebook.take_back(extra)
        return place


def sitting_on(
    stock: Stock, notebook: Notebook, *, count: int, seed: int = 0
) -> tuple[Sitting, Sample]:
    """What an approval waits for, and then a sample of `count` others."""
    queued = [question.id for question in stock.queue]
    sample = draw_sample(stock.candidates, notebook.labels, count=count, seed=seed, queued=queued)
    return Sitting((*stock.queue, *sample.questions), notebook), sample
