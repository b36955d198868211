"""A full disk, output that cannot be written, and a damaged store."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from offbook import cli
from tests.support.cartridges import write_cartridge
from tests.support.workbench import counts

STORE = Path(".offbook/evidence.sqlite")


def offbook(*arguments, **streams):
    command = [sys.executable, "-m", "offbook", *map(str, arguments)]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(command, text=True, timeout=120, check=False, **streams)


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def test_a_disk_that_fills_at_any_step_of_an_approval(bench, at_each_step, approve):
    for folder, exit_code, errors in at_each_step("full", *approve):
        assert (exit_code, "disk is full" in errors, "Traceback" in errors) == (4, True, False)
        assert not list(folder.rglob("*.partial"))
        bench.run(*approve)
        assert (folder / ".offbook/.gitignore").read_text() == "*\n"


def test_a_closed_pipe_is_not_taken_for_a_failed_character(bench, closed_pipe):
    done = offbook("show", bench.card, stdout=closed_pipe)

    assert (done.returncode, done.stderr) == (4, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_run_outlasts_its_progress_and_is_kept_if_its_report_has_no_room(bench):
    with Path("/dev/full").open("w") as full:
        done = offbook("test", bench.card, *bench.model, stdout=full, stderr=full)

    assert done.returncode == 4
    assert bench.test()["replies"] == {"generated": 0, "reused": 48}


def test_an_index_is_not_begun_without_room_for_it(bench, monkeypatch):
    monkeypatch.setenv("OFFBOOK_CACHE", str(bench.folder / "cache"))
    search = ("search", write_cartridge(bench.folder / "orla"), "tolls")
    nearly_full = shutil.disk_usage(bench.folder)._replace(free=2_000_000)

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda path: nearly_full)
        assert "too full for the search index" in bench.run(*search, exit_code=4).stderr

    of_no_stated_size = nearly_full._replace(total=0, free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: of_no_stated_size)
    assert bench.json(*search)["hits"][0]["name"] == "Tolls"


@pytest.mark.parametrize("sample", [None, "evidence-1.sql"])
def test_a_read_only_store_is_reported_and_never_written_to(bench, monkeypatch, sample):
    if sample:
        STORE.parent.mkdir()
        with closing(sqlite3.connect(STORE)) as store:
            store.executescript((Path(__file__).parents[1] / "samples" / sample).read_text())
    else:
        bench.test("--repeats", 2)
    before, asked = STORE.read_bytes(), len(bench.server.requests)

    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # Root may write anywhere.
        reported = counts(bench.json("report"))
        for command in (("test", bench.card, *bench.model), ("prune", "--keep", "none")):
            assert "permissions" in bench.run(*command, exit_code=4).stderr

    assert (STORE.read_bytes(), len(bench.server.requests)) == (before, asked)
    assert reported == counts(bench.json("report")) != {}


def test_damage_to_any_page_of_the_store_is_harmless_or_named(bench):
    bench.test("--repeats", 2)
    whole = STORE.read_bytes()
    with closing(sqlite3.connect(STORE)) as store:
        ((size,),) = store.execute("PRAGMA page_size")
    pages = range(0, len(whole), size)
    damaged = [whole[:at] + bytes(size) + whole[at + size :] for at in pages]
    damaged += whole[: len(whole) // 2], whole[:50], whole.replace(b'"coverage"', bytes(10))
    codes = set()

    for content in damaged:
        STORE.write_bytes(content)
        result = CliRunner().invoke(cli.offbook, ["report", "--json"], catch_exceptions=False)
        codes.add(result.exit_code)
        if result.exit_code:
            assert "it is damaged" in result.stderr
            assert STORE.read_bytes() == content

    assert codes == {0, 4}
