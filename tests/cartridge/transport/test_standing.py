"""What was certified and approved at home still is where it arrives."""

import shutil
from pathlib import Path

import pytest

from offbook.cartridge.certification import log_head
from offbook.cartridge.reading import read_cartridge
from tests.cartridge.transport.carrying import put
from tests.support.cartridges import RECORDS, write_cartridge

SUITE = """\
version: 1
depths: [0]
probes:
  - {id: short, ask: Hello., check: {max_words: 9}}
"""


def approve(bench, folder, *flags):
    bench.run("approve", folder, *bench.model, "--profile", "pr", *flags)


def states(bench, folder, exit_code=0):
    (card,) = bench.json("status", folder, exit_code=exit_code)["cards"]
    return [row["state"] for row in card["rows"]], card["certification"]


@pytest.mark.parametrize("suite", ["own/cartridge.suite.yaml", "own.suite.yaml"])
def test_approval_and_certification_outlast_a_push_a_pull_a_pack_and_a_move(bench, keeper, suite):
    own = write_cartridge(Path("own"), RECORDS[:2], borrow={"skill": "../keeper"})
    put(bench.folder, {suite: SUITE})
    put(own, {"certification_log.txt": log_head(read_cartridge(own), certified=True)})
    approve(bench, own)
    assert bench.json("push", own, "shelf")["warnings"] == []
    shutil.rmtree(keeper)
    shutil.rmtree(own)
    Path(suite).unlink(missing_ok=True)

    assert bench.json("pull", "shelf", "got")["certification"] == "certified"
    bench.run("pack", "got", "--out", "drive")
    for folder in (Path("got").rename("moved"), "drive"):
        assert states(bench, folder) == (["approved"], "certified")
    assert bench.json("gate", "moved", *bench.model, "--profile", "pr")["verdict"] == "pass"


def test_a_removed_record_that_an_approval_keeps_is_not_sent_unannounced(bench, keeper):
    put(keeper, {"cartridge.suite.yaml": SUITE})
    approve(bench, keeper)
    write_cartridge(keeper, RECORDS[1:])
    (warning,) = bench.json("push", keeper, "shelf")["warnings"]
    assert "cartridge.approvals/knowledge: 1." in warning


def test_a_file_that_an_approval_needs_does_not_stay_behind_unannounced(bench, keeper):
    put(bench.folder, {"strict.yaml": SUITE})
    approve(bench, keeper, "--suite", "strict.yaml")
    assert "'../strict.yaml', which stays behind" in bench.run("push", keeper, "shelf").output


def test_going_back_keeps_the_knowledge_that_ones_own_approval_needs(bench, keeper):
    put(keeper, {"cartridge.suite.yaml": SUITE})
    bench.run("push", keeper, "shelf:1")
    approve(bench, keeper)
    bench.run("push", keeper, "shelf:2")
    bench.run("pull", "shelf:2", "got")
    approve(bench, "got", "--app", "sillytavern")
    bench.run("pull", "shelf:1", "got")
    assert states(bench, "got")[0] == ["approved"]
