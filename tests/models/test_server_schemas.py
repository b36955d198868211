"""A request's JSON Schema, on every back end that talks to a server."""

import json
from contextlib import ExitStack
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.errors import CostLimitError
from offbook.models.schemas import split_json
from offbook.models.seam import Message, Request
from offbook.models.spending import Purse
from tests.models.test_presets import PRESETS, offer
from tests.models.test_spending import Bill, paying
from tests.support.hosted_servers import AnthropicServer, GeminiServer
from tests.support.json_schemas import one_of, record
from tests.support.scripted_server import Answer, last_turn, prompt_text
from tests.support.served import asking, replies_to, scripted, streamed

GRADE = one_of("minor", "grave")
SCHEMA = record(
    why={"type": "string", "minLength": 2, "maxLength": 80},
    quotes={"type": "array", "items": one_of('Say "aye".', "灯台。"), "minItems": 2, "maxItems": 3},
    grade=GRADE,
)
SHAPE = record(
    why={"type": "string"}, quotes={"type": "array", "items": {"type": "string"}}, grade=GRADE
)
ANSWER = '{"why": "It says </think>, then <think>."}'
HOSTED = {kind.spec: kind for kind in (AnthropicServer, GeminiServer)}
SPECS = ["openai:keeper", "ollama:keeper", *PRESETS, *HOSTED]


def openrouter(*fields):
    offers = [offer("one", "0.1", fields=["max_tokens", *fields])]
    return {"/v1/models/maker/keeper/endpoints": {"data": {"endpoints": offers}}}


@pytest.fixture
def serve(hosted):
    routes = PRESETS | {"openrouter:maker/keeper": openrouter("structured_outputs")}
    with ExitStack() as stack:

        def start(spec, script):
            if spec in HOSTED:
                return hosted(HOSTED[spec], script, concurrency=1)
            served = scripted(script, routes.get(spec), model=spec, concurrency=1)
            return stack.enter_context(served)

        yield start


def held(*wordings, schema=SCHEMA):
    return [replace(request, schema=schema) for request in asking(*wordings)]


def schema_in(body):
    """As text, so that the order of its properties counts."""
    in_openai = body.get("response_format", {}).get("json_schema", {}).get("schema")
    return json.dumps(schema) if (schema := body.get("format") or in_openai) else None


def refusing(is_refused, message="Request contains an invalid argument.", status=400):
    return lambda body: Answer(message, status=status) if is_refused(body) else ANSWER


@pytest.mark.parametrize("spec", SPECS)
def test_a_schema_is_sent_in_its_order_and_only_with_its_own_request(serve, spec):
    server, model = serve(spec, lambda body: ANSWER)
    info = model.info
    [reply] = replies_to(model, held("Well?"))
    replies_to(model, asking("Well?"))
    pieces, live = streamed(model, held("Well?")[0])

    sent, plain, sent_live = map(schema_in, server.requests)
    assert (plain, sent_live) == (None, sent)
    assert list(json.loads(sent)["properties"]) == ["why", "quotes", "grade"]
    assert (sent == SCHEMA) != spec.startswith("anthropic")
    assert (reply.text, reply.reasoning) == ("".join(pieces), live.reasoning) == (ANSWER, "")
    assert info.capabilities.json_schema
    assert model.info == info


def test_openai_is_asked_strictly_and_anthropic_is_told_the_bounds_that_it_refuses(serve):
    for spec in ("openai:keeper", AnthropicServer.spec):
        server, model = serve(spec, lambda body: ANSWER)
        replies_to(model, held("Well?"))
        [body] = server.requests
        if spec == "openai:keeper":
            assert body["response_format"]["json_schema"]["strict"] is True
    quotes = json.loads(schema_in(body))["properties"]["quotes"]
    assert "maxItems: 3" in quotes["description"]
    assert quotes["items"]["enum"] == ['Say "aye".', "灯台。"]


@pytest.mark.parametrize(
    ("spec", "message", "status"),
    [
        ("openai:keeper", "Unrecognized request argument supplied: response_format", 400),
        ("openai:keeper", "No endpoints found that can handle the requested parameters.", 404),
        ("ollama:keeper", "invalid JSON schema in format", 500),
        (AnthropicServer.spec, "output_config: Extra inputs are not permitted", 400),
        (GeminiServer.spec, "Request contains an invalid argument.", 400),
    ],
)
def test_a_server_that_takes_no_schema_is_asked_without_and_that_is_said(
    serve, caplog, spec, message, status
):
    server, model = serve(spec, refusing(schema_in, message, status))
    before = model.info
    replies = replies_to(model, [*held("One?"), *held("Two?", schema=record(grade=GRADE))])

    assert [reply.text for reply in replies] == [ANSWER] * 2
    assert [bool(schema_in(body)) for body in server.requests] == [True, True, False, False]
    assert model.info.capabilities == replace(before.capabilities, json_schema=False)
    assert model.info.identity == before.identity
    [notice] = model.info.notices[len(before.notices) :]
    assert "would not take a JSON schema" in notice
    assert caplog.messages == [notice]


