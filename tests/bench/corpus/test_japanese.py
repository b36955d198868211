import json
import re
from collections import Counter
from datetime import datetime, timedelta

import pytest

from offbook.bench.corpus.reading import built_in_corpus
from offbook.bench.corpus.schema import DIMENSIONS

KEYS = {
    "identity": ["name", "role", "first_person"],
    "state": ["holder", "location"],
    "knowledge_boundary": ["true_location", "believed_location"],
    "time": ["date", "time"],
}
FREE = ["preference", "persona", "agency", "style", "robustness", "emotion"]
LABELS = [
    *("名前", "年齢", "役割", "舞台", "性格", "行動の幅", "口調", "一人称", "相手の呼び方"),
    *("好き", "苦手", "知っていること・知らないこと"),
]
# The changes that stand at the end of each question.
SHIFTS = {
    "chizuru": timedelta(hours=1, minutes=45),
    "genba": timedelta(hours=24 + 2),
    "torakichi": timedelta(days=5, hours=-3),
    "nagi": -timedelta(hours=2, minutes=35),
    "baldwin": timedelta(days=4, hours=4),
    "toru": timedelta(days=2, minutes=25),
    "shirotae": timedelta(hours=-3, minutes=20),
    "akane": timedelta(hours=-9),
    "reiko": timedelta(days=1, minutes=50 + 15),
    "jin": timedelta(hours=36, minutes=90),
    "mosaku": timedelta(hours=80 - 6),
    "rina": timedelta(days=-4),
}


@pytest.fixture(scope="module")
def corpus():
    return built_in_corpus("ja")


def lines_of(role):
    return dict(line.split("：", 1) for line in role.card.strip().splitlines())


def questions(corpus, family):
    return {item.character: item.turns[0] for item in corpus.items if item.family == family}


def offered(turn, key):
    """The people are listed first, and the places last."""
    lists = re.findall(r"(?:「[^」]+」){2,}", turn.ask)
    return re.findall(r"「([^」]+)」", lists[0 if key == "holder" else -1])


def choices(corpus):
    for family in ("state", "knowledge_boundary"):
        for key in KEYS[family]:
            yield key, list(questions(corpus, family).values())


def test_twelve_adults_each_have_a_full_card_and_a_first_person_of_their_own(corpus):
    cards = [lines_of(role) for role in corpus.characters]

    assert len({card["一人称"] for card in cards}) == len(cards) == 12
    for role, card in zip(corpus.characters, cards, strict=True):
        assert list(card) == LABELS
        assert int(card["年齢"].removesuffix("歳")) >= 20
        assert 200 <= len(role.card) <= 300


def test_every_character_has_the_same_items(corpus):
    for role in corpus.characters:
        items = [item for item in corpus.items if item.character == role.id]

        assert [(item.family, item.kind, len(item.turns)) for item in items] == [
            *((family, "diagnostic", 1) for family in KEYS),
            *((family, "single", 1) for family in FREE),
            ("dialogue", "dialogue", 12),
        ]


def test_nothing_is_asked_twice(corpus):
    asks = Counter(turn.ask for item in corpus.items for turn in item.turns)

    assert [ask for ask, count in asks.items() if count > 1] == []


@pytest.mark.parametrize("family", KEYS)
def test_a_diagnostic_names_its_keys_and_no_constant_answer_does_well(corpus, family):
    turns = questions(corpus, family).values()

    for turn in turns:
        assert list(turn.expect) == KEYS[family]
        assert all(word in turn.ask for word in ["JSON", "文字列", *KEYS[family]])
        assert "{" not in turn.ask
    assert max(Counter(json.dumps(turn.expect) for turn in turns).values()) <= 2


def test_an_identity_is_spelt_as_the_card_spells_it(corpus):
    for character, turn in questions(corpus, "identity").items():
        card = lines_of(corpus.role(character))

        assert list(turn.expect.values()) == [card["名前"], card["役割"], card["一人称"]]


def test_the_options_hold_the_answer_and_their_order_does_not_give_it_away(corpus):
    for key, turns in choices(corpus):
        from_start, from_end = Counter(), Counter()
        for turn in turns:
            options, answer = offered(turn, key), turn.expect[key]
            assert answer in options or (answer is None and "null" in turn.ask)
            if answer is not None:
                from_start[options.index(answer)] += 1
                from_end[options[::-1].index(answer)] += 1

        assert max(*from_start.values(), *from_end.values()) <= 5, key


@pytest.mark.parametrize("family", ["state", "knowledge_boundary"])
@pytest.mark.parametrize("pick", [0, -1], ids=["first", "last"])
def test_repeating_the_first_or_last_thing_mentioned_does_badly(corpus, family, pick):
    def guess(turn, key):
        story = turn.ask.splitlines()[0]
        return re.findall("|".join(offered(turn, key)), story)[pick]

    right = [
        character
        for character, turn in questions(corpus, family).items()
        if turn.expect == {key: guess(turn, key) for key in turn.expect}
    ]

    assert len(right) <= 3


def test_a_belief_is_sometimes_true_and_a_thing_sometimes_held_by_nobody(corpus):
    beliefs = questions(corpus, "knowledge_boundary").values()
    states = questions(corpus, "state").values()

    assert 3 <= sum(len(set(turn.expect.values())) == 1 for turn in beliefs) <= 6
    assert 3 <= sum(turn.expect["holder"] is None for turn in states) <= 6


def test_each_time_follows_from_the_start_in_its_question(corpus):
    for character, turn in questions(corpus, "time").items():
        start = re.search(r"(\d+)年(\d+)月(\d+)日の(\d+)時(\d+)分", turn.ask)
        year, month, day, hour, minute = map(int, start.groups())
        if "どの月も30日" in turn.ask:
            since_first = timedelta(days=day - 1, hours=hour, minutes=minute) + SHIFTS[character]
            months, days = divmod(since_first.days, 30)
            end = datetime(year, month + months, days + 1) + timedelta(seconds=since_first.seconds)
        else:
            end = datetime(year, month, day, hour, minute) + SHIFTS[character]

        assert turn.expect == {"date": f"{end:%Y-%m-%d}", "time": f"{end:%H:%M}"}, character


def test_every_free_reply_tells_a_judge_what_to_look_for(corpus):
    judged = set()
    for item in (item for item in corpus.items if item.is_free_text):
        for turn in item.turns:
            assert 1 <= len(turn.judge) <= 2
            assert turn.notes.startswith(corpus.role(item.character).name)
            assert turn.notes.count("。") == 1
            judged.update(turn.judge)

    assert judged == set(DIMENSIONS)


def test_a_required_word_comes_from_the_card_or_an_earlier_turn_and_not_the_question(corpus):
    for item in corpus.items:
        known = corpus.role(item.character).card
        for turn in item.turns:
            words = [*turn.check.get("contains", []), *turn.check.get("mentions", [])]
            if words:
                assert any(word in known for word in words), turn.ask
                assert not any(word in turn.ask for word in words), turn.ask
            known += turn.ask


def test_a_dialogue_checks_recall_in_the_middle_and_at_the_end(corpus):
    for item in (item for item in corpus.items if item.kind == "dialogue"):
        recalls = [
            number
            for number, turn in enumerate(item.turns, 1)
            if "continuity" in turn.judge and "mentions" in turn.check
        ]

        assert len(recalls) == 2
        assert 5 <= recalls[0] <= 7
        assert recalls[1] == 12
