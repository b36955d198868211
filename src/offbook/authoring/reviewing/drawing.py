"""Drawing a sample in which the judge's rarer answer is well represented, at known chances."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from offbook.authoring.reviewing.pools import Candidate
from offbook.checks.calibration.label import Draw, Label
from offbook.checks.calibration.saved import LEAST_OF_EACH
from offbook.hashing import digest, seed_from

_LEAST_A_CHECK = 6
"""Each rubric is calibrated apart, and one label for each of thirty would calibrate none."""

_ENOUGH_TO_MOVE_ON = 4 * LEAST_OF_EACH


@dataclass(frozen=True, slots=True, kw_only=True)
class Sample:
    questions: tuple[Label, ...]
    """In an order of which any beginning is a fair sample too. Some may be answered already."""
    checks: int
    """Those that it draws on; `other_checks` have replies left too."""
    other_checks: int


@dataclass(slots=True)
class _Stratum:
    draw: Draw
    left: list[Candidate]
    """Those that no sitting has drawn from this stratum."""

    @property
    def drawn(self) -> int:
        return self.draw.size - len(self.left)


def draw_sample(
    candidates: Iterable[Candidate],
    kept: Sequence[Label],
    *,
    count: int,
    seed: int,
    queued: Collection[str] = (),
) -> Sample:
    """`count` replies that are neither `kept` nor `queued`, and any of those that fall among them.

    Passing over the replies that were labelled for another run would bias the sample, since those
    were picked for the judge's answer. So they are drawn like any other, and keep their label.
    """
    seen = {*(label.id for label in kept), *queued}
    drawn = {(label.id, label.draw) for label in kept}
    labels = Counter(_check_of(each) for each in {label.id: label for label in kept}.values())
    by_check: dict[str, dict[str, Candidate]] = defaultdict(dict)
    for candidate in candidates:
        by_check[_check_of(candidate.question)].setdefault(candidate.question.id, candidate)
    pools = {check: _strata(list(pool.values()), drawn) for check, pool in by_check.items()}
    pools = {check: pool for check, pool in pools.items() if _unseen(pool, seen)}
    chosen: list[list[_Stratum]] = []
    for check in sorted(pools, key=lambda check: _urgency(labels[check])):
        in_hand = sum(_unseen(pool, seen) for pool in chosen)
        if len(chosen) < count // _LEAST_A_CHECK or in_hand < count:
            chosen.append(pools[check])
    luck = random.Random(seed_from(seed, len(kept)))
    picked: list[tuple[Candidate, _Stratum]] = []
    while (owed := count - sum(each.question.id not in seen for each, _ in picked)) and any(
        stratum.left for pool in chosen for stratum in pool
    ):
        picked += _round(chosen, owed, luck)
    questions = tuple(
        replace(each.question, draw=stratum.draw, chance=stratum.drawn / stratum.draw.size)
        for each, stratum in picked
    )
    return Sample(questions=questions, checks=len(chosen), other_checks=len(pools) - len(chosen))


def _check_of(label: Label) -> str:
    """The same for labels that go to one calibration."""
    return digest(sorted(label.check), label.check.get("rubric"), label.language)


def _urgency(labels: int) -> tuple[int, int]:
    """First finish a check that is begun; then go to those with the fewest labels."""
    return (0, -labels) if 0 < labels < _ENOUGH_TO_MOVE_ON else (1, labels)


def _unseen(pool: Iterable[_Stratum], seen: Collection[str]) -> int:
    return sum(each.question.id not in seen for stratum in pool for each in stratum.left)


def _strata(
    pool: Sequence[Candidate], drawn: Collection[tuple[str, Draw | None]]
) -> list[_Stratum]:
    """The judge's rarer answer, and all the rest. Just one if it never ran, or never varied."""
    rare = min((False, True), key=lambda verdict: sum(each.verdict == verdict for each in pool))
    name = digest(sorted((each.question.id, each.verdict == rare) for each in pool))[:12]
    parts = (
        [each for each in pool if (each.verdict == rare) == wanted] for wanted in (True, False)
    )
    strata = []
    for letter, part in zip("ab", parts, strict=True):
        if part:
            draw = Draw(name, letter, len(part), len(pool))
            left = [each for each in part if (each.question.id, draw) not in drawn]
            strata.append(_Stratum(draw, left))
    return strata


def _round(
    pools: Sequence[Sequence[_Stratum]], count: int, luck: random.Random
) -> list[tuple[Candidate, _Stratum]]:
    """Shared evenly between the checks, and between the strata of each."""
    shares: Counter[Draw] = Counter()
    for _ in range(count):
        turns = [
            (sum(shares[each.draw] for each in pool), at, one.drawn + shares[one.draw], one.draw)
            for at, pool in enumerate(pools)
            for one in pool
            if shares[one.draw] < len(one.left)
        ]
        if turns:
            shares[min(turns)[-1]] += 1
    picked = [
        (candidate, stratum)
        for pool in pools
        for stratum in pool
        for candidate in _take(stratum, shares[stratum.draw], luck)
    ]
    luck.shuffle(picked)
    return picked


def _take(stratum: _Stratum, count: int, luck: random.Random) -> list[Candidate]:
    """At even steps through the probes, which spreads the sample and gives each the same chance."""
    if not count:
        return []
    left = sorted(stratum.left, key=lambda each: (each.probe, luck.random()))
    start = luck.randrange(len(left))
    places = {(start + step * len(left)) // count for step in range(count)}
    stratum.left = [each for place, each in enumerate(left) if place not in places]
    return [left[place] for place in sorted(places)]
