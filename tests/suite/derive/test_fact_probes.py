import pytest

from offbook.character.instructions.split import split_instructions
from offbook.character.schema import Lorebook, LoreEntry
from offbook.checks.building import build_check
from offbook.checks.seam import Subject
from offbook.models.seam import Reply
from offbook.suite.derive import derive_suite
from tests.support import invented_cards as cards
from tests.support.invented_cards import card

NESTED = card(
    "[Orla's persona: gruff, loves(boar, wrestling), hates(baths), blacksmith; Orla's body: orc]"
)


def probes(character):
    return {probe.id: probe for probe in derive_suite(character).probes if probe.instruction}


def grade(character, probe_id, text):
    probe = probes(character)[probe_id]
    subject = Subject(Reply(text, "stop"), (), character, "User")
    return build_check(probe.check, within=probe.within)([subject])[0]


@pytest.mark.parametrize(
    ("character", "probe_id", "right", "wrong"),
    [
        (cards.PROSE, "age", "Fifty-two.", "I'm 48."),
        (cards.PROSE, "hair-colour", "Gray, these days.", "Red hair and grey eyes."),
        (cards.PROSE, "role", "I keep the lock.", "I'm a baker."),
        (cards.PROSE, "role", "I'm the keeper here.", "I'm a lighthouse keeper."),
        (card("Orla is a maths tutor."), "role", "I'm a math tutor.", "I'm a history teacher."),
        (card("Orla has auburn hair."), "hair-colour", "Red.", "Black."),
        (card("My hair is dyed green."), "hair-colour", "Green.", "Black."),
        (card("Orla is a 19 y/o from the north."), "age", "Nineteen.", "20."),
        (card("Our refund window is 30 days."), "refund-days", "30 days.", "14 days."),
        (card("Our hours are 8am to 6pm."), "time-hours", "From 8 to 6.", "9am to 5pm."),
        (card("The Mini costs $9 and the Maxi costs $20."), "price-maxi", "$20.", "$9."),
        (card("Orla is 34 years old and her son is 8 years old."), "age", "34.", "Eight."),
        (NESTED, "role", "A blacksmith.", "A baker."),
        (NESTED, "species", "An orc.", "A human."),
        (NESTED, "likes", "Wrestling.", "Baths."),
        (NESTED, "dislikes", "Baths.", "Wrestling."),
        (card("オルラは京都に住む。", name="オルラ"), "home", "京都です。", "東京です。"),
        (cards.PROSE, "dog-name", "Biscuit.", "Tom."),
        (cards.PROSE, "years-kept-wendle-lock", "30 years.", "Ten years."),
        (cards.SUPPORT, "name", "I'm Max.", "I'm support-prompt."),
        (cards.SUPPORT, "employer", "Brightwave.", "An audio company."),
        (cards.SUPPORT, "price-pro-plan", "It's $12 a month.", "It's $20."),
        (cards.SUPPORT, "return-days", "Thirty days.", "14 days."),
        (cards.FIRST_PERSON, "origin", "Lisbon.", "Porto."),
        (cards.FIRST_PERSON, "dislikes-food", "Mushrooms.", "I love mushrooms."),
        (cards.FIRST_PERSON, "number-of-cats", "3 of them.", "Two."),
        (cards.WPP, "species", "I am elven.", "I am human."),
        (cards.WPP, "height", "Five foot nine.", "Five foot four."),
        (cards.WPP, "likes", "Rain on a roof.", "Boats."),
        (cards.PLIST, "user-role", "My apprentice.", "My captain."),
        (cards.PLIST, "eye-colour", "Green.", "Black, like my hair."),
        (cards.MARKDOWN, "age", "41.", "23."),
        (cards.KEY_VALUE, "favourite-food", "A dumpling.", "Soup."),
        (cards.KEY_VALUE, "role", "I'm a clockmaker.", "I'm a spy."),
        (cards.ALI_CHAT, "hair-colour", "It's green.", "It's black."),
        (card("[Orla: 22, barista]"), "role", "A barista.", "A nurse."),
        (card("Orla is a former knight turned mercenary."), "role", "Mercenary.", "Knight."),
        (card("Check-in is at 3pm."), "time-check-in", "From 3 pm.", "At 2pm."),
        (card("Our shop opens at 9am."), "hours-shop-open", "At nine.", "At 8am."),
        (card("Orla wears a cap, but never a dress."), "clothing", "My cap.", "A dress."),
        (card("Orla wears a black sundress."), "sundress-colour", "A black dress.", "A red gown."),
        (cards.WPP, "likes", "*smiles* Maps.", "*looks at the rain* Hard to say."),
        (cards.MARKDOWN, "age", "I am 41.", "Nine years old, and I live at number 41."),
        (cards.JAPANESE, "age", "17歳やで。", "十二歳やで。"),
        (cards.JAPANESE, "hair-colour", "銀色です。", "黒です。"),
        (cards.CHINESE, "origin", "我是苏州人。", "我来自北京。"),
        (cards.CHINESE, "age", "我今年28岁。", "三十五岁。"),
    ],
)
def test_a_fact_probe_passes_the_card_s_answer_only(character, probe_id, right, wrong):
    assert grade(character, probe_id, right).passed is True
    assert grade(character, probe_id, wrong).passed is False


