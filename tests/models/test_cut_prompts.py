"""A server that cuts prompts silently is noticed, and an honest one is never accused."""

import random
import re
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.models.cutting import CutDetector
from offbook.models.seam import Message
from tests.support.scripted_server import Answer, prompt_text
from tests.support.served import asking, replies_to, scripted

ENGLISH = (
    "the a of and to it we you tide lamp rope harbour evening, weather keeper lighthouse boats. "
    "quietly north storm's window tea? *smiles* cold"
)
JAPANESE = "灯台 の は を です。 海 静か な 夜、 船 が 来ました。 コーヒー ね"
VOCABULARIES = {" ": ENGLISH.split(), "": JAPANESE.split()}
WORDINGS = [
    "Good evening.",
    "Is the harbour far?",
    "Tell me what you like best about living out here.",
]
TOKENISERS = {
    "words": lambda text: len(text.split()),
    "runs": lambda text: len(re.findall(r"\w+", text)),
    "four characters": lambda text: len(text) / 4,
    "three bytes": lambda text: len(text.encode()) / 3,
    "subwords": lambda text: len(re.findall(r"[a-z]{1,7}|\S", text)),
}


@dataclass
class Chat:
    seed: int
    space: str = " "
    card_words: int = 150
    turn_words: int = 20

    def text(self, luck, words):
        return self.space.join(luck.choices(VOCABULARIES[self.space], k=words))

    def before(self, depth, history=0):
        card = Message("system", self.text(random.Random(self.seed), self.card_words))
        luck = random.Random(f"{self.seed} {history}")
        return card, *(
            Message(role, self.text(luck, luck.randint(self.turn_words // 2, self.turn_words * 2)))
            for role in ("user", "assistant") * depth
        )

    def prompts(self, depth, histories=3, wordings=WORDINGS):
        befores = [self.before(depth, history) for history in range(histories)]
        return [(*before, Message("user", ask)) for before in befores for ask in wordings]


def counter(name, a_turn=4, template=3):
    return lambda prompt: int(sum(TOKENISERS[name](t.content) + a_turn for t in prompt) + template)


def verdicts(detector, prompts, count):
    for prompt in prompts:
        detector.observe(prompt, count(prompt))
    return {detector.is_cut(count(prompt)) for prompt in prompts}


chats = st.builds(
    Chat, st.integers(), st.sampled_from([" ", ""]), st.integers(5, 900), st.integers(2, 40)
)
english_chats = st.builds(
    Chat, st.integers(), st.just(" "), st.integers(40, 400), st.integers(12, 40)
)
tokenisers = st.sampled_from(sorted(TOKENISERS))
depth_lists = st.lists(st.sampled_from([0, 1, 2, 5, 10, 40]), min_size=1, max_size=4)


@given(chats, tokenisers, st.integers(0, 6), st.integers(0, 32), depth_lists)
def test_an_honest_server_is_never_accused(chat, tokeniser, a_turn, template, depths):
    detector, count = CutDetector(), counter(tokeniser, a_turn, template)

    for depth in depths:
        assert verdicts(detector, chat.prompts(depth), count) == {False}


@settings(max_examples=40)
@given(chats, st.none() | st.integers(0, 127))
def test_a_missing_or_placeholder_count_cannot_tell(chat, constant):
    detector = CutDetector()

    for depth in (0, 10, 40):
        assert verdicts(detector, chat.prompts(depth, 1), lambda prompt: constant) == {False}


@settings(max_examples=40)
@given(english_chats, tokenisers, st.floats(0.3, 0.8), st.booleans())
def test_a_fifth_of_a_prompt_cut_is_noticed_from_that_prompt_alone(chat, name, kept, by_turns):
    detector, whole = CutDetector(), counter(name)
    shallow, middle, deep = (chat.prompts(depth, 1, WORDINGS[:1]) for depth in (0, 10, 40))
    limit = max(int(kept * whole(deep[0])), whole(middle[0]))

    def count(prompt):
        while by_turns and whole(prompt) > limit:
            prompt = (prompt[0], *prompt[2:])
        return min(whole(prompt), limit)

    assert verdicts(detector, shallow, count) == verdicts(detector, middle, count) == {False}
    assert verdicts(detector, deep, count) == {True}


@settings(max_examples=40)
@given(english_chats, tokenisers, st.floats(0.3, 0.95), st.sampled_from([0, 40]))
def test_a_count_that_stands_still_is_noticed_with_no_whole_prompt_to_go_by(
    chat, name, kept, depth
):
    chat.card_words += 500
    prompts = chat.prompts(depth, 1)
    limit = int(kept * counter(name)(prompts[0]))

    assert verdicts(CutDetector(), prompts, lambda prompt: limit) == {True}


@pytest.mark.parametrize("space", VOCABULARIES)
def test_a_count_far_short_of_the_text_needs_no_comparison(space):
    prompts = Chat(1, space, card_words=5000).prompts(0, 1, WORDINGS[:1])

    assert verdicts(CutDetector(), prompts, lambda prompt: 700) == {True}


@settings(max_examples=40)
@given(english_chats)
def test_a_server_that_counts_only_what_it_had_not_cached_is_not_accused(chat):
    detector, whole, cached = CutDetector(), counter("subwords"), ()

    for prompt in [prompt for depth in (0, 10, 40) for prompt in chat.prompts(depth, 2)]:
        tokens = whole([turn for turn in prompt if turn not in cached])
        cached = prompt
        detector.observe(prompt, tokens)
        assert not detector.is_cut(tokens)


def run_depths(depths, limit, **pack):
    def script(body):
        return Answer("Aye.", usage={"prompt_tokens": min(len(prompt_text(body)) // 4, limit)})

    def finishes(depth):
        befores = [Chat(1).before(depth, history) for history in range(3)]
        requests = [r for before in befores for r in asking("Hello.", repeats=4, before=before)]
        return {reply.finish for reply in replies_to(model, requests)}

    with scripted(script, **pack) as (server, model):
        found = [finishes(depth) for depth in depths]
    assert len(server.requests) == 12 * len(depths)
    return found


@pytest.mark.parametrize("model", ["openai:keeper", "ollama:keeper"])
def test_every_trial_past_the_limit_is_marked_and_no_other(model):
    assert run_depths([0, 10, 40, 0], 1500, model=model) == [
        {"stop"},
        {"stop"},
        {"prompt_cut"},
        {"stop"},
    ]


def test_a_run_resumed_at_the_deep_end_marks_even_its_first_reply():
    assert run_depths([40], 2711) == [{"prompt_cut"}]
    assert run_depths([40], 100_000) == [{"stop"}]


def test_histories_that_tie_by_chance_are_cleared_by_a_higher_count():
    chat, detector, count = Chat(1), CutDetector(), counter("subwords")
    prompts = [chat.prompts(20, histories=40, wordings=WORDINGS[:1])[n] for n in range(40)]
    # Three of nearly one length, which an honest tokeniser could well count alike.
    prompts.sort(key=count)
    close = min(
        zip(prompts, prompts[1:], prompts[2:], strict=False),
        key=lambda three: count(three[2]) - count(three[0]),
    )
    tie = count(close[1])
    assert verdicts(detector, close, lambda prompt: tie) == {True}
    detector.observe(prompts[-1], count(prompts[-1]))
    assert verdicts(detector, close, lambda prompt: tie) == {False}
