import pytest

from offbook import limits
from offbook.patterns import BadPatternError, compile_pattern, search


def test_a_sound_pattern_is_searched():
    assert search(compile_pattern(r"\d{2,4}"), "in 1987").span() == (3, 7)


@pytest.mark.parametrize(
    "source",
    [
        "(",
        "*a",
        r"\p{Nothing}",
        "a" * 2_001,
        "a{100001}",
        "((a{99}){99}){99}",
        "(" * 999 + ")" * 999,
    ],
    ids=lambda source: source[:20],
)
def test_a_pattern_that_is_broken_or_too_large_is_refused(source):
    with pytest.raises(BadPatternError):
        compile_pattern(source)


def test_a_search_cannot_hang(monkeypatch):
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.01)
    with pytest.raises(TimeoutError):
        search(compile_pattern(r"^(a|aa)+\1$"), "a" * 80 + "!")
