import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from transformers import (
    MinPLogitsWarper,
    TemperatureLogitsWarper,
    TopKLogitsWarper,
    TopPLogitsWarper,
)

from offbook.errors import ModelError
from offbook.models.engine.sampling import gumbel_noise, shortlist
from offbook.models.pack import Sampler

LOGITS = torch.randn(1, 24, generator=torch.Generator().manual_seed(1))
DRAWS = 6_000
RARE = 0.001  # The draws are seeded, so a test that passes once always does.


def exact(logits, sampler):
    """The distribution that transformers would sample from."""
    warpers = [TemperatureLogitsWarper(sampler.temperature)]
    warpers += [TopKLogitsWarper(sampler.top_k)] if sampler.top_k else []
    warpers += [TopPLogitsWarper(sampler.top_p), MinPLogitsWarper(sampler.min_p)]
    scores = logits.double()
    for warper in warpers:
        scores = warper(None, scores)
    return scores.softmax(-1)[0].numpy()


def assert_follows(draws, chances):
    counts = np.bincount(draws, minlength=len(chances))
    possible = chances > 0
    assert not counts[~possible].any()
    assert stats.chisquare(counts[possible], chances[possible] * len(draws)).pvalue > RARE


@pytest.mark.parametrize(
    "sampler",
    [
        Sampler(temperature=1.0, top_k=0),
        Sampler(temperature=0.6, top_k=8),
        Sampler(temperature=1.5, top_p=0.7),
        Sampler(temperature=0.8, min_p=0.2),
        Sampler(temperature=1.2, top_k=12, top_p=0.9, min_p=0.25),
    ],
)
def test_draws_over_seeds_follow_the_exact_distribution(sampler):
    [candidates] = shortlist(LOGITS, sampler.filled())
    assert_follows(candidates.draw(range(DRAWS), position=3), exact(LOGITS, sampler.filled()))


def test_draws_along_one_reply_follow_the_exact_distribution():
    sampler = Sampler().filled()
    [candidates] = shortlist(LOGITS, sampler)
    draws = [candidates.draw([7], position)[0] for position in range(DRAWS)]
    assert_follows(draws, exact(LOGITS, sampler))


@pytest.mark.parametrize(("seed_step", "position_step"), [(1, 0), (0, 1), (1, -1), (1, 1)])
def test_neighbouring_seeds_and_positions_are_independent(seed_step, position_step):
    [candidates] = shortlist(torch.zeros(1, 5), Sampler().filled())
    table = np.zeros((5, 5))
    for pair in range(3_000):
        seed, position = 2 * (pair // 50), 1 + 2 * (pair % 50)
        [first] = candidates.draw([seed], position)
        [second] = candidates.draw([seed + seed_step], position + position_step)
        table[first, second] += 1
    assert stats.chi2_contingency(table).pvalue > RARE


def test_noise_is_gumbel_and_unrelated_between_neighbouring_tokens():
    noise = gumbel_noise(1, 0, np.arange(100_000))
    assert stats.kstest(noise, "gumbel_r").pvalue > RARE
    assert stats.pearsonr(noise[:-1], noise[1:]).pvalue > RARE


def test_noise_is_the_same_in_every_release():
    assert gumbel_noise(12345, 6, np.array([0, 1, 49151])) == pytest.approx(
        [0.31367747, 0.4267758, 2.22774418]
    )


def test_two_close_distributions_share_their_luck():
    sampler = Sampler().filled()
    edited = LOGITS + 0.1 * torch.randn(1, 24, generator=torch.Generator().manual_seed(2))
    before, after = (shortlist(each, sampler)[0].draw(range(1_000), 0) for each in (LOGITS, edited))
    distance = np.abs(exact(LOGITS, sampler) - exact(edited, sampler)).sum() / 2
    # Gumbel coupling disagrees at most twice as often as the best coupling possible.
    assert 0 < np.mean(np.not_equal(before, after)) < 2 * distance


@pytest.mark.parametrize(
    "sampler",
    [Sampler(temperature=0), Sampler(temperature=1e-9), Sampler(top_p=0), Sampler(min_p=1)],
)
def test_the_strictest_settings_always_give_the_likeliest_token(sampler):
    [candidates] = shortlist(LOGITS, sampler.filled())
    assert set(candidates.draw(range(50), 0)) == {LOGITS.argmax().item()}


@given(
    seed=st.integers(0, 1_000),
    temperature=st.floats(0.2, 3),
    top_k=st.integers(0, 40),
    top_p=st.floats(0.05, 1),
    min_p=st.floats(0, 0.9),
)
def test_the_candidates_are_the_ones_that_transformers_keeps(seed, **settings):
    logits = torch.randn(1, 24, generator=torch.Generator().manual_seed(seed))
    [candidates] = shortlist(logits, Sampler(**settings))
    chances = np.zeros(24)
    chances[candidates.tokens] = np.exp(candidates.scores) / np.exp(candidates.scores).sum()
    assert chances == pytest.approx(exact(logits, Sampler(**settings)))


def test_logits_that_are_not_numbers_are_an_error_rather_than_a_reply():
    with pytest.raises(ModelError, match="not a number"):
        shortlist(torch.tensor([[0.0, float("nan"), 1.0]]), Sampler().filled())