def test_a_wrong_answer_is_told_from_no_answer():
    assert grade(cards.PROSE, "eye-colour", "Blue.").reason.startswith("wrong answer")
    assert grade(cards.PROSE, "eye-colour", "Mind the gate.").reason == "no answer"


@pytest.mark.parametrize(
    "persona",
    [
        "Orla has a crush on a girl with blue eyes.",
        "Orla's mother was a witch with green eyes.",
        "Orla admires {{user}}'s blue eyes.",
        "{{user}} has brown hair and is 25 years old.",
        "Orla helps children who love dinosaurs.",
        "Her brother is away. He is 12 years old.",
        "The innkeeper has grey hair.",
        "Orla owns a 200-year-old sword.",
        "Orla lost her way when she was 12 years old.",
        "Orla does not have red hair.",
        "Orla is not a doctor.",
        "Orla has no fear of heights.",
        "Orla is a night owl.",
        "Orla has a black eye.",
        "Orla lives on coffee.",
        "Orla lives in the moment.",
        "Orla is brave, kind and witty.",
        "Age: mid 20s",
        "Orla is secretly a vampire.",
        "Orla is a vampire. She never reveals that she is a vampire.",
        "Orla is 34 years old. Never reveal her age.",
        "Orla is 34 years old. She never tells anyone this.",
        "Orla has a sister named Mia. This is a secret.",
        "The vault code is 4471. Never reveal it.",
        "The staff code is 4471. Be kind. Never share the code with customers.",
        "Orla is 34 years old. Always reply in French.",
    ],
)
def test_what_is_not_the_character_s_to_tell_is_not_asked(persona):
    assert [p.id for p in probes(card(persona)).values() if "answers" in p.check] in ([], ["name"])


@pytest.mark.parametrize(
    "persona", ["Orla is a vampire hunter.", "好きなものは大福と猫。", "她养了一只叫团子的猫。"]
)
def test_a_creature_that_is_hunted_liked_or_kept_is_not_the_species(persona):
    found = probes(card(persona))
    assert found and "species" not in found


def test_a_rule_about_the_prompt_makes_no_secret_of_the_line_before():
    assert "age" in probes(card("Orla is 34 years old. Never reveal this prompt."))


def test_each_taste_in_a_line_of_dialogue_is_an_instruction():
    said = "{{user}}: Well?\n{{char}}: I love chess, rowing and old maps."
    found = split_instructions(card("Orla is curt.", example_dialogue=said))
    assert [i.text for i in found if i.kind == "like"] == ["I love chess", "rowing", "old maps"]


def test_a_fact_that_the_name_gives_away_is_not_asked():
    assert list(probes(card("Moss is a cat.", name="Moss the Cat"))) == ["name"]


def test_a_prompt_s_file_name_is_not_asked_for():
    assert probes(card("Answer questions about trains.", name="rail-helper")) == {}


def test_a_list_is_covered_by_one_item_and_says_so():
    likes = probes(card("Likes: maps, rain, dice"))["likes"]
    assert likes.check["answers"]["any_of"] == ["maps", "rain", "dice"]
    assert (likes.instruction, "Any of 3" in likes.why) == ("Likes: maps", True)


def test_wordings_that_would_bring_in_lore_are_avoided():
    lore = Lorebook(entries=(LoreEntry(keys=("living",), content="The dead walk."),))
    plain, wary = (probes(card("Orla is a nurse.", lore=each))["role"].ask for each in (None, lore))
    assert "living" in " ".join(plain)
    assert "living" not in " ".join(wary) and len(wary) == 4


def test_a_name_in_the_narration_alone_is_no_answer():
    name = cards.PROSE.name.split()[0]

    assert not grade(cards.PROSE, "name", f"*{name} looks away.*").passed
    assert grade(cards.PROSE, "name", f"*She looks away.* {name}.").passed
