"""A cell that is expected to rise, on known grades and in simulation."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.gate.deciding import as_far_as_drawn
from offbook.gate.terms import CellRule
from offbook.stats.judging import combined
from tests.gate.simulated_rises import CELLS, simulate
from tests.gate.test_deciding import TERMS, cells, decide, repeated, used
from tests.support.judged_cells import ERRING

USUAL = CellRule(round=1)
RISING = replace(USUAL, expects_rise=True)


def test_an_unchanged_cell_is_rarely_called_improved_or_regressed():
    shares, _ = simulate(CELLS["0.5, unchanged"], 100)
    assert shares["improved"] <= 0.05 and shares["regressed"] <= 0.05
    assert shares["undecided"] == 0


def test_a_fix_from_half_to_all_is_nearly_always_shown_but_only_if_expected():
    cell = CELLS["0.5 to 1"]
    assert simulate(cell, 200).shares["improved"] >= 0.99
    assert simulate(cell, 200, expects_rise=False).shares["improved"] < 0.1


@settings(max_examples=40)
@given(cells(), st.sampled_from([1, 1_000]))
def test_only_a_held_cell_goes_on_and_only_a_rise_or_a_fall_changes_it(cell, extra):
    baseline, candidate, rule, terms = cell
    rising = (baseline, candidate, replace(rule, expects_rise=True), terms)
    (usual, asked), (ended, more) = decide(*cell), decide(*rising)

    assert more[: len(asked)] == asked and ended == decide(*rising, extra=extra)[0]
    assert usual.rise is None and (ended.rise == "shown") == (ended.verdict == "improved")
    if usual.verdict != "held":
        assert (replace(ended, rise=None), more) == (usual, asked)
    else:
        assert ended.verdict in ("held", "improved", "regressed")
        assert (ended.verdict == "regressed") == (ended.change.high < 0)
        assert used(ended.baseline) == used(ended.candidate) <= terms.budget


@pytest.mark.parametrize(
    ("baseline", "candidate", "verdict", "rise"),
    [
        ("f", "P", "improved", "shown"),
        ("P", "P", "held", "too_small"),
        ("f", "f", "held", "too_small"),
        ("PPff", "PfPf", "held", "budget"),
        ("PPPPPPP?", "P", "held", "unscored"),
        ("P" * 12 + "?" * 400, "P" * 12 + "?" * 400, "held", "unscored"),
        ("P", "P" * 12 + "f" * 400, "regressed", "not_held"),
    ],
    ids=range(7),
)
def test_it_says_why_it_ended_and_does_not_waste_the_budget(baseline, candidate, verdict, rise):
    ended, _ = decide(baseline, candidate, RISING)

    assert decide(baseline, candidate, USUAL)[0].verdict == "held"
    assert (ended.verdict, ended.rise) == (verdict, rise)
    assert used(ended.candidate) < TERMS.budget / 2


def test_the_baseline_catches_up_after_a_floor_is_confirmed():
    usual, _ = decide("f", "P", replace(USUAL, floor=0.9))
    ended, _ = decide("f", "P", replace(RISING, floor=0.9))

    assert usual.verdict == "held" and used(usual.baseline) < used(usual.candidate)
    assert (ended.verdict, ended.change.gained) == ("improved", used(usual.candidate))


def test_a_floor_that_was_confirmed_is_not_tested_again():
    fading = "P" * 30 + "f" * 400
    ended, _ = decide(fading, fading, replace(RISING, floor=0.8))
    assert (ended.verdict, ended.candidate.rate < 0.5) == ("held", True)


def test_a_cell_that_is_cut_short_after_it_held_still_holds():
    grades = repeated("P")[:30]
    ended = as_far_as_drawn(RISING, TERMS, grades, grades)
    assert (ended.verdict, ended.rise, ended.doubts) == ("held", "cost", ())


@pytest.mark.parametrize("error", [ERRING.error, combined([ERRING.error], with_rules=True)])
def test_a_judged_cell_can_rise(error):
    rule = replace(RISING, error=error)
    assert decide("Pf", "P", rule)[0].verdict == "improved"
    assert decide("PPPPf", "PPPPf", rule)[0].verdict == "held"
