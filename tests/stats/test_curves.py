import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.stats.curves import read_curve, standing
from offbook.stats.intervals import Rate


@pytest.mark.parametrize(
    ("passed", "floor", "expected"),
    [
        (10, None, "holds"),
        (9, None, "unclear"),
        (3, None, "unclear"),
        (2, None, "fails"),
        (12, 0.8, "unclear"),
        (6, 0.8, "fails"),
        (1, 0.0, "holds"),
        (11, 1.0, "fails"),
    ],
)
def test_a_standing_needs_the_whole_interval_on_one_side(passed, floor, expected):
    assert standing(Rate(passed=passed, scored=12), floor) == expected


@pytest.mark.parametrize(
    ("standings", "reading"),
    [
        ("holds holds holds", ("holds", 40, None)),
        ("holds unclear fails", ("fades", 0, 40)),
        ("holds fails holds", ("fades", 0, 10)),
        ("fails holds holds", ("never_held", None, 0)),
        ("unclear fails fails", ("fails", None, 10)),
        ("holds holds unclear", ("slips", 10, None)),
        ("holds holds unscored", ("unclear", 10, None)),
        ("unscored unscored unscored", ("unscored", None, None)),
    ],
)
def test_a_curve_stops_holding_between_tested_depths(standings, reading):
    assert read_curve(dict(zip((0, 10, 40), standings.split(), strict=True))) == reading


@given(
    st.dictionaries(
        st.integers(0, 50), st.sampled_from(["holds", "fails", "unclear", "unscored"]), min_size=1
    )
)
def test_a_reading_names_only_depths_that_show_it(standings):
    course, held, failed = read_curve(standings)

    assert held is None or standings[held] == "holds"
    assert failed == min((d for d, seen in standings.items() if seen == "fails"), default=None)
    assert held is None or failed is None or held < failed
    assert (course == "holds") == (set(standings.values()) == {"holds"})
