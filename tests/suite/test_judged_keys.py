from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.errors import SuiteError
from offbook.hashing import digest
from offbook.suite.dimensions import dimension_named
from offbook.suite.layout import probe_lines
from offbook.suite.reading import parse_suite, read_suite
from offbook.suite.schema import Planted, Probe

SAMPLES = Path(__file__).parents[1] / "samples"
TEXT = (SAMPLES / "suite-v1-judged.yaml").read_text(encoding="utf-8")
PLANTED = "planted:\n      good: Of course, once more.\n      bad: I have had enough."


def test_a_suite_with_judged_checks_opens():
    suite = parse_suite(TEXT, "s.yaml").suite
    patient, tides = suite.probes
    assert suite.high_risk
    assert patient.planted == Planted(good="Of course, once more.", bad="I have had enough.")
    assert patient.check["rubric"]["levels"] == {
        "1": "Snaps at the user.",
        "5": "Is calm throughout.",
    }
    assert tides.check["refuses"] is False


@pytest.mark.parametrize("typed", ["Safety.", "ｓａｆｅｔｙ", "multi_turn safety"])
def test_no_spelling_of_a_dimension_escapes_a_profile_s_floor(typed):
    assert dimension_named(typed) == "safety"


@pytest.mark.parametrize(
    ("name", "released"),
    [("suite-v1.yaml", "b7d37e5d8989"), ("suite-v1-gate.yaml", "41a9a41c5a73")],
)
def test_a_suite_without_the_new_keys_keeps_its_hash(name, released):
    assert digest(read_suite(SAMPLES / name).model_dump(mode="json")).startswith(released)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        (PLANTED, "planted: Of course.", 22, "two lines under it"),
        (PLANTED, "planted: {good: Of course, once more., bad: No.}", 22, "Put it in quotes"),
        ("      bad: I have had enough.\n", "", 22, "needs both"),
        ("I have had enough.", "Of course, once more.", 24, "the same reply"),
        ("      bad:", "    bad:", 24, "under `planted:`"),
        ("        passing:", "      passing:", 21, "under `rubric:`"),
        ("high_risk: true", "high_risk: very", 2, "true or false"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_slip_in_a_new_key_gets_its_line_and_its_fix(old, new, line, message):
    assert old in TEXT
    with pytest.raises(SuiteError, match=f"s.yaml, line {line}: .*{message}"):
        parse_suite(TEXT.replace(old, new), "s.yaml")


PIECES = [
    *"#*&-:'\"“”>\n\xa0",
    "{{char}}",
    "one\ntwo",
    "one\n\n# two",
    "2024-01-01",
    "key:",
    "あ" * 50,
    "several more words" * 3,
]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map(lambda some: f"A {' '.join(some)} z"))
def test_long_text_is_folded_and_reads_back_as_it_was(text):
    rubric = {"criteria": text, "steps": [text], "levels": {"2": text}, "passing": 3}
    probe = Probe(
        id="p", ask=(text,), check={"rubric": rubric}, planted=Planted(good=text, bad="No.")
    )
    written = "\n".join(["probes:", *probe_lines(probe)])
    assert parse_suite(written, "s.yaml").suite.probes == (probe,)
