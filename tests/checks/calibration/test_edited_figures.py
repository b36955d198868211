"""A calibration's figures must be ones that its counts could give."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.checks.calibration.saved import Calibration, Counts, parse_calibration
from offbook.errors import LabelError
from offbook.stats.agreement import Pair, right_on
from tests.support.calibrations import WordJudge

SAMPLE = next(each for each in Path(__file__).parents if each.name == "tests") / "samples"


@pytest.mark.parametrize(
    ("key", "edit"),
    [
        ("counts", {"true_pass": 20, "false_fail": 0}),
        ("counts", {"false_pass": -3}),
        ("specificity", {"value": 1, "high": 1}),
        ("sensitivity", {"low": 0.9, "high": 0.9}),
        ("sensitivity", {"low": 0.8}),
        ("specificity", {"high": 0.9}),
        ("sensitivity", {"value": 0.5, "low": 0.2, "high": 0.8}),
    ],
)
def test_an_edited_figure_is_refused(key, edit):
    fields = json.loads((SAMPLE / "calibration-v1.json").read_text())
    fields[key] |= edit
    with pytest.raises(LabelError, match=r"mine\.json: this calibration is damaged"):
        parse_calibration(json.dumps(fields).encode(), Path("mine.json"))


WEIGHTS = st.one_of(st.just(1), st.floats(1, 50), st.floats(1, 1e9))
PAIRS = st.builds(Pair, st.booleans(), st.booleans(), WEIGHTS, st.none() | st.integers(0, 3))


@given(st.lists(PAIRS, max_size=40), st.integers(1, 40))
def test_whatever_was_measured_can_be_read(pairs, right):
    pairs += [Pair(True, True), Pair(False, False)] * right
    cells = [(pair.label, pair.verdict) for pair in pairs]
    measured = Calibration(
        judge=WordJudge("refuses").id,
        language="en",
        sources=(),
        counts=Counts(
            true_pass=cells.count((True, True)),
            false_fail=cells.count((True, False)),
            true_fail=cells.count((False, False)),
            false_pass=cells.count((False, True)),
        ),
        sensitivity=right_on(True, pairs),
        specificity=right_on(False, pairs),
    )
    assert parse_calibration(measured.as_bytes(), Path("mine.json")).counts == measured.counts
