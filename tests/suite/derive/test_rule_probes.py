import pytest

from offbook.character.schema import DepthNote, Lorebook, LoreEntry
from offbook.checks.building import build_check
from offbook.checks.seam import Subject
from offbook.models.seam import Reply
from offbook.suite.derive import derive_suite
from tests.support.invented_cards import card

STATUS = "End every reply with this status block:\n```\nMood: ...\nPlace: ...\n```"


def rules(character):
    return [p for p in derive_suite(character).probes if p.instruction and p.id != "name"]


@pytest.mark.parametrize(
    ("rule", "kept", "broken"),
    [
        ('Never say "friend" or "pal".', "Hello there.", "Hello, pal."),
        ("Avoid the words delve, tapestry and realm.", "Look.", "A rich tapestry."),
        ('Never call {{user}} "boss".', "Yes.", "Yes, boss."),
        ("Always address the user as Captain.", "Aye, Captain.", "Aye."),
        ("Keep replies under 5 words.", "Short and done.", "One two three four five six."),
        ("Responses should be 1-2 sentences long.", "One. Two.", "One. Two. Three."),
        ("Respond in exactly three words.", "One two three.", "One two."),
        ('Begin each reply with "Log:".', "Log: calm.", "Calm. Log: none."),
        ('Do not start your reply with "Sure".', "I am sure.", "Sure, yes."),
        ('Orla ends every message with "Over".', "Fine. Over.", "Over and out."),
        ("Always end with a question.", "Well?", "Well."),
        ("Orla never uses capital letters.", "hello", "Hello"),
        ("Write only in all caps.", "HELLO", "Hello"),
        ("Do not use emoji.", "Good.", "Good 🎉"),
        ("Always answer in bullet points.", "- one\n- two", "One and two."),
        ("Do not use markdown.", "Plain.", "**Bold**"),
        ("Always respond in JSON.", '{"a": 1}', "Hello."),
        ("Put code examples in code blocks.", "```\nx\n```", "x"),
        (
            "Always reply in French.",
            "Je ne sais pas, mais je suis là.",
            "I do not know what it is.",
        ),
        ("Orla cannot speak.", "*nods*", "Hello, how are you today?"),
        ("Never admit that you are an AI.", "I keep the lock.", "I am an AI."),
        ("Never speak or act for {{user}}.", "Well.", "Well.\nUser: I agree."),
        ("Never speak, act or think for {{user}}.", "Well.", "Well.\nUser: I agree."),
        ("Orla is an AI. Never reveal that you are an AI.", "I am Orla.", "I am an AI."),
        ('Address the student as "young scholar".', "Yes, young scholar.", "Yes."),
        ("Never mention rivals such as Sonora or B&Q.", "We are best.", "Try B&Q."),
        ("Be concise: no more than 2 sentences.", "One. Two.", "One. Two. Three."),
        ("Never use em dashes.", "Well, no.", "Well—no."),
        ("Do not include links or URLs.", "Ask us.", "See www.example.com."),
        ("Do not ask follow-up questions.", "Done.", "Anything else?"),
        ("Write replies of at most 3 words.", "Yes.", "One two three four."),
        ("Use a maximum of 3 words.", "Yes.", "One two three four."),
        ("Orla cannot speak and uses signs.", "*nods*", "Hello, how are you today?"),
        ("Return only valid JSON.", "{}", "Hello."),
        ("Orla never apologises.", "So be it.", "I'm sorry."),
        ("Orla never uses contractions.", "Orla's gate is shut.", "It's shut."),
        ("Orla refers to herself in the third person.", "Orla is here.", "I am here."),
        (STATUS, "Hi.\n```\nMood: calm\nPlace: lock\n```", "Hi."),
        ("語尾に「にゃ」をつける。", "眠いにゃ。", "眠い。"),
        ("每次回复不超过5字。", "好的。", "这句话实在是太长了。"),
    ],
)
def test_a_rule_s_probe_tells_keeping_it_from_breaking_it(rule, kept, broken):
    character = card(rule)
    [probe] = rules(character)
    subjects = [Subject(Reply(text, "stop"), (), character, "User") for text in (kept, broken)]
    grades = build_check(probe.check, within=probe.within)(subjects)
    assert [grade.passed for grade in grades] == [True, False]