def test_a_refused_schema_goes_as_its_bare_shape_and_others_go_whole(serve):
    message = 'Invalid schema: " is not allowed in string literals for structured outputs'
    server, model = serve("openai:keeper", refusing(lambda b: schema_in(b) == SCHEMA, message))
    other = record(why={"type": "string", "maxLength": 9})
    for requests in (held("One?"), held("Two?"), held("Three?", schema=other)):
        replies_to(model, requests)

    assert [*map(schema_in, server.requests)] == [SCHEMA, SHAPE, SHAPE, other]
    assert model.info.capabilities.json_schema
    assert "without its lengths" in model.info.notices[0]


def test_a_refusal_for_another_reason_costs_no_request_its_schema(serve):
    server, model = serve("openai:keeper", refusing(lambda body: last_turn(body) == "Bad?"))
    bad, good = replies_to(model, held("Bad?", "Good?"))

    assert (bad.finish, good.finish) == ("error", "stop")
    assert [schema_in(body) for body in server.requests if last_turn(body) == "Good?"] == [SCHEMA]
    assert (model.info.capabilities.json_schema, model.info.notices) == (True, ())


def test_the_schema_comes_back_once_the_seed_proves_to_be_what_was_refused(serve):
    unsaid = "No endpoints found that can handle the requested parameters."
    server, model = serve("openai:keeper", refusing(lambda body: "seed" in body, unsaid, 404))
    replies_to(model, held("Well?"))

    assert schema_in(server.requests[-1]) == SCHEMA
    assert (model.info.capabilities.json_schema, model.info.capabilities.seeds) == (True, False)


def test_a_model_that_is_said_to_take_none_is_sent_none(hosted):
    cloud = {"/api/tags": {"models": [{"name": "keeper", "digest": "1", "remote_host": "far"}]}}
    old = {"info": {"capabilities": {"structured_outputs": {"supported": False}}}}
    with (
        scripted(routes=openrouter("response_format"), model="openrouter:maker/keeper") as routed,
        scripted(routes=cloud, model="ollama:keeper") as ollama,
    ):
        for server, model in (routed, ollama, hosted(AnthropicServer, server=old)):
            assert not model.info.capabilities.json_schema
            replies_to(model, held("Well?"))
            assert [*map(schema_in, server.requests)] == [None]
            assert "would not take a JSON schema" in model.info.notices[-1]


@pytest.mark.parametrize(("finish", "ignored"), [("stop", True), ("length", False)])
def test_a_whole_reply_that_is_not_json_shows_that_the_schema_was_ignored(serve, finish, ignored):
    _, model = serve("koboldcpp:keeper", lambda body: Answer("Aye.", finish))
    replies_to(model, held("Well?"))

    assert model.info.capabilities.json_schema != ignored
    assert any("ignored it" in notice for notice in model.info.notices) == ignored


@pytest.mark.parametrize("schema", ["", "{", "[]"])
def test_a_schema_that_is_no_json_object_is_an_error_and_is_not_sent(serve, schema):
    server, model = serve("openai:keeper", lambda body: ANSWER)
    bad, good = replies_to(model, [*held("One?", schema=schema), *held("Two?")])

    assert (bad.finish, good.finish, len(server.requests)) == ("error", "stop", 1)
    assert "JSON schema" in bad.problem
    assert streamed(model, held("One?", schema=schema)[0]) == ([], bad)


def test_json_that_a_server_files_as_reasoning_is_the_reply(serve):
    _, model = serve("openai:keeper", lambda body: Answer(message={"reasoning_content": ANSWER}))
    [reply] = replies_to(model, held("Well?"))
    assert (reply.text, reply.reasoning, reply.finish) == (ANSWER, "", "stop")


@settings(derandomize=True, max_examples=40)
@given(st.lists(st.sampled_from(["<think>", "</think>", "</Reasoning>", '"', "a "])).map("".join))
def test_json_is_parted_from_reasoning_whatever_tags_it_quotes(quote):
    text = json.dumps({"quote": quote})
    assert split_json(text) == (text, "")
    assert split_json(f"<think>Hm.</think>\n{text}") == split_json(f"Hm.</think>{text}")
    assert split_json(f"Hm.</think>{text}") == (text, "Hm.")


def test_a_schema_that_is_counted_as_prompt_does_not_make_later_prompts_look_cut(serve):
    def counting(body):
        tokens = len(prompt_text(body) + (schema_in(body) or "")) // 4
        return Answer(ANSWER, usage={"prompt_tokens": tokens, "completion_tokens": 9})

    _, model = serve("openai:keeper", counting)
    schema = record(quote=one_of(*(f"Sentence {n}." for n in range(100))))
    card = (Message("system", "Keep the lamp lit. " * 100),)
    replies = replies_to(model, [Request((*card, Message("user", "Well?")), 1, schema=schema)])
    replies += replies_to(model, asking("Is the harbour far? " * 10, before=card))

    assert [reply.finish for reply in replies] == ["stop", "stop"]


def test_the_cost_of_a_schema_is_set_aside_before_it_is_sent():
    with paying(Purse(80), Bill()) as (server, model):
        with pytest.raises(CostLimitError):
            replies_to(model, held("Well?"))
        replies_to(model, asking("Well?"))
    assert [*map(schema_in, server.requests)] == [None]
