"""The sitting that is open in the studio, a question a request."""

import threading
from dataclasses import dataclass, replace
from pathlib import Path

from offbook.authoring.reviewing.pools import Stock
from offbook.authoring.reviewing.sitting import Answer, Sitting
from offbook.checks.calibration.label import Label
from offbook.errors import InputError


@dataclass(frozen=True, slots=True)
class Review:
    card: Path
    stock: Stock
    sitting: Sitting
    question: Label | None
    """None once there are no more."""


class Reviews:
    """One at a time, since all cards' labels go to one file."""

    def __init__(self) -> None:
        self._open: Review | None = None
        self._lock = threading.Lock()

    def of(self, card: Path) -> Review | None:
        return review if (review := self._open) and review.card == card else None

    def begin(self, card: Path, stock: Stock, sitting: Sitting) -> None:
        with self._lock:
            self._open = Review(card, stock, sitting, sitting.next_question())

    def answer(self, card: Path, question_id: str, answer: Answer) -> Review | None:
        with self._lock:
            review = self.of(card)
            if answer == "quit":
                self._open = None if review else self._open
                return None
            asked = review and (review.question.id if review.question else "")
            if not review or asked != question_id or not (asked or answer == "back"):
                raise InputError("This page is out of date. Load it again.")
            review.sitting.give(answer)
            self._open = replace(review, question=review.sitting.next_question())
            return self._open
