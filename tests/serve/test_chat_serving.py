"""`offbook serve` with several clients, a failing model, memories, approvals and signals."""

import re
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict

import openai
import pytest

import offbook
from offbook import limits
from offbook.cartridge.memory import Memories
from offbook.cartridge.reading import read_character
from offbook.errors import ConfigError
from offbook.serve import chat
from offbook.serve.access import Access
from tests.support.cartridges import write_cartridge
from tests.support.chat_server import Served, served, turns
from tests.support.scripted_server import DROP, Answer, last_turn, prompt_text
from tests.support.served import llama_cpp_routes

HELLO = {"messages": turns("Hello.")}
TOKEN = "open-sesame-0123"


def endless(piece="Aye "):
    while True:
        yield piece
        time.sleep(0.01)


def test_clients_of_a_served_model_are_answered_in_parallel_each_with_its_own_reply(bench):
    def script(body):
        together.wait(20)
        return last_turn(body)

    together, said = threading.Barrier(6), [f"Number {n}." for n in range(6)]
    bench.server.script = script
    with served(bench) as server, ThreadPoolExecutor(6) as clients:
        assert [each.choices[0].message.content for each in clients.map(server.ask, said)] == said


def test_a_full_queue_turns_requests_away_and_a_busy_model_blocks_nothing_else(bench, monkeypatch):
    def script(body):
        begun.set()
        return "Aye." if may_answer.wait(20) else ""

    monkeypatch.setattr(limits, "CHAT_QUEUE", 1)
    begun, may_answer, bench.server.script = threading.Event(), threading.Event(), script
    with served(bench, "--concurrency", 1) as server, ThreadPoolExecutor(3) as clients:
        statuses = []
        for _ in range(3):
            clients.submit(lambda: statuses.append(server.raw(HELLO)[0]) or may_answer.set())
            assert begun.wait(20)
            if not may_answer.is_set():
                assert server.raw(path="/v1/models")[0] == 200
        clients.shutdown()
    assert (statuses, bench.server.most_at_once) == ([503, 200, 200], 1)


@pytest.mark.parametrize("stream", [True, False])
def test_a_client_that_leaves_stops_the_model_even_while_it_reasons(bench, stream):
    def script(body):
        begun.set()
        return Answer("x", pieces=endless({"choices": [{"delta": {"reasoning": "Hm."}}]}))

    begun, bench.server.script = threading.Event(), script
    with served(bench, "--concurrency", 1) as server:
        connection = server.send(HELLO | {"stream": stream})
        assert begun.wait(20)
        connection.close()
        assert bench.server.hung_up.wait(20)
        bench.server.script = lambda body: "Aye."
        assert server.raw(HELLO)[0] == 200
    assert "failed" not in server.result.stderr


def test_a_failing_model_is_a_502_or_an_error_event_and_the_server_goes_on(bench):
    def words():
        yield "It is"
        assert heard.wait(20)
        yield DROP

    heard = threading.Event()
    with served(bench) as server:
        for status, stream in [(401, False), (400, True)]:
            bench.server.script = lambda body, status=status: Answer("No.", status=status)
            with pytest.raises(openai.InternalServerError, match=f"502.*HTTP {status}"):
                server.ask("Hello.", stream=stream)
        bench.server.script = lambda body: Answer("x", pieces=words())
        chunks = server.ask("Hello.", stream=True)
        assert [next(chunks).choices[0].delta.content for _ in range(2)] == ["", "It is"]
        heard.set()
        with pytest.raises(openai.APIError, match="connection broke"):
            next(chunks)
        bench.server.script = lambda body: "Aye."
        assert server.raw(HELLO)[0] == 200
    assert server.result.stderr.count("A request failed.") == 3


def test_a_reply_that_outlasts_the_server_ends_with_an_error(bench, monkeypatch):
    monkeypatch.setattr(chat, "GRACE_SECONDS", 0)
    bench.server.script = lambda body: Answer("x", pieces=endless())
    with served(bench) as server:
        chunks = server.ask("Hello.", stream=True)
    with pytest.raises(openai.APIError, match="stopping"):
        list(chunks)


def test_with_no_token_a_web_page_cannot_use_it(bench):
    with served(bench) as server:
        own = f"localhost:{server.port}"
        for headers, status in [
            ({"Host": own, "Origin": f"http://{own}"}, 200),
            ({"Host": "[::1]:80"}, 200),
            ({"Host": "127.0.0.1.example.com"}, 403),
            ({"Host": ""}, 403),
            ({"Origin": "https://example.com"}, 403),
            ({"Origin": "http://localhost:1"}, 403),
            ({"Origin": "null"}, 403),
        ]:
            assert server.raw(HELLO, **headers)[0] == status
            assert server.raw(path="/v1/models", **headers)[0] == status
    assert len(bench.server.requests) == 2


