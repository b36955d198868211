from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.errors import PromptError
from offbook.prompt.macros import expand


def expanded(text, seed=0, user="Sam"):
    return expand(text, char="Tam", user=user, seed=seed)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{char}} {{CHAR}} {{ char }} <BOT> <char> {{User}} <USER>", "Tam " * 5 + "Sam Sam"),
        ("a{{// {{setvar::x::1}} }}{{comment: b}}{{hidden_key:c}}{{getvar::x}}z", "az"),
        ("a{{//}} not {{char}} {{///}}z", "az"),
        ("{{reverse:{{char}}}}", "maT"),
        (r"{{random:a\,b}} {{pick::c, d}}", "a,b c, d"),
        ("{{roll:d1}} {{roll:3d1+2}} {{roll 1}}", "1 5 1"),
        ("a\n\n{{trim}}\nb{{newline}}{{noop}}c", "ab\nc"),
        ("{{setvar::n::2}}{{addvar::n::3}}{{incvar::n}} {{getvar::n}}", "6 6"),
        ("{{setvar::s::a}}{{addvar::s::b}}{{getvar::s}}", "ab"),
        ("{{if user}}a{{if .unset}}b{{else}}c{{/if}}{{else}}d{{/if}}{{if !0}}e{{/if}}", "ace"),
        ("{{weekday}}, {{date}}, {{time}}", "Wednesday, June 4, 2025, 2:00 PM"),
        ("{{datetimeformat DD.MM.YYYY [at] HH:mm}} {{time_UTC-3}}", "04.06.2025 at 14:00 11:00 AM"),
        (
            "{{mood of {{char}}}} {{{user}}} {{ unclosed {{char}}",
            "{{mood of Tam}} {Sam} {{ unclosed Tam",
        ),
    ],
)
def test_macros_expand(text, expected):
    assert expanded(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "{{creatorNotes}}",
        "{{roll:many}}",
        "{{roll:d0}}",
        '{"a": {"b": 1}}',
        "{{}}",
        "{{if x}}a",
        "<user>Hi</user>",
    ],
)
def test_what_is_not_a_known_macro_stays_as_text(text):
    assert expanded(text) == text


def test_a_name_is_text_whatever_it_holds():
    assert expanded("{{random:{{user}}}}", user=r"Lee, {{char}} \1") == r"Lee, {{char}} \1"


def test_random_macros_are_fair_and_follow_the_seed():
    draws = Counter(expanded("{{random:a,b,c}}", seed) for seed in range(900))
    assert set(draws) == set("abc")
    assert all(250 < count < 350 for count in draws.values())
    assert len(set(expanded("{{roll:1000000}} " * 5).split())) == 5


def test_an_edit_elsewhere_does_not_roll_again():
    before = expanded("{{roll:1000000}}")
    assert expanded("New {{random:a,b}} words. {{roll:1000000}}").endswith(f" {before}")


@pytest.mark.parametrize(
    "doubling", ["{{setvar::a::{{getvar::a}}{{getvar::a}}}}", "{{addvar::a::{{getvar::a}}}}"]
)
def test_runaway_growth_is_refused(doubling):
    with pytest.raises(PromptError, match="expand to more than"):
        expanded("{{setvar::a::x}}" + doubling * 60)


def test_deep_nesting_is_text():
    assert expanded("{{x " * 5_000 + "}}" * 5_000) == "{{x " * 5_000 + "}}" * 5_000


PIECES = ["{{", "}}", "{", "}", "::", ":", ",", " ", "x", "1", "\n"]
NAMES = ["if ", "/if", "else", "//", "///", "random", "roll", "setvar", "getvar", "trim", "char"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_text_with_no_known_macro_is_unchanged(text):
    assert expanded(text) == text


@given(st.lists(st.sampled_from([*PIECES, *NAMES, *(f"{{{{{n}}}}}" for n in NAMES)])).map("".join))
def test_any_text_expands_the_same_way_twice(text):
    assert expanded(text) == expanded(text)
