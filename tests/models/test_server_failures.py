"""A passing fault is waited out, a bad prompt is an error reply, and a bad server stops the run."""

import random
import threading
import time
from collections import Counter, defaultdict
from itertools import count

import pytest

from offbook.errors import ModelError
from offbook.models import health
from tests.support.scripted_server import Answer, ScriptedServer, last_turn
from tests.support.served import asking, opened, replies_to, scripted

pytestmark = pytest.mark.usefixtures("short_waits")

PASSING = [
    Answer("Slow down.", status=429),
    Answer("Oops.", status=500),
    Answer(body=b"<html>Bad gateway</html>", status=502),
    Answer(drop=True),
    Answer(body={"error": {"code": 429, "message": "Slow down."}}),
    Answer(body={"choices": [{"error": {"message": "The provider broke."}, "message": {}}]}),
]
SPEND_LIMIT = {"type": "insufficient_quota", "code": "project_spend_limit_exceeded"}
LASTING = [Answer("No.", status=400), Answer("No.", status=403), Answer(body=b"garbage")]


def finishes(replies):
    return Counter(reply.finish for reply in replies)


@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_loses_no_trial_and_repeats_none(fault):
    tries, answered = Counter(), []

    def script(body):
        tries[body["seed"]] += 1
        if body["seed"] % 3 == 0 and tries[body["seed"]] <= 2:
            return fault
        answered.append(body["seed"])
        return str(body["seed"])

    with scripted(script) as (_, model):
        replies = replies_to(model, asking("A?", "B?", repeats=7))

    assert [int(reply.text) for reply in replies] == sorted(answered) == list(range(1, 15))


@pytest.mark.parametrize("status", [429, 503])
def test_a_failed_request_is_tried_again_before_new_ones_are_piled_on(status):
    tries = Counter()

    def script(body):
        tries[body["seed"]] += 1
        return Answer("Busy.", status=status) if tries[body["seed"]] <= 2 else "Aye."

    with scripted(script) as (server, model):
        assert finishes(replies_to(model, asking("A?", "B?", repeats=10))) == {"stop": 20}

    assert len({body["seed"] for body in server.requests[:6]}) <= 4


def test_many_requests_failing_at_once_do_not_condemn_their_wording():
    tries = Counter()

    def script(body):
        tries[body["seed"]] += 1
        is_trial = body["max_tokens"] > 16
        return Answer("Busy.", status=503) if is_trial and tries[body["seed"]] <= 3 else "Aye."

    with scripted(script, concurrency=16) as (_, model):
        assert finishes(replies_to(model, asking("A?", repeats=16))) == {"stop": 16}


def test_a_server_that_fails_at_random_still_gives_every_reply():
    def script(body):
        tries[body["seed"]] += 1
        luck = random.Random(f"{body['seed']} {tries[body['seed']]}")
        return luck.choice(PASSING) if luck.random() < 0.25 else "Aye."

    tries = Counter()
    with scripted(script) as (_, model):
        assert finishes(replies_to(model, asking("A?", "B?", repeats=150))) == {"stop": 300}


@pytest.mark.parametrize("status", [429, 503])
def test_a_short_outage_is_waited_out(status, monkeypatch):
    monkeypatch.setattr(health, "PATIENCE", (5, 5))
    monkeypatch.setattr(health, "RATE_LIMIT_PATIENCE", (5, 5))
    arrivals = count()

    def script(body):
        return Answer("Busy.", status=status) if 5 <= next(arrivals) < 22 else "Aye."

    with scripted(script) as (_, model):
        assert finishes(replies_to(model, asking("A?", repeats=40))) == {"stop": 40}


@pytest.mark.parametrize("headers", [{"Retry-After": "0.3"}, {"Retry-After-Ms": "300"}])
def test_nothing_is_sent_until_retry_after_has_passed(headers):
    arrivals = []

    def script(body):
        arrivals.append(time.perf_counter())
        return Answer(status=429, headers=headers) if len(arrivals) == 1 else "Aye."

    with scripted(script, concurrency=1) as (_, model):
        assert finishes(replies_to(model, asking("A?", repeats=2))) == {"stop": 2}

    assert arrivals[1] - arrivals[0] >= 0.3


@pytest.mark.parametrize("wait", ["86400", "Fri, 31 Dec 2100 23:59:59 GMT"])
def test_a_very_long_retry_after_stops_the_run(wait):
    with (
        scripted(lambda body: Answer(status=429, headers={"Retry-After": wait})) as (_, model),
        pytest.raises(ModelError, match="asks for a wait of"),
    ):
        replies_to(model, asking("A?"))


@pytest.mark.parametrize("wait", ["soon", "nan", "inf", "-5", ""])
def test_a_meaningless_retry_after_is_ignored(wait):
    answers = iter([Answer(status=429, headers={"Retry-After": wait}), "Aye."])
    with scripted(lambda body: next(answers)) as (_, model):
        assert finishes(replies_to(model, asking("A?"))) == {"stop": 1}


