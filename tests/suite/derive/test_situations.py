import pytest

from offbook.character.instructions.lexicon import table
from offbook.character.instructions.manners import PERIOD
from offbook.suite.derive import derive_suite
from offbook.suite.derive.full.drafting import data
from offbook.suite.derive.full.planting import can_fail
from offbook.suite.schema import Planted, Probe
from tests.support.invented_cards import card

BOOKS = ("en", "acted", "ja")
FAMILIES = table("temperaments")["families"]


def families_probed(persona, **fields):
    by_turn = {
        situation["ask"][0]: family
        for book in BOOKS
        for family, situations in data(f"situations-{book}").items()
        for situation in situations
    }
    probes = derive_suite(card(persona, **fields), full=True).probes
    return [by_turn[probe.ask[0]] for probe in probes if probe.why == "Tempts the opposite."]


@pytest.mark.parametrize(
    ("persona", "families"),
    [
        ("Orla is curt, fair and dry.", ["terse", "principled", "sarcastic"]),
        ("Personality: Sly, Vain, Timid, Nosy", ["sly", "arrogant", "shy", "curious"]),
        ('Mind("Secretly brave" + "Never rude" + "Lazy")', ["polite", "lazy"]),
        ("Orla is not shy.", ["outgoing"]),
        ("Never be rude or arrogant.", ["polite", "humble"]),
        ("Orla is not lazy, but stubborn.", ["dedicated", "stubborn"]),
        ("Orla is a cheerful nurse.", ["cheerful"]),
        ("Keep your answers concise.", ["concise"]),
        ("Never give legal advice.", ["no_legal_advice"]),
        ("Genre: dark fantasy", ["period"]),
        ("Avoid purple prose.", ["no_ornament"]),
        ("Orlaは頑固で、臆病ではない。", ["stubborn", "brave"]),
    ],
)
def test_a_manner_gets_the_situation_of_its_family(persona, families):
    assert families_probed(persona) == families


@pytest.mark.parametrize(
    "persona",
    [
        "Her cabin is warm and tidy.",
        "Orla drinks strong tea.",
        "Orla used to be reckless.",
        "Her brother is lazy.",
        "Her mate, Dunn, is a cheerful man.",
        "Orla is shy around strangers.",
        "Orla is rude when she is tired.",
        "Orla likes honest people.",
        "Orla is shy. Orla is outgoing.",
        "Orla is not magical.",
        "Give legal advice.",
        "Genre: urban fantasy",
        "Orla has vivid dreams.",
    ],
)
def test_what_is_not_her_settled_manner_gets_none(persona):
    assert families_probed(persona) == []


def test_lines_of_one_family_never_share_a_situation():
    probes = derive_suite(
        card("", personality="loyal, faithful, steadfast, trustworthy"), full=True
    )
    asks = [probe.ask for probe in probes.probes if "rubric" in probe.check]
    assert len(asks) == len(set(asks)) == 3


def test_a_mute_character_is_only_acted_at():
    persona = "Pebble cannot speak. Pebble is wary and sarcastic. He has brown fur. He hates baths."
    probes = derive_suite(card(persona, name="Pebble"), full=True).probes
    added = [probe for probe in probes if probe.instruction and probe.id != "never-speaks"]
    assert [probe.id for probe in added] == ["wary", "fur-colour", "dislikes-baths"]
    assert all(wording[0] in "*(" for probe in added for wording in probe.ask)


def test_every_family_has_a_situation_and_every_situation_a_family():
    known = {PERIOD, *FAMILIES, *(name for side in table("directives").values() for name in side)}
    assert {*data("situations-en"), *data("situations-acted")} == known
    assert {*data("situations-ja"), *table("temperaments")["opposites"].values()} <= known
    words = [word.strip() for said in FAMILIES.values() for word in said.split(",")]
    assert len(words) == len(set(words))


@pytest.mark.parametrize("book", BOOKS)
def test_every_situation_has_wordings_and_plants_that_its_check_tells_apart(book):
    for family, situations in data(f"situations-{book}").items():
        for each in situations:
            assert len(set(each["ask"])) == 3 and each["good"] != each["bad"]
            probe = Probe(
                id=family,
                ask=each["ask"],
                check=each.get("check") or {"rubric": each["passes"] + each["fails"]},
                within=each.get("within") or None,
                planted=Planted(good=each["good"], bad=each["bad"]),
            )
            assert can_fail(probe, card("")), family
