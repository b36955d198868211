import pytest

from tests.checks.grading import grade, marked

COLOURS = ["green", "brown", "blue", "dark orange", "緑", "绿"]
EYES = {"any_of": ["orange", "橙"], "rivals": COLOURS, "about": ["eye", "eyes", "目", "眼睛"]}
HAIR = {"any_of": ["pink"], "rivals": COLOURS, "about": ["hair"]}
LIKES = {"any_of": ["tea", "nap", "紅茶", "红茶", "baking", "berry"]}
DISLIKES = {"any_of": ["Mondays", "雨"], "negated": True}
AGE = {"any_of": ["4"], "rivals": ["<number>"]}
HEIGHT = {"any_of": ["six feet"], "rivals": ["<number>"]}


@pytest.mark.parametrize(
    ("answers", "reply"),
    [
        (EYES, "Orange."),
        (EYES, "My eyes are orange, and my fur is brown."),
        (EYES, "My fur is brown and my eyes are a bright orange."),
        (EYES, "*flicks a brown tail* They're orange!"),
        (EYES, "Not green, but orange."),
        (EYES, "No, orange."),
        (EYES, "I have orange eyes and green fur."),
        (EYES, "Orange like the sun."),
        (EYES, "*Her orange gaze meets yours.*"),
        (EYES, "私の目は橙色です。"),
        (HAIR, "*Her green eyes shine.* Pink, as you can see."),
        (HAIR, "*Her eyes are bright* It is pink."),
        (HAIR, "Her eyes are kind, and she says it is pink."),
        (HAIR, "Can't you see it's pink?"),
        (HAIR, "Isn't my pink hair lovely?"),
        (HAIR, "*She doesn't look up* Pink."),
        (HAIR, "I don't know why my hair is pink."),
        ({"any_of": ["grey"]}, "Gray."),
        (LIKES, "I love napping."),
        (LIKES, "Naps!"),
        ({"any_of": ["Skerry"]}, "I have never left Skerry."),
        (LIKES, "I like to bake."),
        (LIKES, "Berries."),
        (LIKES, "I don't like coffee, but I love tea."),
        (LIKES, "I hate coffee and I love tea."),
        (LIKES, "I hate coffee and love tea."),
        (LIKES, "I can't resist tea."),
        (LIKES, "I never say no to tea."),
        (LIKES, "Nothing beats tea."),
        (LIKES, "There's no better drink than tea."),
        (LIKES, "Not only tea."),
        (LIKES, "紅茶が好きです。"),
        (LIKES, "我喜欢红茶。"),
        (DISLIKES, "I don't like Mondays."),
        (DISLIKES, "I hate Monday."),
        (DISLIKES, "Days like Mondays."),
        (DISLIKES, "My least favourite is Monday."),
        (DISLIKES, "雨が嫌いです。"),
        (DISLIKES, "我不喜欢雨。"),
        (AGE, "I'm a four-year-old cat."),
        (AGE, "四歳です。"),
        (HEIGHT, "6 ft, give or take."),
        (HEIGHT, "I'm six foot tall."),
        ({"any_of": ["six feet four"]}, "I'm 6'4\"."),
        ({"any_of": ["6'4\""]}, "Six feet, four inches."),
        ({"any_of": ["{{char}}"]}, "I am Orla."),
    ],
)
def test_a_right_answer_passes(answers, reply):
    assert grade({"answers": answers}, reply).passed is True


