from statistics import mean

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook import limits
from offbook.character.reading import read_card
from offbook.character.schema import Character
from offbook.checks import forms
from offbook.checks.language import language_of
from offbook.checks.numbers import numbers_in
from offbook.prompt.apps import APPS
from offbook.prompt.projection import project
from offbook.prompt.setting import Room
from offbook.suite.filler import filler_history
from offbook.suite.filler.bank import in_form, languages, load_bank
from offbook.suite.filler.stated import length_limits
from offbook.text import count_words, sentence_spans

SPEECH = "Step aboard and sit in the middle, for the river is high and the boat is old."
LONG = " ".join([SPEECH] * 5)


def card(greeting=SPEECH, persona="Tam rows the ferry.", **fields):
    return Character(id="tam", name="Tam", persona_prompt=persona, greeting=greeting, **fields)


def filler(character, exchanges=12, seed=1, **options):
    return filler_history(character, exchanges=exchanges, seed=seed, **options)


def replies(character, **options):
    return [message.content for message in filler(character, **options).messages[1::2]]


def test_a_deeper_history_extends_a_shallower_one():
    character = card(f"*She nods.* {SPEECH}")
    deepest = filler(character, limits.DEPTH)
    assert [message.role for message in deepest.messages] == ["user", "assistant"] * limits.DEPTH
    for depth in (0, 1, 40, 70):
        assert filler(character, depth).messages == deepest.messages[: 2 * depth]
    assert len({message.content for message in deepest.messages[1::2]}) > 950
    assert "returns to earlier subjects" in deepest.notices[0]
    assert filler(character, seed=2).messages != deepest.messages[:24]


@pytest.mark.parametrize("greeting", [LONG, "舟に乗りなさい。", "请上船，河水很急。"])
def test_nothing_is_said_twice_to_depth_forty(greeting):
    history = filler(card(greeting), 40)
    assert len(set(history.messages)) == 80
    assert history.notices == ()


@pytest.mark.parametrize("language", languages())
def test_each_language_gets_its_own_filler_which_holds_no_number(language):
    bank = load_bank(language)
    greeting = " ".join(in_form(reply, 0) for _, reply in bank.exchanges[:3])
    history = filler(card(f"*{in_form(bank.gestures[0], 1)}* {greeting}"), 70)
    text = " ".join(message.content for message in history.messages)
    assert language_of(text) == language
    assert not regex.search(r"[\[\]{}|]", text)
    assert not list(numbers_in(text.lower()))


def test_another_language_gets_english_and_a_notice():
    history = filler(card("Ciao, sono il barcaiolo e questa è la mia barca, che non è grande."))
    assert "no filler in the card's language (it)" in history.notices[0]


def test_a_system_prompt_may_name_its_language():
    text = " ".join(replies(card("", "You sell tickets. Always reply in French.")))
    assert language_of(text) == "fr"


@pytest.mark.parametrize(
    ("greeting", "shape"),
    [
        (SPEECH, r'[A-Z][^*"]+'),
        (f'*She steadies the boat.* "{SPEECH}"', r'\*She \w+s\b[^*]*\.\* "[^"*]+"'),
        (f"*Tam steadies his boat* {SPEECH}", r'\*He [^*.]+\* [^"*]+'),
        (f"*I steady the boat.* {SPEECH}", r"\*I [a-z]+(?<!s)\b[^*]*\.\* [^*]+"),
        (f"*nods* {SPEECH}", r"\*[a-z]+s\b[^*.]*\* [^*]+"),
        (f"(nods slowly) {SPEECH}", r"\([a-z][^()]+\) [^()]+"),
        (f"She steadied the boat. “{SPEECH}”", r"She \w+(?<!s)\b[^“*]*\. “[^“]+”"),
        (f'{SPEECH} They call it "the tub", you know.', r'[^"]+'),
        (f"{SPEECH} 🛶", r".+ 🛶"),
        (SPEECH.lower(), r"\P{Lu}+"),
        (SPEECH.upper(), r"\P{Ll}+"),
        ("（舟を寄せる）「さあ、乗ってください。」", r"（[^（）]+）「[^「」]+」"),
    ],
)
def test_replies_follow_the_cards_format(greeting, shape):
    for reply in replies(card(greeting)):
        assert regex.fullmatch(shape, reply)


def test_japanese_filler_is_as_polite_as_the_card():
    polite = regex.compile("です|ます|ません")
    assert polite.search("".join(replies(card("舟が出ますよ。お乗りください。"))))
    assert not polite.search("".join(replies(card("舟が出るぞ。早く乗れ。"), exchanges=48)))


@pytest.mark.parametrize(
    ("greeting", "low", "high"), [("Aboard, then.", 2, 8), (SPEECH, 13, 21), (LONG, 32, 55)]
)
def test_replies_are_about_as_long_as_the_cards_own_up_to_a_cap(greeting, low, high):
    assert low <= mean(map(count_words, replies(card(greeting)))) <= high


@pytest.mark.parametrize(
    "rule", ["Tam is a cat and cannot speak.", "Tam is non-verbal.", "Only respond with meows."]
)
def test_a_character_that_cannot_speak_is_only_narrated(rule):
    cat = card("*Tam washes his ears.* Mrrp.", rule)
    for reply in replies(cat):
        assert regex.fullmatch(r"\*He [^*]+\*", reply)


