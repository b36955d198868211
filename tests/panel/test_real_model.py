"""The panel on SmolLM2-135M, which writes no JSON unless it is held to the schema."""

import pytest

pytest.importorskip("torch")

MODEL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"


def test_a_tiny_model_gives_a_grounded_report(bench):
    flags = (
        "--only",
        "--persona",
        "newcomer",
        "--turns",
        1,
        "--synthesize",
        0,
        "--no-stance-check",
    )
    bench.card.write_text(
        "schemaVersion: 1\nname: Mabel\npersonaPrompt: Mabel keeps bees.\ngreeting: Mind the hives."
    )

    panel = bench.json("panel", bench.card, "--floor-local", MODEL, *flags, exit_code=3)

    (reviewer,) = panel["reviewers"]
    assert (reviewer["dropped"], reviewer["replies"]) == (0, 2)
    # What it says varies with the CPU, and may be nonsense. Its shape may not.
    assert not [each for each in reviewer["problems"] if "JSON" in each or "cut off" in each]
    assert reviewer["status"] != "failed"
    assert panel["verdict"] == "undecided"
