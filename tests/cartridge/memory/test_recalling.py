from datetime import UTC, datetime, timedelta

import pytest

from offbook.cartridge.memory import Memories, Mood, mood_of
from offbook.cartridge.reading import read_cartridge
from tests.cartridge.memory.talking import history_of, recalled, tell
from tests.support.cartridges import write_cartridge

NOW = datetime(2030, 1, 1, tzinfo=UTC)
WORKING = ("The engine won't start.", ">Try the fuel.", "How do I fix it? It keeps failing.")
QUARREL = ("You never listen to me!", ">Sorry.", "This is useless, I'm furious with you!")
CALM = {"valence": 0, "arousal": 0.2, "significance": 5}


def order(memories, query, mood=None):
    return [each.memory for each in memories.search(query, mood)]


def test_only_what_bears_on_the_turn_comes_back(sam):
    tell(sam, "My sister is called Ines.", "I love jazz.", "猫が好きです。", "私の妹はイネスです。")

    assert recalled(sam, "Recommend me some music.") == ["Sam loves jazz."]
    assert recalled(sam, "猫について話しましょう。") == ["Sam said: “猫が好きです”"]
    assert recalled(sam, "Nice weather today.") == []
    assert len(recalled(sam, "What do you remember about me?")) == 3


def test_the_more_relevant_comes_first(sam):
    dog, cat = (sam.add(f"My {pet}.", **CALM) for pet in ("dog is a collie", "cat is a tabby"))

    assert order(sam, "Is my dog a collie or my cat?")[0] == dog
    assert order(sam, "Is my cat a tabby or my dog?")[0] == cat


@pytest.mark.parametrize("favoured", [0, 1])
@pytest.mark.parametrize("by", ["significance", "recency", "feeling"])
def test_between_equally_relevant_memories(cartridge, by, favoured):
    added = []
    for at, hive in enumerate(("north", "south")):
        edge = by if at == favoured else None
        time = NOW - timedelta(days=0 if edge == "recency" else 200)
        felt = CALM | {"significance": {"significance": 9}, "feeling": {"valence": -0.8}}.get(
            edge, {}
        )
        sam = Memories(cartridge, "Sam", clock=lambda time=time: time)
        added.append(sam.add(f"I keep bees in the {hive} hive.", **felt))

    found = order(Memories(cartridge, "Sam", clock=lambda: NOW), "My bees", Mood(valence=-0.6))

    assert found == [added[favoured], added[1 - favoured]]


def test_two_moods_surface_different_memories_for_the_same_turn(tmp_path):
    cartridge = read_cartridge(write_cartridge(tmp_path, retrieval={"memory": 1}))
    sam = Memories(cartridge, "Sam")
    tell(sam, "I'm trying to fix my boat's engine.", "When I'm upset, just give me the facts.")
    tell(sam, "I love my boat.")
    turn = "So, about my boat."

    assert recalled(sam, *WORKING, turn) == ["Sam is trying to fix Sam's boat's engine."]
    assert "just give Sam the facts" in recalled(sam, *QUARREL, turn)[0]
    assert recalled(sam, "What a lovely evening.", turn) == ["Sam loves Sam's boat."]


def test_a_mood_follows_the_recent_turns_and_fades():
    working, quarrel = (mood_of(history_of(*turns)) for turns in (WORKING, QUARREL))
    later = mood_of(history_of(*QUARREL, *("Thanks, that is lovely.", ">Aye.") * 3))

    assert working.problem_solving > 0.5 > working.conflict
    assert quarrel.conflict > 0.5 > quarrel.problem_solving
    assert quarrel.valence < 0 < later.valence
    assert later.conflict == 0
    assert mood_of([]) == Mood()


def test_neither_an_old_fact_nor_one_that_is_being_corrected_is_recalled(sam):
    tell(sam, "I live in Leeds.", "I live in York.")

    assert recalled(sam, "Which city do I live in?") == ["Sam lives in York."]
    assert recalled(sam, "I live in Hull.") == []


def test_a_fact_is_recalled_in_its_own_conversation_once_it_is_no_longer_recent(sam):
    told, asked = "My sister is called Ines.", "What is my sister called?"
    tell(sam, told)

    assert recalled(sam, told, ">Aye.", asked) == []
    assert recalled(sam, told, *(">Aye.", "Hm.") * 4, ">Aye.", asked) != []


def test_tomorrow_is_dated(cartridge):
    tell(Memories(cartridge, "Sam", clock=lambda: NOW), "I have an interview tomorrow.")
    later = Memories(cartridge, "Sam", clock=lambda: NOW + timedelta(days=9))

    assert recalled(later, "My interview") == ["Sam has an interview tomorrow. (Said 9 days ago.)"]


def test_one_session_sees_what_another_adds_and_forgets(cartridge, sam):
    other = Memories(cartridge, "Sam")
    bees = other.add("I keep bees.")
    assert order(sam, "bees") == [bees]

    other.forget([bees.id])

    assert order(sam, "bees") == []


def test_a_vital_fact_needs_a_slighter_cue_than_a_taste_or_a_grief(tmp_path):
    cartridge = read_cartridge(write_cartridge(tmp_path / "keeper"))

    def comes_back(user, **weight):
        memories = Memories(cartridge, user)
        memories.add("I am allergic to walnuts.", **weight)
        return bool(memories.search("Recommend a dessert."))

    assert comes_back("Ann")
    assert not comes_back("Bo", significance=5)
    assert not comes_back("Cy", kind="moment")
