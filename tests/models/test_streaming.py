"""Replies streamed from servers, in each of their protocols."""

import itertools
import json
import threading
import time
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.errors import ModelError
from offbook.models import open_model
from offbook.models.events import EventReader
from offbook.models.openai_chat import ChatChunks
from offbook.models.pack import ModelPack, Prices
from offbook.models.pieces import Pieces
from offbook.models.reasoning import may_open_block, split_reasoning
from offbook.models.seam import Message, Reply
from offbook.models.spending import Purse
from offbook.models.streaming import stopped_by, stream
from offbook.prompt.turns import reshape
from tests.support.hosted_servers import KEY, AnthropicServer, GeminiServer
from tests.support.scripted_server import DROP, END, Answer, ScriptedServer, prompt_text
from tests.support.served import asking, llama_cpp_routes, opened, replies_to, scripted, streamed

[HELLO] = asking("Hello.")

pytestmark = pytest.mark.usefixtures("short_waits")


class OpenAIServer(ScriptedServer):
    spec, key_variable = "openai:keeper", "OPENAI_API_KEY"


class OllamaServer(ScriptedServer):
    spec, key_variable = "ollama:keeper", "OLLAMA_KEY"


@pytest.fixture(params=[OpenAIServer, OllamaServer, AnthropicServer, GeminiServer])
def start(request, hosted):
    return lambda script, **pack: hosted(request.param, script, **pack)


def endless(piece):
    while True:
        yield piece
        time.sleep(0.01)


def chunk(**delta):
    return {"choices": [{"delta": delta}]}


@pytest.mark.parametrize("streams", [True, False])
def test_a_streamed_reply_is_the_whole_one_even_if_the_server_ignores_the_asking(start, streams):
    thought = dict.fromkeys(("thinking", "reasoning_content"), "Hm.")
    answers = iter(
        Answer(text, finish, message=thought, streams=streams)
        for text, finish in [(" <think>So.</think> 灯台 is\nnear. ", "stop"), ("It is", "length")]
        for _ in range(2)
    )
    _, model = start(lambda body: next(answers))
    for text in ("灯台 is\nnear.", "It is"):
        [whole], (pieces, reply) = replies_to(model, [HELLO]), streamed(model, HELLO)
        assert ("".join(pieces), reply) == (text, whole)
        assert reply.prompt_tokens and reply.reply_tokens
    assert model.info.capabilities.streaming


def test_a_piece_arrives_before_the_next_is_written_and_closing_hangs_up(start):
    def words():
        yield "Aye"
        assert heard.wait(10)
        yield from endless(" aye")

    heard = threading.Event()
    server, model = start(lambda body: Answer("Aye", pieces=words()))
    with closing(stream(model, HELLO)) as parts:
        assert next(parts) == "Aye"
        heard.set()
        assert next(parts).startswith(" aye")
    assert server.hung_up.wait(10)


ERROR = {"type": "error", "error": {"code": 503, "message": f"Overloaded, {KEY}"}}


@pytest.mark.parametrize(
    ("ending", "problem"), [(DROP, "broke"), (END, "broke"), (ERROR, "HTTP 503: Overloaded")]
)
def test_a_stream_that_breaks_off_is_a_failure_and_is_not_said_twice(start, ending, problem):
    def words():
        yield "It is"
        assert heard.wait(10)
        yield ending

    heard = threading.Event()
    server, model = start(lambda body: Answer("It is near.", pieces=words()))
    parts = stream(model, HELLO)
    assert next(parts) == "It is"
    heard.set()
    [reply] = parts

    assert (reply.finish, reply.text, len(server.requests)) == ("error", "It is", 1)
    assert problem in reply.problem
    assert KEY not in reply.problem or isinstance(server, OllamaServer)


def test_a_system_note_before_the_last_turn_reaches_the_model_in_its_place(start):
    said = [("system", "Card."), ("assistant", "Hi."), ("system", "Note."), ("user", "Well?")]
    server, model = start(lambda body: "Aye.")
    messages = reshape([Message(*each) for each in said], model.info.turns, "Begin.")

    assert streamed(model, replace(HELLO, messages=messages))[1].finish == "stop"
    words = prompt_text(server.requests[0]).replace("Begin.", "").split()
    assert words == ["Card.", "Hi.", "Note.", "Well?"]


