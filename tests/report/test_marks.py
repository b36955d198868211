from hypothesis import given
from hypothesis import strategies as st

from offbook.checks.seam import Grade
from offbook.models.seam import Reply
from offbook.report.marks import excerpt, fault, pieces
from tests.support.measurements import failing, trials


@given(st.text("ab 霧\n", max_size=200), st.integers(1, 60) | st.none(), st.data())
def test_marking_loses_nothing_and_marks_exactly_the_span(text, within, data):
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
    [trial] = trials([(Reply(text, "stop"), Grade(False, "", (start, end)))])
    found = pieces(trial, within)
    assert "".join(piece.text for piece in found) == text
    assert "".join(piece.text for piece in found if piece.kind == "violation") == text[start:end]
    assert sum(len(piece.text) for piece in excerpt(trial, within, 40)) <= 42


def test_words_past_within_are_unread():
    [trial] = trials([failing("one two three four", marked="two")])
    assert pieces(trial, 3)[-2:] == [(" three ", "read"), ("four", "unread")]


def test_an_excerpt_finds_a_violation_deep_in_a_long_reply():
    [trial] = trials([failing("ripple " * 90 + "my friend" + " ripple" * 90)])
    before, marked, after = excerpt(trial, None, 60)
    assert marked == ("my friend", "violation")
    assert before.text.startswith("…ripple")
    assert after.text.endswith("ripple…")


def test_a_reason_does_not_repeat_what_is_marked():
    reasons = ('says "my friend"', 'wrong answer: "my friend"', "61 words, over 50")
    drawn = trials([failing(reason=reason) for reason in reasons])
    assert [fault(trial) for trial in drawn] == ["", "wrong answer", "61 words, over 50"]
