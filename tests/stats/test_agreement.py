import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.stats.agreement import Pair, agreement, right_on
from offbook.stats.intervals import wilson
from tests.support.simulated_reviews import coverage, grouped


def table(true_pass, false_fail, true_fail, false_pass):
    cells = [(True, True), (True, False), (False, False), (False, True)]
    counts = (true_pass, false_fail, true_fail, false_pass)
    return [Pair(*cell) for cell, count in zip(cells, counts, strict=True) for _ in range(count)]


def test_plain_labels_give_the_textbook_figures():
    found = agreement(table(20, 5, 15, 10))

    assert (found.sensitivity.value, found.specificity.value) == (0.8, 0.6)
    assert (found.sensitivity.low, found.sensitivity.high) == pytest.approx(wilson(20, 25))
    assert (found.accuracy.low, found.accuracy.high) == pytest.approx(wilson(35, 50))
    assert found.kappa.value == pytest.approx(0.4)
    # The large-sample interval is 0.15 to 0.65.
    assert (found.kappa.low, found.kappa.high) == pytest.approx((0.15, 0.63), abs=0.04)


def test_a_figure_with_no_labels_behind_it_is_unknown():
    found = agreement(table(5, 1, 0, 0))

    assert found.specificity is found.kappa is agreement([]).accuracy is None


def test_heavy_misses_that_were_not_drawn_are_not_ruled_out():
    # All 20 failed replies were drawn, and 20 of 1,000 passed ones: 20 bad ones could hide there.
    pairs = [Pair(False, False, 1)] * 20 + [Pair(True, True, 50)] * 20

    found = right_on(False, pairs)

    assert found.value == 1
    assert found.low < 0.5


def test_copies_in_a_group_add_no_certainty():
    pairs = table(16, 4, 0, 0)
    copies = [pair._replace(group=at) for at, pair in enumerate(pairs) for _ in range(5)]

    assert right_on(True, copies).low == pytest.approx(right_on(True, pairs).low)


@pytest.mark.parametrize("together", [0, 0.5, 1])
def test_intervals_cover_though_groups_err_together(together):
    luck = random.Random(1)
    draws = (grouped(luck, groups=20, size=5, right=0.85, together=together) for _ in range(300))

    # Three standard errors under 95%.
    assert coverage([right_on(True, pairs) for pairs in draws], 0.85) >= 0.91


PAIRS = st.lists(
    st.builds(
        Pair, st.booleans(), st.booleans(), st.floats(1e-3, 1e9), st.none() | st.integers(0, 3)
    ),
    max_size=12,
)


@settings(max_examples=40)
@given(PAIRS)
def test_every_figure_lies_in_its_interval_and_mirrors(pairs):
    found = agreement(pairs)

    for share in filter(None, (found.accuracy, found.sensitivity, found.specificity)):
        assert 0 <= share.low <= share.value <= share.high <= 1
    if kappa := found.kappa:
        assert -1.000001 <= kappa.low <= kappa.value <= kappa.high <= 1.000001
    opposite = [pair._replace(label=not pair.label, verdict=not pair.verdict) for pair in pairs]
    assert right_on(False, opposite) == found.sensitivity
