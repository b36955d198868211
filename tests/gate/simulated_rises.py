"""How often --expect-rise shows a rise, and what it costs, on a simulated cell with known rates.

For the table in docs/statistics.md: .venv/bin/python -m tests.gate.simulated_rises
"""

from collections import Counter
from dataclasses import replace
from random import Random
from typing import NamedTuple

from offbook.gate.deciding import settle
from offbook.gate.power import SHARED_LUCK
from offbook.gate.profile import PROFILES
from offbook.gate.terms import Terms
from tests.support.simulated_cells import Sampler, even

TERMS = Terms(margin=PROFILES["pr"].margin, budget=PROFILES["pr"].budget, alarms=1)
CELLS = {
    "0 to 1": even(0, 1, round=1),
    "0.5 to 1": even(0.5, 1, round=3),
    "0.5 to 0.8": even(0.5, 0.8, round=3),
    "0.5 to 0.65": even(0.5, 0.65, round=3),
    "0.9 to 1": even(0.9, 1, round=3),
    "0.97 to 1": even(0.97, 1, round=3),
    "0.5, unchanged": even(0.5, round=3),
    "0.5, unchanged, paired": even(0.5, round=3, shared_luck=SHARED_LUCK),
    "0.9, unchanged": even(0.9, round=3),
    "1, unchanged": even(1, round=3),
    "0.65 to 0.5": even(0.65, 0.5, round=3),
}


class Ends(NamedTuple):
    shares: Counter
    replies: float


def simulate(cell, gates, *, expects_rise=True):
    rule, verdicts, replies = replace(cell.rule, expects_rise=expects_rise), Counter(), 0
    for seed in range(gates):
        sampler = Sampler({0: cell}, Random(seed))
        verdicts[settle({0: rule}, TERMS, sampler)[0].verdict] += 1
        replies += sampler.replies
    return Ends(Counter({name: n / gates for name, n in verdicts.items()}), replies / gates)


if __name__ == "__main__":
    for name, cell in CELLS.items():
        row = [name]
        for expects_rise in (True, False):
            shares, replies = simulate(cell, 1_000, expects_rise=expects_rise)
            row += [f"{shares['improved']:.1%}", f"{shares['regressed']:.1%}", f"{replies:.0f}"]
        print("|", " | ".join(row), "|", flush=True)