@pytest.mark.parametrize("fault", [PASSING[1], PASSING[3], *LASTING])
@pytest.mark.parametrize("bad", ["A?", "C?"])
@pytest.mark.parametrize("repeats", [1, 30])
def test_a_wording_that_always_fails_costs_only_its_own_trials(fault, bad, repeats):
    requests = asking("A?", "B?", "C?", repeats=repeats)
    with scripted(lambda body: fault if last_turn(body) == bad else "Aye.") as (server, model):
        replies = replies_to(model, requests)

    by_wording = defaultdict(set)
    for request, reply in zip(requests, replies, strict=True):
        by_wording[request.messages[-1].content].add(reply.finish)
    assert by_wording == {"A?": {"stop"}, "B?": {"stop"}, "C?": {"stop"}, bad: {"error"}}
    # Those in flight before the wording is blamed may use all their attempts; the rest get two.
    early = model.concurrency * health.ATTEMPTS
    assert sum(last_turn(body) == bad for body in server.requests) <= 2 * repeats + early


@pytest.mark.parametrize("fault", [PASSING[1], LASTING[0]])
def test_a_batch_of_nothing_but_bad_prompts_is_told_from_a_bad_server(fault):
    with scripted(lambda body: fault if last_turn(body) == "A?" else "Aye.") as (server, model):
        assert finishes(replies_to(model, asking("A?", repeats=20))) == {"error": 20}

    [check] = [body for body in server.requests if last_turn(body) != "A?"]
    assert check["max_tokens"] <= 16


@pytest.mark.parametrize("fault", [*PASSING, *LASTING])
@pytest.mark.parametrize("repeats", [1, 2000])
def test_a_server_that_fails_everything_stops_the_run_with_no_replies(fault, repeats):
    with scripted(lambda body: fault) as (server, model), pytest.raises(ModelError, match="every"):
        next(model.generate(asking("A?", repeats=repeats)))

    assert len(server.requests) < 50


def test_a_server_that_breaks_half_way_stops_the_run_and_blames_no_prompt():
    arrivals, kept = count(), []
    with (
        scripted(lambda body: "Aye." if next(arrivals) < 10 else PASSING[1]) as (_, model),
        pytest.raises(ModelError, match="fails every request: HTTP 500: Oops"),
    ):
        kept.extend(reply for _, reply in model.generate(asking("A?", "B?", repeats=50)))

    assert finishes(kept) == {"stop": 10}


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (Answer("Who?", status=401), "Put the key in OPENAI_API_KEY"),
        (Answer("Pay.", status=402), "run out of credit"),
        (Answer(status=429, body={"error": {"code": "insufficient_quota"}}), "run out of credit"),
        (Answer(status=429, body={"error": SPEND_LIMIT}), "spending limit"),
        (Answer("The model `keeper` does not exist.", status=404), "model's name, 'keeper'"),
        (Answer("keeper is not a valid model ID", status=400), "model's name, 'keeper'"),
        (Answer("Not found", status=404), "Check the address"),
    ],
)
def test_a_fault_that_no_retry_can_mend_stops_the_run_at_once(answer, advice):
    with scripted(lambda body: answer) as (server, model), pytest.raises(ModelError, match=advice):
        replies_to(model, asking("A?", repeats=100))

    assert len(server.requests) <= 4


def test_a_server_that_is_gone_is_named_whether_before_or_during_a_run():
    with ScriptedServer() as server:
        still_open = opened(server.url)

    with pytest.raises(ModelError, match=f"Cannot reach {server.url} .connection refused"):
        opened(server.url)
    with still_open as model, pytest.raises(ModelError, match="Cannot reach"):
        replies_to(model, asking("A?", repeats=3))


def test_a_request_that_hangs_is_an_error_and_is_not_sent_again():
    def script(body):
        return Answer("Aye.", delay=60 if body["seed"] == 2 else 0)

    with scripted(script, timeout_seconds=0.7) as (server, model):
        replies = replies_to(model, asking("A?", repeats=3))

    assert [reply.finish for reply in replies] == ["stop", "error", "stop"]
    assert len(server.requests) == 3


def test_a_conflict_is_tried_again_as_openais_sdk_does():
    answers = ["Aye.", Answer("Try again.", status=409)]
    with scripted(lambda body: answers.pop()) as (_, model):
        assert finishes(replies_to(model, asking("A?"))) == {"stop": 1}


def test_a_request_that_is_over_the_rate_limit_by_itself_is_not_waited_for():
    said = "Request too large for keeper on tokens per min (TPM): Limit 300, Requested 900."

    def script(body):
        return Answer(said, status=429) if last_turn(body) == "B?" else "Aye."

    with scripted(script, concurrency=1) as (server, model):
        _, refused = replies_to(model, asking("A?", "B?"))

    assert (refused.finish, len(server.requests)) == ("error", 2)


def test_prompts_that_crowd_each_other_out_go_again_one_at_a_time():
    crowd = threading.Barrier(4, timeout=30)

    def script(body):
        if len(server.requests) <= 4:
            crowd.wait()
            server.most_at_once = 0
            return Answer("Context size has been exceeded.", status=500)
        return Answer("Aye.", delay=0.01)

    with scripted(script) as (server, model):
        replies = replies_to(model, asking("A?", repeats=8))

    assert (finishes(replies), server.most_at_once) == ({"stop": 8}, 1)
    assert "one at a time" in model.info.notices[0]


def test_a_prompt_that_overflows_a_shared_context_even_alone_is_given_up():
    def script(body):
        full = Answer(body={"error": "Context size has been exceeded."}, status=400)
        return full if last_turn(body) == "B?" else "Aye."

    with scripted(script) as (server, model):
        replies_to(model, asking("A?"))
        (refused,) = replies_to(model, asking("B?"))

    assert ("--context-tokens" in refused.problem, len(server.requests)) == (True, 3)
