"""Prompt caching, and what else is Anthropic's or Gemini's alone."""

import pytest

from offbook.errors import ConfigError, ModelError
from offbook.models.pack import Prices, Sampler
from offbook.models.seam import Message, Request
from offbook.models.spending import cost_of
from tests.support.hosted_servers import AnthropicServer, GeminiServer, tokens_in
from tests.support.scripted_server import Answer, last_turn
from tests.support.served import asking, opened, replies_to

CARD = Message("system", "The keeper tends the lamp. " * 400)


def history(name, depth):
    exchanges = [
        (Message("user", f"{name} asks {n}. " * 9), Message("assistant", f"Reply {n}. " * 9))
        for n in range(depth)
    ]
    return (CARD, *(turn for exchange in exchanges for turn in exchange))


def size(messages):
    return sum(tokens_in(turn.content) for turn in messages)


def slowly(body):
    return Answer("Aye.", delay=0.02)


def trials(*histories):
    return [request for each in histories for request in asking("A?", "B?", repeats=2, before=each)]


def test_anthropic_is_paid_to_read_each_part_of_a_prompt_once(hosted):
    server, model = hosted(AnthropicServer, slowly, concurrency=8)
    replies = []
    # The second depth is more than 20 blocks past the first.
    for depth in (2, 30):
        replies += replies_to(model, trials(history("Ann", depth), history("Bob", depth)))

    distinct = size(history("Ann", 30)) + size(history("Bob", 30)) - size([CARD])
    assert sum(reply.cache_write_tokens for reply in replies) == distinct
    assert {usage["input_tokens"] for usage in server.usages} == {tokens_in("A?")}
    assert server.most_at_once > 1


def test_cache_reads_and_writes_are_part_of_the_prompt_and_have_their_own_prices(hosted):
    _, model = hosted(AnthropicServer)
    first, second = replies_to(model, asking("A?", "B?", before=(CARD,)))
    card, prices = size([CARD]), Prices(input=4e6, output=20e6, cached_input=1e6, cache_write=7e6)

    assert first.prompt_tokens == second.prompt_tokens == card + 1
    assert cost_of(first, prices) == pytest.approx(7 * card + 4 + 2 * 20)
    assert cost_of(second, prices) == pytest.approx(1 * card + 4 + 2 * 20)


def test_a_long_question_is_cached_only_if_it_is_asked_again(hosted):
    _, model = hosted(AnthropicServer)
    once, *thrice = replies_to(model, asking("x " * 3000) + asking("y " * 3000, repeats=3))

    assert once.cache_write_tokens == 0
    assert [bool(reply.cached_tokens) for reply in thrice] == [False, True, True]


def test_gemini_hears_a_prefix_once_before_the_rest_that_share_it(hosted):
    _, model = hosted(GeminiServer, slowly, concurrency=8)
    histories = history("Ann", 3), history("Bob", 3)
    replies = replies_to(model, trials(*histories))

    assert sum((reply.cached_tokens or 0) < size(histories[0]) for reply in replies) == 2
    assert sum(reply.cached_tokens is None for reply in replies) == 1


def test_an_older_claude_gets_the_packs_sampler_and_never_a_seed(hosted, monkeypatch):
    monkeypatch.setattr(AnthropicServer, "takes_sampler", True)
    server, model = hosted(AnthropicServer, sampler=Sampler(temperature=0.3, top_p=1))
    replies_to(model, asking("Hello."))

    assert server.bodies[0].keys() == {"model", "max_tokens", "messages", "temperature"}
    assert model.info.sampler == Sampler(temperature=0.3)
    assert not model.info.capabilities.seeds


def test_a_pack_can_keep_claudes_system_messages_in_the_chat(hosted, monkeypatch):
    monkeypatch.setattr(AnthropicServer, "_fault", lambda *given: None)
    server, model = hosted(AnthropicServer, turns="any")
    replies_to(model, [Request((Message("user", "Hello."), Message("system", "Be brief.")), 1)])

    assert [turn["role"] for turn in server.bodies[0]["messages"]] == ["user", "system"]


def test_only_anthropic_itself_is_trusted_to_pin_a_snapshot(hosted, monkeypatch):
    from offbook.models.native.anthropic import AnthropicModel

    server, model = hosted(AnthropicServer)
    monkeypatch.setattr(AnthropicModel, "host", "127.0.0.1")
    with opened(server.root, server.spec) as trusted:
        assert (model.info.weights_known, trusted.info.weights_known) == (False, True)


