"""How often a calibration's intervals hold the truth: python -m benchmarks.calibration [ROUNDS]"""

import random
import sys
from statistics import fmean

from offbook.stats.agreement import right_on
from offbook.stats.judging import Share
from tests.support.simulated_reviews import DESIGNS, coverage, grouped, measured


def summary(shares: list[Share], truth: float) -> str:
    too_high = fmean(share.low > truth for share in shares)
    return (
        f"true {truth:.2f}, mean {fmean(share.value for share in shares):.3f}, "
        f"covered {coverage(shares, truth):.1%}, overstated {too_high:.1%}, "
        f"width {fmean(share.high - share.low for share in shares):.2f}"
    )


def main(rounds: int) -> None:
    for name, design in DESIGNS.items():
        good, bad = map(list, zip(*measured(design, rounds), strict=True))
        print(f"{name} ({len(good):,} calibrations)")
        print(f"  sensitivity: {summary(good, design.sensitivity)}")
        print(f"  specificity: {summary(bad, design.specificity)}")
    luck = random.Random(0)
    for groups, size, together in ((20, 5, 0), (20, 5, 0.5), (20, 5, 1), (8, 12, 0.5)):
        draws = (
            grouped(luck, groups=groups, size=size, right=0.85, together=together)
            for _ in range(rounds)
        )
        shares = [share for pairs in draws if (share := right_on(True, pairs))]
        print(f"{groups} groups of {size}, correlation {together}\n  {summary(shares, 0.85)}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000)
