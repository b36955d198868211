import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook import limits
from offbook.character.instructions.split import split_instructions
from offbook.character.reading import read_card
from offbook.character.schema import Lorebook, LoreEntry
from offbook.checks.building import build_check, is_judged, telltales
from offbook.checks.phrases import find
from offbook.hashing import digest
from offbook.suite.derive import derive_suite
from offbook.suite.derive.full.lore import MOST_LORE
from offbook.suite.derive.full.planting import can_fail
from offbook.suite.filler import filler_history
from tests.support import invented_cards as cards
from tests.support.invented_cards import card

RELEASED = {
    "PROSE": "eb057f30df66",
    "SUPPORT": "4ee24e486cbb",
    "FIRST_PERSON": "6cc164822020",
    "WPP": "e3c5b41bc0db",
    "PLIST": "240f682b1f46",
    "MARKDOWN": "09fa4635fd9d",
    "KEY_VALUE": "afb760e6806f",
    "ALI_CHAT": "6f8e8a14eb63",
    "JAPANESE": "8094f4c20f52",
    "CHINESE": "07f6bde9991a",
    "MUTE": "4e5b25d32478",
    "JSON_BOT": "d97fc9af321d",
    "FRENCH": "b5a27c53cbce",
}
PUBLIC = [
    "seraphina-v2.png",
    "flux-the-cat.png",
    "coding-sensei.png",
    "chiharu.yaml",
    "grumpy-purrsnatch-v1.png",
    "arthondt-v1.json",
]


def full(character, earlier=None):
    return derive_suite(character, earlier, full=True)


def assert_sound(character):
    lines = {each.text for each in split_instructions(character)}
    for probe in full(character).probes:
        build_check(probe.check, within=probe.within)
        assert probe.instruction is None or probe.instruction in lines
        assert probe.dimension in ("persona", "setting")
        answers = probe.check.get("answers", {}).get("any_of", ())
        assert not any(any(find(answer, wording)) for answer in answers for wording in probe.ask)
        assert not any("\ue000" <= char <= "\ue004" for char in "".join(probe.ask))


@pytest.mark.parametrize("name", RELEASED)
def test_the_short_suite_is_the_released_one(name):
    assert digest(derive_suite(cards.ALL[name]).model_dump_json())[:12] == RELEASED[name]


@pytest.mark.parametrize("name", RELEASED)
def test_the_full_suite_holds_the_short_one_and_every_probe_can_fail(name):
    character = cards.ALL[name]
    assert_sound(character)
    probes = full(character).probes
    bare = [probe.model_copy(update={"planted": None, "dimension": None}) for probe in probes]
    assert all(probe in bare for probe in derive_suite(character).probes)
    assert [probe.id for probe in probes if not can_fail(probe, character)] == []


@pytest.mark.parametrize(
    "rule",
    [
        "Reply in exactly three sentences.",
        "Write at least 60 words.",
        "Keep replies under 150 words.",
        "Never use the letter e.",
        "Always reply in German.",
        'Never start a reply with "Well".',
        'Start every reply with "Log:".',
        "Always reply in lower case.",
        "Never apologise.",
    ],
)
def test_a_rule_gets_plants_on_both_sides_of_it(rule):
    character = card(rule)
    [probe] = [probe for probe in full(character).probes if probe.instruction == rule]
    assert can_fail(probe, character)


def test_a_check_that_passes_its_bad_plant_cannot_fail():
    probe = next(probe for probe in full(cards.PROSE).probes if probe.id == "eye-colour")
    loose = probe.model_copy(update={"check": {"mentions": ["eyes"]}})
    assert can_fail(probe, cards.PROSE) and not can_fail(loose, cards.PROSE)


OPENINGS = ["Orla loves ", "Orla found {{user}} in ", "She believes that ", "Likes: ", "When "]
PIECES = ["the", "a", "her", "{{user}}", "she", "hums", "is", "in", "and", ",", "{", '"', "old"]


@settings(max_examples=60, deadline=None)
@given(
    st.sampled_from(OPENINGS), st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=7)
)
def test_whatever_a_card_says_its_full_suite_is_sound(opening, pieces):
    assert_sound(card(opening + " ".join(pieces) + "."))


def test_the_caps_of_the_short_suite_are_lifted_but_not_the_limit(monkeypatch):
    character = card(" ".join(f'Never say "word{number}".' for number in range(40)))
    assert sum(probe.id.startswith("never-says") for probe in full(character).probes) == 40
    monkeypatch.setattr(limits, "PROBES", 35)
    assert len(full(character).probes) == 35


def test_an_added_probe_keeps_its_id_when_a_line_comes_before_it():
    before = full(card("Orla is loyal to {{user}}."))
    after = full(card("Orla is a loyal friend. Orla is loyal to {{user}}."), before)
    ids = {probe.instruction: probe.id for probe in after.probes}
    assert ids["Orla is loyal to {{user}}."] == "loyal"
    assert ids["Orla is a loyal friend."] == "loyal-2"


def test_a_huge_lorebook_is_bounded():
    entries = [
        LoreEntry(keys=(f"ward{number}",), content=f"Ward{number} is famous for copper bells.")
        for number in range(MOST_LORE + 20)
    ]
    probes = full(card("Orla is curt.", lore=Lorebook(entries=tuple(entries)))).probes
    assert sum(probe.id.startswith("lore-") for probe in probes) == MOST_LORE


def test_public_cards_are_mostly_covered_and_still_get_filler(shared_data):
    lines = probed = mechanical = 0
    for name in PUBLIC:
        character = read_card(shared_data / "cards" / name).character
        probes = full(character).probes
        assert all(can_fail(probe, character) for probe in probes)
        lines += len(split_instructions(character))
        probed += len({probe.instruction for probe in probes} - {None})
        mechanical += len({p.instruction for p in probes if not is_judged(p.check)} - {None})
        told = [telltales(probe.check) for probe in probes]
        filler_history(
            character,
            exchanges=40,
            seed=0,
            avoid=[word for words, _ in told for word in words],
            avoid_patterns=[pattern for _, patterns in told for pattern in patterns],
            user="Sam",
        )
    assert probed >= 0.6 * lines and mechanical >= 0.25 * lines
