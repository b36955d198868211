"""Several servers behind one pack."""

import itertools
import threading
from collections import Counter
from contextlib import ExitStack, closing

import pytest

from offbook.errors import ConfigError, CostLimitError, ModelError
from offbook.logs.sending import require_private
from offbook.models import health, open_model
from offbook.models.pack import ModelPack, Prices, Sampler
from offbook.models.seam import Message
from offbook.models.spending import Purse
from offbook.models.streaming import streams_at_once
from tests.support.private import stored_bytes
from tests.support.scripted_server import Answer, ScriptedServer, last_turn
from tests.support.served import asking, llama_cpp_routes, opened, replies_to, streamed
from tests.support.workbench import counts, fading


def echo(body):
    return f"{last_turn(body)} {body['seed']}"


def echoes(requests):
    return [f"{request.messages[-1].content} {request.seed}" for request in requests]


def pack_at(*servers, model="openai:keeper", **settings):
    return ModelPack(model=model, **settings).served_at([server.url for server in servers])


def pooled(*servers, purse=None, **settings):
    return closing(open_model(pack_at(*servers, **settings), purse))


def flags(*servers):
    return ["--model", "openai:keeper", "--base-url", ",".join(each.url for each in servers)]


def after(*history, repeats=1):
    return asking("Well?", repeats=repeats, before=[Message("user", each) for each in history])


@pytest.fixture
def serve():
    with ExitStack() as running:
        yield lambda script=echo, routes=None: running.enter_context(
            ScriptedServer(script, llama_cpp_routes() if routes is None else routes)
        )


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(health, "PATIENCE", (0.05, 0.05))
    monkeypatch.setattr(health, "LONGEST_WAIT", 0.01)


def stop(server):
    server.__exit__()


def test_equal_servers_share_a_run_and_reuse_the_evidence_of_one(bench, serve):
    one, two = serve(fading), serve(fading)
    bench.model = flags(one, two)
    together = bench.test()
    assert one.requests and two.requests
    assert len(one.requests) + len(two.requests) == together["replies"]["generated"] == 48

    bench.model = flags(two)
    assert bench.test()["replies"]["generated"] == 0
    assert counts(bench.test("--store", "alone")) == counts(together)


def test_of_two_base_url_flags_the_last_wins(bench, serve):
    one, two = serve(), serve()
    bench.model = flags(one)
    bench.test("--base-url", two.url, "--repeats", 3, "--depths", 0)
    assert (one.calls, bool(two.requests)) == ([], True)


def test_a_pack_lists_its_servers_and_the_flag_replaces_them_all(bench, serve):
    one, two, three = serve(), serve(), serve()
    config = bench.folder / "offbook.toml"
    config.write_text(f'[models.ship]\nmodel = "openai:m"\nbase_url = ["{one.url}", "{two.url}"]')
    bench.model = ["--model", "ship"]

    bench.test("--base-url", three.url, "--repeats", 3, "--depths", 0)
    assert one.calls == two.calls == []
    bench.test()
    assert one.requests and two.requests

    config.write_text('[models.ship]\nmodel = "openai:m"\nbase_url = []')
    refusal = bench.run("test", bench.card, *bench.model, exit_code=2).stderr
    assert "[models.ship]: 'base_url' cannot be used. Write an address, or a list" in refusal


def test_servers_known_only_by_name_have_evidence_of_their_own(serve):
    one, two, three = (serve(routes={}) for _ in range(3))

    def identity(*servers):
        with pooled(*servers) as model:
            assert ("cannot confirm" in " ".join(model.info.notices)) == (len({*servers}) > 1)
            return model.info.identity

    with opened(one.url) as alone:
        assert identity(one) == identity(one, one) == alone.info.identity
    both = identity(one, two)
    assert both == identity(two, one)
    assert both not in (identity(one), identity(two), identity(one, three))
    stop(one)
    assert identity(one, two) == both