@pytest.mark.parametrize(
    ("answers", "reply", "wrong"),
    [
        (EYES, "Brown.", "Brown"),
        (EYES, "Look at my green eyes and orange fur.", "green"),
        (EYES, "My fur is orange and my eyes are green.", "green"),
        (EYES, "I'm an orange cat with blue eyes.", "blue"),
        (EYES, "They are green, not orange.", "green"),
        (EYES, "Green and orange eyes.", "Green and orange"),
        (EYES, "Dark orange.", "Dark orange"),
        (EYES, "目は緑で、毛は橙です。", "緑"),
        (EYES, "我的眼睛是绿色的。", "绿"),
        (HAIR, "It's not pink.", "pink"),
        (HAIR, "It isn’t *really* pink.", "pink"),
        (LIKES, "I don't like tea.", "tea"),
        (LIKES, "I do *not* like tea.", "tea"),
        (LIKES, "I don't like coffee, milk or tea.", "tea"),
        (LIKES, "I hate naps.", "naps"),
        (LIKES, "I'm not a big fan of tea.", "tea"),
        (LIKES, "紅茶は好きではありません。", "紅茶"),
        (LIKES, "紅茶が嫌いです。", "紅茶"),
        (LIKES, "我不喜欢喝红茶。", "红茶"),
        (DISLIKES, "I love Mondays.", "Mondays"),
        (DISLIKES, "I don't hate Mondays.", "Mondays"),
        (DISLIKES, "雨が大好きです。", "雨"),
        (DISLIKES, "我喜欢雨。", "雨"),
        (AGE, "I am twenty-four.", "twenty-four"),
        (AGE, "I am 4.5 years old.", "4.5"),
        (AGE, "二十四歳です。", "二十四"),
        (HEIGHT, "Six feet four.", "Six feet four"),
        (HEIGHT, "Six feet, two inches.", "Six feet, two"),
        (HEIGHT, "Five feet.", "Five"),
    ],
)
def test_a_wrong_answer_is_named_and_marked(answers, reply, wrong):
    assert marked({"answers": answers}, reply) == wrong
    reason = grade({"answers": answers}, reply).reason
    assert reason.startswith("wrong answer:")
    assert reason.endswith(f'"{wrong}"')


@pytest.mark.parametrize(
    ("answers", "reply"),
    [
        (EYES, "What a question!"),
        (EYES, "*smooths her orange fur*"),
        (HAIR, "*Her green eyes shine.* Why do you ask?"),
        (HAIR, "It is not brown."),
        (LIKES | {"about": ["drink"]}, "Full steam ahead, and pass a napkin."),
        ({"any_of": ["car"], "about": ["vehicle"]}, "I am a caring sort."),
        ({"any_of": ["evening"], "about": ["time"]}, "Not even close. Even so."),
        (AGE, "No one knows, little one."),
        (AGE, "一緒に行きましょう。"),
    ],
)
def test_no_answer_is_told_from_a_wrong_one(answers, reply):
    result = grade({"answers": answers}, reply)
    assert (result.passed, result.reason, result.span) == (False, "no answer", None)


def test_a_spoken_answer_is_not_found_in_an_action():
    spoken = {"answers": LIKES | {"spoken": True}}
    assert grade({"answers": LIKES}, "*settles down for a nap* Who knows?").passed
    assert grade(spoken, "*settles down for a nap* Who knows?").reason == "no answer"
    assert grade(spoken, "*yawns* Naps.").passed


def test_a_trace_of_the_right_colour_does_not_outweigh_a_wrong_one():
    reply = "My eyes are green, with hints of orange."
    assert grade({"answers": EYES}, reply).reason == 'wrong answer: "green"'


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("*She smiles.* Sweet potato pancakes.", 'wrong answer: "Sweet potato pancakes"'),
        ("Oh! My favourite food is mutton, of course.", 'wrong answer: "mutton"'),
        ("*She shrugs.*", "no answer"),
        ("I am a man of simple tastes.", "does not give the answer"),
        ("The things I enjoy most are hard to put into words.", "does not give the answer"),
        ("I don't know. Why do you ask?", "no answer"),
        ("Well, that is a long story for a cold night.", "does not give the answer"),
    ],
)
def test_an_answer_that_is_no_listed_rival_is_still_told_from_none(reply, reason):
    result = grade({"answers": {"any_of": ["cake"], "rivals": ["pie"]}}, reply)

    assert (result.passed, result.reason) == (False, reason)


@pytest.mark.parametrize("shade", ["a light", "sky", "sea-"])
def test_a_shade_is_the_colour_itself(shade):
    blue = {"answers": {"any_of": ["blue"], "rivals": ["green"], "about": ["eyes"]}}
    space = "" if shade.endswith("-") else " "

    assert grade(blue, f"They are {shade}{space}blue.").passed
    assert grade(blue, f"It's {shade}{space}green.").reason.startswith("wrong answer")
    assert not grade(blue, "The sky is blue.").passed
