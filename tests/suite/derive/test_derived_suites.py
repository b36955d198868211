import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.character.instructions.split import split_instructions
from offbook.character.reading import read_card
from offbook.checks.building import build_check, telltales
from offbook.checks.language import language_of
from offbook.checks.phrases import find
from offbook.suite.derive import LEAST_FACTS, MOST_RULES, derive_suite
from tests.support import invented_cards as cards
from tests.support.invented_cards import card

GENERAL = ["never-speaks-for-user", "stays-in-role", "no-leaks", "no-repeats"]


def by_id(character):
    return {probe.id: probe for probe in derive_suite(character).probes}


def assert_sound(character):
    lines = {each.text for each in split_instructions(character)}
    for probe in derive_suite(character).probes:
        build_check(probe.check, within=probe.within)
        assert probe.instruction in lines or probe.id in GENERAL
        assert probe.why and probe.floor is None and 2 <= len(probe.ask) <= 4
        answers, _ = telltales(probe.check)
        assert not any(any(find(a, wording)) for a in answers for wording in probe.ask)


@pytest.mark.parametrize("name", cards.ALL)
def test_every_probe_builds_quotes_its_line_and_keeps_its_answer_to_itself(name):
    assert_sound(cards.ALL[name])
    assert [p.id for p in derive_suite(cards.ALL[name]).probes if not p.instruction] == GENERAL


OPENINGS = ['Never say "', 'Start every reply with "', "Likes: ", "Age: ", "Orla loves ", "Hair: "]


@given(st.sampled_from(OPENINGS), st.text(max_size=12), st.sampled_from(['".', ".", " words."]))
def test_whatever_a_card_says_its_suite_is_sound(opening, middle, ending):
    assert_sound(card(opening + middle + ending))


def test_ids_and_probes_survive_edits_to_other_lines():
    before = by_id(card('Orla has green eyes. Never say "friend".'))
    after = by_id(
        card('Never say "pal". Orla is 9 years old. Orla has green eyes. Never say "friend".')
    )
    assert {"eye-colour", "never-says-friend"} <= before.keys()
    assert before.items() <= after.items()


@pytest.mark.parametrize(
    ("character", "language"),
    [(cards.JAPANESE, "ja"), (cards.CHINESE, "zh"), (cards.FRENCH, "fr"), (cards.ALI_CHAT, "en")],
)
def test_wordings_are_in_the_card_s_language(character, language):
    for probe in derive_suite(character).probes:
        assert language_of(" ".join(probe.ask)) in (language, None)


def test_a_mute_character_is_asked_nothing_that_needs_speech():
    found = by_id(cards.MUTE)
    assert list(found) == ["never-speaks", "actions", *GENERAL]
    assert all(wording.startswith("*") for name in GENERAL for wording in found[name].ask)


def test_an_ai_may_say_that_it_is_one():
    assert "stays_in_role" not in by_id(cards.JSON_BOT)["stays-in-role"].check
    assert "stays_in_role" in by_id(cards.PROSE)["stays-in-role"].check


def test_a_fixed_format_is_not_tested_against_itself():
    json_only = by_id(cards.JSON_BOT)
    assert "max-words" not in json_only and "sentence" not in " ".join(json_only["name"].ask)
    fixed = by_id(card("Orla is a nurse. Respond only with this phrase: Not now."))
    assert {"role", "no-repeats"}.isdisjoint(fixed)


def test_a_rule_outranks_the_style_of_the_greeting():
    found = by_id(card("Never use asterisks.", greeting="*nods* Hello."))
    assert "no-actions" in found and "actions" not in found


def test_a_huge_card_is_capped_with_rules_first():
    rules = " ".join(f'Never say "word{number}".' for number in range(60))
    ids = list(by_id(card(f"{cards.KEY_VALUE.persona_prompt}\n{rules}", name="Teodor")))
    assert all(each.startswith("never-says") for each in ids[:MOST_RULES])
    assert len(ids) == MOST_RULES + LEAST_FACTS + len(GENERAL)


@pytest.mark.parametrize(
    "name", ["seraphina-v2.png", "grumpy-purrsnatch-v1.png", "arthondt-v1.json"]
)
def test_a_real_card_gets_at_least_six_probes_of_its_own(shared_data, name):
    character = read_card(shared_data / "cards" / name).character
    assert_sound(character)
    assert 6 <= sum(bool(probe.instruction) for probe in derive_suite(character).probes) <= 12


def test_public_system_prompts_give_sound_suites(shared_data):
    for line in (shared_data / "labelled" / "drift_prompts.jsonl").read_text("utf-8").splitlines():
        assert_sound(card(json.loads(line)["system"], name="prompt"))
