"""How often the gate is wrong with a judge that errs, on simulated cells with known true rates.

Run from the repository's root: .venv/bin/python -m benchmarks.judged [--gates N] [--seed N]
docs/statistics.md gives the scenarios. Exits with 1 if a target is missed.
"""

import argparse
import sys
from dataclasses import replace
from statistics import fmean

from benchmarks.verdicts import print_row
from offbook.gate.power import SHARED_LUCK
from tests.support.judged_cells import (
    ERRING,
    JudgedCell,
    SimulatedJudge,
    interval_figures,
    run_judged,
    unchanged,
)

RATES = (0.98, 0.95, 0.9, 0.9, 0.85, 0.8, 0.7, 0.6)
UNDER = [round(rate - 0.2, 2) for rate in RATES]
SAFE = (0.99,) * len(RATES)

FEW_BAD = SimulatedJudge(0.85, 0.85, 170, 30)
STRONG = SimulatedJudge(0.95, 0.96, 290, 290)
WEAK = SimulatedJudge(0.75, 0.78, 125, 125)

UNCHANGED = {
    "No floors": (unchanged(ERRING, RATES), "pr"),
    "No floors, paired": (unchanged(ERRING, RATES, shared_luck=SHARED_LUCK), "pr"),
    "No floors, `release`": (unchanged(ERRING, RATES), "release"),
    "Floors 20 points under": (unchanged(ERRING, RATES, floors=UNDER), "pr"),
    "Every rate on its floor": (unchanged(ERRING, RATES, floors=RATES), "pr"),
    "The same, 30 bad labels": (unchanged(FEW_BAD, RATES, floors=RATES), "pr"),
    "Weak judge, no floors": (unchanged(WEAK, RATES), "pr"),
    "Strong judge, 0.99 over 0.8": (unchanged(STRONG, SAFE, floors=[0.8] * len(SAFE)), "pr"),
    "Strong judge, 0.99 over 0.9": (unchanged(STRONG, SAFE, floors=[0.9] * len(SAFE)), "pr"),
}

HARMED = {
    "0.9 to 0.6": JudgedCell(ERRING, 0.9, 0.6),
    "0.9 to 0.6, paired": JudgedCell(ERRING, 0.9, 0.6, shared_luck=SHARED_LUCK),
    "0.9 to 0.6, 30 bad labels": JudgedCell(FEW_BAD, 0.9, 0.6),
    "0.9 to 0.6, weak judge": JudgedCell(WEAK, 0.9, 0.6),
    "0.2 throughout, floor 0.25": JudgedCell(ERRING, 0.2, 0.2, floor=0.25),
    "0.6 throughout, floor 0.8": JudgedCell(ERRING, 0.6, 0.6, floor=0.8),
    "0.8 throughout, floor 0.9, strong judge": JudgedCell(STRONG, 0.8, 0.8, floor=0.9),
}

LENIENT = SimulatedJudge(0.9, 0.7)
TO_JUDGE, TO_RULE, MIXED = (1, 0), (0, 1), (0.5, 0.5)

COMPOUND = {
    "0.7 to 0.4, from rule to judge": (JudgedCell(LENIENT, 0.7, 0.4, by_rule=TO_JUDGE), "pr"),
    "0.4 to 0.1, from rule to judge": (JudgedCell(LENIENT, 0.4, 0.1, by_rule=TO_JUDGE), "pr"),
    "0.5 throughout, from judge to rule": (JudgedCell(LENIENT, 0.5, 0.5, by_rule=TO_RULE), "pr"),
    "0.9 to 0.6": (JudgedCell(ERRING, 0.9, 0.6, by_rule=MIXED), "pr"),
    **{
        f"{rate:g} throughout{name}": (JudgedCell(judge, rate, rate, by_rule=MIXED), profile)
        for name, judge, profile, rates in (
            ("", ERRING, "pr", (0.98, 0.9, 0.7, 0.5, 0.3)),
            (", `release`", ERRING, "release", (0.98, 0.9, 0.7)),
            (", `release`, strong judge", STRONG, "release", (0.7, 0.3)),
        )
        for rate in rates
    },
}

