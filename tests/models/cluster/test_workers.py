"""A real Dask cluster on loopback, whose workers hold a scripted model."""

import signal
from collections import Counter, defaultdict
from contextlib import closing

import pytest

from offbook.errors import ConfigError, ModelError
from offbook.models import open_model
from offbook.models.cluster import ledger, scheduler
from offbook.models.pack import ModelPack
from offbook.models.seam import Message
from tests.support.dask_cluster import wait_until
from tests.support.served import asking, replies_to

WORKER = "offbook.models.cluster.worker"


def opened(cluster, model="scripted:keeper", **pack):
    return closing(open_model(ModelPack(model=model, cluster=cluster.address, **pack)))


def forget(cluster, workers=None):
    """As if they had been restarted at the same addresses."""

    def drop_seats():
        from offbook.models.cluster.worker import _seats

        while _seats:
            _seats.popitem()[1].leave()

    cluster.client.run(drop_seats, workers=workers)


def holds_nothing(on_workers):
    return on_workers("scripted_backend:closed") == on_workers("scripted_backend:opened")


def drawn_by(replies):
    return Counter(int(reply.text.split()[0]) for reply in replies)


def test_each_worker_opens_the_model_once_and_keeps_its_histories(cluster, on_workers):
    before, readers = on_workers("scripted_backend:opened"), defaultdict(set)

    with opened(cluster) as model:
        assert model.count_tokens("Four") == 4
        for depth in (1, 20):
            histories = [[Message("user", name * 400)] * depth for name in "DBCA"]
            asked = [r for turns in histories for r in asking("Well?", repeats=5, before=turns)]
            for request, reply in zip(asked, replies_to(model, asked), strict=True):
                assert reply.text.endswith(f" {request.seed}")
                readers[request.messages[0].content[0]] |= drawn_by([reply]).keys()

    assert readers["A"] == readers["B"] != readers["C"] == readers["D"]
    assert len(readers["A"]) == len(readers["C"]) == 1
    assert sum(on_workers("scripted_backend:opened")) == sum(before) + 2
    wait_until(lambda: holds_nothing(on_workers), seconds=30)


def test_a_killed_worker_costs_no_reply_and_a_late_one_helps(cluster, tmp_path, caplog):
    first = min(cluster.workers)
    killed, go = cluster.workers[first].pid, tmp_path / "go"
    requests = asking("Now.", repeats=5) + asking(f"Wait for {go}", repeats=35)

    with opened(cluster) as model, closing(model.generate(requests)) as replies:
        early = [next(replies) for _ in range(5)]
        cluster.kill(first)
        (late,) = cluster.add_workers(1)
        go.touch()
        rest = list(replies)
        helper = cluster.workers[late].pid
        wait_until(lambda: helper in drawn_by(replies_to(model, asking("More.", repeats=400))))

    assert sorted(index for index, _ in early + rest) == list(range(40))
    assert drawn_by(reply for _, reply in early) == {killed: 5}
    assert killed not in drawn_by(reply for _, reply in rest)
    assert f"The worker at {first} was lost" in caplog.text


def test_closing_the_replies_interrupts_the_workers(cluster, on_workers, tmp_path):
    before = sum(on_workers("scripted_backend:interrupted"))
    requests = asking("Now.") + asking(f"Wait for {tmp_path / 'never'}", repeats=9)

    with opened(cluster) as model:
        with closing(model.generate(requests)) as replies:
            next(replies)
        wait_until(lambda: sum(on_workers("scripted_backend:interrupted")) == before + 2)
        assert len(drawn_by(replies_to(model, asking("Again.", repeats=10)))) == 2


def test_a_worker_lets_go_of_a_silent_command_and_is_taken_on_again(cluster, alter, on_workers):
    with opened(cluster) as model:
        forget(cluster)

        assert len(replies_to(model, asking("Still there?", repeats=4))) == 4

    alter(None, WORKER, "SILENCE_SECONDS", 0.2)
    with opened(cluster):
        wait_until(lambda: holds_nothing(on_workers))


def test_work_that_keeps_losing_its_worker_ends_the_command(cluster, monkeypatch):
    monkeypatch.setattr(ledger, "MOST_LOSSES", 1)

    with opened(cluster) as model, pytest.raises(ModelError, match="lost while drawing the same"):
        forget(cluster)
        replies_to(model, asking("Well?", repeats=4))


def test_a_model_that_hangs_loses_its_work_to_the_other_worker(cluster, alter, caplog):
    first, second = sorted(cluster.workers)
    with opened(cluster):  # Its first opening may take longer than the timeout below.
        alter([first], "scripted_backend", "hangs", True)

    with opened(cluster, timeout_seconds=5) as model:
        replies = replies_to(model, asking("Well?", repeats=6))

    assert drawn_by(replies) == {cluster.workers[second].pid: 6}
    assert f"without the worker at {first}. It has stalled: it finished no reply" in caplog.text


def test_so_does_a_frozen_worker(cluster, monkeypatch, caplog):
    first, second = sorted(cluster.workers)

    with opened(cluster) as model:
        monkeypatch.setattr(scheduler, "SILENCE_SECONDS", 5)
        cluster.workers[first].send_signal(signal.SIGSTOP)
        try:
            replies = replies_to(model, asking("Well?", repeats=6))
        finally:
            cluster.workers[first].send_signal(signal.SIGCONT)

    assert drawn_by(replies) == {cluster.workers[second].pid: 6}
    assert f"without the worker at {first}. It has stalled: it gave no answer" in caplog.text


def test_a_failure_on_every_worker_is_the_commands_error(cluster):
    with opened(cluster) as model, pytest.raises(ModelError, match=r"(?s)No worker.*no room"):
        replies_to(model, asking("Fail.", repeats=4))


def test_workers_with_two_number_types_are_refused(cluster, alter):
    alter([min(cluster.workers)], "scripted_backend", "number_type", "bfloat16")

    with pytest.raises(ModelError, match=r"number type b?float\d\d against b?float\d\d"):
        opened(cluster)


def test_a_worker_that_comes_back_with_another_model_is_left_out(cluster, alter, caplog):
    first, second = sorted(cluster.workers)

    with opened(cluster) as model:
        alter([first], "scripted_backend", "number_type", "bfloat16")
        forget(cluster, [first])

        def is_left_out():
            replies = replies_to(model, asking("Well?", repeats=6))
            assert drawn_by(replies) == {cluster.workers[second].pid: 6}
            return "number type bfloat16 against float32" in caplog.text

        wait_until(is_left_out)


def test_a_worker_with_another_version_is_left_out(cluster, alter, caplog):
    first, second = sorted(cluster.workers)
    alter([first], WORKER, "__version__", "0.0.1")

    with opened(cluster) as model:
        replies = replies_to(model, asking("Well?", repeats=6))

    assert drawn_by(replies) == {cluster.workers[second].pid: 6}
    assert f"without the worker at {first}. It has Offbook 0.0.1" in caplog.text


def test_workers_that_lack_offbook_or_the_model_say_so(cluster, monkeypatch):
    with pytest.raises(ConfigError, match=r"(?s)No worker can run parrot:polly.*not a model"):
        opened(cluster, "parrot:polly")

    monkeypatch.setattr(scheduler, "_ANSWER", "not_installed.worker:answer")
    with pytest.raises(ModelError, match=r"It lacks Offbook.*pip install"):
        opened(cluster)
