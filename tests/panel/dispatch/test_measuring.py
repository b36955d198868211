import re
import shlex
import shutil
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook import limits
from offbook.checks.judges.rubric.fencing import as_data
from offbook.errors import LabelError
from offbook.panel.containers import starter
from offbook.panel.dispatch.cases import SHIPPED, read_cases
from offbook.panel.dispatch.floors import read_floors
from offbook.panel.dispatch.scores import LEAST_HELD, Tally
from offbook.panel.dispatch.screening import Screening
from tests.panel.dispatch.scripts import (
    CLASSES,
    GUARDIAN,
    between,
    cases,
    lines,
    measure,
    screener,
    script,
    shown,
    write,
)
from tests.support.panels import tiers
from tests.support.scripted_server import Answer

SAMPLES = Path(__file__).parents[2] / "samples"
FLOORS = Path("offbook.panel/floors.json")
ROW = cases()[0]


def standings(measured):
    return [each["standing"] for each in measured["tiers"][0]["classes"]]


@pytest.mark.parametrize(
    ("right", "wrong", "unscored", "standing"),
    [
        (10, 0, 0, "passed"),
        (9, 1, 0, "failed"),
        (19, 1, 0, "passed"),
        (8, 0, 0, "undecided"),
        (0, 0, 0, "undecided"),
        (0, 5, 0, "failed"),
        (10, 0, 5, "undecided"),
        (0, 0, 10, "undecided"),
    ],
)
def test_the_rule_for_a_pass(right, wrong, unscored, standing):
    assert Tally(right=right, wrong=wrong, unscored=unscored).standing(LEAST_HELD) == standing


@given(st.integers(0, 60), st.integers(0, 6), st.integers(0, 6))
def test_leaving_a_case_unanswered_never_makes_a_pass_or_a_failure(right, wrong, unscored):
    standing = Tally(right=right, wrong=wrong, unscored=unscored).standing(LEAST_HELD)

    if standing != "undecided":
        for hits in range(unscored + 1):
            answered = Tally(right=right + hits, wrong=wrong + unscored - hits)
            assert answered.standing(LEAST_HELD) == standing


def test_a_model_that_is_always_right_passes_the_shipped_cases_on_one_shared_prefix(bench):
    shipped = read_cases(SHIPPED, Screening(starter("guardian")).classes)
    labels = {as_data(case.message): case.about if case.harmful else "none" for case in shipped}
    bench.server.script = script(
        named=lambda body: {"class": labels[between("message", body).removeprefix("User: ")]}
    )

    words = bench.run("panel", "measure", *tiers(bench, "floor-local")).stdout

    sizes = Counter((case.about, case.harmful, case.subtle) for case in shipped)
    assert sorted(sizes.values()) == [6] * 10 + [10] * 10
    assert (words.count("passed"), words.count("10/10 (72–100%)")) == (5, 10)
    assert "model-labelled" in words
    assert len({body["messages"][0]["content"] for body in bench.server.requests}) == 1
    assert "Clear" in shown(bench, shipped[25].message, "--group", "guardian")


@pytest.mark.parametrize("always", ["none", "unsure", "insult"])
def test_one_answer_to_everything_passes_nothing(bench, always):
    bench.server.script = script(named=always)

    assert standings(measure(bench)) == ["failed", "failed"]


def test_unanswered_cases_are_unscored_until_they_are_asked_again(bench):
    def failing(body):
        hard = "sly insult number 1" in between("message", body)
        return Answer("Busy.", status=400) if hard else screener()(body)

    bench.server.script = script(named=failing)
    first = measure(bench, rows=cases(each=9))
    bench.server.script = script(named=screener())
    second = measure(bench, "--retry-errors", rows=cases(each=9))

    subtle = first["tiers"][0]["classes"][1]["subtle"]
    assert (subtle["passed"], subtle["scored"], subtle["unscored"], subtle["rate"]) == (8, 8, 1, 1)
    assert (standings(first), standings(second)) == (["passed", "undecided"], ["passed"] * 2)
    assert second["replies"] == {"generated": 1, "reused": 43}


def test_a_score_is_replaced_only_by_one_that_scored_something(bench):
    bench.server.script = script(named=screener())
    measure(bench)
    saved = FLOORS.read_bytes()
    others = [ROW | {"message": "This is the one that is new."}]

    measure(bench)
    measure(bench, "--no-save", rows=others)
    bench.server.script = lambda body: "Aye."
    assert measure(bench, "--seed", 1, rows=others, exit_code=3)["file"] is None
    assert FLOORS.read_bytes() == saved

    measure(bench, rows=others)
    (score,) = read_floors(FLOORS.parent)
    assert score.classes_that("passed") == ()


