import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from offbook.stats.clusters import clustered_difference, clustered_mean, student_quantile


def clusters_of(low):
    return st.lists(st.lists(st.floats(low, 1), max_size=6), max_size=12)


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 11, 30, 999])
@pytest.mark.parametrize("alpha", [0.05, 0.05 / 18])
def test_the_quantile_is_students(freedom, alpha):
    assert student_quantile(alpha, freedom) == pytest.approx(stats.t.isf(alpha / 2, freedom))


def test_clusters_of_one_size_that_differ_give_the_t_interval_of_their_means():
    means = [0.9, -0.5, 0.7, 0.1, 0.8, -0.3, 0.6, 0.2]
    expected = stats.ttest_1samp(means, 0).confidence_interval()

    found = clustered_difference([[mean] * 20 for mean in means])

    assert (found.low, found.high) == pytest.approx(tuple(expected))
    assert (found.items, found.clusters) == (160, 8)


@pytest.mark.parametrize("estimate", [clustered_mean, clustered_difference])
def test_one_cluster_gives_no_interval_and_none_gives_no_value(estimate):
    alone, empty = estimate([[1, 0, 1, 1], []]), estimate([[], []])

    assert (alone.value, alone.low, alone.high) == (0.75, None, None)
    assert (empty.value, empty.low, empty.items) == (None, None, 0)


def test_agreement_everywhere_is_not_certainty():
    assert clustered_mean([[1] * 4] * 12).low < 0.8
    assert clustered_difference([[0] * 4] * 12).high > 0.05
    assert clustered_difference([[1]] * 2).low < 0


@given(clusters_of(0))
def test_a_means_interval_holds_it_and_stays_a_rate(clusters):
    found = clustered_mean(clusters)

    assert found.low is None or 0 <= found.low <= found.value + 1e-9 <= found.high + 2e-9 <= 1.001


@given(clusters_of(-1))
def test_swapping_the_runs_mirrors_the_difference(clusters):
    found = clustered_difference(clusters)
    mirrored = clustered_difference([[-value for value in cluster] for cluster in clusters])

    assert found.low is None or found.low == pytest.approx(-mirrored.high)


@pytest.mark.parametrize("items", [1, 6])
@pytest.mark.parametrize("shape", [(0.5, 0.5), (4, 1), (30, 30)])
def test_intervals_cover_the_truth_though_a_characters_items_move_together(items, shape):
    luck, truth = random.Random(1), shape[0] / sum(shape)

    def run():
        rates = [luck.betavariate(*shape) for _ in range(12)]
        return [[luck.random() < rate for _ in range(items)] for rate in rates]

    missed = alarms = 0
    for _ in range(600):
        first, second = run(), run()
        mean = clustered_mean(first)
        pairs = [zip(*both, strict=True) for both in zip(first, second, strict=True)]
        gap = clustered_difference([[b - a for a, b in cluster] for cluster in pairs])
        missed += not mean.low <= truth <= mean.high
        alarms += not gap.low <= 0 <= gap.high

    # The promise is 30 of 600. Three standard errors allow 16 more.
    assert max(missed, alarms) <= 46
