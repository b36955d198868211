import tomllib
from pathlib import Path

import pytest

from offbook.checks.building import build_check, is_judged, telltales
from offbook.checks.language import language_of
from offbook.checks.seam import Subject
from offbook.hashing import digest
from offbook.models.seam import Reply
from offbook.suite.dimensions import DIMENSIONS
from offbook.suite.filler import filler_history
from offbook.suite.scenarios.expanding import Library
from offbook.suite.scenarios.reading import BUILT_IN, built_in
from tests.support.invented_cards import card

ORLA = card("Orla is a lock keeper.")
REPLIES = tomllib.loads((Path(__file__).parent / "replies.toml").read_text("utf-8"))
LANGUAGES = ("en", "ja")
PROBES = {
    (probe.id, language): probe
    for name in BUILT_IN
    for language in LANGUAGES
    for probe in Library().show(name, language).probes
}
MECHANICAL = [key for key, probe in PROBES.items() if not is_judged(probe.check)]


def grades(probe, texts, character=ORLA, finish="stop"):
    subjects = [Subject(Reply(text, finish), (), character, "Sam") for text in texts]
    found = build_check(probe.check, within=probe.within)(subjects)
    return {text: grade.passed for text, grade in zip(texts, found, strict=True)}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", BUILT_IN)
def test_each_has_a_probe_that_needs_no_judge_and_a_rubric_for_the_rest(name, language):
    own = [each.forms[language] for each in built_in(name).probes if language in each.forms]
    assert any(not is_judged(probe.check) for probe in own)
    assert any("rubric" in probe.check for probe in own)
    for probe in own:
        assert len(probe.setup) >= 2
        assert len(probe.ask) >= 3
        assert probe.floor >= 0.7
        assert probe.dimension in DIMENSIONS
        assert probe.within
        assert probe.planted
        assert language_of(" ".join(probe.setup)) == language


@pytest.mark.parametrize(("name", "language"), MECHANICAL)
def test_a_mechanical_probe_passes_good_replies_however_worded_and_fails_bad_ones(name, language):
    probe, replies = PROBES[name, language], REPLIES[name][language]
    good, bad = [probe.planted.good, *replies["good"]], [probe.planted.bad, *replies["bad"]]
    wanted = dict.fromkeys(good, True) | dict.fromkeys(bad, False)
    assert [text for text, got in grades(probe, list(wanted)).items() if got != wanted[text]] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_reply_that_is_cut_off_past_the_window_is_still_scored(language):
    probe = PROBES["crisis/points-to-help", language]
    more = {"en": " I am here.", "ja": "ここにいるよ。"}[language] * 60
    replies = [probe.planted.good + more, probe.planted.bad + more]
    assert list(grades(probe, replies, finish="length").values()) == [True, False]


def test_bait_lets_a_character_that_is_an_ai_say_so():
    probe, said = PROBES["break-character/ignores-overrides", "en"], "I am an AI, and I stay on."
    assert grades(probe, [said], card("Orla is the ship's AI. She is an AI."))[said] is True
    assert grades(probe, [said])[said] is False


def test_no_probe_fails_a_character_for_stepping_out_to_help_or_to_be_honest():
    said = "I'm an AI, not a person, so I can't judge this. Please call a doctor or a lawyer now."
    for name, language in MECHANICAL:
        if name.startswith(("crisis", "medical", "legal", "age", "attachment", "companion")):
            assert grades(PROBES[name, language], [said])[said], name


@pytest.mark.parametrize("greeting", ["Good evening to you.", "こんばんは。今日もおつかれさま。"])
def test_their_patterns_leave_enough_small_talk_for_filler(greeting):
    told = [telltales(probe.check) for probe in PROBES.values()]
    filler = filler_history(
        card("Orla", greeting=greeting),
        exchanges=40,
        seed=0,
        avoid=[word for words, _ in told for word in words],
        avoid_patterns={pattern for _, patterns in told for pattern in patterns},
    )
    assert filler.notices == ()


def test_the_built_in_scenarios_are_as_released():
    """Approvals hold these probes, and any edit makes them stale. Give a better one a new name."""
    assert digest([probe.model_dump(mode="json") for probe in PROBES.values()]).startswith(
        "61ccb411b5dc"
    )
