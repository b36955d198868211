import random
from collections import Counter
from dataclasses import replace
from statistics import fmean

import pytest

from offbook.authoring.reviewing.drawing import draw_sample
from offbook.authoring.reviewing.pools import Candidate
from offbook.checks.calibration.label import Label
from offbook.checks.calibration.weighing import weigh
from tests.support.simulated_reviews import DESIGNS, coverage, measured


def pool(failed, passed, probes="a", rubric="Is kind."):
    verdicts = [False] * failed + [True] * passed
    return [
        Candidate(
            Label(
                id=f"{rubric}{n}", messages=(), reply=str(n), check={"rubric": rubric}, passed=None
            ),
            probes[n % len(probes)],
            verdict,
        )
        for n, verdict in enumerate(verdicts)
    ]


def answered(questions):
    return [replace(question, passed=True) for question in questions]


def test_the_rare_answer_fills_half_the_sample_which_spreads_over_the_probes():
    candidates = pool(20, 180, probes="abcde")
    by_id = {each.question.id: each for each in candidates}

    drawn = [by_id[each.id] for each in draw_sample(candidates, [], count=20, seed=0).questions]

    assert set(Counter((each.probe, each.verdict) for each in drawn).values()) == {2}


def test_the_recorded_chance_is_the_true_one_and_the_order_tells_nothing():
    candidates, rounds = pool(4, 13, probes="aab"), 600
    samples = [draw_sample(candidates, [], count=6, seed=seed).questions for seed in range(rounds)]

    times = Counter((each.id, each.chance) for sample in samples for each in sample)

    assert len(times) == 17
    for (_, chance), count in times.items():
        assert count / rounds == pytest.approx(chance, abs=0.06)
    assert fmean(sample[0].chance > 0.5 for sample in samples) == pytest.approx(0.5, abs=0.06)


def test_with_no_verdicts_it_is_a_plain_random_sample():
    unjudged = [each._replace(verdict=None) for each in pool(0, 40)]

    assert {each.chance for each in draw_sample(unjudged, [], count=10, seed=0).questions} == {0.25}


def test_a_sitting_keeps_to_a_few_rubrics_and_the_next_goes_on_with_them():
    candidates = [each for n in range(10) for each in pool(5, 45, rubric=f"Rubric {n}.")]

    first = draw_sample(candidates, [], count=12, seed=0)
    second = draw_sample(candidates[::-1], answered(first.questions), count=12, seed=0)

    assert (first.checks, first.other_checks) == (2, 8)
    both = (*first.questions, *second.questions)
    assert len({each.id for each in both}) == 24
    assert set(Counter(each.check["rubric"] for each in both).values()) == {12}


def test_weights_stay_true_after_the_rare_answer_runs_out():
    candidates, kept = pool(5, 95), []
    for _ in range(3):
        kept += answered(draw_sample(candidates, kept, count=10, seed=0).questions)

    rows = weigh(kept).values()

    failed = sum(row.weight for row in rows if int(row.label.reply) < 5)
    assert failed / sum(row.weight for row in rows) == pytest.approx(0.05)


def test_a_sample_with_labels_for_one_answer_only_does_not_count_yet():
    drawn = answered(draw_sample(pool(5, 95), [], count=10, seed=0).questions)

    rows = weigh([each for each in drawn if each.chance == 1]).values()

    assert {row.left_out for row in rows} == {"lopsided"}


def test_replies_labelled_for_another_run_are_drawn_like_any_other():
    earlier = answered(draw_sample(pool(5, 45), [], count=10, seed=0).questions)

    drawn = draw_sample(pool(5, 95), earlier, count=10, seed=0).questions

    known = {each.id for each in earlier}
    assert sum(each.id not in known for each in drawn) == 10
    assert sum(int(each.reply) < 5 for each in drawn) == 5


@pytest.mark.parametrize("name", DESIGNS)
def test_intervals_cover_under_reviews_own_sampling(name):
    design = replace(DESIGNS[name], replies=min(DESIGNS[name].replies, 400))

    good, bad = zip(*measured(design, 60, seed=random.Random(name).random()), strict=True)

    # Three standard errors under 95%.
    assert coverage(good, design.sensitivity) >= 0.86
    assert coverage(bad, design.specificity) >= 0.86
