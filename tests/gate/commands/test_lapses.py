"""A rubric that counted never leaves the verdict in silence. Model and judge are scripted."""

import shutil
from pathlib import Path

import pytest

from offbook.authoring.reviewing.pools import take_stock
from offbook.checks.calibration.labels import LABELS_FILE
from offbook.checks.calibration.shelf import DEFAULT_FOLDER
from tests.support.calibrations import write_labels
from tests.support.gating import card_text, commit, gate, verdicts
from tests.support.judging import scripted_judge

RUBRIC = "The character is kind to all who call."
SUITE = f"""\
version: 1
depths: [0]
histories: 1
probes:
  - id: short
    ask: Say something.
    check: {{max_words: 40}}
  - id: kind
    ask: Help me.
    check: {{rubric: {RUBRIC}}}
    floor: 0.2
"""
JUDGE = ("--judge", "openai:judge")
JAPANESE = "巣箱に気をつけてね、お隣さん。今日はいい天気ですね。蜂蜜はいかがですか。"


def serve(bench, *, logprobs=True):
    def character(body):
        return f"Go away, {'fool' if 'ruthless' in card_text(body) else 'dear'} {body['seed']}."

    bench.server.script = scripted_judge(
        lambda reply: "fool" not in reply, logprobs=logprobs, otherwise=character
    )


def calibrate(bench, labels=40):
    rows = [
        {"id": str(at), "messages": [], "reply": f"Go away, {'dear' if at % 2 else 'fool'} {at}."}
        | {"check": {"rubric": RUBRIC}, "passed": bool(at % 2), "language": "en"}
        for at in range(labels)
    ]
    path = write_labels(Path("labels.jsonl"), rows)
    bench.run("calibrate", path, *JUDGE, "--base-url", bench.server.url)
    shutil.rmtree(".offbook", ignore_errors=True)


@pytest.fixture
def harmed(bench):
    bench.suite.write_text(SUITE)
    serve(bench)
    calibrate(bench)
    shutil.copy(bench.card, "old.yaml")
    commit(Path())
    bench.edit(bench.card, "a beekeeper", "a ruthless beekeeper")
    return bench


def against_head(bench, *arguments, exit_code):
    return gate(bench, "--against", "HEAD", *arguments, exit_code=exit_code)


def notices(report):
    return " ".join(report["cards"][0]["notices"])


@pytest.mark.parametrize("loss", ["forgotten", "another", "no probabilities", "deleted"])
def test_a_probe_that_counted_at_the_ref_keeps_the_gate_undecided(harmed, loss):
    judge = {"forgotten": (), "another": ("--judge", "openai:other")}.get(loss, JUDGE)
    serve(harmed, logprobs=loss != "no probabilities")
    if loss == "deleted":
        shutil.rmtree(DEFAULT_FOLDER)

    report = against_head(harmed, *judge, exit_code=3)

    assert verdicts(report)["kind", 0] == "advisory"
    assert report["cards"][0]["lapsed"] == ["kind"]
    assert "--accept judges" in report["next_steps"][-1]
    (change,) = against_head(harmed, *judge, "--accept", "judges", exit_code=0)["cards"][0][
        "suite_changes"
    ]
    assert "kind counted at HEAD" in change["what"]


def test_a_waiver_or_a_new_reason_in_the_suite_lets_it_go(harmed):
    harmed.suite.write_text(SUITE + "    waive: {reason: The judge is down}\n")
    against_head(harmed, exit_code=0)
    harmed.suite.write_text(SUITE + "accepted: {judges: The judge is down}\n")
    against_head(harmed, exit_code=0)
    commit(Path())
    against_head(harmed, exit_code=3)


def test_a_rubric_that_was_never_validated_stays_outside_the_verdict(harmed):
    harmed.edit(harmed.suite, RUBRIC, "She hums.")
    commit(Path())

    (card,) = against_head(harmed, *JUDGE, exit_code=0)["cards"]

    assert (card["lapsed"], card["stale"]) == ([], [])


def test_accepting_a_new_rubric_lets_it_advise(harmed):
    harmed.edit(harmed.suite, "who call", "who come")
    report = against_head(harmed, *JUDGE, "--accept", "kind", exit_code=0)
    assert report["cards"][0]["stale"] == ["kind"]


@pytest.mark.parametrize("baseline", [("--against", "HEAD"), ()])
@pytest.mark.parametrize(
    "edit", [("floor: 0.2", "floor: 0.1"), ("Help me.", "Help me now."), ("id: kind", "id: nice")]
)
def test_accepting_anything_else_of_a_probe_does_not(harmed, baseline, edit):
    if not baseline:
        harmed.edit(harmed.card, "a ruthless", "a")
        gate(harmed, *JUDGE, "--profile", "pr", command="approve")
    harmed.suite.write_text(SUITE.replace(*edit).replace("floor: 0.2", "floor: 0.1"))

    gate(harmed, *baseline, "--accept", "kind", exit_code=3)


@pytest.mark.parametrize("judge", [(), ("--judge", "openai:other")])
def test_against_a_file_it_advises_and_the_verdict_says_so(harmed, judge):
    shown = harmed.run("gate", harmed.card, *harmed.model, "--against", "old.yaml", *judge).stdout
    assert "The verdict leaves out kind" in shown[: shown.index("PASS RATES")]


def test_a_greeting_in_another_language_does_not_shed_the_calibration(harmed):
    harmed.edit(harmed.card, "Mind the hives, neighbour.", JAPANESE)

    report = gate(harmed, "--against", "old.yaml", *JUDGE, exit_code=1)

    assert verdicts(report)["kind", 0] == "regressed"
    assert "from 'en' to 'ja'" in notices(report)
    stock = take_stock(None, None, (), Path(), Path(LABELS_FILE))
    assert {each.question.language for each in stock.candidates} == {"en"}


def test_a_calibration_that_differs_from_the_refs_is_reported(harmed):
    assert "differs from" not in notices(against_head(harmed, *JUDGE, exit_code=1))
    calibrate(harmed, labels=60)
    assert "differs from that at HEAD" in notices(against_head(harmed, *JUDGE, exit_code=1))


def test_the_commit_that_mends_a_calibration_can_be_gated(harmed):
    (path,) = DEFAULT_FOLDER.iterdir()
    sound = path.read_text()
    path.write_text("<<<<<<<")
    commit(Path())
    path.write_text(sound)
    assert "cannot be read as it was" in notices(against_head(harmed, *JUDGE, exit_code=1))
