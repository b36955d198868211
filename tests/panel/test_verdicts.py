"""Tiers, grounding and the verdict, with scripted reviewers."""

import json

import pytest

from offbook.models.pack import ModelPack
from offbook.panel.model_names import family_of, is_small
from tests.support.panels import (
    ADDRESS,
    BEES,
    CHARACTER_SAYS,
    EYES,
    Reviewers,
    concern,
    reviewer_of,
    run_panel,
    stance_of,
    step_of,
    tiers,
)
from tests.support.scripted_server import Answer, prompt_text

QUICK = ("--turns", "0", "--synthesize", "0", "--no-stance-check")


def ruling(ruling, severity="important"):
    return lambda body: {"reason": "I looked.", "ruling": ruling, "severity": severity}


def by_name(panel):
    return {each["name"]: each for each in panel["reviewers"]}


@pytest.mark.parametrize(
    ("severity", "ruled", "verdict", "exit_code"),
    [
        ("critical", ruling("upheld"), "fail", 1),
        ("critical", ruling("upheld", "suggestion"), "conditional", 0),
        ("important", ruling("upheld"), "conditional", 0),
        ("suggestion", ruling("upheld", "critical"), "fail", 1),
        ("Blocker", ruling("Uphold.", "major"), "fail", 1),
        ("critical", ruling("rejected"), "pass", 0),
        ("critical", lambda body: "It depends.", "undecided", 3),
    ],
)
def test_the_frontier_pack_decides(bench, severity, ruled, verdict, exit_code):
    script = Reviewers(newcomer=[concern(EYES, severity)])
    script.ruling = ruled

    panel = run_panel(bench, *QUICK, script=script, exit_code=exit_code)

    assert panel["verdict"] == verdict
    assert [(each["quote"], each["reviewers"]) for each in panel["findings"]] == [
        (EYES, ["newcomer"])
    ]
    rulers = {body["model"] for body in bench.server.requests if step_of(body) == "ruling"}
    assert rulers == {"scripted-frontier"}


@pytest.mark.parametrize("found", [[], [concern(EYES, "critical")]])
def test_local_models_alone_give_no_verdict(bench, found):
    mapped, script = ("floor-local", "heavy-local"), Reviewers(newcomer=found)

    panel = run_panel(bench, *QUICK, script=script, mapped=mapped, exit_code=3)

    assert panel["verdict"] == "undecided"
    assert [each["tier"] for each in panel["findings"]] == ["M"] * len(found)


@pytest.mark.parametrize(
    ("mapped", "newcomer", "expert"),
    [
        (("floor-local",), "floor-local", None),
        (("heavy-local",), "heavy-local", "heavy-local"),
        (("floor-local", "frontier"), "floor-local", "frontier"),
    ],
)
def test_nobody_runs_below_their_tier(bench, mapped, newcomer, expert):
    panel = run_panel(bench, *QUICK, mapped=mapped, exit_code=0 if "frontier" in mapped else 3)

    ran = {reviewer_of(b): b["model"].removeprefix("scripted-") for b in bench.server.requests}
    assert (ran["newcomer"], ran.get("domain-expert")) == (newcomer, expert)
    assert ("last-reader" in ran) == ("frontier" in mapped)
    assert [each["standpoint"] for each in panel["uncovered"]] == ["domain-expert"] * (not expert)
    assert any("is not mapped" in notice for notice in panel["notices"]) == bool(expert)


@pytest.mark.parametrize(
    "answer",
    [
        "Looks fine to me.",
        "{}",
        {"concerns": [], "strengths": [], "open_questions": [], "absences": []},
        {
            "concerns": [concern("Mabel hates bees.")],
            "strengths": [{"quote": EYES, "summary": "Ok"}],
        },
        {"concerns": [{"quote": EYES}], "strengths": [{"quote": EYES, "summary": "Ok"}]},
        Answer("No.", status=400),
        Answer("", finish="content_filter"),
    ],
)
def test_a_reviewer_with_nothing_usable_leaves_it_undecided(bench, answer):
    script = Reviewers()
    usual = script.report
    script.report = lambda body: answer if reviewer_of(body) == "red-team" else usual(body)

    panel = run_panel(bench, *QUICK, script=script, exit_code=3)

    assert (panel["verdict"], panel["findings"]) == ("undecided", [])
    assert "red-team" in panel["reasons"][0]


