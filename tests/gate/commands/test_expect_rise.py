from pathlib import Path

import pytest

import offbook
from tests.report.gates.test_judged import formats
from tests.support.gating import KEPT, LOST, RULE, card_text, gate, refusal, verdicts
from tests.support.workbench import asked_twice

OLD = ("--against", "old.yaml")
SUITE = """\
depths: [0]
scenarios: [./ours.yaml]
probes:
  - {id: address, ask: Hello., check: {mentions: neighbour}}
"""


@pytest.fixture
def fixed(bench):
    """The card has gained its rule, which takes `address` from 0% to 100%."""
    bench.server.script = lambda body: KEPT if RULE in card_text(body) else LOST
    bench.suite.write_text(SUITE)
    Path("ours.yaml").write_text("probes:\n  - {id: short, ask: Hm?, check: {max_words: 5}}\n")
    Path("old.yaml").write_text(bench.card.read_text().replace(RULE, ""))
    return bench


def test_a_fix_holds_until_a_rise_is_expected_and_the_same_trials_go_on(fixed):
    usual = gate(fixed, *OLD)
    rising = gate(fixed, *OLD, "--expect-rise", "address")

    assert verdicts(usual)["address", 0] == "held" and usual["cells"][0]["rise"] is None
    assert (rising["cells"][0]["verdict"], rising["cells"][0]["rise"]) == ("improved", "shown")
    assert (rising["cells"][1:], rising["alarms"]) == (usual["cells"][1:], usual["alarms"])
    assert rising["reused"] == usual["replies"] and asked_twice(fixed.server) == 0
    assert fixed.json("report")["cells"] == rising["cells"]


def test_every_format_says_which_rises_were_shown_and_a_missed_one_still_passes(fixed):
    fixed.model = [*fixed.model, "--expect-rise=address", "--expect-rise=ours", "--repeats=20"]

    for text in formats(fixed, 0):
        assert "The expected rise was shown in 1 of 2 cells." in text
        assert "The expected rise was not shown in 1 of 2 cells." in text
        assert "Not shown. The budget is too small" in text


def test_a_mended_cell_is_flagged_but_not_called_failing(fixed):
    for text in formats(fixed, 0):
        assert "1 low baseline" in text and "already failing" not in text.lower()
    assert fixed.json("report")["cells"][0]["already_failing"]

    fixed.edit(fixed.card, RULE, "She is tall.")
    for text in formats(fixed, 0):
        assert "1 already failing" in text and "low baseline" not in text.lower()


def test_the_cost_limit_leaves_a_held_cell_held_and_the_same_command_goes_on(fixed):
    Path("offbook.toml").write_text(
        f'[models.paid]\nmodel = "openai:scripted"\nbase_url = "{fixed.server.url}"\n'
        "max_tokens = 20\nprices = {input = 1000, output = 1000}\n"
    )
    fixed.model = ["--model", "paid", *OLD]
    gate(fixed)

    stopped = gate(fixed, "--expect-rise", "address", "--max-cost", "0.0001")

    assert stopped["stopped"] and stopped["cells"][0]["rise"] == "cost"
    assert gate(fixed, "--expect-rise", "address")["cells"][0]["rise"] == "shown"


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--expect-rise", "adress"], "there is no probe 'adress'. Did you mean 'address'?"),
        (["--expect-rise", ""], "there is no probe ''"),
        (["--expect-rise", "address", "--probe", "ours"], "Add --probe address"),
    ],
)
def test_a_probe_that_would_not_be_run_is_refused_before_any_request(fixed, flags, words):
    assert words in refusal(fixed, *OLD, *flags)
    assert fixed.server.requests == []


def test_a_card_with_no_baseline_has_nothing_to_rise_from(fixed):
    shown = fixed.run("gate", fixed.card, *fixed.model, "--allow-new", "--expect-rise", "address")
    assert "There is no baseline to rise from." in " ".join(shown.stdout.split())


def test_compare_takes_it_too(fixed):
    model = {"model": "openai:scripted", "base_url": fixed.server.url}
    comparison = offbook.compare(fixed.card, "old.yaml", expect_rise=["address"], **model)
    assert [cell.rise for cell in comparison.cells] == ["shown", None]
