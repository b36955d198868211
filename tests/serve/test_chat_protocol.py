"""What OpenAI's own client gets from `offbook serve`, with a scripted model behind it."""

from dataclasses import asdict

import openai
import pytest

import offbook
from offbook import limits
from tests.support.chat_server import served, turns
from tests.support.scripted_server import Answer

GREETING = ("assistant", "Mind the hives, neighbour.")
HELLO = {"messages": turns("Hello.")}


@pytest.fixture
def server(bench):
    with served(bench) as running:
        yield running


def text_of(chunks):
    return "".join(choice.delta.content or "" for chunk in chunks for choice in chunk.choices)


def test_a_reply_is_the_same_whole_or_streamed_with_its_usage(bench, server):
    usage = {"prompt_tokens": 50, "completion_tokens": 7}
    bench.server.script = lambda body: Answer("<think>Hm.</think>蜂 are out.", usage=usage)

    whole = server.ask("Hello.")
    *chunks, last = server.ask("Hello.", stream=True, stream_options={"include_usage": True})

    assert whole.choices[0].message.content == text_of(chunks) == "蜂 are out."
    assert whole.choices[0].finish_reason == chunks[-1].choices[0].finish_reason == "stop"
    assert (whole.usage.total_tokens, last.usage, last.choices) == (57, whole.usage, [])
    assert (whole.model, chunks[0].choices[0].delta.role) == ("Mabel", "assistant")
    assert all(chunk.choices for chunk in server.ask("Hello.", stream=True))
    for each in (whole, last, *chunks):
        type(each).model_validate(each.to_dict())


def test_finish_reasons_are_passed_on_and_unknown_usage_is_not_zero(bench, server):
    for finish in ("length", "content_filter"):
        bench.server.script = lambda body, finish=finish: Answer("It is", finish, usage=None)
        whole, [*_, last] = server.ask("Hello."), server.ask("Hello.", stream=True)
        assert whole.choices[0].finish_reason == last.choices[0].finish_reason == finish
        assert whole.usage is None


def test_the_one_model_is_the_character_and_comes_with_its_greeting(server):
    [model] = server.client.models.list()
    assert (model.id, model.greeting) == ("Mabel", GREETING[1])
    assert server.client.models.retrieve("gpt/any").id == "Mabel"


@pytest.mark.parametrize("app", ["plain", "sillytavern"])
def test_the_model_is_sent_the_prompt_that_render_gives(bench, app):
    history = [
        ("system", "It is raining."),
        "Hello, {{char}}.",
        ("assistant", "Aye."),
        "Wet?\nVery.",
    ]
    parts = [{"type": "text", "text": text} for text in ("Wet?", "Very.")]
    with served(bench, "--app", app, "--user", "Ines") as server:
        server.ask(*history)
        server.ask(GREETING, *history)
        server.ask(("developer", "It is raining."), GREETING, *history[1:3], ("user", parts))

    prompt = offbook.render(bench.card, turns(*history), app=app, user="Ines")
    expected = [asdict(message) for message in prompt.messages]
    assert [body["messages"] for body in bench.server.requests] == [expected] * 3
    assert expected[0]["role"] == "system" and "beekeeper" in str(expected)


def test_a_requests_sampler_is_used_and_what_is_not_is_named(bench, server):
    own = server.ask("Hi.", seed=7, temperature=0, top_p=0.5, max_tokens=9, presence_penalty=1)
    usual = server.ask("Hi.", max_completion_tokens=9999, temperature=None, n=1, tools=[])
    for _ in range(2):
        server.ask("Hi.", seed=-1)

    first, second, third, fourth = bench.server.requests
    assert first.items() >= {"seed": 7, "temperature": 0, "top_p": 0.5, "max_tokens": 9}.items()
    assert (second["temperature"], second["max_tokens"]) == (0.8, 256)
    assert len({body["seed"] for body in (second, third, fourth)}) == 3
    assert (own.ignored, usual.model_extra) == (["presence_penalty"], {})


def test_a_stop_sequence_ends_the_reply_though_it_is_split_over_pieces(bench, server):
    bench.server.script = lambda body: Answer("x", pieces=list("Aye, Ines.\nInes: No.\nIn"))
    for stop, text in [
        (["No", "\nInes:", ""], "Aye, Ines."),
        ("\nInk", "Aye, Ines.\nInes: No.\nIn"),
    ]:
        assert server.ask("Hi.", stop=stop).choices[0].message.content == text
        assert text_of(server.ask("Hi.", stop=stop, stream=True)) == text


def test_what_cannot_be_answered_is_refused_by_name_and_never_sent(bench, server):
    picture = [{"type": "image_url", "image_url": {"url": "data:,"}}]
    refused = [
        ("n", {"n": 2}),
        ("tools", {"tools": [{"type": "function", "function": {"name": "f"}}]}),
        ("response_format", {"response_format": {"type": "json_object"}}),
        ("messages[0].content[0]", {"messages": turns(("user", picture))}),
        ("messages[0]", {"messages": turns(("tool", "4"), "Well?")}),
        ("messages[0].content", {"messages": turns(("user", [{"type": "text", "text": 4}]))}),
        ("messages[0].role", {"messages": turns(("narrator", "Rain."))}),
        ("messages[0]", {"messages": ["Hi."]}),
        ("messages", {"messages": []}),
        ("messages", {"messages": turns("Hi.", GREETING)}),
        ("temperature", {"temperature": float("nan")}),
        ("max_tokens", {"max_tokens": 0}),
    ]
    for param, fields in refused:
        status, body = server.raw(HELLO | fields)
        assert (status, body["error"]["param"]) == (400, param)
        assert body["error"]["message"].startswith(param)
        assert "_Said" not in body["error"]["message"]
    for body in (b"{", b"[]", b"\xff", b"[" * 100_000):
        assert server.raw(body)[1]["error"]["code"] == "invalid_json"
    assert server.raw(b"{}", **{"Content-Length": limits.CHAT_REQUEST_BYTES + 1})[0] == 413
    assert server.raw(iter([b" " * limits.CHAT_REQUEST_BYTES, b"{}"]))[0] == 413
    assert "/v1/chat/completions" in server.raw(path="/")[1]["error"]["message"]
    assert bench.server.requests == []


def test_half_an_emoji_is_still_answered(server):
    assert server.raw({"messages": turns("Hello \ud83d")})[0] == 200


@pytest.mark.parametrize("app", ["plain", "sillytavern"])
def test_a_long_chat_loses_its_oldest_turns_but_not_the_clients_system_prompt(bench, app):
    rule = ("system", "It is raining.")
    chat = [turn for n in range(80) for turn in (f"Turn {n}.", ("assistant", "Aye."))]
    with served(bench, "--context-tokens", 800, "--app", app) as server:
        answer = server.ask(rule, GREETING, *chat, "Wet?")

    sent = bench.server.requests[0]["messages"]
    assert sent[-2:] == turns(rule, "Wet?")
    assert "Turn 79." in str(sent) and "Turn 0." not in str(sent)
    assert "oldest messages" in answer.dropped[-1]


def test_what_cannot_fit_is_the_clients_error_whoever_finds_it(bench):
    bench.server.script = lambda body: Answer("The maximum context length is 9.", status=400)
    with served(bench, "--context-tokens", 600) as server:
        for said in (["wave " * 600], [("system", "wave " * 600), "Hi."], ["Hi."]):
            with pytest.raises(openai.BadRequestError) as caught:
                server.ask(*said)
            assert caught.value.code == "context_length_exceeded"
    assert len(bench.server.requests) == 1
    assert server.result.stderr.count("--context-tokens") == 3
