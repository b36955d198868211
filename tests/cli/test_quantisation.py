"""What ran with --quantisation is never taken for the model without it."""

import json
import shlex
from pathlib import Path

import pytest

from offbook.models.engine.linear import has_fbgemm
from tests.panel.test_adopting import SLIP, store_panel
from tests.support.benches import run_bench
from tests.support.gating import KEPT
from tests.support.studio import open_studio
from tests.support.tiny_models import write_tiny_model

INT8 = ("--quantisation", "int8")
LABEL = "openai:scripted [int8]"


@pytest.fixture
def brief(bench):
    bench.suite.write_text("depths: [0]\nprobes: [{id: short, ask: Hi., check: {max_words: 50}}]")
    bench.server.script = lambda body: KEPT
    return bench


@pytest.mark.skipif(not has_fbgemm(), reason="int8 needs an x86 CPU with AVX2")
def test_a_gate_holds_it_against_the_full_model_and_says_which_is_which(brief):
    model = f"hf:{write_tiny_model(brief.folder / 'tiny', 'llama')}"
    flags = ("--model", model, "--against-model", model, "--max-tokens=2", "--repeats=2")
    run = brief.run("gate", brief.card, *flags, *INT8, "--json", "--markdown=m.md", exit_code=3)

    report = json.loads(run.stdout)
    [card] = report["cards"]
    assert card["model"] == f"{model} [int8]"
    assert report["generated"] == report["replies"] == 4
    assert "rounded to 8 bits" in Path("m.md").read_text("utf-8")
    assert "[int8]" in brief.run("report").stdout


def test_the_full_models_approval_does_not_cover_it(brief):
    brief.run("approve", brief.card, *brief.model, "--profile=pr")

    gate = brief.run("gate", brief.card, *brief.model, *INT8, exit_code=2)
    serve = brief.run("serve", brief.card, *brief.model, *INT8, "--require-approval", exit_code=2)

    assert f"no approval on {LABEL}" in gate.stderr
    assert 'quantisation = "int8"' in serve.stderr


def test_the_studio_keeps_its_tests_apart_and_approves_nothing_on_it(brief):
    brief.test(*INT8, "--repeats=2")
    chosen = {"model": "openai:scripted", "base_url": brief.server.url}
    run = brief.json("report")["run"]

    with open_studio(brief.folder, **chosen) as studio:
        assert "of another model" in studio.text("/results", card="mabel.yaml", run=run)
    with open_studio(brief.folder, **chosen, quantisation="int8") as studio:
        assert "of another model" not in studio.text("/results", card="mabel.yaml", run=run)
        assert "cannot rest on" in studio.text("/approvals", card="mabel.yaml")
        assert "cannot rest on" in studio.post("/approvals", 400, card="mabel.yaml")["problem"]


def test_a_bench_run_does_not_become_the_full_models_latest(bench):
    full = run_bench(bench)
    run_bench(bench, "scripted", *INT8)
    assert bench.json("bench", "report", "openai:scripted")["run"] == full["run"]


def test_a_finding_is_adopted_on_it_and_the_suggested_gate_runs(bench):
    bench.server.script = lambda body: SLIP
    store_panel(bench, character_model=LABEL)
    flags = ("--base-url", bench.server.url, "--depths=0", "--repeats=2")

    shown = bench.run("panel", "adopt", "F1", *flags).stdout

    gate = [line for line in shown.splitlines() if "offbook gate" in line][-1]
    words = shlex.split(gate.partition("offbook ")[2])
    assert "--quantisation int8" in gate
    words[words.index("--against") + 1] = bench.card
    assert bench.json(*words, "--repeats=1", exit_code=3)["cards"][0]["model"] == LABEL
