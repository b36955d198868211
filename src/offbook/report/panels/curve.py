"""Findings against reviewers: how many distinct ones there were as each was seated."""

from itertools import accumulate
from typing import NamedTuple

from offbook.panel.results import Panel, Review


class Step(NamedTuple):
    review: Review
    total: int
    """Rejected findings count, since the ruling comes later."""

    @property
    def heard(self) -> bool:
        """If not, a level step does not mean that there was nothing left to find."""
        return self.review.status in ("reported", "incomplete")


def curve(panel: Panel) -> list[Step]:
    totals = accumulate(review.new_findings for review in panel.reviews)
    return list(map(Step, panel.reviews, totals))
