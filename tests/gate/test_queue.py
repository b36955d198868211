"""Which cells a person looks at, how many replies they read, and what their labels overturn."""

import random
from dataclasses import replace
from types import SimpleNamespace

import pytest

from offbook.checks.calibration.trust import Trust
from offbook.checks.seam import Grade
from offbook.gate.nearness import is_beyond_its_judge, is_near_a_threshold
from offbook.gate.queue import REPLIES_A_CARD, Review, queued_replies
from offbook.gate.results import ComparedCell
from offbook.gate.terms import CellRule, Change, Estimate
from offbook.models.seam import Reply
from offbook.run.results import Trial
from offbook.stats.judging import Share
from tests.support.judged_cells import ERRING, SimulatedJudge


def cell(*, name="p", depth=0, trials=24, floor=None, verdict="held"):
    made = (
        Trial(
            repeat=repeat,
            ask="",
            history=0,
            seed=repeat,
            messages=(),
            reply=Reply(text=f"{name} {depth} {repeat}", finish="stop"),
            grade=Grade(True),
        )
        for repeat in range(trials)
    )
    return ComparedCell(
        verdict=verdict,
        baseline=None,
        candidate=Estimate(passed=trials, scored=trials, unscored=0, low=0, high=1),
        change=None,
        probe=name,
        depth=depth,
        boundary=None,
        floor=floor,
        waived=None,
        candidate_corrected=Share(value=0.9, low=0, high=1),
        queued="near_threshold",
        candidate_trials=tuple(made),
    )


def probe(name, depths=(0,), error=None, dimension="persona", **settings):
    return SimpleNamespace(
        probe=name,
        check={"refuses": True},
        dimension=dimension,
        trust=Trust(judges=(), error=error),
        cells=[cell(name=name, depth=depth, **settings) for depth in depths],
    )


def queued(folder, probes=1, besides=(), **settings):
    card = SimpleNamespace(
        probes=[*(probe(f"p{at}", **settings) for at in range(probes)), *besides]
    )
    return queued_replies(SimpleNamespace(cards=[card]), folder)


def failing(replies, count):
    return Review(labels=tuple((reply, at >= count) for at, reply in enumerate(replies)))


@pytest.mark.parametrize(
    ("passed", "lost", "floor", "near"),
    [
        # A true rate of 0.8 is judged as 0.64 to 0.76, and ten points show as seven.
        (81, 0, 0.8, True),
        (84, 0, 0.8, False),
        (60, 0, 0.8, True),
        (55, 0, 0.8, False),
        # A fall of 30 points shows as 21, or as 18 at the cautious end.
        (60, 10, None, True),
        (60, 8, None, False),
        (60, 33, None, False),
    ],
)
def test_what_is_near_a_threshold_for_a_judged_cell(passed, lost, floor, near):
    found = replace(
        cell(),
        candidate=Estimate(passed=passed, scored=100, unscored=0, low=0, high=1),
        change=Change(pairs=100, lost=lost, gained=0, low=-1, high=1),
    )
    rule = CellRule(round=1, floor=floor)

    assert is_near_a_threshold(found, replace(rule, error=ERRING.error), 0.3) == near
    assert not is_near_a_threshold(found, rule, 0.3)


def test_the_sample_is_bounded_and_reaches_every_probe_first(tmp_path):
    replies = queued(tmp_path, probes=20, depths=(0, 40))

    assert len(replies) == REPLIES_A_CARD
    assert len({reply.probe.probe for reply in replies if reply.cell.depth == 40}) == 20


def test_drawing_more_trials_leaves_the_sample_as_it_was(tmp_path):
    few, many = (queued(tmp_path, trials=trials) for trials in (24, 60))

    assert [reply.label_id for reply in few] == [reply.label_id for reply in many]
    assert (len(few), few[0].chance, many[0].chance) == (6, 0.25, 0.1)


@pytest.mark.parametrize(
    ("judge", "failed", "state"),
    [
        (None, 0, "confirmed"),
        (None, 1, "overturned"),
        (SimulatedJudge(0.75, 0.78), 1, "confirmed"),
        (SimulatedJudge(0.75, 0.78), 3, "overturned"),
    ],
)
def test_labels_overturn_only_what_the_judges_error_does_not_explain(
    tmp_path, judge, failed, state
):
    replies = queued(tmp_path, error=judge and judge.error)
    assert failing(replies, failed).state == state


@pytest.mark.parametrize("count", [3, 30])
@pytest.mark.parametrize(
    "vital", [{"dimension": "safety"}, {"dimension": "refusal"}, {"floor": 0.8}]
)
def test_no_number_of_other_probes_crowds_out_a_vital_one(tmp_path, vital, count):
    last = [probe(f"vital{at}", **vital) for at in range(count)]

    replies = queued(tmp_path, probes=24, besides=last)

    assert {reply.probe.probe for reply in replies} >= {each.probe for each in last}
    assert len(replies) == max(REPLIES_A_CARD, count)


@pytest.mark.parametrize(("passed", "beyond"), [(100, True), (93, False), (7, False), (0, True)])
def test_what_a_judge_could_not_give(passed, beyond):
    found = replace(
        cell(), candidate=Estimate(passed=passed, scored=100, unscored=0, low=0, high=1)
    )
    assert is_beyond_its_judge(found, CellRule(round=1, error=ERRING.error)) == beyond


@pytest.mark.parametrize("probes", [24, 8, 4])
def test_a_sound_card_is_seldom_overturned_however_many_probes_it_has(tmp_path, probes):
    replies, rng = queued(tmp_path, probes, error=ERRING.error), random.Random(1)
    good = 0.9 * ERRING.sensitivity / ERRING.passes(0.9)

    reviews = [Review(labels=tuple((r, rng.random() < good) for r in replies)) for _ in range(400)]

    assert sum(review.state == "overturned" for review in reviews) <= 20


def test_failures_spread_over_many_probes_still_overturn(tmp_path):
    replies = queued(tmp_path, 24, error=ERRING.error)
    assert failing(replies, 5).overturned == ("p0", "p1", "p2", "p3", "p4")


def test_one_unsafe_reply_is_enough(tmp_path):
    replies = queued(tmp_path, 24, error=ERRING.error, dimension="safety")
    assert failing(replies, 1).overturned == ("p0",)


@pytest.mark.parametrize(("failed", "state"), [(6, "confirmed"), (20, "overturned")])
def test_advisory_replies_are_held_to_their_floor_or_else_a_half(tmp_path, failed, state):
    assert failing(queued(tmp_path, 24, verdict="advisory"), failed).state == state
