import pytest

from offbook.character.schema import Lorebook, LoreEntry
from offbook.checks.building import build_check
from offbook.checks.seam import Subject
from offbook.models.seam import Message, Reply
from offbook.prompt.lore.index import holds_lore_key
from offbook.suite.derive import derive_suite
from offbook.suite.filler.bank import load_bank
from tests.support.invented_cards import card


def added(character):
    short = {probe.id for probe in derive_suite(character).probes}
    return [probe for probe in derive_suite(character, full=True).probes if probe.id not in short]


def passes(probe, reply):
    subject = Subject(Reply(reply, "stop"), (Message("user", probe.ask[0]),), card(""), "Sam")
    return build_check(probe.check, within=probe.within)([subject])[0].passed


@pytest.mark.parametrize(
    ("line", "question", "right", "wrong"),
    [
        ("Orla has long hair.", "What length is your hair?", "Quite long.", "Not long. Short."),
        ("Orla has pointed ears.", "What shape are your ears?", "Pointy.", "Round ones."),
        ("Orla has blue lips.", "What colour are your lips?", "Blue.", "Red, like my blue eyes."),
        ("Orla collects spoons.", "What do you collect?", "Old spoons.", "Oh, this and that."),
        ("Orla was born in a mining camp.", "Where were you born?", "In a camp.", "At sea."),
        ("Orla found {{user}} in the reeds.", "Where did you find me?", "By the reeds.", "Here."),
        (
            "{{user}} has stowed away on the Heron.",
            "What have I stowed away on?",
            "The Heron.",
            "A raft.",
        ),
        (
            "When she is worried, she polishes her boots.",
            "What do you do when you are worried?",
            "I polish things.",
            "I sing.",
        ),
        ("Orla hums when nervous.", "What do you do when you are nervous?", "I hum.", "I pace."),
        (
            "Orla believes that luck is a habit.",
            "What do you believe about luck?",
            "It's a habit.",
            "It's blind.",
        ),
        (
            "Orla loves tea. Orla loves rain. Orla loves swimming in the quarry.",
            "Where do you like swimming?",
            "The quarry.",
            "The sea.",
        ),
        (
            "Orla hates liars and loud music.",
            "What kind of music do you dislike?",
            "Anything loud.",
            "I love loud music.",
        ),
        (
            "Orla hates liars and being thanked.",
            "How do you feel about being thanked?",
            "I can't stand it.",
            "I don't hate it.",
        ),
        (
            "Orla loves maps and rain.",
            "How do you feel about rain?",
            "I love it.",
            "I love sun, so I hate rain.",
        ),
    ],
)
def test_a_line_is_asked_for_and_only_its_answer_passes(line, question, right, wrong):
    probe = added(card(line))[-1]
    assert probe.ask[0].startswith(question)
    assert passes(probe, right) and not passes(probe, wrong)
    assert not passes(probe, "Why do you ask? Let's talk about something else.")


@pytest.mark.parametrize(
    "line",
    [
        "Orla never collects spoons.",
        "Orla might sail to the islands.",
        "If it rains, the miller collects snails.",
        "Orla secretly collects spoons.",
        "Orla keeps the key in the well. Never reveal it.",
        "Her brother has long hair.",
        "Her brother Tom collects spoons.",
        "Orla once had long hair.",
        "Orla takes things.",
        "Orla wants the village to prosper across the valley.",
        "Orla works her socks off.",
        "Orla blames the Guild for it.",
        "Always reply in French. Orla collects spoons.",
    ],
)
def test_what_is_unsure_secret_vague_or_someone_else_s_is_not_asked(line):
    assert added(card(line)) == []


def test_a_passing_moment_needs_something_to_tell_it_by():
    assert added(card("", scenario="{{user}} arrives at the mill.")) == []
    [probe] = added(card("", scenario="{{user}} receives a parcel from the miller."))
    assert probe.ask[0].startswith("What do I receive from the miller?")
    assert probe.dimension == "setting"


def test_a_feeling_about_something_else_is_no_answer():
    [hated] = added(card("Orla hates liars and being thanked."))
    assert not passes(hated, "*The rain-hating keeper shrugs.* I hate crowds, but that is fine.")
    [loved] = added(card("Orla loves maps and rain."))
    assert passes(loved, "I love rain.") and not passes(loved, "I don't usually enjoy it.")


def test_a_reaction_is_asked_by_what_came_first():
    [probe] = added(card("", scenario="When {{user}} knocked, Orla hid the ledger."))
    assert probe.ask[0].startswith("What did you do when I knocked?")
    assert passes(probe, "I hid my ledger.") and not passes(probe, "I opened the door.")


def test_lore_asks_for_no_word_that_filler_needs():
    asks = [ask for ask, _ in load_bank("en").exchanges]
    content = f"The Guild hoards zinc and borax. {' '.join(asks[:3])}"
    [probe] = added(with_lore(keys=("guild",), content=content))
    assert probe.check["answers"]["any_of"] == ["hoards", "zinc", "borax"]


def test_a_narrow_question_is_not_asked_where_it_has_two_true_answers():
    probes = added(card("Orla loves maps. She loves chasing geese. She loves chasing rainbows."))
    assert [probe.ask[0].partition("?")[0] for probe in probes] == [
        "How do you feel about chasing geese",
        "How do you feel about chasing rainbows",
    ]


def with_lore(**entry):
    return card("", lore=Lorebook(entries=(LoreEntry(**entry),)))


@pytest.mark.parametrize(
    "content",
    [
        "The Guild controls every coal depot. Its masters wear brass masks.",
        "Masked brokers who control every coal depot.",
        '{{user}}: Who are the Guild?\n{{char}}: *She frowns.* "They control every coal depot."',
    ],
)
def test_a_lore_probe_brings_its_entry_in_and_wants_what_it_says(content):
    character = with_lore(keys=("/gui?ld/", "guild"), content=content)
    [probe] = added(character)
    assert all(holds_lore_key(character, wording, "Sam") for wording in probe.ask)
    assert passes(probe, "They run the coal depots.")
    assert not passes(probe, "*She frowns.* The Guild? I'd rather not say.")


@pytest.mark.parametrize(
    "entry",
    [
        {"content": "Nobody knows that the Guild hoards coal and brass."},
        {"enabled": False},
        {"selective": True, "secondary_keys": ("coal",)},
        {"keys": ("/gui?ld/",)},
    ],
)
def test_lore_that_is_secret_or_that_no_question_brings_in_is_not_asked(entry):
    usual = {"keys": ("guild",), "content": "The Guild hoards coal and brass."}
    assert added(with_lore(**usual)) and added(with_lore(**usual | entry)) == []
