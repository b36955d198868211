"""What keeps a large run small and quick must change none of its results."""

import gc
import tracemalloc
from contextlib import closing
from dataclasses import replace

import pytest

from offbook.evidence.store import Store
from offbook.models import open_model
from offbook.models.pack import ModelPack
from offbook.models.seam import Message, Reply, Request
from offbook.run import open_run
from offbook.run.loading import load_measurement
from offbook.run.open_run import OpenRun
from offbook.run.results import CellKey
from tests.run.scripted_runs import BOTH, ScriptedModel, by_seed, job_for, probe, unwatched
from tests.support.scripted_server import ScriptedServer


class CountingModel(ScriptedModel):
    """Watches for cuts as a server does, and keeps nothing."""

    cuts_at = None

    def generate(self, requests):
        for index, request in enumerate(requests):
            text = by_seed(request) + " The bees are busy today." * 40
            yield index, Reply(text, "stop", prompt_tokens=len(request.messages))

    def remember(self, messages, prompt_tokens):
        pass

    def reconsider(self, messages, reply):
        return replace(reply, finish="prompt_cut") if reply.prompt_tokens == self.cuts_at else reply


def sampled(store, job, model):
    run = OpenRun(job, model, store)
    run.sample(dict.fromkeys(run.layout.cells, job.suite.repeats), unwatched)
    return run


def trials(store, run, **how):
    return [list(cell.trials) for cell in load_measurement(store, run.name, **how).cells]


def test_a_run_drawn_in_batches_equals_one_drawn_whole(tmp_path, monkeypatch):
    twins = probe(), probe("address@baseline"), probe("told", setup=("I keep wasps.",))
    job = job_for(*twins, repeats=9, job={"sequential": True})
    whole, batched = ScriptedModel(), ScriptedModel()
    with Store(tmp_path / "whole") as store:
        expected = trials(store, sampled(store, job, whole))
    monkeypatch.setattr(open_run, "_BATCH_TRIALS", 13)
    with Store(tmp_path / "batched") as store:
        assert trials(store, sampled(store, job, batched)) == expected

    assert max(map(len, batched.batches)) <= 13 < max(map(len, whole.batches))
    assert len(batched.requests) == len(set(batched.requests)) == len(whole.requests)


@pytest.mark.parametrize("keep", ["all", "failures", "none"])
def test_packed_trials_read_as_the_plain_ones_do(tmp_path, keep):
    def script(request):
        return by_seed(request) if request.seed % 5 else Reply("", "error", problem="ダウン")

    job = job_for(boundaries=BOTH, repeats=8, job={"keep": keep})
    with Store(tmp_path) as store:
        run = sampled(store, job, ScriptedModel(script))
        plain = load_measurement(store, run.name)
        packed = load_measurement(store, run.name, packed=True)

    assert {trial.grade.passed for c in plain.cells for trial in c.trials} == {True, False, None}
    for cell, twin in zip(plain.cells, packed.cells, strict=True):
        assert isinstance(cell.trials, tuple)
        assert replace(twin, trials=tuple(twin.trials)) == cell
        assert (twin.trials[-1], twin.trials[1:3]) == (cell.trials[-1], cell.trials[1:3])


def test_one_depth_can_be_loaded_alone(tmp_path):
    with Store(tmp_path) as store:
        run = sampled(store, job_for(repeats=4), ScriptedModel())
        assert trials(store, run, depth=6) == [[], trials(store, run)[1]]


@pytest.mark.parametrize("keep", ["all", "failures"])
def test_each_repeat_of_a_cut_prompt_is_withdrawn_with_its_own_reply(tmp_path, keep):
    model, deep = CountingModel(), CellKey("address", 6)
    with Store(tmp_path) as store:
        run = sampled(store, job_for(repeats=18, job={"keep": keep}), model)
        model.cuts_at = trials(store, run)[1][0].reply.prompt_tokens
        run.sample({deep: 18}, unwatched)
        shallow, withdrawn = trials(store, run)

    assert run.outcomes(deep) == [None] * 18
    assert all(trial.reply.finish == "stop" for trial in shallow)
    assert all(trial.reply.text.startswith(f"Reply {trial.seed},") for trial in withdrawn)


def test_a_finished_trial_leaves_little_in_memory(tmp_path):
    job, cell = job_for(probe(check={"matches": "neighbour"}), depths=(0,)), CellKey("address", 0)
    with Store(tmp_path) as store:
        run = OpenRun(job, CountingModel(), store)
        run.sample({cell: 50}, unwatched)
        load_measurement(store, run.name, packed=True)
        tracemalloc.start()
        try:
            run.sample({cell: 550}, unwatched)
            measurement = load_measurement(store, run.name, packed=True)
            gc.collect()
            held, _ = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()

    assert len(measurement.cells[0].trials) == 550
    assert held / 500 < 400  # Each reply alone is over 1,000 bytes.


def test_a_prompt_that_is_encoded_once_goes_with_each_of_its_seeds():
    one, other = (Message("user", 'Say "aye".'),), (Message("user", "Say né."),)
    requests = [Request(messages, seed) for messages in (one, other) for seed in (1, 2)]
    with ScriptedServer(lambda body: f"{body['messages'][0]['content']} {body['seed']}") as server:
        pack = ModelPack(model="openai:scripted", base_url=server.url)
        with closing(open_model(pack)) as model:
            replies = dict(model.generate(requests))

    assert [replies[index].text for index in range(4)] == [
        f"{request.messages[0].content} {request.seed}" for request in requests
    ]
