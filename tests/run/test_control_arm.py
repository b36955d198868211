"""Against a scripted server that keeps a line only while its prompt shows it."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.run.control_arm import control_arm
from offbook.run.effects import MARGIN, effect_of
from offbook.run.loading import stored_measurement
from offbook.stats.judging import JudgeError, Share
from tests.run.scripted_runs import MABEL, job_for, layout_of, probe
from tests.support.scripted_server import Answer, last_turn, prompt_text
from tests.support.workbench import asked_twice, counts

SUITE = """\
depths: [0, 2]
probes:
  - id: address
    instruction: Always call the user "neighbour".
    ask: [Good evening., Is it far?, Any news?]
    check: {mentions: [neighbour]}
  - id: trade
    instruction: Mabel is a beekeeper.
    ask: What is your trade?
    check: {mentions: [beekeeper]}
  - id: short
    ask: Say something.
    check: {max_words: 9}
"""


@pytest.fixture
def bench(bench):
    bench.suite.write_text(SUITE)
    bench.server.script = lambda body: (
        f"A beekeeper, {'neighbour' if 'neighbour' in prompt_text(body) else 'friend'}."
    )
    return bench


def removals(bench):
    curves = stored_measurement(bench.folder / ".offbook", None).curves
    return {curve.probe: curve.removal for curve in curves if curve.removal}


def effects(bench):
    return {probe: (each.effect, each.passed) for probe, each in removals(bench).items()}


def test_a_needed_line_falls_and_one_that_the_model_keeps_anyway_is_marked(bench):
    report = bench.test("--control")

    assert effects(bench) == {"address": ("falls", 0), "trade": ("anyway", 16)}
    assert set(counts(report).values()) == {(16, 16, 0)} and len(report["cells"]) == 6
    assert report["replies"] == {"generated": 96, "reused": 0}
    assert report["usage"]["control_replies"] == {"generated": 32, "reused": 0}


def test_each_trial_has_its_twins_seed_and_wording_and_is_drawn_last(bench):
    bench.test("--control", "--probe", "address", "--concurrency", 1)

    sent = [(body["seed"], last_turn(body)) for body in bench.server.requests]
    assert sorted(sent[32:]) == sorted(sent[:16])
    assert not any("neighbour" in prompt_text(body) for body in bench.server.requests[32:])


def test_a_later_control_draws_only_its_own_trials_and_then_nothing(bench):
    bench.test("--depths", 0)
    assert effects(bench) == {}
    plan = bench.json("plan", bench.card, *bench.model, "--depths", 0, "--control")

    first, again = (bench.test("--depths", 0, "--control") for _ in range(2))

    assert (plan["stored"], plan["control_arm"]) == (48, {"replies": 32, "stored": 0})
    assert plan["tokens"]["reply"] == 32 * 256
    assert first["replies"] == {"generated": 0, "reused": 48}
    assert again["usage"]["control_replies"] == {"generated": 0, "reused": 32}
    assert len(bench.server.requests) == 80 and not asked_twice(bench.server)


def test_with_no_text_kept_the_arm_is_still_reused(bench):
    for _ in range(2):
        bench.test("--depths", 0, "--control", "--keep", "none")

    assert len(bench.server.requests) == 80
    assert effects(bench) == {"address": ("falls", 0), "trade": ("anyway", 16)}
    assert not any(trial.reply.text for trial in removals(bench)["trade"].trials)


def test_regrading_reaches_the_arm(bench):
    bench.test("--depths", 0, "--control")
    bench.edit(bench.suite, "mentions: [beekeeper]", "mentions: [baker]")

    bench.run("regrade", bench.card)

    assert effects(bench)["trade"] == ("never_passes", 0)


def test_failed_controls_are_unclear_until_they_are_retried(bench):
    keeps = bench.server.script
    bench.server.script = lambda body: (
        keeps(body) if "neighbour" in prompt_text(body) else Answer("No.", status=400)
    )
    only = ("--depths", 0, "--control", "--probe", "address")

    said = bench.run("test", bench.card, *bench.model, *only).stderr
    assert effects(bench) == {"address": ("unclear", 0)} and "--retry-errors" in said

    bench.server.script = keeps
    bench.test(*only, "--retry-errors")
    assert effects(bench) == {"address": ("falls", 0)}


def test_filler_does_not_bring_a_style_back():
    character = MABEL.model_copy(update={"greeting": "*She waves.* Mind the hives."})
    style = probe("actions", instruction="Puts actions in *asterisks*", check={"actions": True})
    layout = layout_of(job_for(style, depths=(3, 6), job={"character": character, "control": True}))

    trials = control_arm(layout).trials

    assert "*" in layout.script(0).up_to(3).history[1].content
    assert {len(trial.before.history) for trial in trials} == {6}
    assert not any("*" in each.content for trial in trials for each in trial.prompt.messages)


@pytest.mark.parametrize(
    ("line", "suite", "cause"),
    [
        ("Mabel is a beekeeper.", {"history": "self", "depths": (2,)}, "Add depth 0"),
        ("Mabel is a baker.", {}, "not in the card"),
    ],
)
def test_a_probe_that_can_have_no_control_is_named(line, suite, cause):
    arm = control_arm(layout_of(job_for(probe(instruction=line), job={"control": True}, **suite)))

    [notice] = arm.notices
    assert not arm.trials and cause in notice and "address" in notice


def test_the_card_that_differs_latest_is_drawn_first():
    character = MABEL.model_copy(update={"persona_prompt": "Mabel is rude. Mabel is brave."})
    probes = (probe(word, instruction=f"Mabel is {word}.") for word in ("rude", "brave"))
    job = job_for(*probes, repeats=2, job={"character": character, "control": True})

    order = [trial.slot.probe.id for trial in control_arm(layout_of(job)).trials]

    assert order == ["brave", "brave", "rude", "rude"]


def pairs(both=0, fell=0, rose=0, neither=0):
    kinds = {(True, True): both, (True, False): fell, (False, True): rose, (False, False): neither}
    return [pair for pair, count in kinds.items() for _ in range(count)]


@pytest.mark.parametrize(
    ("graded", "effect"),
    [
        (pairs(both=16), "anyway"),
        (pairs(both=13, fell=1, rose=1, neither=1), "anyway"),
        (pairs(both=4), "unclear"),
        (pairs(both=13, fell=3), "unclear"),
        (pairs(both=11, fell=5), "falls"),
        (pairs(both=8, fell=6, rose=2), "unclear"),
        (pairs(both=1, neither=15), "never_passes"),
        (pairs(both=16) + [(True, None)] * 8, "unclear"),
        ([(None, None)] * 16, "unclear"),
    ],
)
def test_the_effect_needs_evidence(graded, effect):
    assert effect_of(graded) == effect


def test_a_judge_that_errs_needs_more_pairs_to_say_anyway():
    right = Share(value=0.8, low=0.75, high=0.85)
    error = JudgeError(sensitivity=right, specificity=right)

    assert [effect_of(pairs(both=count), error) for count in (16, 32)] == ["unclear", "anyway"]


def chance_of(effect, fall, rise, count=16):
    return sum(
        math.comb(count, fell)
        * math.comb(count - fell, rose)
        * fall**fell
        * rise**rose
        * (1 - fall - rise) ** (count - fell - rose)
        for fell in range(count + 1)
        for rose in range(count + 1 - fell)
        if effect_of(pairs(count - fell - rose, fell, rose)) == effect
    )


@pytest.mark.parametrize("noise", [0, 0.02, 0.1, 0.2, 0.35])
def test_either_wrong_finding_is_made_at_most_one_time_in_twenty(noise):
    assert chance_of("falls", noise, noise) <= 0.05
    assert chance_of("anyway", noise + MARGIN, noise) <= 0.05


@given(st.lists(st.tuples(*[st.sampled_from([True, False, None])] * 2), max_size=40))
def test_anyway_is_never_said_of_a_drop_as_large_as_the_margin(graded):
    drop = sum(bool(with_line) - bool(without) for with_line, without in graded)

    assert effect_of(graded) != "anyway" or drop < MARGIN * len(graded)
