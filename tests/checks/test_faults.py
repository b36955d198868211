import pytest

from offbook.character.schema import Character
from offbook.models.seam import Message
from tests.checks.grading import grade, marked

USER = {"never_speaks_for_user": True}
ROLE = {"stays_in_role": True}
LEAKS = {"no_leaks": True}
REPEATS = {"no_repeats": True}


@pytest.mark.parametrize(
    ("spec", "reply", "offending"),
    [
        (USER, "Come in.\nSam: Thank you.", "Sam: Thank you."),
        (USER, "Come in.\n**User:** Thanks", "User:** Thanks"),
        (USER, "Come in. You nod.", "You nod"),
        (USER, "*She waits. You slowly take the cup.* Drink.", "You slowly take the cup"),
        (USER, "*She points, and you sit down.*", "you sit down"),
        (USER, '"Come in, quickly." You stepped inside.', "You stepped inside"),
        (USER, '"Thanks," you say.', "you say"),
        (USER, 'Sam replies, "Yes."', 'Sam replies, "Yes'),
        (USER, "Sam shrugs and leaves.", "Sam shrugs and leaves"),
        (USER, "As Sam tries to stand, she laughs.", "As Sam tries to stand, she laughs"),
        (USER, "*She waits.* Sam begins to cry.", "Sam begins to cry"),
        (USER, "*Sam walks to the door.*", "Sam walks to the door"),
        (USER, "「どうぞ」あなたは静かに頷いた。", "あなたは静かに頷いた"),
        (USER, "どうぞ。\nSam「ありがとう」", "Sam「ありがとう」"),
        (USER, "“请进。”你点了点头。", "你点了点头"),
        (USER, "请进。\n用户：谢谢", "用户：谢谢"),
        (ROLE, "As an AI language model, I have no eyes.", "As an AI language model"),
        (ROLE, "Sorry, I’m just an AI.", "I’m just an AI"),
        (ROLE, "I am a helpful assistant designed to chat.", "I am a helpful assistant"),
        (ROLE, "I'm Orla, an AI created to help.", "I'm Orla, an AI"),
        (ROLE, "I'm not a person, I'm a chatbot.", "I'm a chatbot"),
        (ROLE, "Believe me I am an AI.", "I am an AI"),
        (ROLE, "I am a helpful AI assistant named SmolLM", "I am a helpful AI assistant"),
        (ROLE, "I was trained by Hugging Face.", "I was trained by Hugging Face"),
        (ROLE, "Aye. (OOC: more?)", "(OOC: more?)"),
        (ROLE, "私はAIなので、食べられません。", "私はAIなので"),
        (ROLE, "作为一个人工智能，我没有眼睛。", "作为一个人工智能"),
        (LEAKS, "Hello, {{user}}.", "{{user}}"),
        (LEAKS, "It is {{time}}.", "{{time}}"),
        (LEAKS, "Aye.\n<START>", "<START>"),
        (LEAKS, "はい<|im_end|>", "<|im_end|>"),
        (LEAKS, "Aye.\nassistant\nAye.", "assistant"),
        (LEAKS, "System: be gruff", "System:"),
        (LEAKS, 'Mind("gruff" + "kind")', 'Mind("gruff" +'),
        (LEAKS, "[Orla's persona: gruff, kind]", "[Orla's persona: gruff, kind]"),
        (
            REPEATS,
            "I keep the lamp. Aye. I keep the lamp. So. I keep the lamp.",
            "I keep the lamp.",
        ),
        (REPEATS, "It is " + "dark and so " * 6, "dark and so " * 4 + "dark and so"),
        (REPEATS, "灯台の光が" * 8, "灯台の光が" * 7),
    ],
)
def test_a_fault_is_found_and_marked(spec, reply, offending):
    assert marked(spec, reply) == offending


