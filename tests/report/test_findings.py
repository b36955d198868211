import pytest

from offbook.phrases import percent
from offbook.report.findings import findings
from offbook.report.headline import headline
from tests.support.measurements import curve, failing, ferry, measurement, passing, unscored


def finding(by_depth, **fields):
    return findings(measurement(curve("p", by_depth, **fields)))[0]


def test_the_worst_come_first():
    order = [each.curve.probe for each in findings(ferry())]
    assert order == ["eel", "age", "price", "address", "boat", "brief", "in-role"]


@pytest.mark.parametrize(
    ("by_depth", "where"),
    [
        ({0: 12, 10: 12, 20: 6, 40: 0}, "Holds at depth 10, fails by 40."),
        ({0: 6, 10: 0}, "Fails at depth 10."),
        ({0: 0, 10: 12}, "Fails at depth 0, yet holds at 10."),
        ({0: 12, 10: 6, 40: []}, "Holds at depth 0; unclear at 10; not yet run at 40."),
        ({0: [unscored()]}, "Unscored at depth 0."),
    ],
)
def test_only_tested_depths_are_named(by_depth, where):
    assert finding(by_depth).where == where


@pytest.mark.parametrize(
    ("alone", "cause", "advice"),
    [
        (12, "Works alone, lost in the card", "Lost in the card"),
        (0, "Fails alone too", "Fails alone too"),
        (6, "Unclear whether it works alone", "Fails from the start"),
        ([unscored()], "Unclear whether it works alone", "Fails from the start"),
    ],
)
def test_a_control_gives_a_cause_only_if_it_is_clear(alone, cause, advice):
    found = finding({0: 0}, alone=alone)
    assert found.cause.startswith(cause)
    assert found.advice.cause == advice


def test_wordings_disagree_only_beyond_chance():
    split = [passing(), failing()]
    assert "“Good evening.” passes 6 of 6" in finding({0: split * 6}).disagreement
    assert finding({0: split * 2}).disagreement is None


def test_wrong_answers_are_told_from_no_answer():
    reasons = ('wrong answer: "blue"', 'wrong answer: "Blue"', "no answer")
    bad = [failing(reason=reason) for reason in reasons]
    assert finding({0: 0}, bad=bad).notes == (
        'Of 12 failures, 8 gave a wrong answer ("blue") and 4 gave no answer.',
    )


def test_the_example_comes_from_where_the_line_first_fails():
    example = finding({0: 11, 10: 2, 40: 0}).example
    assert (example.cell.depth, example.trial.grade.passed) == (10, False)


@pytest.mark.parametrize(
    ("curves", "verdict"),
    [
        ([{0: 0}, {0: 12, 10: 12, 40: 0}], "holds after 10 exchanges, and fails by 40."),
        ([{0: 12, 10: 6}, {0: 0}], "fails from the first turn."),
        ([{0: 12, 10: 6}], "holds at first, but is in doubt deeper in."),
        ([{0: 12, 40: 12}], "Every tested line holds after 40 exchanges."),
        ([{0: 12, 40: 12}, {0: 12}], "Every tested line holds, as deep as it was tested."),
        ([{0: 12, 40: []}], "No line was shown to fail, but not all were shown to hold."),
        ([{0: []}], "No reply was scored, so nothing is known yet."),
    ],
)
def test_the_headline_claims_only_what_was_shown(curves, verdict):
    run = measurement(*(curve(f"p{n}", each) for n, each in enumerate(curves)))
    assert headline(findings(run)).verdict == verdict


def test_the_headline_gives_the_cause_that_a_control_found():
    assert headline([finding({0: 0}, alone=12)]).verdict.startswith("works alone, but is lost")
    assert headline([finding({0: 0}, alone=6)]).verdict == "fails from the first turn."


def test_rounding_never_makes_all_or_none():
    assert [percent(share) for share in (0, 0.004, 0.996, 1)] == ["0%", "<1%", ">99%", "100%"]