def test_a_requests_own_sampler_is_sent_for_it_alone(start, monkeypatch):
    monkeypatch.setattr(AnthropicServer, "takes_sampler", True)
    server, model = start(lambda body: "Aye.")
    streamed(model, replace(HELLO, temperature=0.25, top_p=0.75))
    streamed(model, HELLO)

    own, usual = map(json.dumps, getattr(server, "bodies", server.requests))
    assert '"temperature": 0.25' in own and "0.75" in own
    assert "0.25" not in usual and "0.75" not in usual


def test_the_makers_own_streaming_clients_ask_as_offbook_does_and_read_the_stand_ins(hosted):
    from anthropic import Anthropic
    from google import genai

    server, model = hosted(AnthropicServer, lambda body: "It is near.")
    streamed(model, HELLO)
    asked = {name: server.bodies[0][name] for name in ("model", "max_tokens", "messages")}
    with Anthropic(base_url=server.root) as client, client.messages.stream(**asked) as events:
        assert events.get_final_text() == "It is near."
    assert server.bodies[0] == server.bodies[1]

    server, model = hosted(GeminiServer, lambda body: "It is near.")
    streamed(model, HELLO)
    with genai.Client(http_options={"base_url": server.root}) as client:
        responses = client.models.generate_content_stream(
            model=server.snapshot, contents="Hello.", config={"seed": 1, "max_output_tokens": 9}
        )
        assert "".join(response.text or "" for response in responses) == "It is near."
    assert server.calls[-1][:2] == server.calls[-2][:2]


def test_a_failure_before_any_piece_is_tried_again_but_not_for_long():
    answers = iter([Answer(status=503), Answer(pieces=[DROP]), "Aye."])
    with scripted(lambda body: next(answers, Answer("Down.", status=500))) as (server, model):
        assert streamed(model, HELLO)[0] == ["Aye."]
        assert streamed(model, HELLO) == ([], Reply("", "error", problem="HTTP 500: Down"))
        assert len(server.requests) == 6
        server.script = lambda body: Answer("Who?", status=401)
        with pytest.raises(ModelError, match="401"):
            streamed(model, HELLO)


@pytest.mark.parametrize("field", ["stream_options", "stream"])
def test_a_server_that_refuses_a_field_for_streaming_is_asked_without_it(field):
    def script(body):
        return Answer(f"Unsupported: '{field}'", status=400) if body.get(field) else "Aye."

    with scripted(script) as (server, model):
        assert [streamed(model, HELLO)[0] for _ in range(2)] == [["Aye."]] * 2
    assert [body["stream"] for body in server.requests] == [True, *[field != "stream"] * 2]


def test_a_refused_temperature_of_one_request_fails_it_and_no_other():
    def script(body):
        is_usual = body["temperature"] == 0.8
        return "Aye." if is_usual else Answer("Unsupported value: temperature", status=400)

    with scripted(script) as (_, model):
        assert "temperature" in streamed(model, replace(HELLO, temperature=0.2))[1].problem
        assert streamed(model, HELLO)[0] == ["Aye."]


def test_no_piece_holds_a_key_that_came_a_letter_at_a_time(monkeypatch):
    def letters():
        for letter in f"It is {KEY}, test-ke":
            yield letter
            time.sleep(0.002)

    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with scripted(lambda body: Answer("It", pieces=letters())) as (_, model):
        assert "".join(streamed(model, HELLO)[0]) == "It is [hidden], test-ke"


