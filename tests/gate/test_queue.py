"""Which cells a person looks at, how many replies they read, and what their labels overturn."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from offbook.checks.calibration.trust import Trust
from offbook.checks.seam import Grade
from offbook.gate.queue import REPLIES_A_CARD, Review, is_near_a_threshold, queued_replies
from offbook.gate.results import ComparedCell
from offbook.gate.terms import CellRule, Change, Estimate
from offbook.models.seam import Reply
from offbook.run.results import Trial
from offbook.stats.judging import Share
from tests.support.judged_cells import ERRING, SimulatedJudge


def cell(*, name="p", depth=0, trials=24):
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
        verdict="held",
        baseline=None,
        candidate=Estimate(passed=trials, scored=trials, unscored=0, low=0, high=1),
        change=None,
        probe=name,
        depth=depth,
        boundary=None,
        floor=None,
        waived=None,
        candidate_corrected=Share(value=0.9, low=0, high=1),
        queued="near_threshold",
        candidate_trials=tuple(made),
    )


def queued(folder, probes=1, depths=(0,), error=None, **settings):
    card = SimpleNamespace(
        probes=[
            SimpleNamespace(
                probe=f"p{number}",
                check={"refuses": True},
                trust=Trust(judges=(), error=error),
                cells=[cell(name=f"p{number}", depth=depth, **settings) for depth in depths],
            )
            for number in range(probes)
        ]
    )
    return queued_replies(SimpleNamespace(cards=[card]), folder)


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
    labels = tuple((reply, at >= failed) for at, reply in enumerate(replies))
    assert Review(labels=labels, waiting=0, not_kept=0).state == state
