"""What is sent, when, and in what order."""

import asyncio
import os
import signal
import threading
import time
from dataclasses import replace
from itertools import groupby

import pytest

from offbook.errors import ConfigError, ModelError
from offbook.models import openai
from offbook.models.endpoint import Endpoint
from offbook.models.pack import Sampler
from offbook.models.seam import Message
from tests.support.scripted_server import Answer, ScriptedServer
from tests.support.served import asking, llama_cpp_routes, opened, replies_to, scripted


def test_a_local_server_is_sent_a_seed_and_the_whole_sampler_and_nothing_else():
    with scripted(sampler=Sampler(temperature=0.0)) as (server, model):
        replies_to(model, asking("Hello."))

    sampler = {"max_tokens": 256, "temperature": 0.0, "top_k": 40, "top_p": 1.0, "min_p": 0.0}
    messages = [{"role": "user", "content": "Hello."}]
    assert server.requests == [
        {"model": "keeper", "messages": messages, "stream": False, "seed": 1, **sampler}
    ]
    assert model.info.sampler == Sampler(**sampler)


def test_openai_itself_is_sent_only_what_it_takes(monkeypatch):
    monkeypatch.setattr(openai, "OPENAI_HOST", "127.0.0.1")
    with scripted() as (server, model), pytest.raises(ModelError, match="OpenAI needs a key"):
        replies_to(model, asking("Hello."))
    assert server.calls == []

    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-1234")
    with scripted() as (server, model):
        replies_to(model, asking("Hello."))
        with pytest.raises(ConfigError, match="neither top_k nor min_p"):
            opened(server.url, sampler=Sampler(top_k=20))

    assert set(server.requests[0]) == {
        "model",
        "messages",
        "stream",
        "seed",
        "max_completion_tokens",
    }
    assert model.info.sampler == Sampler()


def test_a_hosted_model_is_sent_only_the_packs_own_values(monkeypatch):
    monkeypatch.setattr(Endpoint, "is_local", False)
    monkeypatch.setenv("no_proxy", "*")
    with scripted(sampler=Sampler(top_p=0.9)) as (server, model):
        replies_to(model, asking("Hello."))

    assert set(server.requests[0]) == {"model", "messages", "stream", "seed", "max_tokens", "top_p"}
    assert model.info.sampler == Sampler(top_p=0.9)


def test_openrouter_is_kept_to_one_provider_and_from_cutting(monkeypatch):
    monkeypatch.setattr(openai, "OPENROUTER_HOST", "127.0.0.1")
    with scripted() as (server, model):
        replies_to(model, asking("Hello."))

    assert server.requests[0]["provider"]["allow_fallbacks"] is False
    assert server.requests[0]["plugins"] == [{"id": "context-compression", "enabled": False}]


def refusing(*fields):
    def script(body):
        sent = [field for field in fields if field in body]
        return Answer(f"Unsupported parameter: '{sent[0]}'.", status=400) if sent else "Aye."

    return script


def test_refused_fields_that_change_no_reply_are_dropped_quietly(caplog):
    with scripted(refusing("max_tokens", "min_p")) as (server, model):
        replies = replies_to(model, asking("Hello.", repeats=8))

    assert {reply.finish for reply in replies} == {"stop"}
    assert server.requests[-1]["max_completion_tokens"] == 256
    assert not caplog.text


def test_a_refused_default_or_seed_is_dropped_aloud(caplog):
    with scripted(refusing("top_k", "seed")) as (_, model):
        replies = replies_to(model, asking("Hello.", repeats=8))

    assert {reply.finish for reply in replies} == {"stop"}
    assert (model.info.sampler.top_k, model.info.capabilities.seeds) == (None, False)
    assert list(model.info.notices) == caplog.messages
    assert len(caplog.messages) == 2


def test_a_refused_value_that_the_user_chose_stops_the_run():
    with (
        scripted(refusing("top_k"), sampler=Sampler(top_k=20)) as (_, model),
        pytest.raises(ModelError, match=r"refuses top_k .* Take it out of the pack"),
    ):
        replies_to(model, asking("Hello."))