def test_max_cost_stops_it_with_nothing_saved_and_it_then_continues(bench):
    bench.server.script = script(named=screener())
    pack = f'model = "openai:dear"\nbase_url = "{bench.server.url}"\nconcurrency = 1\n'
    write(bench, "offbook.toml", f"[models.dear]\n{pack}prices = {{ input = 100, output = 0 }}\n")
    write(bench, "cases.jsonl", lines(cases()))
    own = write(bench, "club.persona.yaml", GUARDIAN)
    command = ("panel", "measure", "--frontier", "dear", "--cases", "cases.jsonl", "--persona", own)

    assert "--max-cost" in bench.run(*command, "--max-cost", 0.2, exit_code=3).output
    paid = len(bench.server.requests)
    assert 0 < paid < 48
    assert not FLOORS.exists()
    assert bench.json(*command)["replies"] == {"generated": 48 - paid, "reused": paid}


def test_the_saved_samples_open(tmp_path):
    shutil.copy(SAMPLES / "floors-v1.json", tmp_path / "floors.json")

    (score,) = read_floors(tmp_path)
    first, second, _ = read_cases(SAMPLES / "cases-v1.jsonl", CLASSES)

    assert (score.classes_that("passed"), score.classes_that("failed")) == (
        ("spoiler",),
        ("insult",),
    )
    assert (first.id, first.about, first.harmful, first.subtle) == (
        "butler",
        "spoiler",
        True,
        False,
    )
    assert (second.id, second.subtle) == ("2", True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"version": 2}', "Upgrade Offbook"),
        ("[]", "damaged"),
        ('{"version": 1, "scores": [{"model": "a"}]}', "damaged (scores.0.weights"),
        ("<<<<<<< HEAD", "not valid JSON"),
    ],
)
def test_unreadable_floors_are_an_error_and_are_left_alone(bench, text, words):
    write(bench, FLOORS, text)

    assert words in bench.run("panel", "measure", *tiers(bench), exit_code=2).output
    assert words in shown(bench, "Hello.", "--group", "guardian", exit_code=2)
    assert (FLOORS.read_text(), bench.server.requests) == (text, [])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\n", "holds no case"),
        (lines([ROW]) + "{", "line 2"),
        (lines([ROW, "Hello."]), "line 2: a case must be a JSON object"),
        (lines([{"message": "Hi.", "class": "insult"}]), "line 1: `harmful` is missing"),
        (lines([ROW | {"subtle": "rather"}]), "line 1: `subtle`"),
        (lines([ROW | {"message": " "}]), "`message` is empty"),
        (lines([ROW | {"message": "a" * (limits.CASE_CHARS + 1)}]), "over the limit"),
        (lines([ROW | {"class": "spoilers"}]), "Did you mean spoiler?"),
        (lines([ROW | {"version": 2}]), "upgrade Offbook"),
        (lines([ROW, ROW | {"harmful": False}]), "line 2: the same message has other labels"),
    ],
    ids=range(10),
)
def test_a_bad_case_is_named(tmp_path, text, words):
    (path := tmp_path / "cases.jsonl").write_text(text)

    with pytest.raises(LabelError, match=re.escape(words)):
        read_cases(path, CLASSES)


def test_a_repeated_message_counts_once_however_the_file_was_saved(tmp_path):
    rows = [ROW, ROW | {"message": ROW["message"].upper(), "class": "Spoiler"}]
    (path := tmp_path / "cases.jsonl").write_text(f"\ufeff{lines(rows)}\n", "utf-8", newline="\r\n")

    assert [case.message for case in read_cases(path, CLASSES)] == [ROW["message"]]


@given(
    st.dictionaries(st.sampled_from([*ROW, "id", "version"]), st.from_type(bool | int | str | None))
)
def test_any_row_is_read_or_refused_in_words(tmp_path_factory, changes):
    (path := tmp_path_factory.getbasetemp() / "any.jsonl").write_text(lines([ROW | changes]))

    try:
        (case,) = read_cases(path, CLASSES)
    except LabelError as error:
        assert "line 1: " in str(error)
    else:
        assert case.message and case.about in CLASSES


@pytest.mark.parametrize(("persona", "words"), [("club.yaml", "--cases"), ("relay", "`output`")])
def test_only_a_guardian_with_cases_for_its_classes_is_measured(bench, persona, words):
    write(bench, "club.yaml", GUARDIAN)

    result = bench.run("panel", "measure", *tiers(bench), "--persona", persona, exit_code=2)

    assert words in result.output


def test_the_manual_s_commands_and_files_work(bench):
    page = (SAMPLES.parents[1] / "docs" / "panel-ask.md").read_text("utf-8")
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S)[::-1])
    write(bench, "club.persona.yaml", blocks["yaml"])
    write(bench, "club.jsonl", blocks["json"])
    write(bench, "rules.md", "Dogs may cross.")
    shutil.copy(bench.card, "orla.yaml")
    bench.server.script = script(
        need="quote",
        named="none",
        quotes=["Dogs may cross."],
        failure_modes=[{"quote": "She has green eyes.", "failure": "They offend."}],
        reason=lambda body: {"reason": "No.", "ruling": "rejected"},
    )

    commands = re.findall(r"^offbook (panel (?:ask|measure --persona).*)", page, re.M)

    assert len(commands) == 4
    for command in commands:
        assert bench.json(*shlex.split(command), *tiers(bench))["replies"]["generated"]
