"""`--max-cost`, against a scripted server that keeps its own bill."""

import threading
from contextlib import closing, contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.errors import ConfigError, CostLimitError
from offbook.models import open_model
from offbook.models.pack import ModelPack, Prices, Sampler
from offbook.models.seam import Reply, WatchesForCuts
from offbook.models.spending import Meter, Purse, dollars
from tests.support.hosted_servers import KEY, AnthropicServer
from tests.support.scripted_server import Answer, ScriptedServer, prompt_text
from tests.support.served import asking, replies_to
from tests.support.workbench import asked_twice

A_DOLLAR_A_TOKEN = Prices(input=1e6, output=1e6, cache_write=1e6)
CAP = 20
QUESTION = "Is the harbour far from here?"


class Bill:
    """Every reply runs to the cap."""

    def __init__(self, tokens=lambda text: len(text) // 4, **answer):
        self.tokens, self.answer, self.items = tokens, answer, []

    def __call__(self, body):
        usage = {"prompt_tokens": self.tokens(prompt_text(body))}
        usage["completion_tokens"] = body["max_tokens"]
        self.items.append(sum(usage.values()))
        return Answer(**{"text": "Aye.", "usage": usage, "delay": 0.003} | self.answer)


@contextmanager
def paying(purse, script, **changes):
    with ScriptedServer(script) as server:
        pack = {"prices": A_DOLLAR_A_TOKEN, "sampler": Sampler(max_tokens=CAP), "concurrency": 32}
        pack = ModelPack(model="openai:keeper", base_url=server.url, **pack | changes)
        with closing(open_model(pack, purse)) as model:
            yield server, model


def until_stopped(model, requests):
    given = []
    with pytest.raises(CostLimitError) as raised:
        given.extend(model.generate(requests))
    return given, str(raised.value)


@pytest.mark.parametrize(
    "tokens",
    [lambda text: len(text) // 4, len, lambda text: len(text) // 4 + 150],
    ids=["usual", "a token a byte", "hidden prompt"],
)
def test_many_requests_in_flight_stay_within_the_limit_and_none_is_lost(tokens):
    purse, bill = Purse(1500), Bill(tokens)
    with paying(purse, bill) as (server, model):
        given, message = until_stopped(model, asking(QUESTION, repeats=200))

    assert 1500 - 2 * max(bill.items) < sum(bill.items) <= 1500
    assert purse.spent == pytest.approx(sum(bill.items))
    assert len(given) == len(server.requests)
    assert server.most_at_once > 1
    assert f"spent ${sum(bill.items):,.2f}" in message
    assert "The same command continues" in message


def test_a_limit_that_is_not_reached_changes_nothing():
    everyone = threading.Barrier(8, timeout=20)

    def script(body):
        if body["seed"] > 1:
            everyone.wait()
        return "Aye."

    with paying(Purse(1e6), script) as (_, model):
        assert {reply.text for reply in replies_to(model, asking("A", repeats=9))} == {"Aye."}
        assert isinstance(model, WatchesForCuts)


def test_two_models_share_one_purse():
    purse, bill = Purse(500), Bill()
    with paying(purse, bill) as (_, candidate), paying(purse, bill) as (_, judge):
        replies_to(candidate, asking(QUESTION, repeats=10))
        until_stopped(judge, asking(QUESTION, repeats=10))

    assert 400 < sum(bill.items) <= 500


@pytest.mark.parametrize("answer", [{"usage": None}, {"drop": True}, {"body": b"<html>"}])
def test_unknown_usage_is_counted_at_full_length(answer, short_waits):
    purse, bill = Purse(200), Bill(**answer)
    with paying(purse, bill) as (_, model):
        _, message = until_stopped(model, asking(QUESTION, repeats=50))

    assert 0 < sum(bill.items) <= purse.spent <= 200
    assert "up to $" in message


def test_a_request_that_is_turned_away_costs_nothing(short_waits):
    purse, answers = Purse(100), [Answer(status=429), Answer(status=503)] * 2
    bill = Bill()
    with paying(purse, lambda body: answers.pop() if answers else bill(body)) as (_, model):
        replies_to(model, asking(QUESTION))

    assert (purse.spent, purse.estimated) == (sum(bill.items), False)


def test_a_reply_that_is_drawn_again_with_a_higher_cap_is_paid_for_twice():
    purse, bill = Purse(1000), Bill(finish="length")
    with paying(purse, bill, sampler=Sampler(max_tokens=200)) as (_, model):
        replies_to(model, asking(QUESTION, within=5))

    assert (len(bill.items), purse.spent) == (2, sum(bill.items))


def test_requests_abandoned_in_flight_are_not_free_and_hold_nothing():
    purse = Purse()
    with paying(purse, lambda body: Answer("Aye.", delay=30 * (body["seed"] > 1))) as (_, model):
        replies = model.generate(asking(QUESTION, repeats=4))
        next(replies)
        before = purse.spent
        replies.close()

    assert purse.spent > before + 3 * CAP
    assert not purse.holds


def test_a_limit_too_small_for_one_request_says_so():
    with paying(Purse(5), Bill()) as (server, model):
        _, message = until_stopped(model, asking(QUESTION))

    assert not server.requests
    assert "nothing was spent" in message


def test_a_free_server_runs_on_an_empty_purse():
    with paying(Purse(0), Bill(), prices=Prices(input=0, output=0)) as (_, model):
        assert len(replies_to(model, asking(QUESTION, repeats=5))) == 5


def test_a_pack_with_no_prices_is_refused_before_any_request():
    with ScriptedServer() as server, pytest.raises(ConfigError, match=r"\[models.own\]: prices ="):
        open_model(ModelPack(model="openai:keeper", name="own", base_url=server.url), Purse(1))

    assert not server.calls
    Purse(1).require_prices(ModelPack())


@given(
    limit=st.integers(0, 3000),
    steps=st.lists(st.tuples(st.text(max_size=60), st.floats(0, 1), st.booleans()), max_size=40),
    bytes_a_token=st.integers(1, 5),
)
def test_only_a_request_that_flies_alone_can_pass_the_limit(limit, steps, bytes_a_token):
    purse, flying = Purse(limit), []
    meter = Meter(ModelPack(prices=A_DOLLAR_A_TOKEN), purse)
    for text, length, lands in steps:
        (request,) = asking(text)
        if (hold := meter.reserve(request, CAP)) is not None:
            usage = len(text.encode()) // bytes_a_token + 4, int(length * CAP)
            flying.append((request, hold, Reply("", "stop", "", "", *usage)))
            owed = sum(reply.prompt_tokens + reply.reply_tokens for _, _, reply in flying)
            assert len(flying) == 1 or purse.spent + owed <= limit
        if lands and flying:
            request, hold, reply = flying.pop(0)
            meter.release(hold)
            meter.charge(request, CAP, reply)


def test_cache_writes_cost_a_quarter_more_unless_the_pack_says():
    assert dollars(Prices(input=4e6, output=0), 10, 0, 0, 10) == 50
    assert dollars(Prices(input=4e6, output=0, cache_write=8e6), 10, 0, 0, 10) == 80


def priced_pack(bench, model, url):
    (bench.folder / "offbook.toml").write_text(
        f'[models.paid]\nmodel = "{model}"\nbase_url = "{url}"\nconcurrency = 16\nmax_tokens = 20\n'
        "prices = { input = 100, output = 500, cached_input = 10, cache_write = 125 }"
    )
    return "test", bench.card, "--model", "paid", "--depths", 0


def test_the_same_command_finishes_the_run_and_pays_for_nothing_twice(bench):
    command = priced_pack(bench, "openai:keeper", bench.server.url)
    stopped = bench.run(*command, "--max-cost", 0.15, exit_code=3)
    paid_for = len(bench.server.requests)
    report = bench.json(*command, "--max-cost", 0.2)

    assert "--max-cost 0.15" in stopped.output
    assert 0 < paid_for == report["replies"]["reused"] < 24 == len(bench.server.requests)
    assert asked_twice(bench.server) == 0
    assert bench.json(*command, "--max-cost", 0.000001)["replies"]["generated"] == 0


def test_it_holds_through_an_sdk(bench, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    with AnthropicServer() as server:
        bench.run(*priced_pack(bench, server.spec, server.root), "--max-cost", 0.08, exit_code=3)

    bill = sum(each["input_tokens"] * 100 + each["output_tokens"] * 500 for each in server.usages)
    assert 0.04 < bill / 1e6 <= 0.08