def test_a_token_is_asked_of_everyone_and_is_never_shown_or_passed_on(bench, monkeypatch):
    monkeypatch.setenv("OFFBOOK_SERVE_TOKEN", TOKEN)
    with served(bench, key=TOKEN) as server:
        assert server.ask("Hello.", extra_headers={"Host": "keeper.example.com"}).choices
        for given in ("", "Bearer ", f"Bearer {TOKEN[:-1]}", f"Basic {TOKEN}", "Bearer é"):
            assert server.raw(HELLO, Authorization=given)[0] == 401
        assert server.raw(path="/v1/models")[0] == 401
    assert TOKEN not in f"{server.result.output}{bench.server.calls}{bench.server.requests}"


def test_a_web_page_may_read_its_answers_only_with_a_token(bench):
    def preflight():
        headers = {"Origin": "https://example.com", "Access-Control-Request-Method": "POST"}
        with closing(server.send(method="OPTIONS", **headers)) as connection:
            response = connection.getresponse()
            allowed = (
                response.getheader(f"Access-Control-Allow-{n}") for n in ("Origin", "Headers")
            )
            return response.status, *allowed

    with served(bench) as server:
        assert preflight() == (403, None, None)
    with served(bench, "--token", TOKEN, key=TOKEN) as server:
        assert preflight() == (204, "*", "Authorization, *")
        with server.ask("Hello.", stream=True) as chunks:
            assert chunks.response.headers["Access-Control-Allow-Origin"] == "*"


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example.com"])
def test_any_host_but_loopback_needs_a_token(host):
    with pytest.raises(ConfigError, match="OFFBOOK_SERVE_TOKEN"):
        Access(host=host)
    assert TOKEN not in repr(Access(host=host, token=TOKEN))


def test_a_busy_port_is_named_before_the_model_is_opened(bench):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = bench.run("serve", bench.card, *bench.model, "--port", port, exit_code=4)
    assert f"Port {port} is in use" in result.stderr
    assert bench.server.calls == []


def test_an_approval_is_required_of_the_card_as_served_and_fixes_its_sampler(bench):
    def refusal(*flags):
        command = ("serve", bench.card, *bench.model, "--port", 0, "--require-approval", *flags)
        return bench.run(*command, exit_code=2).stderr

    bench.server.script = lambda body: "Well met, neighbour."
    assert "no approval" in refusal()
    bench.run("approve", bench.card, *bench.model, "--repeats", 1, "--override", "A trial run.")
    with served(bench, "--require-approval") as server:
        answer = server.ask("Hello.", temperature=1.5, top_p=0.1)
    sent = bench.server.requests[-1]
    assert (sent["temperature"], sent["top_p"]) == (0.8, 1)
    assert answer.ignored == ["temperature", "top_p"]
    assert "other weights" not in server.result.stderr
    bench.server.routes = llama_cpp_routes()
    with served(bench, "--require-approval", "--store", "unused") as server:
        pass
    assert "other weights" in server.result.stderr
    assert "stale" in refusal("--temperature", 1.5)
    bench.edit(bench.card, "green", "grey")
    assert "stale" in refusal()


@pytest.fixture
def keeper(bench):
    return write_cartridge(bench.folder / "keeper")


def test_a_cartridge_retrieves_as_render_does_and_shows_what(bench, keeper):
    asked = "What toll does a narrowboat pay?"
    with served(bench, character=keeper) as server:
        shown = server.ask(asked, ("system", "Be brief."), extra_body={"show_retrieved": True})
        assert server.ask(asked).model_extra == {}
    with served(bench, "--show-retrieved", character=keeper) as showing:
        first, *_ = showing.ask(asked, stream=True)

    prompt = offbook.render(keeper, turns(asked))
    assert bench.server.requests[1]["messages"] == [asdict(each) for each in prompt.messages]
    assert shown.retrieved == first.retrieved
    assert "Tolls" in [passage["name"] for passage in shown.retrieved]
    assert "four shillings" in showing.result.stderr
    assert "four shillings" not in server.result.stderr


def test_each_user_has_their_own_memories_and_nobody_has_none(bench, keeper):
    def recalls(name, **who):
        server.ask("What is my sister called?", **who)
        return name in prompt_text(bench.server.requests[-1])

    with served(bench, character=keeper) as server:
        list(server.ask("My sister is called Ines.", user="ana", stream=True))
        server.ask("My sister is called Wanda.")
        assert recalls("Ines", user="ana") and recalls("Ines", safety_identifier="ana")
        assert not (recalls("Ines", user="bo") or recalls("Ines") or recalls("Wanda"))
    with served(bench, "--default-user", "ana", character=keeper) as server:
        assert recalls("Ines") and not recalls("Ines", user="bo")


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGTERM")
def test_sigterm_lets_a_reply_finish_and_be_remembered(bench, keeper):
    def script(body):
        process.send_signal(signal.SIGTERM)
        return Answer("Noted.", delay=0.3)

    bench.server.script = script
    command = [sys.executable, "-m", "offbook", "serve", keeper, *bench.model, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/v1", process.stdout.readline().decode())[0]
            answer = Served(url).ask("My sister is called Ines.", user="ana")
            _, errors = process.communicate(timeout=60)
        finally:
            process.kill()

    assert (answer.choices[0].message.content, process.returncode) == ("Noted.", 0)
    assert b"Traceback" not in errors
    assert "Ines" in Memories(read_character(keeper), "ana").all()[0].content