def test_a_validator_that_quotes_the_request_loses_it_only_the_field_at_fault():
    def script(body):
        fault = {"type": "extra_forbidden", "loc": ["body", "min_p"], "input": body}
        return Answer(status=422, body={"detail": [fault]}) if "min_p" in body else "Aye."

    with scripted(script) as (server, model):
        replies_to(model, asking("Hello."))

    assert set(server.requests[0]) - set(server.requests[1]) == {"min_p"}


@pytest.mark.parametrize("form", ["{}", "{}/", "{}/v1/", "{}/v1/chat/completions", " {}/v1\n"])
@pytest.mark.parametrize("scheme", ["http://", ""])
def test_an_address_works_as_people_type_it(form, scheme):
    with ScriptedServer() as server:
        address = form.format(server.root.replace("http://", scheme))
        with opened(address) as model:
            assert replies_to(model, asking("Hello."))[0].text == "Aye."


def test_a_server_with_no_v1_is_found_though_some_refusals_come_late():
    delays = iter([0, *[0.3] * 5])
    answer = {"choices": [{"message": {"content": "Aye."}, "finish_reason": "stop"}]}
    routes = {"/chat/completions": answer}
    with (
        ScriptedServer(
            lambda body: Answer("Not found", status=404, delay=next(delays)), routes
        ) as server,
        opened(server.root) as model,
    ):
        assert {reply.text for reply in replies_to(model, asking("A?", repeats=6))} == {"Aye."}


def test_the_address_can_come_from_the_environment(monkeypatch):
    with ScriptedServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        with opened(None) as model:
            assert replies_to(model, asking("Hello."))[0].text == "Aye."


def test_requests_overlap_up_to_the_concurrency():
    three = threading.Barrier(3, timeout=10)
    with scripted(lambda body: str(three.wait()), concurrency=3) as (server, model):
        replies_to(model, asking("Hello.", repeats=9))

    assert server.most_at_once == 3


@pytest.mark.parametrize("concurrency", [1, 4])
def test_sending_never_runs_ahead_of_the_caller(concurrency):
    with scripted(concurrency=concurrency) as (server, model):
        for stored, _ in enumerate(model.generate(asking("A?", "Is it far?", repeats=5))):
            time.sleep(0.01)
            assert len(server.requests) <= stored + concurrency


def test_prompts_that_share_a_prefix_are_sent_together():
    histories = [(Message("system", "Keeper."), Message("user", chat)) for chat in ("x", "y", "z")]
    requests = [
        replace(request, messages=(*history, *request.messages))
        for request in asking("B?", "A?", repeats=2)
        for history in histories
    ]
    with scripted(routes=llama_cpp_routes(), concurrency=1) as (server, model):
        replies_to(model, requests)

    assert len(list(groupby(body["messages"][1] for body in server.requests))) == 3
    assert len(list(groupby(body["messages"] for body in server.requests))) == 6


def first_is_quick(body):
    return Answer("Aye.", delay=0 if body["seed"] == 1 else 600)


def test_closing_waits_for_nothing_and_leaves_no_thread():
    before = set(threading.enumerate())
    with scripted(first_is_quick) as (server, model):
        replies = model.generate(asking("Hello.", repeats=50))
        next(replies)
        replies.close()
        assert replies_to(model, asking("Again."))[0].text == "Aye."

    assert len(server.requests) <= 5
    assert "offbook-http" not in [thread.name for thread in set(threading.enumerate()) - before]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_stops_a_wait_for_a_slow_server():
    def script(body):
        os.kill(os.getpid(), signal.SIGINT)
        return Answer(delay=600)

    # A shell starts background jobs with this signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with scripted(script) as (_, model), pytest.raises(KeyboardInterrupt):
            replies_to(model, asking("Hello."))
    finally:
        signal.signal(signal.SIGINT, before)


def test_it_works_inside_a_running_event_loop():
    async def notebook_cell():
        with scripted() as (_, model):
            return replies_to(model, asking("Hello."))

    assert asyncio.run(notebook_cell())[0].text == "Aye."
