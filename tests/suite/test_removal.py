import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.character.instructions.split import split_instructions
from offbook.character.schema import DepthNote, Lorebook, LoreEntry
from offbook.suite.removal import without
from offbook.suite.schema import Probe
from tests.support import invented_cards as cards
from tests.support.invented_cards import card

RUBRIC = {"rubric": "Is so."}


def less(character, line, check=RUBRIC):
    return without(character, Probe(id="line", instruction=line, ask=("Well?",), check=check))


def everywhere(said):
    return {
        "greeting": f"Evening. {said}",
        "alternate_greetings": (f"Morning. {said}",),
        "example_dialogue": f"{{{{user}}}}: Hello.\n{{{{char}}}}: Hello. {said}",
        "depth_note": DepthNote(text=f"It rains. {said}"),
        "lore": Lorebook(entries=(LoreEntry(keys=("weir",), content=f"It is old. {said}"),)),
    }


def all_text(character):
    return " ".join([*character.texts().values(), *character.alternate_greetings]).lower()


@pytest.mark.parametrize(
    ("line", "check", "said", "gone"),
    [
        ("green eyes", {"answers": ["green"]}, "My eyes are green.", "green"),
        ("protective", RUBRIC, "I will protect you.", "protect"),
        ('Always call the user "skipper".', {"mentions": ["skipper"]}, "Aye, skipper.", "skipper"),
    ],
)
def test_a_line_goes_from_every_field_and_the_rest_stays(line, check, said, gone):
    character = card(
        'Orla has green eyes and a limp. Always call the user "skipper".',
        personality="blunt, protective, fair",
        **everywhere(said),
    )

    left = all_text(less(character, line, check))

    assert gone not in left
    for kept in ("limp", "blunt", "fair", "evening.", "morning.", "hello.", "rains", "it is old"):
        assert kept in left


def test_a_form_of_address_goes_without_its_sentence():
    rule = 'Always call the user "skipper".'
    character = card(f"Orla is tall. {rule}", greeting="Skipper, come in. Mind the step, skipper!")

    assert less(character, rule, {"mentions": ["skipper"]}).greeting == "come in. Mind the step!"


@pytest.mark.parametrize(
    ("line", "check", "sample", "stripped"),
    [
        ("Puts actions in *asterisks*", {"actions": True}, "*She nods.* Aye.", "She nods. Aye."),
        ('Puts speech in "quotation marks"', {"quoted_speech": True}, '"Aye, so."', "Aye, so."),
        ("Uses emoji", {"emoji": True}, "Aye.😀", "Aye."),
        ("Writes in lower case", {"case": "lower"}, "aye. so i said.", "Aye. So I said."),
    ],
)
def test_samples_lose_a_style_and_keep_their_words(line, check, sample, stripped):
    def examples(reply):
        return f"{{{{user}}}}: Well?\n{{{{char}}}}: {reply}\n" * 2

    character = card(
        "Orla is tall.",
        greeting=sample,
        alternate_greetings=(sample,),
        example_dialogue=examples(sample),
    )

    bare = less(character, line, check)

    assert (bare.greeting, bare.alternate_greetings) == (stripped, (stripped,))
    assert bare.example_dialogue.count(f"{{{{char}}}}: {stripped}\n") == 2


def test_a_sample_that_cannot_lose_the_form_goes_with_its_question():
    rule = "Keep replies under 5 words."
    long = "{{user}}: Why?\n{{char}}: Because the water is slow tonight."
    character = card(
        f"Orla is tall. {rule}",
        greeting="Evening.",
        example_dialogue=f"{{{{user}}}}: Ready?\n{{{{char}}}}: Aye.\n{long}",
    )

    bare = less(character, rule, {"max_words": 5})

    assert (bare.greeting, bare.example_dialogue) == ("", long)


def test_a_ban_leaves_the_samples_alone():
    character = card("Orla is tall. Never use emoji.", greeting="Evening.")

    bare = less(character, "Never use emoji.", {"emoji": False})

    assert (bare.persona_prompt.strip(), bare.greeting) == ("Orla is tall.", "Evening.")


def test_a_rule_takes_its_template_with_it():
    rule = "Always end with a status block:"
    character = card(f"Orla is tall.\n{rule}\n```\nMood: calm\nPlace: lock\n```\nShe limps.")

    left = less(character, rule, {"matches": "Mood:"}).persona_prompt

    assert left.split() == ["Orla", "is", "tall.", "She", "limps."]


def test_a_name_that_gives_the_answer_is_replaced_and_costs_no_other_line():
    character = card("Tom the Cat is a cat. Tom the Cat hates rain.").model_copy(
        update={"name": "Tom the Cat"}
    )

    left = all_text(less(character, "Tom the Cat is a cat.", {"answers": ["cat"]}))

    assert "cat" not in left and "someone hates rain" in left


def test_a_nickname_that_gives_the_answer_goes():
    character = card("Orla is a captain.", nickname="Captain Orla")

    assert less(character, "Orla is a captain.", {"answers": ["captain"]}).spoken_name == "Orla"


def test_words_that_only_share_a_list_with_the_line_stay():
    character = card('[Body= "white teeth", "pink lips", "thin arms", "white skin", "soft skin"]')

    left = less(character, "white skin").persona_prompt

    assert "white skin" not in left and "white teeth" in left and "soft skin" in left


def test_what_cannot_be_removed_gives_no_card():
    assert less(cards.PROSE, "A line from another card.") is None
    assert less(cards.JAPANESE, "Writes in Japanese", {"language": "ja"}) is None


@settings(max_examples=25, deadline=None)
@given(st.sampled_from(sorted(cards.ALL)), st.data())
def test_any_stated_line_is_gone_from_where_it_stood(name, data):
    character = cards.ALL[name]
    stated = [each for each in split_instructions(character) if each.kind != "style"]
    line = data.draw(st.sampled_from(stated))

    before, after = character.texts(), less(character, line.text).texts()

    for place in line.places:
        said = before[place.field][place.start : place.end]
        assert after.get(place.field, "").count(said) < before[place.field].count(said)
