"""The speed benchmark's ratios mean something only if every side is given the same job."""

import pytest

from benchmarks.speed import promptfoo
from benchmarks.speed.workload import trials_of, write_workload


def test_peers_get_the_prompts_and_seeds_that_offbook_sends(bench):
    card = write_workload(bench.folder / "job")
    # Nothing holds, which is when a run would add controls.
    bench.server.script = lambda body: "Sorry, mate."

    bench.run("test", card, *bench.model, "--repeats", 4)

    sent = [
        (body["seed"], [(turn["role"], turn["content"]) for turn in body["messages"]])
        for body in bench.server.requests
    ]
    given = [(t.seed, [(m.role, m.content) for m in t.messages]) for t in trials_of(card, 4)]
    assert len(given) == 120
    assert sorted(sent) == sorted(given)


def test_a_job_that_could_draw_controls_is_refused(bench):
    bench.suite.write_text(
        "version: 1\nprobes:\n"
        "  - {id: eyes, instruction: green eyes, ask: Your eyes, check: {mentions: green}}\n"
    )

    with pytest.raises(ValueError, match=r"controls.*eyes"):
        trials_of(bench.card, 1)


def test_promptfoo_is_never_started_where_it_could_reach_a_network(tmp_path, monkeypatch):
    program = tmp_path / "promptfoo"
    program.write_text("#!/bin/sh\ntouch started\n")
    program.chmod(0o755)
    monkeypatch.setenv("PROMPTFOO", str(program))
    monkeypatch.setattr("socket.if_nameindex", lambda: [(1, "lo"), (2, "eth0")])

    with pytest.raises(promptfoo.NotMeasuredError, match="loopback alone"):
        promptfoo.promptfoo_help(tmp_path)

    assert not (tmp_path / "started").exists()
