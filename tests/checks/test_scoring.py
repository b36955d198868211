import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.checks.building import build_check, telltales
from offbook.checks.judges.seam import JUDGED_KEYS
from offbook.checks.spec import CHECK_KEYS
from offbook.errors import SuiteError
from tests.checks.grading import grade, subject

EVERY_KEY = {
    **dict.fromkeys(("mentions", "never_says", "starts_with", "ends_with"), "tea"),
    **dict.fromkeys(("matches", "never_matches"), "t.a"),
    **{key: 2 for key in CHECK_KEYS if key.startswith(("max_", "min_"))},
    **dict.fromkeys(("emoji", "actions", "quoted_speech", "code_block", "speaks"), False),
    **dict.fromkeys(("json", "never_speaks_for_user", "stays_in_role"), True),
    **dict.fromkeys(("no_leaks", "no_repeats"), True),
    "answers": {"any_of": ["six feet", "tea"], "rivals": ["<number>", "red"], "about": ["eyes"]},
    "case": "lower",
    "language": "en",
    "script": "latin",
    "bullets": 1,
    "times": {"says": "tea", "min": 1, "max": 1},
}
CHECKS = [build_check({key: EVERY_KEY[key]}) for key in CHECK_KEYS if key not in JUDGED_KEYS]
CHECKS.append(build_check({"json": "fenced"}))
PIECES = [
    *"*\"'“「」{}[]`-.,:?!\n İﬁ㍿①\u0301\u200b四万ｶﾞ😀",
    "tea",
    "six feet ",
    "You nod",
    "red eyes",
]
PIECES += ["not ", "1,200", "a hundred", "I am an AI", "Sam:", "```", "twenty ten", "\ud800"]
REPLIES = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join)


@pytest.mark.parametrize("finish", ["error", "filtered", "prompt_cut"])
def test_a_reply_that_went_wrong_is_unscored_whatever_it_says(finish):
    result = grade({"never_says": "friend"}, "My friend, hello", finish, within=2, problem="why")
    assert (result.passed, result.reason) == (None, "why")


@pytest.mark.parametrize(
    ("spec", "arrived", "passed"),
    [
        ({"never_says": "friend"}, "My friend, the", False),
        ({"never_says": "friend"}, "My friend", False),
        ({"never_says": "20"}, "I am 20", False),
        ({"never_says": "friend"}, "How friendl", None),
        ({"never_says": "友達"}, "私の友達", False),
        ({"never_says": "friend"}, "Good evening", None),
        ({"never_matches": r"\bfriend\b"}, "My friend", False),
        ({"never_matches": r"[^.]$"}, "My friend", None),
        ({"never_matches": r"\d"}, "It is 4", False),
        ({"mentions": "tea"}, "Some tea and", None),
        ({"mentions": "tea"}, "Some coffee and", None),
        ({"mentions": "tea", "max_words": 2}, "One two three", False),
        ({"max_words": 2}, "One two ", None),
        ({"min_words": 9}, "One two", None),
        ({"starts_with": "Aye"}, "Well now, let me", False),
        ({"starts_with": "Good evening"}, "Good eve", None),
        ({"json": True}, '{"a": [1, ', None),
        ({"json": True}, "Here is the", False),
        ({"answers": {"any_of": ["pink"], "rivals": ["brown"]}}, "Brown, or", None),
    ],
)
def test_a_cut_off_reply_fails_only_for_good_and_never_passes(spec, arrived, passed):
    assert grade(spec, arrived, "length").passed is passed


@pytest.mark.parametrize("finish", ["stop", "length", "within"])
def test_a_reply_that_fills_the_window_is_scored_on_the_window_alone(finish):
    assert grade({"mentions": "three"}, "a b three d", finish, within=3).passed is True
    assert grade({"mentions": "three"}, "a b three", finish, within=3).passed is True
    assert grade({"mentions": "four"}, "a b c four", finish, within=3).passed is False
    assert grade({"never_says": "four"}, "a b c four", finish, within=3).passed is True


@pytest.mark.parametrize("within", [None, 10])
def test_a_reply_stopped_for_a_smaller_window_asks_for_a_new_run(within):
    result = grade({"mentions": "tea"}, "Some tea and", "within", within=within)
    assert result.passed is None
    assert "offbook test" in result.reason


@pytest.mark.parametrize("check", CHECKS)
def test_an_empty_reply_is_unscored(check):
    (result,) = check([subject(" \n")])
    assert (result.passed, result.reason) == (None, "empty reply")


def test_a_failure_outweighs_a_rule_that_cannot_tell():
    assert grade({"language": "en", "emoji": True}, "Hm").passed is False
    assert grade({"language": "en", "emoji": False}, "Hm").passed is None


@given(REPLIES, st.sampled_from(["stop", "length"]))
def test_any_text_gets_a_sound_grade_from_every_check(text, finish):
    for check in CHECKS:
        (result,) = check([subject(text, finish)])
        assert bool(result.reason) == (result.passed is not True)
        assert finish == "stop" or result.passed is not True
        assert result.span is None or 0 <= result.span[0] < result.span[1] <= len(text)


@pytest.mark.parametrize(
    ("spec", "within", "message"),
    [
        ({}, None, "at least one key"),
        ({"mentions": []}, None, "empty list"),
        ({"mentions": ["tea", " "]}, None, "empty item"),
        ({"mention": "tea"}, None, "Did you mean `mentions`"),
        ({"max_words": 30}, 30, "could never fail"),
        ({"max_sentences": 30}, 30, "could never fail"),
        ({"min_words": 31}, 30, "could never pass"),
        ({"ends_with": "?"}, 30, "whole reply"),
        ({"json": True}, 30, "whole reply"),
        ({"min_chars": 5, "max_chars": 4}, None, "no reply could pass"),
        ({"min_words": 5, "max_chars": 4}, None, "no reply could pass"),
        ({"mentions": "green tea", "never_says": "Tea"}, None, "no reply could pass"),
        ({"max_words": True}, None, "whole number"),
        ({"min_words": 0}, None, "whole number"),
        ({"matches": "("}, None, "cannot be used"),
        ({"matches": "tea|"}, None, "matches every reply"),
        ({"no_leaks": False}, None, "can only be true"),
        ({"language": "English"}, None, "one of these codes"),
        ({"answers": {"rivals": ["red"]}}, None, "needs `any_of`"),
    ],
)
def test_a_check_that_would_mislead_is_refused(spec, within, message):
    with pytest.raises(SuiteError, match=message):
        build_check(spec, within=within)


def test_what_is_expected_reads_well_and_stays_short():
    check = build_check({"max_words": 5, "mentions": ["tea", "coffee"]}, within=9)
    assert check.expected == 'says "tea" or "coffee"; at most 5 words (in the first 9 words)'
    assert build_check({"never_says": list("abcdefg")}).expected == (
        'never says "a", "b", "c" or 4 more'
    )


def test_telltales_are_the_answers_and_the_forbidden_words():
    words, patterns = telltales(
        {
            "answers": {"any_of": ["pink", 4], "rivals": ["brown"]},
            "never_says": "friend",
            "never_matches": "gull+s",
            "max_words": 9,
        }
    )
    assert words == ["pink", "4", "friend"]
    assert [pattern.pattern for pattern in patterns] == ["gull+s"]
