import json
import random
import re
from types import SimpleNamespace

import pytest

from offbook.bench.comparing import Measure, Pair, contrast_all
from offbook.bench.corpus.schema import Item, Role
from offbook.bench.quality.results import Match
from offbook.bench.quality.summaries import preference_in
from offbook.bench.results import Unit
from tests.support.benches import run_bench, write_corpus
from tests.support.scripted_server import last_turn

UNITS = [
    [
        Unit(
            item=Item(id=f"{who}.{at}", character=str(who), kind="single", family="f", turns=()),
            role=Role(id=str(who), name="", card=""),
            repeat=0,
            turns=(),
        )
        for at in range(6)
    ]
    for who in range(12)
]


def measure(values, **more):
    """`values` gives the two runs' values, for a character and an item."""
    pairs = [
        Pair(unit, *values(who, at))
        for who, units in enumerate(UNITS)
        for at, unit in enumerate(units)
    ]
    return Measure(group="mechanics", name="m", pairs=pairs, **more)


def contrast(values, **more):
    return contrast_all([measure(values, **more)])[0][0]


def test_equal_models_are_rarely_told_apart_on_any_of_nine_measures():
    luck = random.Random(2)

    def alike():
        rates = [(luck.random(), luck.random()) for _ in UNITS]
        return measure(lambda who, _: [luck.random() < rate for rate in rates[who]])

    comparisons = (contrast_all([alike() for _ in range(9)])[0] for _ in range(120))
    alarms = sum(any(each.verdict != "cannot_tell" for each in found) for found in comparisons)

    # The promise is 6 of 120, and three standard errors allow 7 more. Nine separate tests give 44.
    assert alarms <= 13


def test_a_gap_that_two_characters_make_is_not_a_verdict_however_many_items_they_have():
    spread = contrast(lambda who, at: (0, at == 0 or (at == 1 and who < 3)))
    lumped = contrast(lambda who, at: (0, who < 2 or (who == 2 and at < 3)))

    assert spread.difference.value == pytest.approx(lumped.difference.value)
    assert (spread.verdict, lumped.verdict) == ("second", "cannot_tell")


def test_repeats_of_an_item_do_not_count_as_more_items():
    once = measure(lambda who, at: (0, who == at))
    often = Measure(group="mechanics", name="m", pairs=[*once.pairs] * 20)

    assert contrast_all([often])[0][0].difference == contrast_all([once])[0][0].difference


def test_a_lead_that_rests_on_unscored_replies_is_no_verdict():
    found = contrast(lambda who, at: [(0, 1), (0, 1), (1, None), (1, None), (1, 1), (0, 0)][at])

    assert found.difference.low > 0
    assert (found.verdict, found.hangs_on_unscored) == ("cannot_tell", True)
    assert (found.scored, found.unscored) == (48, 24)


def test_order_sensitive_units_count_against_whichever_run_leads():
    def values(who, at):
        return (0, 1) if at < 3 else (None, None)

    assert contrast(values, unscored_as="against").verdict == "cannot_tell"
    assert contrast(values, unscored_as="absent").verdict == "second"


def good_or_bad(body):
    late = re.search(r"(\d+) minutes", last_turn(body))
    if body["model"] == "good" and late:
        return json.dumps({"late": int(late[1]), "time": "23:40"})
    return "Ines, traveller."


def test_each_measure_has_its_own_verdict_and_there_is_no_ranking(bench):
    write_corpus(bench.folder / "corpus", characters=12)
    bench.server.script = good_or_bad
    run_bench(bench, "good"), run_bench(bench, "bad")

    found = bench.json("bench", "compare", "good", "bad", "--html", "page.html")

    assert {each["name"]: each["verdict"] for each in found["measures"]} == {
        "diagnostics": "first",
        "diagnostics, lenient": "first",
        "constraints: single": "cannot_tell",
        "constraints: dialogue": "cannot_tell",
        "not cut off": "cannot_tell",
    }
    assert (found["measures"][0]["difference"]["value"], found["intervals"]) == (-1, 5)
    assert "verdict" not in found
    page = (bench.folder / "page.html").read_text()
    assert page.count('<tr class="stressed">') == 2
    assert re.findall(r'<circle cx="(\d+)', page) == ["5", "5", "85", "85", "85"]
    shown = bench.run("bench", "compare", "bad", "good").stdout
    assert re.search(r"diagnostics +0% +100% +\+100 .* 12/12 +B higher", shown)


def test_one_character_cannot_tell(bench):
    bench.server.script = good_or_bad
    run_bench(bench, "good", "--suite", "smoke"), run_bench(bench, "bad", "--suite", "smoke")

    found = bench.json("bench", "compare", "good", "bad")

    assert {(each["verdict"], each["difference"]["low"]) for each in found["measures"]} == {
        ("cannot_tell", None)
    }


@pytest.mark.parametrize(
    ("flags", "edit", "term"),
    [
        (["--repeats", 2], None, "repeats (1, 2)"),
        (["--suite", "smoke"], None, "suite (all, smoke)"),
        ([], ("corpus.yaml", "Play this", "Act this"), "protocol"),
        ([], ("characters/01-orla.yaml", "late: 5", "late: 6"), "data hash"),
    ],
)
def test_runs_under_other_terms_are_refused(bench, flags, edit, term):
    run_bench(bench, "good")
    if edit:
        bench.edit(bench.folder / "corpus" / edit[0], *edit[1:])
    run_bench(bench, "bad", *flags)

    assert term in bench.run("bench", "compare", "good", "bad", exit_code=2).stderr


def test_runs_graded_by_unlike_checks_are_refused_until_regraded(bench, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("offbook.bench.running.GRADER", "0.0")
        run_bench(bench, "good")
    run_bench(bench, "bad")

    assert "bench regrade" in bench.run("bench", "compare", "good", "bad", exit_code=2).stderr
    bench.run("bench", "regrade", "good")
    bench.run("bench", "compare", "good", "bad")


@pytest.mark.parametrize(("judge", "compared"), [("openai:one", True), ("openai:other", False)])
def test_rubric_scores_are_compared_only_if_one_judge_gave_both(bench, judge, compared):
    run_bench(bench, "good", "--suite", "smoke", "--judge", "openai:one")
    run_bench(bench, "bad", "--suite", "smoke", "--judge", judge)

    found = bench.json("bench", "compare", "good", "bad")

    assert any(each["group"] == "quality" for each in found["measures"]) == compared


def test_unlike_samplers_are_compared_and_named(bench):
    run_bench(bench, "good"), run_bench(bench, "bad", "--temperature", 0.2)

    (notice,) = bench.json("bench", "compare", "good", "bad")["notices"]

    assert "temperature 0.8 and 0.2" in notice


def test_a_judge_that_repeats_itself_gives_no_narrower_an_interval():
    def preference(repeats):
        matches = [
            Match(unit=f"{unit.item.id}/{repeat}", character=unit.role.id, picks=(pick, pick))
            for units in UNITS
            for unit, pick in zip(units, ["first"] * 4 + ["second"] * 2, strict=True)
            for repeat in range(repeats)
        ]
        return preference_in(SimpleNamespace(matches=matches))

    assert preference(10).share == preference(1).share
    assert (preference(10).stable, preference(10).evaluated) == (720, 720)