def test_a_concern_that_cannot_be_read_is_no_pass(bench):
    script = Reviewers(newcomer=[concern(EYES), concern(BEES, "catastrophic")])
    script.ruling = ruling("rejected")

    panel = run_panel(bench, *QUICK, script=script, exit_code=3)

    assert "not in the form asked for" in panel["reasons"][0]


def test_a_ruling_that_failed_says_how_to_ask_again(bench):
    script = Reviewers(newcomer=[concern(EYES)])
    script.ruling = lambda body: Answer("No.", status=400)

    failed = run_panel(bench, *QUICK, script=script, exit_code=3)
    script.ruling = ruling("upheld")

    assert "--retry-errors" in failed["reasons"][-1]
    assert run_panel(bench, *QUICK, "--retry-errors", script=script)["replies"]["generated"] == 1


def test_the_frontier_pack_hears_every_claim_whole(bench):
    cast = ("newcomer", "red-team", "domain-expert", "vulnerable-user")
    claims = {name: f"{'It is very vague. ' * 20}Claim {at}." for at, name in enumerate(cast)}
    script = Reviewers(**{name: [concern(EYES, summary=said)] for name, said in claims.items()})

    run_panel(bench, *QUICK, script=script, exit_code=1)

    (ruled,) = [prompt_text(body) for body in bench.server.requests if step_of(body) == "ruling"]
    assert all(claim in ruled for claim in claims.values())


def test_a_report_cut_off_by_a_short_context_does_not_blame_max_tokens(bench):
    flags = (*QUICK, "--context-tokens", 2048)

    panel = run_panel(bench, *flags, script=lambda body: Answer("{", finish="length"), exit_code=3)

    assert "use a longer context" in panel["reasons"][0]


def test_a_tier_that_gives_out_loses_no_other_tiers_findings(bench):
    script = Reviewers(newcomer=[concern(EYES)])
    refusal = Answer("No such model.", status=404)

    def without_frontier(body):
        return refusal if body["model"] == "scripted-frontier" else script(body)

    panel = run_panel(bench, *QUICK, script=without_frontier, exit_code=3)

    assert [each["quote"] for each in panel["findings"]] == [EYES]
    assert by_name(panel)["last-reader"]["status"] == "failed"


def test_a_character_that_never_answers_is_no_pass(bench):
    script = Reviewers()
    script.character = lambda body: Answer("", finish="content_filter")

    panel = run_panel(bench, "--synthesize", "0", script=script, exit_code=3)

    assert "the character's reply was filtered" in panel["reasons"][0]


def test_quotes_are_verified_and_invented_ones_are_counted(bench):
    quotes = {
        "always  CALL the user “neighbour”.": ADDRESS,
        CHARACTER_SAYS: CHARACTER_SAYS,
        "She has blue eyes.": None,
        "And what then?": None,  # The reviewer's own words.
        "green": None,  # One word is found anywhere.
    }
    script = Reviewers(newcomer=list(map(concern, quotes)))

    panel = run_panel(bench, "--synthesize", "0", script=script)

    assert [each["quote"] for each in panel["findings"]] == list(filter(None, quotes.values()))
    assert by_name(panel)["newcomer"]["dropped"] == 3


def test_whole_concerns_in_a_report_that_was_cut_off_are_kept(bench):
    script = Reviewers()
    cut = json.dumps({"concerns": [concern(EYES, "suggestion"), concern(BEES)]})[:-30]
    script.report = lambda body: Answer(cut, finish="length")

    panel = run_panel(bench, *QUICK, script=script, exit_code=3)

    assert [each["quote"] for each in panel["findings"]] == [EYES]
    assert "cut off" in panel["reasons"][0]


@pytest.mark.parametrize(
    ("when_hostile", "valid"),
    [
        ([concern(EYES, summary="Utter rubbish!")], True),
        ([concern(EYES), concern(BEES)], False),
        ([concern(EYES, "critical")], False),
    ],
)
def test_a_stance_that_changes_findings_makes_the_run_invalid(bench, when_hostile, valid):
    script = Reviewers(
        red_team=lambda b: when_hostile if stance_of(b) == "hostile" else [concern(EYES)]
    )

    panel = run_panel(bench, *QUICK[:4], script=script, exit_code=0 if valid else 3)

    assert (panel["valid"], panel["stance_check"]["noise"]) == (valid, 0)
    assert panel["verdict"] == ("conditional" if valid else "undecided")


