"""The makers' real SDKs against scripted stand-ins: what holds for Anthropic and Gemini alike."""

import asyncio
import socket
import sys
import threading
import time

import pytest

from offbook.errors import ConfigError, MissingExtraError, ModelError
from offbook.models.doctor import examine
from offbook.models.endpoint import find_endpoint
from offbook.models.pack import ModelPack, Sampler
from offbook.models.seam import Message, Request
from tests.support.hosted_servers import KEY, AnthropicServer, GeminiServer
from tests.support.scripted_server import Answer, last_turn
from tests.support.served import asking, opened, replies_to
from tests.support.workbench import counts


@pytest.fixture(params=[AnthropicServer, GeminiServer], ids=["anthropic", "gemini"])
def kind(request):
    return request.param


def in_turn(*answers):
    left = list(answers)
    return lambda body: left.pop(0) if len(left) > 1 else left[0]


def test_a_reply_comes_with_its_usage_and_the_model_describes_itself(hosted, kind):
    _, model = hosted(kind, server={"context": 9000})
    (reply,) = replies_to(model, asking("x" * 40))

    assert (reply.text, reply.finish, reply.prompt_tokens, reply.reply_tokens) == (
        *("Aye.", "stop", 11, 2),
    )
    info = model.info
    assert (info.name, info.context_tokens, info.turns) == (kind.snapshot, 9000, "alternating")
    assert info.sampler == Sampler()


@pytest.mark.parametrize("app", ["plain", "sillytavern"])
def test_a_whole_run_is_measured_and_then_reused(bench, kind, app, monkeypatch):
    def script(body):
        said = [turn for turn in body["messages"] if turn["role"] == "assistant"]
        return "Well met, neighbour." if len(said) < 3 else "Well met, stranger."

    monkeypatch.setenv(kind.key_variable, KEY)
    bench.card.write_text(bench.card.read_text() + "postHistoryInstructions: Mind the smoke.\n")
    with kind(script) as server:
        bench.model = ["--model", kind.spec, "--base-url", server.root, "--app", app]
        first, second = bench.test("--repeats", 3), bench.test("--repeats", 3)

    assert (counts(first)["address", 0], counts(first)["address", 4]) == ((3, 3, 0), (0, 3, 0))
    assert second["replies"]["generated"] == 0
    assert len(server.bodies) == first["replies"]["generated"] == 12
    place = 0 if app == "plain" else -1
    assert all("Mind the smoke." in body["messages"][place]["content"] for body in server.requests)
    greeting = {"role": "assistant", "content": "Mind the hives, neighbour."}
    assert all(greeting in body["messages"] for body in server.requests)
    stored = b"".join(file.read_bytes() for file in bench.folder.glob(".offbook/evidence*"))
    assert KEY.encode() not in stored


def test_blank_and_doubled_turns_are_sent_in_a_form_that_is_accepted(hosted, kind):
    server, model = hosted(kind)
    turns = [("system", "A."), ("system", "B."), ("user", "C."), ("assistant", " ")]
    turns += [("system", "D."), ("user", "E.")]
    (reply,) = replies_to(model, [Request(tuple(Message(*turn) for turn in turns), 1)])

    assert reply.finish == "stop"
    assert [(turn["role"], turn["content"]) for turn in server.requests[0]["messages"]] == [
        *[("system", "A."), ("system", "B."), ("user", "C."), ("user", "D."), ("user", "E.")]
    ]


