from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.errors import PromptError
from offbook.prompt.apps import APPS
from tests.prompt.building import card, prompt_for, room_for, text_of

EXAMPLES = "".join(f"<START>\n{{{{char}}}}: example{n} {'x ' * 50}\n" for n in range(3))
FULL = card(
    example_dialogue=EXAMPLES,
    post_history_instructions="Stay dry.",
    depth_note="Tired.",
    lore=[{"constant": True, "content": "river " * 20}],
)


def talk(messages):
    return [f"message{n} {'y ' * 13}" for n in range(messages)]


@pytest.mark.parametrize("app", APPS)
def test_nothing_is_dropped_from_a_prompt_that_just_fits(app):
    whole = prompt_for(FULL, *talk(9), app=app, room=room_for(None))
    assert prompt_for(FULL, *talk(9), app=app, room=room_for(whole.tokens)) == whole
    assert prompt_for(FULL, *talk(9), app=app, room=room_for(whole.tokens, reply_tokens=1)).dropped


def test_sillytavern_drops_examples_first_and_then_the_oldest_messages():
    whole = prompt_for(FULL, *talk(9), app="sillytavern", room=room_for(None)).tokens
    tight = prompt_for(FULL, *talk(9), app="sillytavern", room=room_for(whole - 1))
    assert tight.dropped == ("1 of 3 example conversations",)
    assert "example2" not in text_of(tight)
    tighter = prompt_for(FULL, *talk(9), app="sillytavern", room=room_for(whole - 240))
    assert tighter.dropped == ("the greeting", "the 2 oldest messages", "the example dialogue")
    assert "message1" not in text_of(tighter)
    assert "message2" in text_of(tighter)


@pytest.mark.parametrize("app", ["plain", replace(APPS["sillytavern"], pin_examples=True)])
def test_pinned_examples_outlast_the_history(app):
    prompt = prompt_for(FULL, *talk(41), app=app, room=room_for(600))
    assert "example2" in text_of(prompt)
    assert prompt.dropped[0] == "the greeting"
    assert prompt.lore == (0,)


def test_in_plain_short_last_turns_share_one_prefix():
    prompts = [prompt_for(FULL, *talk(80), "z " * n, room=room_for(900)) for n in range(1, 60)]
    assert prompts[0].dropped
    assert len({prompt.messages[:-1] for prompt in prompts}) == 1


def test_a_character_that_cannot_fit_is_refused_with_the_sizes_and_the_fix():
    with pytest.raises(PromptError) as refusal:
        prompt_for(card(scenario="z " * 500), "Hi.", room=room_for(300, reply_tokens=50))
    assert str(refusal.value) == (
        "The character and the last user turn need about 576 tokens, and 50 are kept for the "
        "reply, but the model's context holds 300. Raise --context-tokens to 626 or more if the "
        "model allows it, lower --max-tokens, or shorten scenario (about 507 tokens)."
    )
    assert prompt_for(card(scenario="z " * 500), "Hi.", room=room_for(626, reply_tokens=50))


def test_a_last_turn_that_cannot_fit_is_refused_rather_than_dropped():
    with pytest.raises(PromptError, match="shorten the last user turn"):
        prompt_for(card(), "z " * 500, room=room_for(300))


def test_the_cards_share_leaves_out_the_history_and_the_apps_words():
    assert prompt_for(card(), *talk(9), room=room_for(None)).card_tokens == 5


@given(
    app=st.sampled_from(list(APPS)),
    turns=st.sampled_from(["any", "alternating", "no_system"]),
    context=st.integers(200, 900),
    exchanges=st.integers(0, 20),
)
def test_a_fitted_prompt_fits_and_says_what_it_lost(app, turns, context, exchanges):
    history = talk(2 * exchanges + 1)
    room = room_for(context, reply_tokens=30, turns=turns)
    prompt = prompt_for(FULL, *history, app=app, room=room)
    text = text_of(prompt)
    assert len(text.split()) + 5 * len(prompt.messages) <= prompt.tokens <= context - 30
    assert all(kept in text for kept in ("rows the ferry", "Stay dry.", history[-1]))
    lost = [turn for turn in history if turn not in text]
    assert lost == history[: len(lost)]
    assert (f"the {len(lost)} oldest messages" in prompt.dropped) == (len(lost) > 1)
    assert ("Aboard." in text) != ("the greeting" in prompt.dropped)
