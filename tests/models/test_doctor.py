"""The doctor's findings on scripted servers whose habits are known."""

import json
from dataclasses import asdict
from itertools import count, cycle

import pytest

from offbook.models.doctor import examine
from offbook.models.pack import ModelPack, Prices
from tests.support.scripted_server import Answer, ScriptedServer, prompt_text
from tests.support.served import llama_cpp_routes


def by_seed(body):
    return f"The ship {body['seed']}."


def checkup_of(script, routes=None, **pack):
    with ScriptedServer(script, routes) as server:
        checkup = examine(ModelPack(model="openai:keeper", base_url=server.url, **pack))
    assert max(body["max_tokens"] for body in server.requests) <= 16
    return checkup


def advises(checkup, words):
    return any(words in advice for advice in checkup.advice)


def test_a_sound_server_gets_no_advice():
    def script(body):
        too_long = Answer("The request exceeds the available context size.", status=400)
        return too_long if len(prompt_text(body).split()) > 512 else by_seed(body)

    checkup = checkup_of(script, llama_cpp_routes(context=512))

    assert (checkup.context_tokens, checkup.context_source) == (512, "llama.cpp")
    assert (checkup.seeds, checkup.turns, checkup.long_prompt) == ("honoured", "any", "refused")
    assert (checkup.usage_reported, checkup.reasoning, checkup.advice) == (True, False, ())
    assert json.loads(json.dumps(asdict(checkup)))["sampler"]["max_tokens"] == 256


@pytest.mark.parametrize(
    ("replies", "seeds"),
    [
        (count(), "ignored"),
        (cycle("ab"), "ignored"),
        (cycle("abc"), "ignored"),
        (cycle("a"), "cannot tell"),
    ],
)
def test_seeds_are_honoured_only_if_they_decide_the_reply(replies, seeds):
    assert checkup_of(lambda body: str(next(replies))).seeds == seeds


@pytest.mark.parametrize("limit", [1000, 4096])
def test_a_server_that_cuts_is_found_out(limit):
    def script(body):
        return Answer("Aye.", usage={"prompt_tokens": min(len(prompt_text(body)) // 4, limit)})

    checkup = checkup_of(script)

    assert (checkup.context_tokens, checkup.long_prompt) == (None, "cut")
    assert advises(checkup, "cuts long prompts")


def test_a_long_prompt_is_tried_only_where_it_is_free():
    assert checkup_of(by_seed).long_prompt == "accepted"
    assert checkup_of(by_seed, prices=Prices(input=1, output=1)).long_prompt == "not tried"


def test_missing_usage_and_reasoning_are_reported():
    checkup = checkup_of(lambda body: Answer("<think>Hm", finish="length", usage=None))

    assert (checkup.usage_reported, checkup.reasoning) == (False, True)
    assert checkup.long_prompt == "cannot tell"
    assert advises(checkup, "--max-tokens")


def test_a_strict_template_is_found_and_the_setting_named():
    def script(body):
        late_system = any(turn["role"] == "system" for turn in body["messages"][1:])
        return Answer("Conversation roles must alternate", status=500) if late_system else "Aye."

    checkup = checkup_of(script)

    assert checkup.turns == "alternating"
    assert advises(checkup, 'turns = "alternating"')


def test_a_server_that_is_silent_about_its_limit_shows_it_by_refusing():
    def script(body):
        too_long = Answer("This model's maximum context length is 2048 tokens.", status=400)
        return too_long if len(prompt_text(body)) > 8000 else by_seed(body)

    checkup = checkup_of(script, context_tokens=2048)

    assert (checkup.context_source, checkup.long_prompt) == ("the pack", "refused")
