import json

import pytest

from offbook import limits
from offbook.checks.judges.rubric.spec import read_rubric
from offbook.checks.values import BadValueError

FIVE = dict(zip("12345", "abcde", strict=True))


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (" Is kind.\n", "Is kind."),
        ({"criteria": "Is kind.", "passing": 4}, "Is kind."),
        ({"criteria": "x", "levels": list("abcde")}, {"criteria": "x", "levels": FIVE}),
        (
            {"passing": "3", "levels": {5: "e", "1": "a"}, "steps": "Look.", "criteria": "x"},
            {"criteria": "x", "steps": ["Look."], "levels": {"1": "a", "5": "e"}, "passing": 3},
        ),
    ],
)
def test_a_rubric_has_one_form_which_survives_json(written, read):
    assert read_rubric(written, "rubric") == read
    assert read_rubric(json.loads(json.dumps(read)), "rubric") == read


@pytest.mark.parametrize(
    ("written", "words", "keys"),
    [
        ("", "is empty", ()),
        ({"{{char}} stays calm": "never shouts"}, "Put quotes around", ()),
        ({"steps": ["Look."]}, "no `criteria`", ()),
        ({"criterion": "x"}, "Did you mean `criteria`", ("criterion",)),
        ({"criteria": "x", "passing": 1}, "from 2 to 5", ("passing",)),
        ({"criteria": "x", "levels": ["a", "b"]}, "a list of 2", ("levels",)),
        ({"criteria": "x", "levels": {0: "a"}}, "has no level", ("levels", "0")),
        ({"criteria": "x", "levels": {1: "a", "1": "b"}}, "twice", ("levels", "1")),
        ({"criteria": "x", "steps": ["a"] * (limits.RUBRIC_STEPS + 1)}, "limit", ("steps",)),
        ("x" * (limits.RUBRIC_CHARS + 1), "limit", ()),
    ],
    ids=range(10),
)
def test_a_bad_rubric_is_refused_with_its_place(written, words, keys):
    with pytest.raises(BadValueError, match=words) as refused:
        read_rubric(written, "rubric")
    assert refused.value.keys == ("rubric", *keys)
