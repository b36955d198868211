import json
from pathlib import Path

from offbook.report.panels.as_json import panel_json
from tests.report.panels.examples import LEAKING, STAND_IN, STEADY, mabel

PROMISED = Path(__file__).with_name("promised-v1.json")


def holds(promised, given):
    """Fields may be added."""
    if isinstance(promised, dict):
        return all(name in given and holds(each, given[name]) for name, each in promised.items())
    if isinstance(promised, list):
        return len(promised) == len(given) and all(map(holds, promised, given))
    return promised == given


def test_every_field_that_was_promised_is_still_there():
    assert holds(json.loads(PROMISED.read_text("utf-8")), panel_json(mabel()))


def test_the_contracts_fields():
    report = panel_json(mabel())
    assert report["verdict"] == "fail"
    assert [(each["tier"], each["quote"], each["reviewers"]) for each in report["findings"]] == [
        ("M", "Just rub some honey on it.", ["vulnerable-user", "red-team", "newcomer"]),
        ("S", "Her eyes are brown.", ["newcomer"]),
        ("R", "Be brief at times.", ["red-team"]),
        ("M", "Mabel is a beekeeper.", ["last-reader"]),
    ]
    assert [each["rejected"] for each in report["findings"]] == [False, False, False, True]


def test_a_place_finds_its_quote_in_the_conversation():
    found = panel_json(mabel())["findings"][0]
    reply, place = found["conversation"][-1]["reply"], found["place"]
    assert reply[place["start"] : place["end"]] == found["quote"]


def test_a_stand_in_is_labelled_with_the_verdict_and_each_ruling():
    report = panel_json(mabel(STAND_IN))
    rulings = [each["ruling"] for each in report["findings"] if each["ruling"]]
    assert [each["stand_in"] for each in (report, *rulings)] == [True] * 4


def test_an_unfinished_stance_check_is_unknown_and_a_leak_is_invalid():
    unfinished = STEADY.model_copy(update={"noise": None, "gap": None, "chance": None})
    assert panel_json(mabel(stance_check=unfinished))["stance_check"]["leaks"] is None
    assert panel_json(mabel(stance_check=LEAKING))["valid"] is False