@pytest.mark.parametrize(
    ("routes", "difference"),
    [
        (llama_cpp_routes(context=2048), r"context size \(4096, and 2048\)"),
        (llama_cpp_routes(template="{% y %}"), "chat template"),
        (llama_cpp_routes(path="/models/other.gguf"), r"weights \(keeper.gguf, and other.gguf\)"),
        (llama_cpp_routes(path="/tuned/keeper.gguf"), "weights, their path"),
        (llama_cpp_routes(size=999), "size"),
        ({}, r"program \(llama.cpp, and not given\)"),
    ],
)
def test_unlike_servers_are_refused_before_any_reply(serve, routes, difference):
    one, two = serve(), serve(routes=routes)
    with pytest.raises(ConfigError, match=f"{one.url} and {two.url} differ in their {difference}"):
        pooled(one, two)
    assert one.requests == two.requests == []


def test_servers_that_answer_under_different_names_stop_the_run(serve):
    one, two = serve(routes={}), serve(lambda body: Answer("Aye.", model="other"), routes={})
    with pooled(one, two) as model, pytest.raises(ModelError, match="answer as different models"):
        replies_to(model, after("A", repeats=8) + after("B", repeats=8))


def test_a_history_stays_with_the_server_that_has_read_it(serve):
    in_step = threading.Barrier(2, timeout=20)

    def evenly(body):
        in_step.wait()
        return "Aye."

    servers = serve(evenly), serve(evenly)
    with pooled(*servers, concurrency=4) as model:
        replies_to(model, after("A", repeats=4) + after("B", repeats=4))
        replies_to(model, after("B", "deeper", repeats=4) + after("A", "deeper", repeats=4))

    read = [Counter(body["messages"][0]["content"] for body in each.requests) for each in servers]
    assert read == [{"A": 8}, {"B": 8}]


def test_a_faster_server_takes_more(serve):
    requests = after("A", repeats=20) + after("B", repeats=20)
    rest_done, answered = threading.Event(), itertools.count(1)

    def quick(body):
        if next(answered) == len(requests) - 2:
            rest_done.set()
        return echo(body)

    slow, fast = serve(lambda body: rest_done.wait(20) and echo(body)), serve(quick)
    with pooled(slow, fast, concurrency=2) as model:
        assert [reply.text for reply in replies_to(model, requests)] == echoes(requests)
    assert (len(slow.requests), len(fast.requests)) == (2, 38)


@pytest.mark.parametrize(
    "fault",
    [
        "dies",
        Answer("Out of memory.", status=500),
        Answer(body=b"<html>"),
        Answer("Who are you?", status=401),
        Answer("Aye.", model="another"),
        Answer("Late.", delay=30),
    ],
    ids=["dies", "500", "garbage", "401", "new model", "stalls"],
)
def test_a_server_that_fails_half_way_costs_no_request(serve, impatient, caplog, fault):
    answered, failed = itertools.count(), threading.Event()

    def failing(body):
        if (number := next(answered)) == 2 and getattr(fault, "delay", 0):
            model._servers[0].timeout_seconds = 0.1
        if number < 3:
            return echo(body)
        if fault == "dies":
            stop(bad)
        failed.set()
        return Answer(drop=True) if fault == "dies" else fault

    bad, good = serve(failing), serve(lambda body: failed.wait(20) and echo(body))
    requests = after("A", repeats=12) + after("B", repeats=12)
    with pooled(bad, good, concurrency=1) as model:
        assert [reply.text for reply in replies_to(model, requests)] == echoes(requests)
        asked = len(bad.requests)
        replies_to(model, requests[:6])
        [notice] = model.info.notices

    assert len(good.requests) == 24 - 3 + 6
    assert len(bad.requests) == asked
    assert "left out" in notice and bad.url in notice
    assert caplog.messages == [notice]


def test_a_prompt_that_fails_everywhere_drops_no_server(serve, impatient):
    def picky(body):
        return Answer("No.", status=500) if last_turn(body) == "Bad." else echo(body)

    with pooled(serve(picky), serve(picky)) as model:
        replies = replies_to(model, asking("Good.", "Bad.", repeats=2))
        assert [reply.finish for reply in replies] == ["stop", "stop", "error", "error"]
        assert model.info.notices == ()


def test_losing_every_server_stops_the_run(serve, impatient):
    one, two = serve(), serve()
    with pooled(one, two) as model:
        stop(one), stop(two)
        with pytest.raises(ModelError, match=r"Cannot reach|fails every request"):
            replies_to(model, asking("Well?", repeats=4))
    with pytest.raises(ModelError, match=f"(?s){one.url}.*{two.url}"):
        pooled(one, two)