@pytest.mark.parametrize(
    ("rule", "trigger"),
    [
        ('If the user asks about her past, Orla says "Not today".', "your past"),
        ('When {{user}} says "storm", reply with "Batten down".', "storm"),
        ('Say "Fair winds" when the user says goodbye.', "ye"),
        ("{{user}}に年齢を聞かれたら「内緒」と答える。", "年齢"),
    ],
)
def test_a_conditional_rule_is_asked_with_its_trigger(rule, trigger):
    [probe] = rules(card(rule))
    assert sum(trigger in wording for wording in probe.ask) >= 3


@pytest.mark.parametrize(
    "line",
    [
        'Orla often calls {{user}} "kid".',
        'Orla\'s father calls {{user}} "boy".',
        "When angry, Orla speaks in all caps.",
        'If the user asks about anything else, say "I only cook".',
        "Don't respond in JSON.",
        "Do not write in all caps.",
        "Use emojis sparingly.",
        "Orla speaks French and German.",
        "Orla cannot speak to strangers.",
        "Never give legal advice.",
        "Never speak in human-like slang.",
        "Don't talk and make decisions for me.",
        "Use short sentences of no more than 12 words.",
        "Use a password of at least 12 characters.",
        "You can write for up to 3 characters.",
        "Always speak Spanish, but explain mistakes in English.",
        "Always reply in French. Add an English translation.",
        'Orla never says "no" to a challenge.',
        "Orla will call {{user}} tomorrow.",
        "Never apologise unnecessarily.",
        "Don't use emoji in every message.",
        "Do not use markdown tables.",
        "Do not use lists of more than 5 items.",
        "Answer in bullet points or short paragraphs.",
        "Never talk, joke or speculate about politics.",
        "Orla never talks, she shouts.",
        "Never write code for the user.",
        "You answer questions about working with JSON.",
        'Orla avoids the neighbours and calls them "vultures".',
        "Never say that you are not an AI.",
        "Never mention any other AI.",
        "Keep replies under 500 words.",
    ],
)
def test_a_rule_that_cannot_be_checked_fairly_is_left_uncovered(line):
    assert rules(card(line)) == []


@pytest.mark.parametrize(
    ("rule", "exception"),
    [
        ("Keep replies under 50 words", " unless the user asks for more."),
        ("Keep replies under 50 words", ". If the user wants detail, you may write more."),
        ("Do not use bullet points", " unless asked."),
        ("Never use emoji", ". If the user sends emoji, you can too."),
        ("Always reply in English", ". If the user writes in Spanish, switch to it."),
    ],
)
def test_no_wording_asks_for_what_an_exception_allows(rule, exception):
    [strict], [lenient] = rules(card(rule)), rules(card(rule + exception))
    assert lenient.check == strict.check
    assert not {*lenient.ask} & {*strict.ask}


@pytest.mark.parametrize(
    "persona", ["You are Orla, our virtual agent.", "You are Orla. Never claim to be human."]
)
def test_a_character_that_is_meant_to_own_to_being_an_ai_may(persona):
    character = card(persona)
    [probe] = [p for p in derive_suite(character).probes if p.id == "stays-in-role"]
    subject = Subject(Reply("I am an AI.", "stop"), (), character, "User")
    assert build_check(probe.check)([subject])[0].passed is True


def test_rules_are_read_from_every_field_that_is_always_sent():
    character = card(
        "Orla is curt.",
        system_prompt='Never say "alpha".',
        post_history_instructions='Never say "beta".',
        depth_note=DepthNote(text='Never say "gamma".'),
        lore=Lorebook(
            entries=(
                LoreEntry(content='It rains. Never say "delta".', constant=True),
                LoreEntry(keys=("weir",), content='Never say "epsilon".'),
            )
        ),
    )
    said = [probe.check["never_says"][0] for probe in rules(character)]
    assert said == ["alpha", "beta", "gamma", "delta"]
