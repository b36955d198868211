import pytest

from offbook.character.instructions.split import split_instructions
from offbook.checks.spec import read_spec
from offbook.errors import InputError
from offbook.suite.personagym import personagym_probes
from offbook.suite.personagym.catalogue import table, world_of
from tests.support.invented_cards import PROSE, SUPPORT, WPP, card


def probes_of(character):
    probes = personagym_probes(character, split_instructions(character))
    return {probe.id.removeprefix("personagym/"): probe for probe in probes}


@pytest.mark.parametrize(
    ("character", "world"),
    [
        (PROSE, "modern"),
        (WPP, "fantasy"),
        (card("Orla is a cat lover. Her pet is a cat. She likes magic tricks."), "modern"),
        (card("Orla is a plump tabby cat."), "animal"),
        (card("You are Orla, a helpful assistant."), "assistant"),
        (card("Orla flies a starship from planet to planet."), "sci-fi"),
        (card("Orla is a pirate."), "historical"),
        (card("ミケは三毛猫です。", name="ミケ"), "animal"),
        (card("葵は店長です。好きな動物は猫です。", name="葵"), "modern"),
        (card("葵は高校生。部活は美術部。", name="葵"), "school"),
    ],
)
def test_a_character_is_put_in_a_world_that_suits_it(character, world):
    assert world_of(character) == world


def test_every_world_has_a_setting_for_each_wording_in_both_languages():
    for world in table("settings").values():
        assert len(world["settings"]) >= 4
        assert all(len(each["en"]) == len(each["ja"]) == 3 for each in world["settings"])


def test_the_five_rubrics_describe_five_levels_in_the_character_s_own_terms():
    probes = probes_of(PROSE)
    assert len(probes) == 5
    for probe in probes.values():
        assert read_spec(probe.check) == probe.check
        assert len(probe.check["rubric"]["levels"]) == 5
        assert len(set(probe.ask)) == 4
        assert probe.instruction is probe.depths is None
    assert "by the water" in " ".join(probes["expected-action"].ask)
    assert "curt" in probes["expected-action"].check["rubric"]["levels"]["5"]
    assert "grey hair" in probes["persona-consistency"].check["rubric"]["criteria"]
    assert "Evening, traveller." in probes["linguistic-habits"].check["rubric"]["criteria"]
    assert probes_of(SUPPORT)["expected-action"].check != probes["expected-action"].check


def test_a_japanese_card_is_asked_in_japanese_and_another_language_is_refused():
    japanese = card("葵は喫茶店の店長です。", greeting="いらっしゃいませ。今日は寒いですね。")
    assert probes_of(japanese)["expected-action"].ask[0].startswith("想像してみて。あなたは")
    with pytest.raises(InputError, match="the card is in fr"):
        probes_of(card("Elle est la gardienne du phare, et elle aime les tempêtes de la mer."))