PASSING = ("held", "improved")


def begin_table(*columns):
    print()
    print_row(*columns)
    print_row("---", *["--:"] * (len(columns) - 1))


def intervals(count, seed):
    sizes = (16, 48, 200)
    begin_table("True rate", *(f"{size} replies" for size in sizes), "200, uncorrected")
    for rate in (0, 0.2, 0.5, 0.8, 0.9, 1):
        found = [
            interval_figures(ERRING, rate, size, count, seed=f"{seed} {rate} {size}")
            for size in sizes
        ]
        plain = interval_figures(ERRING, rate, sizes[-1], count, seed=seed, correcting=False)
        print_row(f"{rate:g}", *(f"{held:.1%}, {width:.2f}" for held, width in (*found, plain)))
        if min(held for held, _ in found) < 0.93:
            yield f"Intervals cover a true rate of {rate} at least 93% of the time"


def unchanged_cards(count, seed):
    begin_table(
        "Unchanged card",
        *("Fails", "Passes", "Queued", "Replies", "Intervals"),
        *("Uncorrected: fails", "Uncorrected: replies"),
    )
    for name, (cells, profile) in UNCHANGED.items():
        gates, plain = (
            run_judged(cells, count, seed=f"{seed} {name}", profile=profile, correcting=correcting)
            for correcting in (True, False)
        )
        print_row(
            name,
            f"{gates.share('fail'):.1%}",
            f"{gates.share('pass'):.1%}",
            f"{gates.queued / count:.1%}",
            f"{fmean(gates.replies):,.0f}",
            f"{gates.coverage:.1%}, {gates.width:.2f}",
            f"{plain.share('fail'):.1%}",
            f"{fmean(plain.replies):,.0f}",
        )
        if gates.share("fail") > 0.05:
            yield f"{name}: an unchanged card fails at most 5% of the time"
        if gates.coverage < 0.93:
            yield f"{name}: intervals cover the true rate at least 93% of the time"


def harmed_cells(count, seed):
    begin_table("One bad cell", "Holds", "Fails", "Undecided", "Replies", "Uncorrected: holds")
    for name, cell in HARMED.items():
        card = [cell, *unchanged(cell.judge, RATES[1:])]
        gates, plain = (
            run_judged(card, count, seed=f"{seed} {name}", only=0, correcting=correcting)
            for correcting in (True, False)
        )
        print_row(
            name,
            f"{gates.share_of_cells(*PASSING):.1%}",
            f"{gates.share('fail'):.1%}",
            f"{gates.share('undecided'):.1%}",
            f"{fmean(gates.replies):,.0f}",
            f"{plain.share_of_cells(*PASSING):.1%}",
        )
        if gates.share_of_cells(*PASSING) > 0.05:
            yield f"{name}: it holds at most 5% of the time"


def compound_cells(count, seed):
    begin_table("One compound cell", "Holds", "Fails", "Undecided", "Replies", "With one key")
    for name, (cell, profile) in COMPOUND.items():
        gates, single = (
            run_judged([each], count, seed=f"{seed} {name}", profile=profile)
            for each in (cell, replace(cell, by_rule=None))
        )
        shares = (f"{gates.share(verdict):.1%}" for verdict in ("pass", "fail", "undecided"))
        print_row(name, *shares, *(f"{fmean(each.replies):,.0f}" for each in (gates, single)))
        wrong = "pass" if cell.after < cell.before else "fail"
        if gates.share(wrong) > 0.05:
            yield f"{name}: a compound cell's verdict is wrong at most 5% of the time"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--gates", type=int, default=400, help="for each unchanged card")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    missed = [
        *intervals(10 * options.gates, options.seed),
        *unchanged_cards(options.gates, options.seed),
        *harmed_cells(2 * options.gates, options.seed),
        *compound_cells(options.gates // 2, options.seed),
    ]
    for target in missed:
        print(f"Missed. {target}.", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
