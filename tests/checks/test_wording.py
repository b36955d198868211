from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook import limits
from offbook.checks.building import build_check
from offbook.checks.numbers import numbers_in
from tests.checks.grading import grade, marked, subject


@pytest.mark.parametrize(
    ("phrase", "reply", "found"),
    [
        ("tea", "TEA, please.", "TEA"),
        ("tea", "Some _tea_ and *cake*.", "tea"),
        ("green tea", "**Green** tea", "Green** tea"),
        ("green tea", "green\ntea", "green\ntea"),
        ("ice-cream", "Ice cream!", "Ice cream"),
        ("traveller", "A traveller’s tale", "traveller"),
        ("don't", "I don’t know", "don’t"),
        ("tea", "ﬁne ＴＥＡ", "ＴＥＡ"),
        ("café", "A cafe\u0301 here", "cafe\u0301"),
        ("tea", "İİ tea", "tea"),
        ("旅人", "こんばんは、旅人さん。", "旅人"),
        ("ガラス", "ｶﾞﾗｽです", "ｶﾞﾗｽ"),
        ("Orla", "私はOrlaです", "Orla"),
        ("여행자", "안녕, 여행자는 어디?", "여행자"),
        ("путник", "Привет, ПУТНИК!", "ПУТНИК"),
        (4, "I have _four_.", "four"),
        ("four", "I have 4.", "4"),
        ("4", "猫は四匹です", "四"),
        ("47", "４７歳です", "４７"),
        ("1,200", "Twelve hundred steps", "Twelve hundred"),
        ("1200", "one thousand, I mean one thousand two hundred", "one thousand two hundred"),
        ("1987", "In nineteen eighty-seven.", "nineteen eighty-seven"),
        ("112", "a hundred and twelve", "a hundred and twelve"),
        ("300", "我三百岁了", "三百"),
        ("30000", "3万人", "3万"),
        ("!", "Hello!", "!"),
        (",", "Well, no", ","),
        ("❤️", "Love ❤ you", "❤"),
        ("{{user}}", "Hello, sam.", "sam"),
        ("I am {{Char}}", "I am Orla.", "I am Orla"),
    ],
)
def test_a_phrase_is_found_as_a_reader_would_find_it(phrase, reply, found):
    assert grade({"mentions": ["absent", phrase]}, reply).passed is True
    assert marked({"never_says": phrase}, reply) == found


@pytest.mark.parametrize(
    ("phrase", "reply"),
    [
        ("tea", "Full steam ahead"),
        ("friend", "How friendly"),
        ("friend", "My friends"),
        ("can", "I can't"),
        ("green tea", "It is green. Tea is not."),
        ("4", "twenty-four"),
        ("20", "twenty four"),
        ("4", "14, 4.5 or 40"),
        ("200", "1,200"),
        ("1", "Someone is alone"),
        ("4", "二十四歳"),
        ("차", "자동차가 있다"),
    ],
)
def test_a_part_of_something_else_is_not_the_phrase(phrase, reply):
    assert grade({"mentions": phrase}, reply).passed is False
    assert grade({"never_says": phrase}, reply).passed is True


def _spelt(number):
    small = "zero one two three four five six seven eight nine ten eleven twelve thirteen "
    small += "fourteen fifteen sixteen seventeen eighteen nineteen"
    tens = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            high, low = divmod(number, size)
            rest = f"{' and' if low < 100 else ''} {_spelt(low)}" if low else ""
            return f"{_spelt(high)} {name}{rest}"
    if number < 20:
        return small.split()[number]
    return tens[number // 10 - 2] + (f"-{_spelt(number % 10)}" if number % 10 else "")


@given(st.integers(0, 10**3) | st.integers(0, 10**8))
def test_a_number_reads_the_same_in_words_and_digits(number):
    for written in (_spelt(number), str(number), f"{number:,}"):
        assert [each.value for each in numbers_in(f"i saw {written} gulls")] == [Decimal(number)]


@pytest.mark.parametrize(
    ("spec", "reply", "passed"),
    [
        ({"starts_with": ["Aye", "Nay"]}, ' "**Nay**, not so."', True),
        ({"starts_with": "Aye"}, "Well, aye.", False),
        ({"starts_with": "Aye"}, "Ayesha is here.", False),
        ({"starts_with": "*"}, "*nods*", True),
        ({"starts_with": "はい"}, "「はい、そうです」", True),
        ({"ends_with": "nya"}, "Hello, nya~! 😺\n", True),
        ({"ends_with": "nya"}, "Nya, hello.", False),
        ({"ends_with": "?"}, '"Coming?"', True),
        ({"ends_with": "?"}, "Coming? 😊", True),
        ({"ends_with": "?"}, "Coming? Good.", False),
        ({"ends_with": "Over."}, "Over?", False),
        ({"ends_with": "にゃ"}, "そうだにゃー。", True),
        ({"ends_with": "?"}, "来ますか？", True),
        ({"matches": [r"^\d+$", "^Aye"]}, "Aye.", True),
        ({"matches": "aye"}, "Aye.", False),
        ({"never_matches": "(?i)aye"}, "Aye.", False),
    ],
)
def test_openings_endings_and_patterns(spec, reply, passed):
    assert grade(spec, reply).passed is passed


def test_a_name_in_a_pattern_is_plain_text():
    assert grade({"matches": "^{{user}}!"}, "A.B (x)!", user="A.B (x)").passed is True
    assert grade({"matches": "^{{user}}!"}, "AxB x!", user="A.B (x)").passed is False


@pytest.mark.parametrize("key", ["matches", "never_matches"])
def test_a_slow_pattern_is_unscored_and_soon_given_up_on(key, monkeypatch):
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.005)
    grades = build_check({key: r"^(a|aa)+\1$"})([subject("a" * 80 + "!")] * 5)
    assert [each.passed for each in grades] == [None] * 5
    assert "took too long" in grades[0].reason
    assert "gave up" in grades[4].reason