def test_a_limit_on_cost_covers_all_of_them(serve):
    servers, purse, paid = (serve(), serve()), Purse(0.01), []
    priced = {"prices": Prices(input=0, output=100), "sampler": Sampler(max_tokens=10)}
    with pooled(*servers, purse=purse, **priced) as model, pytest.raises(CostLimitError):
        for _, reply in model.generate(after("A", repeats=40) + after("B", repeats=40)):
            paid.append(reply.reply_tokens * 100 / 1e6)

    assert all(server.requests for server in servers)
    assert len(paid) == sum(len(server.requests) for server in servers)
    assert purse.spent == pytest.approx(sum(paid))
    assert 0.009 <= purse.spent <= 0.01
    assert purse.holds == []


def test_a_chat_stays_on_its_server_and_moves_when_that_dies(serve, impatient):
    one, two = serve(), serve()
    [first], [second] = after("A"), after("A", "Well?", "More.")
    with pooled(one, two, concurrency=3) as model:
        assert streams_at_once(model, pack_at(one, two, concurrency=3)) == 6
        streamed(model, first), streamed(model, second)
        assert (len(one.requests), len(two.requests)) == (2, 0)
        stop(one)
        pieces, reply = streamed(model, second)
        assert ("".join(pieces), reply.finish) == ("Well? 1", "stop")
        assert one.url in model.info.notices[0]


def test_each_server_gets_its_own_login_and_evidence_gets_none(bench, serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "shared-key-1234")
    one, two, down = (
        serve(lambda body: "shared-key-1234"),
        serve(lambda body: "swordfish9"),
        serve(),
    )
    stop(down)
    bench.model = flags(one)
    for server in (two, down):
        bench.model[-1] += "," + server.url.replace("//", "//me:swordfish9@")

    said = bench.run("test", bench.card, *bench.model, "--json").output

    assert {call[2]["Authorization"] for call in one.calls} == {"Bearer shared-key-1234"}
    assert {call[2]["Authorization"][:5] for call in two.calls} == {"Basic"}
    assert down.url in said
    stored = stored_bytes()
    for secret in ("shared-key-1234", "swordfish9"):
        assert secret not in said and secret.encode() not in stored


def test_logs_need_every_server_to_be_on_this_machine(serve):
    near = pack_at(serve(), serve())
    require_private([near], allowed=False)
    with pytest.raises(ConfigError, match=r"is at far\.invalid"):
        require_private([near.served_at([near.base_url, "http://far.invalid"])], allowed=False)


def test_doctor_checks_each_and_then_that_they_agree(bench, serve):
    one, two, small = serve(), serve(), serve(routes=llama_cpp_routes(context=512))
    found = bench.json("doctor", *flags(one, two))
    assert [each["details"]["address"] for each in found["servers"]] == [one.url, two.url]

    assert "context size" in bench.run("doctor", *flags(one, small), exit_code=2).stderr
    stop(two)
    result = bench.run("doctor", *flags(one, two), exit_code=4)
    assert one.url in result.stdout and f"Cannot reach {two.url}" in result.stderr


def test_addresses_in_a_list_need_no_scheme(bench, serve):
    one, two = serve(), serve()
    addresses = [each.url.removeprefix("http://") for each in (one, two)]
    report = bench.json("doctor", "--model", "openai:keeper", "--base-url", ",".join(addresses))
    assert len(report["servers"]) == 2


def test_what_any_server_shows_of_its_reasoning_and_drafting_is_told(serve):
    answer = {
        "choices": [{"message": {"content": "Aye."}, "finish_reason": "stop"}],
        "usage": {"completion_tokens_details": {"reasoning_tokens": 9}},
        "timings": {"draft_n": 3},
    }
    with pooled(*(serve(lambda body: Answer(body=answer)) for _ in range(2))) as pool:
        assert (pool.has_reasoned, pool.has_drafted) == (False, False)
        replies_to(pool, asking("Well?"))
        assert (pool.has_reasoned, pool.has_drafted) == (True, True)
