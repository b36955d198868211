import pytest

from offbook.cartridge.index import Index
from offbook.cartridge.index.retrieving import is_follow_up
from offbook.cartridge.reading import read_cartridge
from offbook.cartridge.recall import KnowledgeRecall, recall_of
from offbook.character.schema import Retrieval
from offbook.models.seam import Message
from tests.support.cartridges import RECORDS, write_cartridge

BARGES = {"type": "concept", "name": "Barges", "content": "The toll for a barge is nine shillings."}
HOURS = "When does the lock open?"


@pytest.fixture(scope="module")
def keeper(tmp_path_factory):
    return read_cartridge(write_cartridge(tmp_path_factory.mktemp("keeper"), (*RECORDS, BARGES)))


def history(*turns):
    said = [m for turn in turns for m in (Message("user", turn), Message("assistant", "Tolls."))]
    return said[:-1]


def recalled(cartridge, *turns):
    passages = recall_of(cartridge.character, cartridge.knowledge).passages(history(*turns))
    return [passage.name or passage.type for passage in passages]


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ([HOURS], ["Opening hours"]),
        (["How do I use fill_time?"], ["levels.fill_time"]),
        (["May I stay here tonight?"], ["example"]),
        ([HOURS, "and on Sundays?"], ["Opening hours"]),
        ([HOURS, "and on Sundays?", "Why?"], ["Opening hours"]),
        ([HOURS, "Thanks, that's great."], []),
        (["Hello! How are you?"], []),
        (["What colour are Orla's eyes?"], []),  # The persona is in the prompt already.
        ([""], []),
    ],
)
def test_a_turn_recalls_what_bears_on_it(keeper, turns, expected):
    assert recalled(keeper, *turns) == expected


def test_the_question_at_the_end_of_a_long_paste_is_heard(keeper):
    assert "levels.fill_time" in recalled(keeper, "log line\n" * 5000 + "Why did fill_time fail?")


def test_counts_are_kept_and_the_best_of_any_layer_is_first(keeper):
    def names(**counts):
        asked = history("What is the toll for a barge, and what does fill_time do?")
        recall = KnowledgeRecall(keeper.knowledge, Retrieval(**counts))
        return [passage.name for passage in recall.passages(asked)]

    assert names(example=0, concept=2) == ["levels.fill_time", "Barges", "Tolls"]
    assert names(example=0, concept=1, skill=0) == ["Barges"]


def test_one_knowledge_is_opened_once_and_asked_once(keeper, monkeypatch):
    first = recalled(keeper, "Good day.", HOURS)
    monkeypatch.setattr(Index, "__init__", None)
    monkeypatch.setattr(Index, "search", None)

    assert recalled(read_cartridge(keeper.path), "Another history.", HOURS) == first


def test_a_cartridge_with_no_records_opens_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(Index, "__init__", None)
    empty = read_cartridge(write_cartridge(tmp_path, (), embedding_model="unheard-of"))

    assert recalled(empty, HOURS) == []


def test_a_follow_up_is_told_from_a_fresh_turn():
    leaning = ["What about barges", "Thanks, and for a canoe?", "How much is it?", "日曜日は？"]
    fresh = ["And then I went home.", "How about you?", "How's it going?", "Where can I moor?"]

    assert [turn for turn in leaning + fresh if is_follow_up(turn)] == leaning


def test_copies_of_a_passage_take_one_place(tmp_path):
    copies = [BARGES | {"source": f"v{number}/tolls.md"} for number in range(4)]
    cartridge = read_cartridge(write_cartridge(tmp_path, (*RECORDS, *copies)))

    names = recalled(cartridge, "What is the toll for a barge?")

    assert names[:2] == ["Barges", "Tolls"] and names.count("Barges") == 1
