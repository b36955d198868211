"""A scripted judge with known error, reviewed by Offbook's own sampling and weighing."""

import random
from dataclasses import dataclass, replace

from offbook.authoring.reviewing.drawing import draw_sample
from offbook.authoring.reviewing.pools import Candidate
from offbook.checks.calibration.label import Label
from offbook.checks.calibration.saved import LEAST_OF_EACH
from offbook.checks.calibration.weighing import weigh
from offbook.stats.agreement import Pair, right_on


@dataclass(frozen=True)
class Design:
    good: float = 0.8
    """The share of replies that truly pass."""
    sensitivity: float = 0.9
    specificity: float = 0.75
    replies: int = 300
    sittings: tuple[int, ...] = (60,)
    stops_after: float = 1
    """The share of each sitting that is labelled."""
    grows_by: int = 0
    """Replies that a new run adds to the old ones before each later sitting."""
    plain_rows: int = 0
    """Labels from elsewhere, with no chance, half of each class."""
    other_judge: bool = False
    """Whether the sample was stratified by another judge than the one measured."""


def reviewed(design, luck):
    """The pairs that `calibrate` would measure."""
    truth, verdicts, candidates, kept = {}, {}, [], []

    def judge(good):
        return luck.random() < (design.sensitivity if good else 1 - design.specificity)

    def new_reply(good):
        name = str(len(truth))
        truth[name], verdicts[name] = good, judge(good)
        return Label(id=name, messages=(), reply=name, check={"consistent": True}, passed=None)

    for number, count in enumerate(design.sittings):
        for _ in range(design.grows_by if number else design.replies):
            reply = new_reply(luck.random() < design.good)
            stored = judge(truth[reply.id]) if design.other_judge else verdicts[reply.id]
            candidates.append(Candidate(reply, luck.choice("abc"), stored))
        drawn = draw_sample(candidates, kept, count=count, seed=luck.getrandbits(32)).questions
        reached = drawn[: round(len(drawn) * design.stops_after)]
        kept += (replace(question, passed=truth[question.id]) for question in reached)
    for row in range(design.plain_rows):
        kept.append(replace(new_reply(row % 2 == 0), passed=row % 2 == 0))
    return [
        Pair(each.label.passed, verdicts[each.label.id], each.weight, each.group)
        for each in weigh(kept).values()
        if not each.left_out
    ]


def grouped(luck, *, groups, size, right, together):
    """Pairs whose groups share one outcome with chance `together`."""
    pairs = []
    for group in range(groups):
        shared, as_one = luck.random() < right, luck.random() < together
        outcomes = (shared if as_one else luck.random() < right for _ in range(size))
        pairs += (Pair(True, outcome, group=group) for outcome in outcomes)
    return pairs


def measured(design, rounds, seed=0):
    """Sensitivity and specificity in each round that had enough labels for a calibration."""
    luck, found = random.Random(seed), []
    for _ in range(rounds):
        pairs = reviewed(design, luck)
        good = sum(pair.label for pair in pairs)
        if min(good, len(pairs) - good) >= LEAST_OF_EACH:
            found.append((right_on(True, pairs), right_on(False, pairs)))
    return found


def coverage(shares, truth):
    return sum(share.low <= truth <= share.high for share in shares) / len(shares)


DESIGNS = {
    "one sitting of 60": Design(),
    "rare failures: 5% of 1,000": Design(good=0.95, replies=1000, sensitivity=0.97),
    "three sittings of 30": Design(sittings=(30, 30, 30), replies=150),
    "three sittings, each stopped halfway": Design(sittings=(40, 40, 40), stops_after=0.5),
    "a sitting on each of three overlapping runs": Design(
        sittings=(30, 30, 30), replies=120, grows_by=30
    ),
    "with 40 rows that have no chance": Design(plain_rows=40),
    "drawn for another judge": Design(other_judge=True, sittings=(80,)),
}