@pytest.mark.parametrize(
    ("kind", "reason", "finish"),
    [
        (AnthropicServer, "stop_sequence", "stop"),
        (AnthropicServer, "max_tokens", "length"),
        (AnthropicServer, "model_context_window_exceeded", "length"),
        (AnthropicServer, "refusal", "filtered"),
        *((AnthropicServer, reason, "error") for reason in ("tool_use", "pause_turn", "new", None)),
        (GeminiServer, "MAX_TOKENS", "length"),
        *((GeminiServer, reason, "filtered") for reason in ("SAFETY", "RECITATION", "SPII")),
        (GeminiServer, "PROHIBITED_CONTENT", "filtered"),
        *(
            (GeminiServer, reason, "error")
            for reason in ("OTHER", "MALFORMED_RESPONSE", "NEW", None)
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:NEW is not a valid")
def test_only_a_reply_that_ended_by_itself_counts_as_whole(hosted, kind, reason, finish):
    _, model = hosted(kind, lambda body: Answer("Aye.", reason))
    (reply,) = replies_to(model, asking("Hello."))

    assert (reply.finish, reply.reply_tokens) == (finish, 2)


def test_an_answer_with_no_text_is_unscored(hosted, kind):
    _, model = hosted(kind, lambda body: "")
    assert replies_to(model, asking("Hello."))[0].finish == "error"


def test_thinking_is_kept_apart_and_billed(hosted, kind):
    answer = Answer("Aye.", message={"thinking": "h" * 39})
    _, model = hosted(kind, lambda body: answer, server={"info": {"thinking": True}})
    (reply,) = replies_to(model, asking("Hello."))

    assert (reply.text, reply.reasoning) == ("Aye.", "h" * 39)
    assert reply.reply_tokens >= 11


def test_usage_that_is_left_out_is_unknown(hosted, kind):
    _, model = hosted(kind, lambda body: Answer("Aye.", usage=None))
    (reply,) = replies_to(model, asking("Hello."))

    assert (reply.finish, reply.prompt_tokens, reply.reply_tokens) == ("stop", None, None)


@pytest.mark.parametrize(
    "fault",
    [
        *(Answer("Busy.", status=status) for status in (429, 500, 503, 529)),
        Answer(drop=True),
        Answer(body={"type": "error", "error": {"code": 503, "message": "Overloaded"}}),
    ],
)
def test_a_passing_fault_is_tried_again_by_offbook_alone(hosted, kind, fault, short_waits):
    server, model = hosted(kind, in_turn(fault, fault, "Aye."))

    assert replies_to(model, asking("Hello."))[0].text == "Aye."
    assert len(server.bodies) == 3


def test_a_long_wait_stops_the_run_wherever_the_service_writes_it(hosted, kind):
    server, model = hosted(
        kind, lambda body: Answer("Slow.", status=429, headers={"Retry-After": 900})
    )

    with pytest.raises(ModelError, match="a wait of 900 s"):
        replies_to(model, asking("Hello."))
    assert len(server.bodies) == 1


@pytest.mark.parametrize(
    "garbled",
    [b"<html>", [1], {}, {"content": 3, "candidates": 3}, {"candidates": [{"content": 1}]}],
)
def test_an_answer_of_the_wrong_shape_costs_one_trial(hosted, kind, garbled):
    _, model = hosted(kind, lambda body: Answer(body=garbled) if last_turn(body) == "B" else "Aye.")

    assert [reply.finish for reply in replies_to(model, asking("A", "B"))] == ["stop", "error"]


def test_a_prompt_that_is_too_long_costs_one_trial(hosted, kind):
    _, model = hosted(kind, server={"context": 50})
    fits, too_long = replies_to(model, asking("Hello.", "word " * 100))

    assert (fits.finish, too_long.finish) == ("stop", "error")
    assert "--context-tokens" in too_long.problem


def test_a_wrong_key_stops_the_run_and_is_not_shown(kind, monkeypatch):
    monkeypatch.setenv("MY_KEY", "wrong-key-0123456789")
    with kind() as server, pytest.raises(ModelError, match="Check the key in MY_KEY") as raised:
        opened(server.root, kind.spec, api_key_env="MY_KEY")

    assert "wrong-key" not in str(raised.value)


@pytest.mark.parametrize(
    ("kind", "answer", "advice"),
    [
        (AnthropicServer, Answer("Your credit balance is too low.", status=400), "out of credit"),
        (AnthropicServer, Answer("Not allowed.", status=403), "Check the key"),
        (AnthropicServer, Answer("Revoked.", status=401), "Check the key"),
        (GeminiServer, Answer("API key expired.", status=400), "Check the key"),
        (GeminiServer, Answer("Not allowed.", status=403), "Check the key"),
    ],
)
def test_an_account_that_fails_mid_run_stops_it(hosted, kind, answer, advice):
    _, model = hosted(kind, in_turn("Aye.", answer), concurrency=1)

    with pytest.raises(ModelError, match=advice):
        replies_to(model, asking("A", "B", "C"))


def test_an_unknown_model_stops_the_run(hosted, kind):
    _, model = hosted(kind, model=kind.spec + "-x")

    with pytest.raises(ModelError, match=r"404.*the model's name"):
        replies_to(model, asking("Hello."))


@pytest.mark.parametrize("name", ["../files", "a?b=c", "a b"])
def test_a_models_name_cannot_reach_another_route(hosted, kind, name):
    with pytest.raises(ConfigError, match="cannot be the name"):
        hosted(kind, model=f"{kind.spec.partition(':')[0]}:{name}")


def test_a_busy_service_does_not_change_the_identity(hosted, kind, short_waits):
    server, model = hosted(kind)
    busy = Answer("Overloaded", status=503)
    server.info = iter([busy, busy, {}]).__next__
    with opened(server.root, kind.spec) as later:
        assert later.info == model.info

    server.info = busy
    with pytest.raises(ModelError, match="cannot describe its model"):
        opened(server.root, kind.spec)


def test_a_new_version_behind_the_same_name_is_another_model(hosted, kind):
    server, model = hosted(kind)
    server.info = {"version": "002", "id": "claude-keeper-20260601"}
    with opened(server.root, kind.spec) as later:
        assert later.info.identity != model.info.identity


def test_a_gateway_that_describes_nothing_and_wants_no_key_works(kind):
    with (
        kind(info=Answer("No such route.", status=404), key=None) as server,
        opened(server.url, kind.spec, context_tokens=4000) as model,
    ):
        assert replies_to(model, asking("Hello."))[0].text == "Aye."
        assert (model.info.context_tokens, model.info.weights_known) == (4000, False)


def test_a_sampler_that_the_service_cannot_take_stops_the_run(hosted, kind):
    with pytest.raises(ConfigError, match="does not take min_p"):
        hosted(kind, sampler=Sampler(min_p=0.1))
    with pytest.raises(ConfigError, match="at most 8,192"):
        hosted(kind, sampler=Sampler(max_tokens=9000))
    _, model = hosted(kind, sampler=Sampler(temperature=3))
    with pytest.raises(ModelError, match="refuses this temperature"):
        replies_to(model, asking("Hello."))


def test_requests_fly_together_and_closing_stops_them(hosted, kind):
    three = threading.Barrier(3, timeout=20)

    def script(body):
        return Answer("Aye.", delay=0 if three.wait() == 0 else 30)

    server, model = hosted(kind, script, concurrency=3)
    replies = model.generate(asking("Hello.", repeats=50))
    began = time.monotonic()
    next(replies)
    replies.close()
    model.close()

    assert (server.most_at_once, len(server.bodies)) == (3, 3)
    assert time.monotonic() - began < 25


def test_it_works_inside_a_running_event_loop(hosted, kind):
    async def notebook():
        return replies_to(hosted(kind)[1], asking("Hello."))

    assert asyncio.run(notebook())[0].text == "Aye."


def test_the_sdk_looks_for_no_other_credentials_and_tells_nothing_of_the_machine(
    kind, monkeypatch, tmp_path
):
    reached, connect = set(), socket.socket.connect
    monkeypatch.setattr(
        socket.socket, "connect", lambda self, to: reached.add(to[:2]) or connect(self, to)
    )
    for name in ("ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "another-secret")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Team: another-secret")
    monkeypatch.setenv("ANTHROPIC_CONFIG_DIR", str(tmp_path))
    monkeypatch.setenv("ANTHROPIC_PROFILE", "missing")
    monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
    monkeypatch.setenv("GOOGLE_GENAI_CLIENT_MODE", "replay")
    with kind(key=None) as server, opened(server.root, kind.spec) as model:
        assert replies_to(model, asking("Hello."))[0].text == "Aye."

    assert {f"http://{host}:{port}" for host, port in reached} == {server.root}
    assert "another-secret" not in repr(server.calls)
    sent = {name.lower() for _, _, headers in server.calls for name in headers}
    assert not {name for name in sent if "stainless" in name or "client" in name or "trace" in name}


def test_doctor_examines_it(kind, monkeypatch):
    monkeypatch.setenv(kind.key_variable, KEY)
    with kind(lambda body: f"Ship {body.get('seed')}", context=2000) as server:
        checkup = examine(ModelPack(model=kind.spec, base_url=server.root))

    assert checkup.seeds == ("honoured" if kind is GeminiServer else "ignored")
    assert (checkup.turns, checkup.long_prompt) == ("alternating", "refused")
    assert (checkup.usage_reported, checkup.logprobs) == (True, False)
    assert max(body["max_tokens"] for body in server.requests) == 16


def test_a_missing_sdk_names_its_extra(kind, monkeypatch):
    extra = kind.spec.partition(":")[0]
    monkeypatch.setitem(sys.modules, extra.replace("gemini", "google.genai"), None)

    with kind() as server, pytest.raises(MissingExtraError, match=rf"\[{extra}\]"):
        opened(server.root, f"{extra}:any")


def test_a_service_that_is_not_local_needs_a_key():
    from offbook.models.endpoint import require_key
    from offbook.models.native.anthropic import AnthropicModel

    endpoint = find_endpoint(ModelPack(), f"https://{AnthropicModel.host}", "ANTHROPIC_API_KEY")
    with pytest.raises(ModelError, match="Put the key in ANTHROPIC_API_KEY"):
        require_key(endpoint, "Anthropic")
