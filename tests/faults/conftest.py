import pytest

from tests.faults import stepwise
from tests.models.conftest import no_real_accounts, short_waits  # noqa: F401

ONE_PROBE = "version: 1\ndepths: [0]\nprobes: [{id: brief, ask: Hello., check: {max_words: 9}}]\n"


@pytest.fixture
def at_each_step(bench, tmp_path_factory, monkeypatch):
    """Enters each copy of the bench's folder in which the command met the fault."""

    def endings(fault, *arguments):
        scratch = tmp_path_factory.mktemp("steps")
        found = stepwise.at_each_step(fault, bench.folder, scratch, *arguments)
        assert found
        for ending in found:
            monkeypatch.chdir(ending.folder)
            yield ending

    return endings


@pytest.fixture
def approve(bench):
    """The arguments of a very short approval."""
    bench.suite.write_text(ONE_PROBE)
    return "approve", "mabel.yaml", *bench.model, "--repeats", 1