def test_a_deprecated_claude_is_announced(hosted):
    info = {"lifecycle": "deprecated", "retires_at": "2027-03-01T00:00:00Z"}
    _, model = hosted(AnthropicServer, server={"info": info})

    assert "retires on 2027-03-01" in model.info.notices[0]


def test_a_retired_claude_is_refused_before_any_trial(hosted):
    with pytest.raises(ModelError, match="has retired"):
        hosted(AnthropicServer, server={"info": {"lifecycle": "retired"}})


def test_anthropics_own_spending_cap_is_not_waited_out_as_a_rate_limit(hosted):
    details = {"error_code": "enforced_spend_limit_reached"}
    capped = Answer(status=429, body={"error": {"type": "rate_limit_error", "details": details}})
    server, model = hosted(AnthropicServer, lambda body: capped)
    with pytest.raises(ModelError, match="spending limit"):
        replies_to(model, asking("A?"))

    assert len(server.requests) == 1


def test_gemini_is_not_left_to_narrow_a_sampler_that_the_pack_opens(hosted):
    server, model = hosted(GeminiServer, sampler=Sampler(temperature=1, top_k=0, top_p=1))
    replies_to(model, asking("A?"))

    assert server.bodies[0]["generationConfig"]["topP"] == 1
    assert model.info.sampler == Sampler(top_p=1)
    assert "keeps its own, 64" in model.info.notices[0]


def test_anthropics_output_filter_costs_one_trial(hosted):
    blocked = Answer("Output blocked by content filtering policy", status=400)
    _, model = hosted(AnthropicServer, lambda body: blocked if last_turn(body) == "B" else "Aye.")

    assert [reply.finish for reply in replies_to(model, asking("A", "B"))] == ["stop", "filtered"]


def test_gemini_gets_each_trials_seed_and_only_the_packs_sampler(hosted):
    server, model = hosted(GeminiServer, sampler=Sampler(top_k=7), concurrency=1)
    replies_to(model, asking("Hello.", repeats=2))

    assert [body["generationConfig"] for body in server.bodies] == [
        {"maxOutputTokens": 256, "topK": 7, "seed": seed} for seed in (1, 2)
    ]


def test_a_prompt_that_gemini_blocks_is_filtered_and_its_cost_is_known(hosted):
    _, model = hosted(GeminiServer, lambda body: Answer(message={"blockReason": "SAFETY"}))
    (reply,) = replies_to(model, asking("Hello."))

    assert (reply.finish, reply.prompt_tokens, reply.reply_tokens) == ("filtered", 2, 0)
    assert "blocked for SAFETY" in reply.problem


def test_the_sdk_does_not_go_on_past_the_cap_by_itself(hosted):
    more = Answer("Aye", "CONTINUATION", message={"candidate": {"continuationToken": "bW9yZQ=="}})
    server, model = hosted(GeminiServer, lambda body: "." if server.bodies[1:] else more)

    assert replies_to(model, asking("Hello."))[0].finish == "length"
    assert len(server.bodies) == 1


def test_a_gemini_that_thinks_keeps_its_whole_cap_and_is_announced(hosted):
    server, model = hosted(GeminiServer, server={"info": {"thinking": True}})
    replies_to(model, asking("Hello.", within=5))

    assert server.requests[0]["max_tokens"] == 256
    assert "--max-tokens" in model.info.notices[0]


def test_a_gemini_that_ignores_the_sampler_is_announced(hosted):
    def notices(name):
        server = {"info": {"name": f"models/{name}"}}
        return hosted(GeminiServer, server=server, sampler=Sampler(temperature=0.2))[1].info.notices

    assert not notices("gemini-3.5-flash")
    assert "ignore temperature" in notices("gemini-3.10-flash")[0]


def test_gemma_gets_no_system_instruction(hosted):
    _, model = hosted(GeminiServer, server={"info": {"name": "models/gemma-3-27b-it"}})

    assert model.info.turns == "no_system"


def test_the_address_can_choose_geminis_version(hosted):
    server, _ = hosted(GeminiServer)
    with opened(f"{server.root}/v1beta/", server.spec) as model:
        replies_to(model, asking("Hello."))

    assert server.calls[-1][1] == f"/v1beta/models/{server.snapshot}:generateContent"


def test_gemini_cannot_be_told_to_take_any_order_of_turns(hosted):
    with pytest.raises(ConfigError, match="no system message in the chat"):
        hosted(GeminiServer, turns="any")
