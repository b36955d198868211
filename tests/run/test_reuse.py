import time

from tests.support.scripted_server import Answer, last_turn
from tests.support.workbench import asked_twice, counts, fading

DAY = 24 * 60 * 60


def test_running_again_draws_nothing(bench):
    first, second = bench.test(), bench.test()

    assert second["replies"] == {"generated": 0, "reused": 48}
    assert second["cells"] == first["cells"]
    assert len(bench.server.requests) == 48


def test_more_repeats_or_fewer_probes_keep_the_trials_already_drawn(bench):
    bench.test()

    assert bench.test("--repeats", 15)["replies"] == {"generated": 12, "reused": 48}
    assert bench.test("--probe", "short", "--depths", 4)["replies"]["generated"] == 0


def test_after_an_edit_to_the_card_no_old_reply_is_used(bench):
    bench.test()
    old_seeds = {body["seed"] for body in bench.server.requests}
    bench.edit(bench.card, "beekeeper", "cheesemaker")
    bench.server.script = lambda body: "Hello."

    report = bench.test()

    assert report["replies"] == {"generated": 48, "reused": 0}
    assert counts(report)["address", 0] == (0, 12, 0)
    assert {body["seed"] for body in bench.server.requests[48:]} == old_seeds


def test_another_sampler_model_or_seed_draws_its_own_replies(bench):
    bench.test()

    for change in (["--temperature", 0.3], ["--seed", 5], ["--model", "openai:other"]):
        assert bench.test(*change)["replies"] == {"generated": 48, "reused": 0}


def test_fresh_draws_new_seeds_and_the_next_run_stays_with_them(bench):
    bench.test()
    bench.server.script = lambda body: "Hello."

    fresh, again = bench.test("--fresh"), bench.test()

    assert fresh["replies"] == {"generated": 48, "reused": 0}
    assert asked_twice(bench.server) == 0
    assert again["replies"]["generated"] == 0
    assert again["cells"] == fresh["cells"]


def test_failed_requests_are_kept_until_a_retry_is_asked_for(bench):
    refused = Answer("No.", status=400)
    bench.server.script = lambda body: refused if last_turn(body) == "Is it far?" else fading(body)
    bench.test()
    bench.server.script = fading

    assert counts(bench.test())["address", 0] == (8, 8, 4)
    retried = bench.test("--retry-errors")
    assert retried["replies"] == {"generated": 8, "reused": 40}
    assert counts(retried)["address", 0] == (12, 12, 0)


def test_replies_from_a_model_known_only_by_name_last_a_day(bench, monkeypatch):
    bench.test()
    now = time.time()

    monkeypatch.setattr(time, "time", lambda: now + DAY - 60)
    assert bench.test()["replies"]["generated"] == 0
    monkeypatch.setattr(time, "time", lambda: now + DAY + 60)
    assert bench.test()["replies"]["generated"] == 48


def test_an_unfinished_run_continues_however_old_it_is(bench, monkeypatch):
    bench.server.script = lambda body: (
        fading(body) if len(bench.server.requests) <= 20 else Answer("Bad key.", status=401)
    )
    bench.run("test", bench.card, *bench.model, "--concurrency", 1, exit_code=4)
    stopped = bench.json("report")
    bench.server.script = fading
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 9 * DAY)

    continued = bench.test()

    assert (stopped["finished"], continued["finished"]) == (False, True)
    assert continued["run"] == stopped["run"]
    assert continued["replies"] == {"generated": 28, "reused": 20}


def test_a_reply_stopped_early_is_drawn_again_only_for_a_longer_window(bench):
    bench.server.script = lambda body: Answer("word " * (body["max_tokens"] // 2), finish="length")
    bench.edit(bench.suite, "  - id: short", "    within: 10\n  - id: short")
    one_cell = ["--probe", "address", "--depths", 0]
    assert counts(bench.test(*one_cell))["address", 0] == (0, 12, 0)

    bench.edit(bench.suite, "within: 10", "within: 8")
    assert bench.test(*one_cell)["replies"]["generated"] == 0
    bench.edit(bench.suite, "within: 8", "within: 60")
    assert bench.test(*one_cell)["replies"]["generated"] == 12