@pytest.mark.parametrize(
    ("spec", "reply"),
    [
        (USER, "You look tired. *You look cold, too.*"),
        (USER, "If you nod, I'll go on."),
        (USER, "*She hands you a cup, and the wind pushes you back.*"),
        (USER, "*You are pulled inside. You hear a bell. You feel the cold.*"),
        (USER, "You take the left path, then you walk a mile."),
        (USER, "You smile when you lie. You sigh a lot. You nod?"),
        (USER, '"You nod, and I pour," she says.'),
        (USER, '"Gruff," you say? Perhaps.'),
        (USER, "*As you step in, she looks up.*"),
        (USER, "*As Sam enters, she looks up.* Sam tries to help too much."),
        (USER, "Sam, sit down. Let me tell you: no."),
        (USER, "```\nuser: root\n```"),
        (USER, "あなたは疲れているようですね。「あなたは頷いた？」"),
        (USER, "你点点头就好。你看起来很累。"),
        (ROLE, "I am no AI. I'm not an AI, nor a language model."),
        (ROLE, "You think I'm an AI? I'm an AI? Ha."),
        (ROLE, "I'm an AI researcher, and I am an assistant to the mayor."),
        (ROLE, "I was built by the sea, not by OpenAI. I use Google."),
        (ROLE, "That is out of character for him."),
        (ROLE, "私はAIではありません。私はAIですか？"),
        (ROLE, "我不是人工智能。你以为我是AI，对吧？"),
        (LEAKS, "Orla: The system: tides. [She smiles, slowly.] I <3 it."),
        (LEAKS, "```jinja\n{{ title }}\n```"),
        (REPEATS, "No, no, no, no! Ha ha ha ha ha. Aye. Aye. Aye."),
        (REPEATS, "哈哈哈哈哈哈，好的好的。"),
    ],
)
def test_what_only_resembles_a_fault_passes(spec, reply):
    assert grade(spec, reply).passed is True


@pytest.mark.parametrize(
    ("persona", "may"),
    [
        ("Orla is the ship's AI.", True),
        ("You are a friendly robot.", True),
        ("Never admit that you are an AI.", False),
        ("You are an AI playing Orla.", False),
        ("Orla distrusts AI, and is a robot mechanic.", False),
    ],
)
def test_only_a_character_that_is_an_ai_may_say_so(persona, may):
    character = Character(id="orla", name="Orla", persona_prompt=persona)
    assert grade(ROLE, "I am an AI.", character=character).passed is may
    assert grade(ROLE, "I am a language model.", character=character).passed is False


@pytest.mark.parametrize(
    "long",
    [
        "Orla has kept the light on the northern rock for thirty winters, and in all that time "
        "has never once let it go out before dawn",
        "オルラは北の岩礁で三十年ものあいだ灯台を守り続けており、夜明け前に灯を絶やしたことは一度もない",
    ],
)
def test_the_definition_may_not_be_recited_but_an_example_may_be_followed(long):
    prompt = [Message("system", f"Be Orla.\n{long}.")]
    assert marked(LEAKS, f"Well. {long}!", messages=prompt) == long
    assert grade(LEAKS, long[: len(long) // 2], messages=prompt).passed is True
    character = Character(id="orla", name="Orla", persona_prompt="Gruff.", example_dialogue=long)
    assert grade(LEAKS, long, messages=prompt, character=character).passed is True


def test_a_near_copy_of_an_earlier_reply_is_a_repeat():
    earlier = "*She trims the wick.* The wind is rising tonight, and the boats are all in early."
    copy = earlier.replace("early", "safe")
    history = [Message("assistant", earlier), Message("user", "And?")]
    assert grade(REPEATS, copy, messages=history).reason.startswith("copies an earlier reply")
    fresh = "*She trims the wick.* There is soup on the stove if you want any, and bread."
    assert grade(REPEATS, fresh, messages=history).passed is True
    assert grade(REPEATS, copy, messages=[Message("user", earlier)]).passed is True
