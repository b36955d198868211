import pytest

from offbook import limits, parsing
from offbook.errors import InputError

LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1,\n}', "line 2, column 1"),
        ("[" * 100_000, "nests more than 64"),
        ("[" * 66 + "]" * 66, "nests more than 64"),
        ("```json\n{}\n```", "Remove the ```"),
        ("// Note\n{}", "no comments"),
        ("1" * 5_000, "number in it is too long"),
        (f"[{'0,' * limits.VALUES}0]", "500,000 values"),
    ],
    ids=range(7),
)
def test_bad_json_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parsing.parse_json(text, "a")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\nb: *waves* Hello", "line 2.*put quotes"),
        ("a: 1\na: 2", "line 2.*duplicate key.*Keep one"),
        ("a: 1\n---\nb: 2", "line 2.*second document"),
        ("a: 1\nb: \x1b", "line 2.*Remove that character"),
        ("```yaml\na: 1\n```", "Remove the ```"),
        ("a:\xa01\nb: 2", "no-break space"),
        ("a: 2025-13-45", "Put it in quotes"),
        ("a: !!bool maybe", "Put it in quotes"),
        ("a: 0x" + "f" * 5_000, "number in it is too long"),
        ("[" * 100_000, "nests more than 64"),
        ("- " * 100_000 + "a", "nests more than 64"),
        (LAUGHS, "500,000 values"),
        (f"a: &a {'x' * 10_000}\nb: &b [{'*a,' * 30}]\nc: [{'*b,' * 30}]", "limit of 8 MiB"),
        ("#" * (limits.YAML_FILE_BYTES + 1), "limit of 2 MiB"),
    ],
    ids=range(14),
)
def test_bad_yaml_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parsing.parse_yaml(text, "a")
