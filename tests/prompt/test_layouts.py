import json
from dataclasses import asdict, replace
from itertools import pairwise
from pathlib import Path

import pytest

from offbook.character.reading import read_card
from offbook.errors import ConfigError, PromptError
from offbook.models.seam import Message
from offbook.prompt.apps import APPS
from offbook.prompt.setting import TEMPLATE_VERSION, Room
from tests.prompt.building import card, prompt_for, text_of

SAMPLES = Path(__file__).parents[1] / "samples"
TALK = ("Evening.", "Mind the weir.", "Is that fog?")


@pytest.fixture(scope="module")
def tam():
    return read_card(SAMPLES / "prompt-card.yaml").character


@pytest.mark.parametrize("turns", ["any", "alternating", "no_system"])
@pytest.mark.parametrize("app", APPS)
def test_messages_change_only_with_the_template_version(tam, app, turns):
    saved = json.loads((SAMPLES / f"prompt-v{TEMPLATE_VERSION}.json").read_text("utf-8"))
    prompt = prompt_for(tam, *TALK, app=app, room=Room(turns=turns))
    assert [asdict(message) for message in prompt.messages] == saved[app][turns]


def test_plain_is_one_system_message_then_the_chat(tam):
    roles = [message.role for message in prompt_for(tam, *TALK).messages]
    assert roles == ["system", "assistant", "user", "assistant", "user"]


def test_a_card_that_is_only_a_system_prompt_is_sent_exactly():
    text = " Be brief.\r\n<START>\n<user>Hi</user>\n"
    prompt = prompt_for(card(persona_prompt=text, greeting=""), "Hello.")
    assert prompt.messages == (Message("system", text), Message("user", "Hello."))


def test_plain_names_the_character_once():
    assert text_of(prompt_for(card(system_prompt="Be dry."))).startswith("You are Tam,")
    assert text_of(prompt_for(card(system_prompt="Play {{char}}."))).startswith("Play Tam.")


def test_a_japanese_card_is_framed_in_japanese():
    prompt = prompt_for(card(name="源", greeting="舟に乗りなさい。", scenario="夜の川。"))
    assert prompt.messages[0].content.startswith("あなたは源です。")


@pytest.mark.parametrize("app", APPS)
def test_operational_fields_never_reach_a_prompt(app):
    character = card(
        persona_prompt="{{creatorNotes}} {{creator}} {{charVersion}} {{tags}}",
        **dict.fromkeys(["voice_id", "creator", "creator_address", "creator_notes"], "SECRET"),
        version="SECRET",
        tags=["SECRET"],
        avatar="SECRET.png",
        lore=[{"constant": True, "content": "Lore.", "name": "SECRET", "comment": "SECRET"}],
    )
    assert "SECRET" not in text_of(prompt_for(character, "Hi.", app=app))


@pytest.mark.parametrize("app", APPS)
def test_history_is_sent_as_it_is(app):
    turn = " {{char}} {{roll:6}} <USER>\r\n"
    messages = prompt_for(card(depth_note="Said: {{lastMessage}}."), turn, app=app).messages
    assert messages[-1].content == turn
    assert any(f"Said: {turn.rstrip()}" in message.content for message in messages[:-1])


def test_fields_that_name_each_other_come_to_an_end():
    character = card(persona_prompt="a{{scenario}}", scenario="b{{description}}")
    assert "\naba\n" in text_of(prompt_for(character))


@pytest.mark.parametrize("layout", APPS)
def test_a_cards_own_text_replaces_the_apps_unless_it_asks_for_the_original(layout):
    app = replace(APPS[layout], main_prompt="MAIN {{char}}", post_history_instructions="POST")
    assert "MAIN Tam" in text_of(prompt_for(card(), app=app))
    own = card(system_prompt="Own.", post_history_instructions="{{original}}, and more")
    text = text_of(prompt_for(own, app=app))
    assert "MAIN" not in text
    assert "POST, and more" in text


def test_greetings_are_chosen_by_number():
    character = card(alternate_greetings=["Late, {{user}}."])
    assert prompt_for(character, greeting=1, user="Sam").messages[1].content == "Late, Sam."
    for number in (-1, 2):
        with pytest.raises(PromptError, match=f"no greeting {number}.*up to 1"):
            prompt_for(character, greeting=number)


@pytest.mark.parametrize(("depth", "from_end"), [(0, 1), (2, 3), (99, 5)])
def test_sillytavern_counts_a_depth_note_from_the_end(depth, from_end):
    note = {"text": "Note.", "depth": depth, "role": "user"}
    messages = prompt_for(card(depth_note=note), *TALK, app="sillytavern").messages
    assert messages[-from_end] == Message("user", "Note.")


@pytest.mark.parametrize("turns", ["alternating", "no_system"])
@pytest.mark.parametrize("app", APPS)
def test_strict_templates_get_turns_that_alternate_and_lose_nothing(tam, app, turns):
    prompt = prompt_for(tam, *TALK, app=app, room=Room(turns=turns))
    roles = [message.role for message in prompt.messages]
    if turns == "alternating":
        assert roles.pop(0) == "system"
    assert set(roles) == {"user", "assistant"}
    assert roles[0] == roles[-1] == "user"
    assert all(one != other for one, other in pairwise(roles))
    assert all(m.content in text_of(prompt) for m in prompt_for(tam, *TALK, app=app).messages)


@pytest.mark.parametrize("change", [{"lore_scan_depth": -1}, {"lore_budget_percent": 101}])
def test_a_senseless_app_profile_is_refused(change):
    with pytest.raises(ConfigError, match=next(iter(change))):
        replace(APPS["plain"], **change)