def test_reasoning_that_the_prompt_opened_is_held_back_once_it_is_known_of(caplog):
    def words():
        yield "So, they ask."
        time.sleep(0.1)
        yield "</think>Aye."

    opens = "{% if add_generation_prompt %}assistant\n<think>\n{% endif %}"
    routes = llama_cpp_routes(template=opens)
    with scripted(lambda body: Answer("Aye.", pieces=words()), routes) as (_, model):
        assert streamed(model, HELLO)[0] == ["Aye."]
    with scripted(lambda body: Answer("Aye.", pieces=words())) as (_, model):
        (first, reply), (second, _) = streamed(model, HELLO), streamed(model, HELLO)

    assert (first[-1], reply.text, second) == ("Aye.", "Aye.", ["Aye."])
    assert len(first) == 1 or "has been shown" in caplog.text
    assert may_open_block("", "DeepSeek-R1-Distill")
    assert not may_open_block(opens.replace("<think>", "<think>\\n\\n</think>"), "r1")


def test_another_thread_can_stop_a_stream_that_shows_nothing_and_it_is_paid_for():
    def script(body):
        unwanted.set()
        return Answer("Aye.", pieces=endless(chunk(reasoning="Hm.")))

    unwanted, purse = threading.Event(), Purse()
    with ScriptedServer(script) as server, stopped_by(unwanted):
        pack = ModelPack(model="openai:k", base_url=server.url, prices=Prices(input=1, output=1))
        with closing(open_model(pack, purse)) as model:
            pieces, reply = streamed(model, HELLO)
            assert server.hung_up.wait(10)

    assert (pieces, reply.finish, purse.holds) == ([], "error", [])
    assert purse.spent > 0


def test_a_preset_that_would_cut_a_prompt_is_not_sent_it():
    with ScriptedServer() as server, opened(server.url, "koboldcpp:k", context_tokens=300) as model:
        assert "was not sent" in streamed(model, asking("wave " * 300)[0])[1].problem
        assert (streamed(model, HELLO)[0], len(server.requests)) == (["Aye."], 1)


@pytest.mark.parametrize(
    ("ending", "problem"),
    [
        (b'error: {"code": 500, "message": "No slot"}\n\n', "No slot"),
        (b'{\n"error": {\n"code": 500, "message": "No slot"}\n}\n', "No slot"),
        (b'data: {"choices": [{"error": {"message": "No slot"}}]}\n\n', "No slot"),
        (b'data: {"choices": [{"del\n\ndata: [DONE]\n\n', "broke"),
    ],
)
def test_each_way_of_failing_inside_a_stream_is_noticed(ending, problem):
    with scripted(lambda body: Answer("It", pieces=["It", ending, END])) as (_, model):
        reply = streamed(model, HELLO)[1]
    assert reply.finish == "error"
    assert problem in reply.problem


def cut_at(whole, cuts):
    edges = [0, *sorted(cut % (len(whole) + 1) for cut in cuts), len(whole)]
    return [whole[start:end] for start, end in itertools.pairwise(edges)]


CUTS = st.lists(st.integers(0, 500), max_size=12)


@given(st.text(max_size=8), CUTS, st.sampled_from(["\n", "\r\n"]))
def test_events_are_read_wherever_the_network_cuts_them(text, cuts, end):
    events = [json.dumps(chunk(content=text), ensure_ascii=False)]
    events += [json.dumps(chunk(content=half)) for half in ("\ud83c", "\udf0a")]
    body = "".join(f": ping{end}{end}data:{event}{end}{end}" for event in [*events, "[DONE]"])
    reader = EventReader(assembly := ChatChunks())
    for part in cut_at(body.encode(), cuts):
        reader.feed(part)
    assert (assembly.content, assembly.ended) == (f"{text}🌊", True)


FRAGMENTS = [
    "Aye",
    " ",
    "\n",
    "a < b",
    "<b>",
    "<th",
    "<think>@</think>",
    "<Reasoning>@@</reasoning>",
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=8), st.sampled_from(["", "<think>@"]), CUTS)
def test_pieces_join_to_the_reply_wherever_the_output_is_cut(fragments, unclosed, cuts):
    output, pieces = "".join(fragments) + unclosed, Pieces()
    text = split_reasoning(output)[0]
    shown = [pieces.next(so_far) for so_far in itertools.accumulate(cut_at(output, cuts))]
    assert "".join([*shown, pieces.last(Reply(text, "stop"))]) == text
    assert "@" not in text
