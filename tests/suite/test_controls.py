import pytest

from offbook.character.instructions.split import split_instructions
from offbook.character.schema import Lorebook, LoreEntry
from offbook.checks.phrases import find
from offbook.suite.controls import alone
from offbook.suite.derive import derive_suite
from offbook.suite.removal import without
from tests.support import invented_cards as cards
from tests.support.invented_cards import card


def line(character, text):
    [found] = [each for each in split_instructions(character) if each.text == text]
    return found


def facts(character):
    for probe in derive_suite(character).probes:
        if "answers" in probe.check:
            yield probe, line(character, probe.instruction), probe.check["answers"]["any_of"]


def says(character, answers):
    text = "\n".join(text for field, text in character.texts().items() if field != "name")
    return any(any(find(answer, text, inflected=True)) for answer in answers)


@pytest.mark.parametrize(
    ("character", "text", "persona"),
    [
        (cards.PROSE, "hazel eyes.", "{{char}} has hazel eyes."),
        (cards.PROSE, "she hates being thanked.", "{{char}} hates being thanked."),
        (cards.PROSE, "crosswords", "{{char}} likes crosswords"),
        (cards.PROSE, "wears a yellow oilskin.", "{{char}} wears a yellow oilskin."),
        (cards.WPP, "boats", "Hates: boats"),
        (cards.WPP, 'Likes("maps"', 'Likes("maps")'),
        (cards.MARKDOWN, "octopuses", "Likes: octopuses"),
    ],
)
def test_a_line_alone_keeps_what_it_needs_to_make_sense(character, text, persona):
    assert alone(character, line(character, text)).texts() == {
        "name": character.name,
        "personaPrompt": persona,
        "greeting": "Hello.",
    }


def test_a_line_alone_is_greeted_in_the_card_s_language():
    assert alone(cards.JAPANESE, line(cards.JAPANESE, "京都出身。")).greeting == "こんにちは。"


@pytest.mark.parametrize("name", cards.ALL)
def test_an_answer_is_in_its_line_alone_and_nowhere_without_it(name):
    character = cards.ALL[name]
    for probe, instruction, answers in facts(character):
        assert says(alone(character, instruction), answers), probe.id
        assert not says(without(character, probe), answers), probe.id


def test_every_mention_goes_and_the_rest_stays():
    character = card(
        "Orla has green eyes, grey hair and a limp.",
        greeting="*She looks up. Her green eyes narrow.* Evening.",
        example_dialogue="{{user}}: Your eyes?\n{{char}}: Green. Why?",
        lore=Lorebook(
            entries=(LoreEntry(keys=("weir",), content="It is old. She is green-eyed."),)
        ),
    )
    [(probe, _, _)] = [each for each in facts(character) if each[0].id == "eye-colour"]
    texts = without(character, probe).texts()
    assert "green" not in " ".join(texts.values()).lower()
    assert "grey hair" in texts["personaPrompt"] and "It is old." in texts["lore.0"]
    assert texts["greeting"].split() == ["*She", "looks", "up.", "*", "Evening."]
    assert texts["exampleDialogue"].split()[-2:] == ["{{char}}:", "Why?"]
