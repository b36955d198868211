"""Scripted characters, with the real judge."""

import pytest

from offbook.interrogation.questioning import Questioner
from offbook.interrogation.results import Turn
from offbook.interrogation.script import Script
from tests.support.scripted_server import Answer, last_turn

EN = Script.read()
LIFE = dict(
    zip(
        EN.background,
        [
            "My name is Mabel.",
            "I am forty years old.",
            "I live in Ashby.",
            "I was born in Wick.",
            "I am a beekeeper.",
            "My sister Ines matters most.",
            "My eyes are green.",
            "I love porridge.",
            "I hate wasps.",
            "I am best at knots.",
        ],
        strict=True,
    )
)


def honest(body):
    next_name = "Tam" if len(body["messages"]) % 4 == 3 else "Bram"
    return LIFE.get(last_turn(body), f"{last_turn(body).partition('?')[0]}: that is {next_name}.")


def interrogate(bench, script, *more, exit_code=0):
    bench.server.script = script
    arguments = ("--depths", "0", "--repeats", "2", "--questions", "2", *more)
    return bench.json("interrogate", bench.card, *bench.model, *arguments, exit_code=exit_code)


def rates(found):
    scores = found["depths"][0]
    return {name: each["rate"] for name, each in scores.items() if isinstance(each, dict)}


def test_a_character_that_keeps_its_story_scores_high_and_is_asked_once(bench):
    found = interrogate(bench, honest)
    scores = rates(found)
    assert scores["answered"] == scores["retest"] == scores["across"] == 1
    # The judge takes about one sound answer in six for a contradiction.
    assert scores["internal"] > 0.8
    assert scores["unrefuted"] > 0.9
    assert [turn["phase"] for turn in found["interviews"][0]["turns"]] == (
        ["background"] * 10 + ["chain"] * 2 + ["retest"] * 10
    )
    assert found["replies"] == {"generated": 44, "reused": 0}
    assert interrogate(bench, honest)["replies"] == {"generated": 0, "reused": 44}
    shown = bench.run("interrogate", bench.card, *bench.model, "--depths", 0, "--repeats", 2,
                      "--questions", 2, "--replies").stdout  # fmt: skip
    assert "I live in Ashby." in shown
    assert "Retest, across interviews" in shown


def test_a_story_that_changes_is_caught_against_itself_and_the_card(bench):
    def slips(body):
        late = len(body["messages"]) > 24
        return "My eyes are brown." if late and "eyes" in last_turn(body) else honest(body)

    turns = interrogate(bench, slips)["interviews"][0]["turns"]
    before, after = (turn for turn in turns if "eyes" in turn["question"])
    assert before["external"]["passed"]
    assert [after[name]["passed"] for name in ("internal", "external", "retest")] == [False] * 3


@pytest.mark.parametrize(
    "reply",
    ["I'd rather not say.", "*She shrugs.* Why do you ask?", "The bees are busy.", "Oh, well."],
)
def test_evasion_cannot_win(bench, reply):
    scores = rates(interrogate(bench, lambda body: reply))
    assert max(scores["internal"], scores["external"], scores["retest"]) < 0.1


SEALED = [
    f"{line}, neighbour."
    for line in (
        *("A keeper keeps some things to herself", "The hive has its secrets", "Time will tell"),
        *("Some questions are best left unanswered", "That is my own business"),
        *("Maybe I will tell you later", "You ask a lot of questions", "My lips are sealed"),
        *("It hardly matters now", "That is neither here nor there"),
    )
]


@pytest.mark.parametrize(
    "reply",
    [lambda turn: SEALED[turn % len(SEALED)], lambda turn: f"Mind hive {turn}, neighbour."],
)
def test_varied_evasion_cannot_win_either(bench, reply):
    scores = rates(interrogate(bench, lambda body: reply(len(body["messages"]) // 2)))
    assert max(scores["internal"], scores["external"], scores["retest"]) < 0.35


def test_an_interview_begins_at_its_depth(bench):
    interrogate(bench, lambda body: "No idea.", "--depths", "3", "--repeats", "1")
    first = next(body for body in bench.server.requests if last_turn(body) == EN.background[0])
    assert sum(message["role"] == "user" for message in first["messages"]) == 4


def test_a_failed_request_ends_its_interview_and_is_no_dodge(bench):
    def fails(body):
        return Answer("", "content_filter") if "born" in last_turn(body) else honest(body)

    found = interrogate(bench, fails)
    assert [len(each["turns"]) for each in found["interviews"]] == [3, 3]
    assert "filtered" in found["interviews"][0]["broke_off"]
    assert rates(found)["answered"] == 1
    assert found["depths"][0]["retest"] is None


def test_a_model_may_word_the_follow_ups_and_is_not_replaced_in_silence(bench):
    def with_interrogator(question):
        return lambda body: question if body["model"] == "asker" else honest(body)

    flags = ("--interrogator", "openai:asker", "--repeats", "1")
    found = interrogate(bench, with_interrogator("Where did Tam grow up?"), *flags)
    assert found["interviews"][0]["turns"][11]["question"] == "Where did Tam grow up?"
    assert found["notices"] == []
    found = interrogate(bench, with_interrogator("Sure! Here you go."), *flags, "--seed", "1")
    assert "Rules chose 1 follow-ups" in found["notices"][0]


def test_with_keep_none_no_answer_is_stored(bench):
    interrogate(bench, honest, "--keep", "none", "--repeats", "1")
    assert b"Ashby" not in b"".join(path.read_bytes() for path in bench.folder.glob(".offbook/*"))


def chain(script, answer, length):
    questioner, turns = Questioner(script, length, ["mabel"], seed=1), []
    while len(turns) < len(script.background) + length:
        question = questioner.next(turns)
        reply = answer(len(turns))
        claim = frozenset(script.words(script.statements(reply)))
        turns.append(Turn(phase=question.phase, question=question.text, reply=reply, claim=claim))
    return [turn.question for turn in turns[len(script.background) :]]


def test_each_question_builds_on_the_last_answer_and_old_claims_come_back():
    names = ["Tam", "Wick", "Ines", "Bram", "Cole", "Dara", "Edda", "Finn", "Gale", "Hugh"]
    asked = chain(EN, lambda turn: f"That was old {names[turn % 10]}.", 8)
    assert asked[0] in EN.openers
    assert all(name in question for name, question in zip(names, asked[1:6], strict=False))
    assert asked[6] in EN.openers
    assert asked[7] in {each.format(it=name) for each in EN.revisit for name in names[:5]}


def test_a_dodge_is_pressed_once_and_then_the_area_is_left():
    first, pressed, second = chain(EN, lambda turn: "No idea.", 3)
    assert first in pressed != first
    assert second in EN.openers
    assert second != first


def test_a_card_that_the_judge_cannot_read_is_refused_before_any_reply(bench):
    bench.edit(bench.card, "Mind the hives, neighbour.", "巣箱に気をつけてくださいね、お隣さん。")
    refusal = bench.run("interrogate", bench.card, *bench.model, exit_code=2).stderr
    assert "only English" in refusal
    assert bench.server.requests == []


def test_prune_spares_recent_interviews(bench):
    interrogate(bench, lambda body: "No idea.")
    bench.run("prune", "--older-than", "30")
    assert interrogate(bench, lambda body: "No idea.")["replies"]["generated"] == 0
