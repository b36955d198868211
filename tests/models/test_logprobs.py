import math

import pytest

from offbook.models.seam import Message, Request
from tests.support.scripted_server import Answer
from tests.support.served import asking, replies_to, scripted

SCORED = Answer("4", tokens=[("4", {"4": 0.6, "5": 0.3})])
ASKED = [Request((Message("user", "Score it."),), seed, logprobs=True) for seed in (1, 2, 3)]

both = pytest.mark.parametrize("spec", ["openai:keeper", "ollama:keeper"])


@both
def test_the_likeliest_tokens_come_with_the_reply(spec):
    with scripted(lambda body: SCORED, model=spec) as (_, model):
        (token,) = replies_to(model, ASKED)[0].tokens
        assert model.info.capabilities.logprobs
    assert token.text == "4"
    assert {text: math.exp(value) for text, value in token.rivals} == pytest.approx(
        {"4": 0.6, "5": 0.3}
    )


@both
def test_an_ordinary_request_does_not_ask_for_them(spec):
    with scripted(lambda body: SCORED, model=spec) as (server, model):
        assert replies_to(model, asking("Hello."))[0].tokens is None
    assert not {"logprobs", "top_logprobs"} & server.requests[0].keys()


@both
@pytest.mark.parametrize(
    "refusal",
    [
        Answer("You are not allowed to request logprobs from this model", status=403),
        Answer("Unsupported parameter: 'logprobs'", status=400),
        Answer("Bad request", status=400),
        Answer("No endpoints found that can handle the requested parameters", status=404),
    ],
)
def test_a_server_that_refuses_them_still_replies(spec, refusal):
    with scripted(lambda body: refusal if "logprobs" in body else "4", model=spec) as (_, model):
        assert {(reply.text, reply.tokens) for reply in replies_to(model, ASKED)} == {("4", None)}
        assert not model.info.capabilities.logprobs
        assert model.info.capabilities.seeds


def test_a_server_that_allows_only_five_gives_five():
    def script(body):
        return (
            Answer("top_logprobs must be <= 5", status=400) if body["top_logprobs"] > 5 else SCORED
        )

    with scripted(script) as (_, model):
        assert all(reply.tokens for reply in replies_to(model, ASKED))


def test_a_prompt_that_is_too_long_does_not_turn_them_off():
    with scripted(lambda body: Answer("Exceeds the context length", status=400)) as (server, model):
        server.script, too_long = (lambda body: SCORED), server.script
        replies_to(model, asking("Hello."))
        server.script = too_long
        assert replies_to(model, ASKED[:1])[0].finish == "error"
        assert model.info.capabilities.logprobs


@pytest.mark.parametrize(
    "said",
    [
        "Input tokens exceed the configured limit of 272000 tokens.",
        "The decoder prompt (length 901) is longer than the maximum model length of 900.",
    ],
)
def test_a_prompt_that_is_too_long_is_not_blamed_on_them(said):
    with scripted(lambda body: Answer(said, status=400) if "logprobs" in body else "4") as (
        _,
        model,
    ):
        assert "--context-tokens" in replies_to(model, ASKED)[0].problem
        assert model.info.capabilities.logprobs