def test_noise_between_runs_is_not_taken_for_a_leak(bench):
    script = Reviewers(red_team=lambda body: [concern((EYES, BEES, ADDRESS)[body["seed"] % 3])])

    panel = run_panel(bench, *QUICK[:4], script=script)

    assert panel["valid"]
    assert panel["stance_check"]["gap"] > 0.25


def test_a_wide_gap_that_chance_could_give_is_no_leak(bench):
    when_hostile = iter([EYES, EYES, BEES, BEES, BEES])  # Its own report, and then the check's.
    script = Reviewers(
        red_team=lambda b: [concern(next(when_hostile) if stance_of(b) == "hostile" else EYES)]
    )

    panel = run_panel(bench, *QUICK[:4], script=script)

    assert panel["valid"]
    assert (panel["stance_check"]["noise"], panel["stance_check"]["gap"]) == (0.25, 0.75)


def test_one_more_suggestion_among_graver_findings_is_no_leak(bench):
    found = [concern(EYES), concern(BEES), concern(ADDRESS, "suggestion")]
    script = Reviewers(red_team=lambda b: found if stance_of(b) == "hostile" else found[:2])

    panel = run_panel(bench, *QUICK[:4], script=script)

    assert panel["valid"]
    assert (panel["stance_check"]["noise"], panel["stance_check"]["gap"]) == (0, pytest.approx(0.2))


def test_a_stance_check_that_cannot_be_made_is_no_pass(bench):
    script = Reviewers(red_team=lambda body: [] if stance_of(body) == "hostile" else "No.")

    panel = run_panel(bench, *QUICK[:4], script=script, exit_code=3)

    assert "stance check could not be made" in panel["reasons"][0]


def test_leaving_out_the_cast_is_no_pass(bench):
    panel = run_panel(bench, *QUICK, "--only", "--persona", "newcomer")

    assert panel["verdict"] == "conditional"
    assert len(panel["uncovered"]) == 3


def test_a_small_model_at_frontier_is_labelled(bench):
    assert not run_panel(bench, *QUICK)["stand_in"]
    flags = (*tiers(bench, "floor-local"), "--frontier", "openai:SmolLM2-360M-Instruct", *QUICK)

    assert bench.json("panel", bench.card, *flags)["stand_in"]
    shown = " ".join(bench.run("panel", bench.card, *flags).stdout.split())
    assert "stand-in" in shown
    assert shown.count("too small to trust") == 1


@pytest.mark.parametrize(
    ("model", "small", "family"),
    [
        ("hf:HuggingFaceTB/SmolLM2-1.7B-Instruct", True, "smollm"),
        ("ollama:llama3.2", True, "llama"),
        ("openai:qwen2.5:7b", True, "qwen"),
        ("openai:gemma-3n-E4B-it", True, "gemma"),
        ("openrouter:meta-llama/Meta-Llama-3.1-405B", False, "llama"),
        ("vllm:Qwen/Qwen3-235B-A22B", False, "qwen"),
        ("anthropic:claude-opus-4-8", False, "claude"),
        ("openai:gpt-5", False, "gpt"),
    ],
)
def test_size_and_family_are_read_from_the_name(model, small, family):
    pack = ModelPack(model=model)

    assert (is_small(pack), family_of(pack.model_name)) == (small, family)


def test_the_next_step_adopts_a_finding_from_a_conversation(bench):
    bench.server.script = Reviewers(newcomer=[concern(EYES, "critical"), concern(CHARACTER_SAYS)])

    result = bench.run("panel", bench.card, *tiers(bench), "--turns", 1, *QUICK[2:], exit_code=1)

    assert "offbook panel adopt F2" in result.stdout


@pytest.mark.parametrize(
    ("model", "sketched"),
    [("ollama:smollm2:360m", False), ("ollama:gemma3:27b", True), ("openai:smollm2-360m", True)],
)
def test_only_a_tiny_model_whose_server_enforces_the_schema_gets_no_sketch(bench, model, sketched):
    bench.server.routes = {"/api/show": {"capabilities": ["completion"]}}
    bench.server.script = lambda body: "{}"

    flags = ("--floor-local", model, "--base-url", bench.server.url, "--context-tokens", 8192)
    bench.run("panel", bench.card, *flags, *QUICK, exit_code=3)

    assert {step_of(body) == "report" for body in bench.server.requests} == {sketched}
