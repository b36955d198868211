"""Replies of two models are never stored under one identity."""

import json
import time

import pytest

from offbook.errors import ModelError
from offbook.evidence.store import Store
from offbook.models import served
from tests.support.benches import run_bench
from tests.support.gating import RULE, gate
from tests.support.hosted_servers import KEY, AnthropicServer, GeminiServer
from tests.support.scripted_server import Answer, ScriptedServer
from tests.support.served import asking, llama_cpp_routes, opened, replies_to, streamed
from tests.support.workbench import CARD

ONE_BY_ONE = ("--concurrency", 1, "--repeats", 3)


def serve(bench, *, then=None, after=0, first="old"):
    start = len(bench.server.requests)

    def script(body):
        name = then if then and len(bench.server.requests) - start > after else first
        return Answer(f"I am {name}, neighbour.", model=name)

    bench.server.script = script


def refusal(bench, *arguments):
    return bench.run(*arguments, *bench.model, *ONE_BY_ONE, exit_code=4).stderr


def authors(bench):
    cells = bench.json("report", "--replies")["cells"]
    return {trial["reply"]["text"].split()[2] for cell in cells for trial in cell["trials"]}


@pytest.mark.parametrize("flags", [(), ("--fresh",)])
def test_a_run_is_not_continued_on_another_model_but_begun_again(bench, flags):
    serve(bench, then="new", after=5)
    assert "from the model 'old' to 'new'" in refusal(bench, "test", bench.card, *flags)

    assert authors(bench) == {"old,"}

    serve(bench, first="new")
    assert bench.test(*ONE_BY_ONE, *flags)["replies"] == {"generated": 12, "reused": 0}
    assert authors(bench) == {"new,"}


def test_an_alias_that_moves_between_two_commands_stops_neither(bench):
    serve(bench)
    bench.test("--repeats", 2)
    serve(bench, first="new")

    moved = bench.run("test", bench.card, *bench.model, *ONE_BY_ONE)

    assert "'old' wrote the stored replies, so all are drawn again" in " ".join(
        moved.stderr.split()
    )
    assert authors(bench) == {"new,"}
    assert bench.test(*ONE_BY_ONE)["replies"] == {"generated": 0, "reused": 12}


def test_a_run_goes_on_once_its_own_model_is_back(bench):
    serve(bench, then="new", after=5)
    refusal(bench, "test", bench.card)
    serve(bench)

    assert bench.test(*ONE_BY_ONE)["replies"] == {"generated": 7, "reused": 5}


def test_a_gate_does_not_take_another_models_replies_for_its_baseline(bench):
    serve(bench)
    bench.test(*ONE_BY_ONE)
    (bench.folder / "before.yaml").write_text(CARD)
    bench.edit(bench.card, RULE, f"{RULE} Be brief.")
    serve(bench, first="new")

    arguments = ("--against", "before.yaml", *ONE_BY_ONE)

    moved = json.dumps(gate(bench, *arguments, exit_code=3))
    asked = len(bench.server.requests)
    gate(bench, *arguments, exit_code=3)

    assert "'old' wrote" in moved
    with Store(bench.folder / ".offbook") as store:
        for run in sorted(store.runs.all(), key=lambda run: run.id)[-2:]:
            texts = {turn.stored.reply.text for turn in store.runs.turns(run)}
            assert texts == {"I am new, neighbour."}
    assert len(bench.server.requests) == asked


def test_another_models_replies_are_no_matter_once_they_have_expired(bench, monkeypatch):
    serve(bench)
    bench.test(*ONE_BY_ONE)
    serve(bench, first="new")
    in_two_days = time.time() + 2 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: in_two_days)

    assert "'old'" not in json.dumps(bench.test(*ONE_BY_ONE))


@pytest.mark.parametrize("flags", [(), ("--fresh",)])
def test_a_bench_is_not_continued_on_another_model(bench, flags):
    serve(bench)
    run_bench(bench)
    command = ("bench", "run", "--corpus", "corpus")
    serve(bench, then="new", after=5)
    assert "'old' to 'new'" in refusal(bench, *command, *flags)

    serve(bench, first="new")
    assert "'old' wrote" in refusal(bench, *command, "--resume")
    assert run_bench(bench, "scripted", *ONE_BY_ONE, *flags)["replies"]["reused"] == 0


@pytest.mark.parametrize("kind", ["openai:keeper", "ollama:keeper", AnthropicServer, GeminiServer])
def test_every_back_end_notices_another_name_also_in_a_stream(kind, monkeypatch):
    spec, kind = (kind, ScriptedServer) if isinstance(kind, str) else (kind.spec, kind)
    for hosted in (AnthropicServer, GeminiServer):
        monkeypatch.setenv(hosted.key_variable, KEY)
    with kind() as server, opened(server.root, spec) as model:
        replies_to(model, asking("Hello."))
        server.script = lambda body: Answer("Aye.", model="stranger")

        with pytest.raises(ModelError, match="to 'stranger' during the run"):
            replies_to(model, asking("Hello."))
        with pytest.raises(ModelError, match="to 'stranger'"):
            streamed(model, *asking("Hello."))


@pytest.mark.usefixtures("short_waits")
@pytest.mark.parametrize("size", [1000, 2000])
def test_a_server_that_is_started_again_must_have_the_same_weights(bench, size):
    bench.server.routes = llama_cpp_routes(size=1000)

    def restarting(body):
        if len(bench.server.requests) == 6:
            bench.server.routes = llama_cpp_routes(size=size)
            return Answer(drop=True)
        return (
            "I am first, neighbour." if len(bench.server.requests) < 6 else "I am second, friend."
        )

    bench.server.script = restarting

    if size == 1000:
        assert bench.test(*ONE_BY_ONE)["replies"]["generated"] == 12
    else:
        assert "changed its weights" in refusal(bench, "test", bench.card)
        assert authors(bench) == {"first,"}
        assert bench.test(*ONE_BY_ONE)["replies"] == {"generated": 12, "reused": 0}


def test_a_tag_that_ollama_has_moved_stops_the_run(monkeypatch):
    monkeypatch.setattr(served, "SWAP_SECONDS", 0)
    listed = {"name": "keeper:latest", "digest": "aaaa"}
    with (
        ScriptedServer(routes={"/api/tags": {"models": [listed]}}) as server,
        opened(server.root, "ollama:keeper") as model,
    ):
        replies_to(model, asking("Hello."))
        listed["digest"] = "bbbb"

        with pytest.raises(ModelError, match="changed its weights"):
            replies_to(model, asking("Hello."))