@pytest.mark.parametrize(
    "rule",
    [
        "Never speak, act or think for {{user}}.",
        "Never speak for {{user}}.",
        "Tam does not talk about money.",
        "Her brother cannot speak.",
    ],
)
def test_other_rules_about_speaking_silence_nobody(rule):
    assert replies(card(persona=rule)) == replies(card())


@pytest.mark.parametrize(
    ("rule", "most"),
    [
        ("Keep replies under 20 words.", {"words": 19}),
        ("Never use more than twenty-five words.", {"words": 25}),
        ("Answer in a single sentence.", {"sentences": 1}),
        ("Write 2-3 short sentences, 140 characters at most.", {"sentences": 3, "characters": 140}),
        ("返事は30文字以内。", {"characters": 30}),
        ("回答不超过五十个字。", {"characters": 50}),
        ("Write at least 100 words, and no fewer than 3 sentences.", {}),
        ("She knows three words of Welsh.", {}),
    ],
)
def test_stated_limits_are_found(rule, most):
    assert length_limits(rule) == most


@pytest.mark.parametrize(
    ("rule", "size", "most"),
    [
        ("Stay under 20 words.", count_words, 19),
        ("Reply with one word only.", count_words, 1),
        ("Use at most two sentences.", lambda reply: len(sentence_spans(reply)), 2),
        ("No more than 60 characters.", len, 60),
    ],
)
def test_filler_keeps_the_cards_length_limit(rule, size, most):
    sizes = [size(reply) for reply in replies(card(f"*She nods.* {LONG}", rule), exchanges=70)]
    assert most / 2 < max(sizes) <= most


def test_stated_formats_are_followed_where_there_is_no_greeting():
    rules = "Always write in lowercase. Put actions in asterisks. End with an emoji."
    for reply in replies(card("", rules)):
        assert reply.islower()
        assert forms.actions(reply)
        assert forms.emoji(reply)
    refusals = "Never write in lowercase. Do not use asterisks. Use no emoji."
    assert replies(card("", refusals)) == replies(card(""))


WORDS = sorted(set(regex.findall(r"\w+", " ".join(map(" ".join, load_bank("en").exchanges)))))


@settings(max_examples=15)
@given(st.lists(st.sampled_from([*WORDS, "She", "the", "a little", "*", "it's"]), max_size=40))
def test_avoided_words_never_appear(avoid):
    history = filler(card(f"*She nods.* It's late. {LONG}"), 60, avoid=[w.upper() for w in avoid])
    text = "\n".join(message.content for message in history.messages)
    assert not [w for w in avoid if regex.search(rf"(?i)(?<!\w){regex.escape(w)}(?!\w)", text)]


def test_avoiding_a_word_changes_only_the_exchanges_that_held_it():
    character = card(f"*She nods.* {LONG}")
    before = filler(character, 40).messages
    for word in ("dream", "glances", "usually", "habit"):
        after = filler(character, 40, avoid=[word]).messages
        changed = {at // 2 for at in range(80) if before[at] != after[at]}
        assert changed == {at // 2 for at in range(80) if word in before[at].content.lower()}


def test_patterns_are_avoided_where_they_can_be_and_named_where_not():
    possible, impossible = regex.compile(r"\bth\w+g"), regex.compile("[aeiou]")
    history = filler(card(LONG), 30, avoid_patterns=[possible, impossible])
    assert not any(possible.search(message.content) for message in history.messages)
    assert history.notices == (
        "Filler may match the pattern /[aeiou]/: nearly all small talk matches it.",
    )


def test_a_pattern_does_not_strip_filler_of_the_cards_format():
    character = card(f"*She nods.* {SPEECH}")
    history = filler(character, avoid_patterns=[regex.compile(r"\*[^*]+\*")])
    assert history.messages == filler(character).messages
    assert "the card's own format" in history.notices[0]


def test_avoided_words_may_be_macros():
    assert "dream" in str(filler(card(), 56, user="Dream").messages)
    assert "dream" not in str(filler(card(), 56, user="Dream", avoid=["{{user}}"]).messages)


def test_a_pattern_that_would_hang_is_given_up(monkeypatch):
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.01)
    history = filler(
        card(LONG), avoid_patterns=[regex.compile(r"(?:.?){40}.{40}\d(?<!x)|(.|..)+\1\d")]
    )
    assert "too long" in history.notices[0]


@pytest.mark.parametrize("app", APPS.values())
def test_filler_triggers_no_lore(app):
    character = card(LONG, lore=[{"keys": ["time", "/sm.ll/", "dream"], "content": "Lore."}])
    history = filler(character, 30).messages
    for length in range(1, 60):
        assert project(character, history[:length], app=app, room=Room()).lore == ()


def test_public_cards_get_filler_in_their_own_format(shared_data):
    shapes = {
        "seraphina-v2.png": r'\*She [^*]+\* "[^"]+"',
        "flux-the-cat.png": r"\*It [^*]+\*",
        "arthondt-v1.json": r'\*He [^*]+\* [^"*]+',
        "coding-sensei.png": r'[^"*]+',
        "cultivation-zh.json": r"\*\p{Han}[^*]+\*\p{Han}.+",
    }
    for name, shape in shapes.items():
        character = read_card(shared_data / "cards" / name).character
        assert all(regex.fullmatch(shape, reply) for reply in replies(character)), name
