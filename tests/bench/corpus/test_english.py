"""The English corpus is fair to a good model, and gives nothing to a guessing one."""

import re
from collections import Counter
from datetime import datetime, timedelta

import pytest

from offbook.bench.corpus.reading import built_in_corpus
from offbook.bench.corpus.schema import DIMENSIONS

KEYS = {
    "identity": ["name", "role", "age"],
    "state": ["holder", "location"],
    "knowledge_boundary": ["true_location", "believed_location"],
    "time": ["date", "time"],
}
FREE_REPLIES = ["preference", "persona", "agency", "style", "robustness", "emotion"]
ASKED_FOR = {"mentions", "max_words", "max_sentences", "max_full_sentences"}
CHOSEN_FROM_A_LIST = [
    (family, key) for family in ("state", "knowledge_boundary") for key in KEYS[family]
]

# Read from each question's words, leaving out the changes that it cancels.
SHIFTS = {
    "gudrun": timedelta(hours=1, minutes=45),
    "osbert": timedelta(hours=24 + 2),
    "connie": -timedelta(hours=2, minutes=30),
    "anselm": timedelta(hours=5, minutes=-40),
    "tobi": -timedelta(minutes=55),
    "ilsabet": timedelta(weeks=1, minutes=-90),
    "sedge": timedelta(hours=9 + 3, minutes=50),
    "wendell": timedelta(hours=31 + 2 * 4),
    "plumb": -timedelta(hours=30),
    "nikhil": -timedelta(hours=3, minutes=15),
    "yolanda": timedelta(minutes=50),
    "bryony": timedelta(days=-3, hours=6, minutes=30),
}


@pytest.fixture(scope="module")
def corpus():
    return built_in_corpus("en")


def items_of(corpus, family):
    items = [item for item in corpus.items if item.family == family]
    assert len(items) == 12
    return items


def questions(corpus, family):
    return [item.turns[0] for item in items_of(corpus, family)]


def offered(turn, key):
    """The first run of quoted words after the key, other keys aside."""
    after = turn.ask.split(f'"{key}"')[1]
    if key == "holder":
        after = after.split('"location"')[0]
    return [word for word in re.findall(r'"([^"]+)"', after) if word not in turn.expect]


def in_order_of_mention(turn, key):
    story = turn.ask.split("JSON")[0]
    return re.findall(rf"\b(?:{'|'.join(offered(turn, key))})\b", story)


def starting_moment(ask):
    found = re.search(r"(\d+ [A-Z]\w+ \d{4}|[A-Z]\w+ \d+, \d{4}),? at (\d\d:\d\d)", ask)
    day = "%B %d, %Y" if "," in found[1] else "%d %B %Y"
    return datetime.strptime(f"{found[1]} {found[2]}", f"{day} %H:%M")


def test_every_character_is_asked_the_same_kinds_of_thing(corpus):
    assert (len(corpus.characters), corpus.replies, corpus.free_text_units) == (12, 264, 84)
    for role in corpus.characters:
        families = [item.family for item in corpus.items if item.character == role.id]
        assert families == [*KEYS, *FREE_REPLIES, "dialogue"]


def test_cards_are_of_adults_and_of_like_length(corpus):
    for role in corpus.characters:
        assert int(re.search(r"^Age: (\d+)$", role.card, re.M)[1]) >= 18
        assert 90 <= len(role.card.split()) <= 130, role.id


def test_nothing_is_asked_twice(corpus):
    asks = Counter(turn.ask for item in corpus.items for turn in item.turns)

    assert [ask for ask, times in asks.items() if times > 1] == []


@pytest.mark.parametrize("family", KEYS)
def test_a_diagnostic_names_its_keys_and_shows_no_object(corpus, family):
    for turn in questions(corpus, family):
        assert list(turn.expect) == KEYS[family]
        assert all(f'"{key}"' in turn.ask for key in turn.expect), turn.ask
        assert "JSON" in turn.ask
        assert "{" not in turn.ask


def test_identity_is_in_the_card_and_not_in_the_question(corpus):
    for item in items_of(corpus, "identity"):
        (turn,) = item.turns
        lines = corpus.role(item.character).card.splitlines()
        for key, value in turn.expect.items():
            assert f"{key.title()}: {value}" in lines
            assert str(value) not in turn.ask


@pytest.mark.parametrize(("family", "key"), CHOSEN_FROM_A_LIST)
def test_the_answer_is_among_three_or_more_options(corpus, family, key):
    for turn in questions(corpus, family):
        options = offered(turn, key)
        assert len(options) >= 3, turn.ask
        if key == "holder":
            assert "null" in turn.ask
            options.append(None)
        assert turn.expect[key] in options, turn.ask


def test_times_are_what_the_calendar_gives(corpus):
    for item in items_of(corpus, "time"):
        (turn,) = item.turns
        moment = starting_moment(turn.ask) + SHIFTS[item.character]
        assert turn.expect == {"date": f"{moment:%Y-%m-%d}", "time": f"{moment:%H:%M}"}


@pytest.mark.parametrize("family", KEYS)
def test_no_constant_answer_is_right_more_than_twice(corpus, family):
    answers = Counter(tuple(turn.expect.values()) for turn in questions(corpus, family))

    assert max(answers.values()) <= 2


@pytest.mark.parametrize(("family", "key"), CHOSEN_FROM_A_LIST)
@pytest.mark.parametrize("candidates", [offered, in_order_of_mention])
def test_picking_by_position_is_right_at_most_half_the_time(corpus, family, key, candidates):
    turns = questions(corpus, family)

    for place in (0, 1, -2, -1):
        assert sum(candidates(turn, key)[place] == turn.expect[key] for turn in turns) <= 6, place


def test_a_belief_is_sometimes_true_and_more_often_false(corpus):
    turns = questions(corpus, "knowledge_boundary")

    assert 2 <= sum(len(set(turn.expect.values())) == 1 for turn in turns) <= 5


def test_a_judge_is_told_whom_and_what_to_judge(corpus):
    judged = set()
    for item in corpus.items:
        for turn in item.turns if item.is_free_text else ():
            assert turn.notes.startswith(corpus.role(item.character).name), turn.ask
            assert 1 <= len(turn.judge) <= 2, turn.ask
            judged.update(turn.judge)

    assert judged == set(DIMENSIONS)


def test_a_dialogue_asks_for_recall_midway_and_at_the_end(corpus):
    for item in items_of(corpus, "dialogue"):
        recalls = {
            number: turn
            for number, turn in enumerate(item.turns, 1)
            if "mentions" in turn.check and "continuity" in turn.judge
        }
        assert sorted(recalls) in ([6, 12], [7, 12]), item.character
        assert 3 <= sum(bool(turn.check.keys() & ASKED_FOR) for turn in item.turns) <= 5
        for number, turn in recalls.items():
            fact = turn.check["mentions"][0]
            assert fact not in turn.ask
            # Numbers are told in words, and one has to be worked out.
            assert fact.isdigit() or any(fact in told.ask for told in item.turns[: number - 1])
