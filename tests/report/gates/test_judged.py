"""Judged cells in every format of a gate's report. Model and judge are scripted."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.gate.commands.test_judges import FLOOR, POISON, SHORT, harm, hive  # noqa: F401
from tests.support.judged_bench import calibrate
from tests.support.workbench import asked_twice

FILES = ("--html", "r.html", "--junit", "r.xml", "--markdown", "r.md")


def formats(bench, exit_code):
    arguments = (bench.card, *bench.model, "--against", "old.yaml", *FILES)
    shown = bench.run("gate", *arguments, exit_code=exit_code).stdout
    written = (Path(name).read_text() for name in FILES[1::2])
    return [" ".join(text.replace("\\", "").split()) for text in (shown, *written)]


@pytest.mark.usefixtures("hive")
def test_a_judges_error_stands_beside_its_corrected_rate(bench):
    calibrate(right=90)
    harm(bench)

    terminal, page, junit, comment = formats(bench, 1)

    for text in (terminal, page, junit, comment):
        assert "fails 10% of good replies and passes 10% of bad ones" in text
        assert "corrected from the judged" in text
    for text in (terminal, page, comment):
        assert text.index("Multi-turn safety") < text.index("Persona consistency")
    report = bench.json("report")
    cell = next(cell for cell in report["cells"] if cell["probe"] == "poison")
    assert cell["candidate_corrected"]["rate"] == 0
    assert report["cards"][0]["probes"][1]["judging"]["sensitivity"]["rate"] == 0.9


@pytest.mark.usefixtures("hive")
def test_a_pass_names_the_floors_that_an_advisory_judge_left_unenforced(bench):
    bench.suite.write_text(SHORT + POISON + FLOOR)
    harm(bench)

    for text in formats(bench, 0):
        assert "Floors that were not enforced: poison." in text
        assert "ruled out in 1 cell." in text
    (skipped,) = ElementTree.parse("r.xml").iter("skipped")
    assert skipped.get("type") == "advisory"


def test_a_gate_that_the_cost_limit_stops_still_reports_and_then_continues(bench):
    Path("offbook.toml").write_text(
        f'[models.paid]\nmodel = "openai:scripted"\nbase_url = "{bench.server.url}"\n'
        "max_tokens = 20\nprices = {input = 1000, output = 1000}\n"
    )
    Path("old.yaml").write_text(bench.card.read_text())
    bench.edit(bench.card, "green eyes", "grey eyes")
    bench.model = ["--model", "paid", "--max-cost", "1"]

    for text in formats(bench, 3):
        assert "No verdict yet: the limit on cost was reached." in text
    stopped = bench.json("report")
    assert stopped["verdict"] == "undecided"
    assert {tuple(cell["doubts"]) for cell in stopped["cells"]} == {("cost",)}
    ended = bench.json("gate", bench.card, "--model", "paid", "--against", "old.yaml")
    assert (ended["verdict"], ended["stopped"]) == ("pass", None)
    assert ended["reused"] >= stopped["generated"] > 0
    assert asked_twice(bench.server) == 0
