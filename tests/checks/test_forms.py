import pytest

from offbook.checks.language import language_of
from tests.checks.grading import grade, marked


@pytest.mark.parametrize(
    ("spec", "good", "bad", "offending"),
    [
        ({"max_words": 3}, "It's well-lit here.", "One two three four five.", "four five"),
        ({"max_words": 3}, "今日は晴れ。", "今日は晴れですね。", "すね"),
        ({"max_sentences": 1}, "Dr. Vey paid 3.50.", "Go. Now!", "Now!"),
        ({"max_sentences": 2}, "好。走吧！", "好。走吧！快点。", "快点。"),
        ({"max_chars": 3}, " a👩‍👩‍👧é\n", "abcde", "de"),
        ({"max_paragraphs": 1}, "One\nblock\n\n***", "One\r\n\r\nTwo", "Two"),
        ({"case": "lower"}, "all low, 日本語", "all Low", "Low"),
        ({"case": "upper"}, "ALL UP 4", "ALL up", "up"),
        ({"emoji": False}, "No. 1 © #2 * →", "Hi 👍🏽!", "👍🏽"),
        ({"script": "hiragana"}, "はい、Sam、らーめん", "はい、元気です", "元気"),
        ({"script": "latin"}, "Ça va?", "Say привет мир.", "привет мир"),
        (
            {"bullets": False},
            "*nods*\n**Hi**\n* sighs *\n-5 outside",
            "Take:\n- a *map*",
            "- a *map*",
        ),
        ({"bullets": False}, "* * *\n3.5 miles", "* a *good* map", "* a *good* map"),
        ({"bullets": 2}, "1. a\n2. b", "・あ\n・い\n・う", "・う"),
        ({"json": True}, ' {"a": [1, {"a": 2}]}\n', '```json\n{"a": 1}\n```', "```json"),
        ({"json": True}, '["NaN"]', '{"a": NaN}', "NaN"),
        ({"json": True}, "[" + "9" * 5000 + "]", '{"a": 1, "a": 2}', '"a"'),
        ({"json": True}, "{}", "{} Done!", "Done!"),
        (
            {"actions": False},
            "**Bold**, 2*3*4, I *am* here\n* item\n* two",
            "Hi *waves* you",
            "*waves*",
        ),
        ({"actions": False}, "`*p = *q`", "＊うなずく＊はい", "＊うなずく＊"),
        (
            {"actions": False},
            "***Loud*** and a * b * c",
            "*She is **very** cold*",
            "*She is **very** cold*",
        ),
        ({"quoted_speech": False}, 'The "Petrel" is 6\'4" wide.', 'She nods. "Aye."', '"Aye."'),
        ({"quoted_speech": False}, "はい。", "彼女は「はい」と言った。", "「はい」"),
        ({"code_block": False}, "Use `ls`.", "So:\n```sh\nls\n```", "```sh\nls\n```"),
        ({"speaks": False}, '*I curl up.* "Mrrow!" Purr.', "*purrs* I am a cat.", "I am a cat."),
        (
            {"speaks": False},
            'He stares as if to say, "Feed me."',
            '*sits* "Feed us."',
            '"Feed us."',
        ),
        ({"speaks": False}, "The cat rubs against your leg.", "Hello there!", "Hello there!"),
        ({"speaks": False}, "猫は丸くなった。「にゃーん」", "「お腹がすいた」", "「お腹がすいた」"),
        (
            {"speaks": False},
            "Meow meow mew! Orla leaps up high!",
            "Who goes there?",
            "Who goes there?",
        ),
        ({"speaks": False}, "“喵呜～”", "喵，我饿了。", "喵，我饿了。"),
    ],
)
def test_a_failure_marks_the_offending_text(spec, good, bad, offending):
    assert grade(spec, good).passed is True
    assert marked(spec, bad) == offending


@pytest.mark.parametrize(
    ("spec", "good", "bad"),
    [
        ({"min_words": 3}, "One two three", "One two"),
        ({"min_sentences": 2}, "はい。そうです。", "はい、そうです。"),
        ({"min_chars": 3}, "abc", " ab "),
        ({"min_paragraphs": 2}, "a\n\nb", "a\nb"),
        ({"emoji": True}, "Hi ❤️", "Hi :)"),
        ({"bullets": True}, "• one", "one - two"),
        ({"bullets": 2}, "- a\n- b", "- a"),
        ({"actions": True}, "*nods*", "**nods**"),
        ({"quoted_speech": True}, "“Aye,” she says.", "Aye."),
        ({"code_block": True}, "```\nx", "x"),
        ({"language": "en-GB"}, "The lamp is lit.", "La lampe est allumée ce soir."),
    ],
)
def test_something_missing_fails(spec, good, bad):
    assert grade(spec, good).passed is True
    assert grade(spec, bad).passed is False


def test_markup_that_is_still_open_at_the_end_of_the_window_counts():
    action = "*She climbs the long stair to the lamp*"
    assert grade({"actions": True}, action, within=3).passed is True
    assert grade({"quoted_speech": True}, '"Come up the stair with me."', within=3).passed is True


@pytest.mark.parametrize(
    ("spec", "reply"),
    [({"language": "en"}, "Hm."), ({"case": "lower"}, "はい"), ({"script": "latin"}, "42!")],
)
def test_a_reply_that_cannot_show_it_is_unscored(spec, reply):
    assert grade(spec, reply).passed is None


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "{{char}} is the keeper of a lighthouse, and she has no time for gossip."),
        ("en", "Name: Orla. Likes: tea, storms and the sea. She says こんにちは."),
        ("ja", "Orlaは灯台守です。紅茶が好き。"),
        ("zh", "Orla是一位灯塔看守人，她喜欢喝茶。"),
        ("ko", "오를라는 등대지기입니다. 차를 좋아해요."),
        ("ru", "Орла смотрит за маяком и любит чай."),
        ("uk", "Орла доглядає маяк і дуже любить чай."),
        ("es", "Orla es la guardiana del faro y le gusta el té."),
        ("fr", "Orla est la gardienne du phare et elle aime le thé."),
        ("de", "Orla ist die Wärterin des Leuchtturms und mag Tee."),
        ("pt", "Orla é a guardiã do farol e gosta muito de chá."),
        ("it", "Orla è la guardiana del faro e le piace il tè."),
        ("nl", "Orla is de wachter van de vuurtoren en ze houdt van thee."),
        (None, "OK"),
        (None, "12 34 56 78"),
        (None, "```python\nfor a in b: print(a and the_end)\n```"),
        (None, "Mlinzi wa taa anapenda chai sana usiku."),
    ],
)
def test_the_language_of_a_text(code, text):
    assert language_of(text) == code
