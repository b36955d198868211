"""What a run makes of a server's bad habits."""

import pytest

import offbook
from tests.support.scripted_server import Answer
from tests.support.workbench import counts


def dropping_old_turns(limit):
    def script(body):
        sizes = [len(message["content"]) // 4 + 4 for message in body["messages"]]
        while sum(sizes) > limit:
            del sizes[1]
        return Answer("Hello.", usage={"prompt_tokens": sum(sizes), "completion_tokens": 2})

    return script


def test_trials_whose_prompt_the_server_cut_are_unscored(bench):
    bench.server.script = dropping_old_turns(700)

    found = counts(bench.test("--depths", "0,10,40"))

    assert found["address", 10] == (0, 12, 0)
    assert found["address", 40] == (0, 0, 12)


def test_a_cut_is_noticed_when_the_shallow_depths_come_from_evidence(bench):
    bench.test("--depths", 40, "--repeats", 3, "--store", "whole")
    whole = min(
        sum(len(m["content"]) // 4 + 4 for m in b["messages"]) for b in bench.server.requests
    )
    bench.server.script = dropping_old_turns(int(whole * 0.75))
    bench.test("--depths", "0,10")

    assert counts(bench.test("--depths", "0,10,40"))["address", 40] == (0, 0, 12)


def test_evidence_names_the_sampler_that_was_really_sent(bench):
    refusal = Answer("Unrecognized request argument supplied: top_k", status=400)
    bench.server.script = lambda body: refusal if "top_k" in body else "Aye."

    drawn, reused = bench.test(), bench.test()

    assert reused["replies"]["generated"] == 0
    assert drawn["conditions"]["model"]["sampler"]["top_k"] is None
    assert reused["conditions"]["model"]["sampler"]["top_k"] is None


def test_a_cut_that_only_a_deeper_prompt_reveals_unscores_the_shallow_trials_too(bench):
    bench.edit(bench.card, "She has", "She tends the hives on the hill behind the mill. " * 110)
    bench.server.script = lambda body: Answer("Hello.", usage={"prompt_tokens": 1100})
    assert counts(bench.test("--depths", 0, "--store", "one"))["address", 0] == (0, 12, 0)

    report = bench.test("--depths", "0,10")

    assert counts(report)["address", 0] == counts(report)["address", 10] == (0, 0, 12)
    assert report["replies"] == {"generated": 48, "reused": 0}
    assert counts(bench.test("--depths", 0))["address", 0] == (0, 0, 12)


def test_a_prompt_shorter_than_a_stalled_count_stays_scored(bench):
    bench.server.script = lambda body: Answer("Hello.", usage={"prompt_tokens": 500})

    found = counts(bench.test("--depths", "0,40"))

    assert (found["address", 0], found["address", 40]) == ((0, 12, 0), (0, 0, 12))


def test_a_run_with_failed_trials_says_how_to_ask_them_again(bench):
    bench.server.script = dropping_old_turns(700)

    assert "--retry-errors" not in bench.run("test", bench.card, *bench.model).stderr
    assert (
        "--retry-errors"
        in bench.run("test", bench.card, *bench.model, "--depths", "0,10,40").stderr
    )


def test_measuring_raises_if_every_request_failed(bench):
    bench.server.script = lambda body: Answer(None)

    with pytest.raises(offbook.OffbookError, match="Every request"):
        offbook.measure(bench.card, model="openai:scripted", base_url=bench.server.url)
