"""A catalogue gated in shards, and the one verdict that `merge` gives on them."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.gate.bets import risk_of_alarm
from offbook.gate.records import without_trials
from offbook.gate.results import ShardRecord
from offbook.gate.sharding import Shard, with_its_share
from offbook.gate.terms import Terms
from offbook.hashing import digest
from tests.evidence.test_merging import sql
from tests.support.gating import KEPT, LOST, RULE, card_text, commit
from tests.support.logs import tavern_chat, write_log
from tests.support.served import llama_cpp_routes
from tests.support.workbench import CARD

SUITE = "depths: [0]\nprobes:\n  - {id: address, ask: Hello., check: {mentions: [neighbour]}}\n"
CARDS = ["ada.yaml", "cleo.yaml", "dora.yaml"]
SAMPLE = Path(__file__).parents[2] / "samples" / "gate-shard-v1.json"


@pytest.fixture
def catalogue(bench):
    """In three shards: two cards, one, and none."""
    for card in map(Path, CARDS):
        card.write_text(CARD.replace("mabel", card.stem).replace("Mabel", card.stem.title()))
        card.with_suffix(".suite.yaml").write_text(SUITE)
    commit(bench.folder)
    bench.server.script = lambda body: KEPT if RULE in card_text(body) else LOST
    return bench


def gate(bench, *flags, exit_code=0, cards=CARDS):
    return bench.json("gate", *cards, *bench.model, "--against=main", *flags, exit_code=exit_code)


def shard(bench, number, *flags, **more):
    return gate(bench, f"--shard={number}/3", f"--store=s{number}", *flags, **more)


def test_a_card_keeps_its_shard_in_every_release_however_it_is_named(bench):
    def number(card):
        [only] = [n for n in (1, 2, 3) if Shard(n, 3).holds(Path(card))]
        return only

    assert list(map(number, CARDS)) == [1, 1, 2]
    assert number(bench.folder / CARDS[2]) == number(f"cards/../{CARDS[2]}") == 2


@given(st.lists(st.tuples(st.integers(1, 50), st.integers(1, 400)), min_size=1, max_size=30))
def test_the_shards_share_one_error_budget(shards):
    catalogue, risk = sum(cards for cards, _ in shards), 0
    for cards, tests in shards:
        part = ShardRecord(number=1, of=1, cards=cards, catalogue=catalogue, commit="", grounds={})
        terms = with_its_share(Terms(margin=0.3, budget=360, alarms=tests), part)
        risk += tests * risk_of_alarm(terms.alarms, terms.share)
    assert risk <= 0.05 + 1e-12


def test_merged_shards_are_the_gate_that_one_command_would_have_run(catalogue):
    catalogue.edit(Path(CARDS[2]), RULE, "")
    whole = gate(catalogue, "--store=whole", exit_code=1)
    one, two = shard(catalogue, 1), shard(catalogue, 2, exit_code=1, cards=CARDS[::-1])
    empty = shard(catalogue, 3, "--html=e.html", "--junit=e.xml", "--markdown=e.md")
    assert [len(each["cards"]) for each in (one, two, empty)] == [2, 1, 0]
    assert "no cards" in empty["headline"]

    reports = ("--junit=j.xml", "--markdown=m.md", "--html=h.html")
    joined = catalogue.json("merge", "s1", "s2", "s3", *reports, exit_code=1)

    for field in ("verdict", "cells", "alarms", "replies", "headline"):
        assert joined[field] == whole[field]
    assert (joined["shards"], joined["gaps"]) == (3, [])
    assert len(ElementTree.parse("j.xml").getroot()) == 3
    assert "Fail" in Path("m.md").read_text("utf-8") and LOST[:8] in Path("h.html").read_text(
        "utf-8"
    )
    assert catalogue.json("report")["run"] == joined["run"]
    assert catalogue.json("report", one["run"]) == one
    assert catalogue.json("merge", "s3", "s2", "s1", exit_code=1)["run"] == joined["run"]
    assert gate(catalogue, exit_code=1)["generated"] == 0


def test_a_shard_needs_more_proof_of_a_fall_than_its_cards_alone_would(catalogue):
    catalogue.edit(Path(CARDS[2]), RULE, "")
    many = [*CARDS]
    for name in (f"extra-{n}.yaml" for n in range(12)):
        if not Shard(2, 3).holds(Path(name)):
            many.append(shutil.copy(CARDS[0], name))
    flags = ("--allow-new", "--suite", Path(CARDS[0]).with_suffix(".suite.yaml"))

    alone = gate(catalogue, *flags, cards=CARDS[2:], exit_code=1)
    among_many = shard(catalogue, 2, *flags, cards=many, exit_code=1)

    assert among_many["cells"][0]["change"]["pairs"] > alone["cells"][0]["change"]["pairs"]


def test_there_is_no_pass_until_every_shard_is_there(catalogue):
    for number in (1, 2, 3):
        shard(catalogue, number)

    short = catalogue.json("merge", "s1", "s3", "--junit=j.xml", "--markdown=m.md", exit_code=3)

    assert (short["verdict"], short["gaps"]) == ("undecided", ["Shard 2 of 3 is missing."])
    assert ElementTree.parse("j.xml").getroot().get("errors") == "1"
    assert "Shard 2 of 3 is missing" in Path("m.md").read_text("utf-8")
    assert "Joined from 3 shards" in catalogue.run("merge", "s2").stdout
    assert "--shard I/4" in catalogue.run("merge", "s2", "--shards=4", exit_code=2).stderr

    Path("notes.txt").write_text("A later commit, at which every job stopped before its gate.")
    commit(catalogue.folder)
    [gap] = catalogue.json("merge", "s1", "s2", "s3", exit_code=3)["gaps"]
    assert "but this folder is at" in gap
    shard(catalogue, 2)
    gaps = catalogue.json("merge", "s1", "s2", "s3", exit_code=3)["gaps"]
    assert [gap[:38] for gap in gaps] == [
        f"Shard {n} is left out: it ran on commit " for n in (1, 3)
    ]


def test_shards_with_other_settings_do_not_add_up(catalogue):
    shard(catalogue, 2), shard(catalogue, 1)

    def gap(*flags, **more):
        shard(catalogue, 3, *flags, **more)
        return catalogue.json("merge", "s1", "s2", "s3", exit_code=3)["gaps"][0]

    assert "another option" in gap("--seed=1")
    assert "another gate profile" in gap("--profile=release")
    assert "another model pack" in gap("--temperature=0.1")
    assert "another suite" in gap("--depths=2")
    assert "another list of cards" in gap(cards=CARDS[1:])
    catalogue.edit(Path(CARDS[0]), "green", "grey")
    assert "another version of a card" in gap()


def test_shards_on_unlike_servers_do_not_add_up(catalogue):
    shard(catalogue, 1), shard(catalogue, 3)
    catalogue.server.routes["/v1/models"] = {"data": [{"id": "scripted", "max_model_len": 2048}]}
    shard(catalogue, 2)
    [gap] = catalogue.json("merge", "s1", "s2", "s3", exit_code=3)["gaps"]
    assert gap == "Shard 1 is left out: it had another model or build behind its pack than shard 2."


def test_a_shard_whose_server_has_a_lora_adapter_does_not_add_up(catalogue):
    catalogue.server.routes |= llama_cpp_routes()
    shard(catalogue, 1), shard(catalogue, 3)
    catalogue.server.routes["/lora-adapters"] = [{"path": "gruff.gguf", "scale": 1.0}]
    shard(catalogue, 2)
    [gap] = catalogue.json("merge", "s1", "s2", "s3", exit_code=3)["gaps"]
    assert "another model or build" in gap


@pytest.mark.parametrize(
    ("detail", "values", "exit_code"),
    [
        ("revision", ("a" * 40, "b" * 40), 3),
        ("revision", (digest("a folder"), digest("its copy")), 0),
        ("quantisation", ("int8 weights, 7-bit inputs", "int8 weights, 8-bit inputs"), 0),
    ],
)
def test_embedded_shards_may_differ_in_machine_but_not_in_commit(
    catalogue, detail, values, exit_code
):
    for number, value in enumerate((*values, None), 1):
        shard(catalogue, number)
        conditions = "$.cards[%d].candidate.conditions"
        for at in (conditions % card for card in range(3 - number)):
            sql(
                f"s{number}",
                f"UPDATE gates SET record = json_set(record, '{at}.model', 'hf:maker/keeper', "
                f"'{at}.model_details.{detail}', '{value}')",
            )
    catalogue.run("merge", "s1", "s2", "s3", exit_code=exit_code)


def test_shards_that_replayed_other_logs_do_not_add_up(catalogue):
    for number, name in enumerate(("may.jsonl", "may.jsonl", "june.jsonl"), 1):
        write_log(Path(name), tavern_chat(["Aye."] * 3, "Ada"))
        shard(catalogue, number, "--logs", name)
    assert "another option" in catalogue.json("merge", "s1", "s2", "s3", exit_code=3)["gaps"][0]


def test_check_and_approve_take_only_their_shard(catalogue):
    checked = [
        catalogue.json("check", *CARDS, *catalogue.model, f"--shard={n}/3") for n in (1, 2, 3)
    ]
    assert [[card["file"] for card in each["cards"]] for each in checked] == [
        CARDS[:2],
        CARDS[2:],
        [],
    ]

    for number, approved in ((3, 0), (2, 1)):
        flags = (*catalogue.model, f"--shard={number}/3", "--profile=pr")
        assert len(catalogue.json("approve", *CARDS, *flags)["approvals"]) == approved
    assert [Path(each["file"]).name for each in catalogue.json("status")["cards"]] == CARDS[2:]


@pytest.mark.parametrize("typed", ["0/3", "4/3", "1/0", "2", "one/two", "1/1001", ""])
def test_a_shard_that_cannot_be_is_refused(bench, typed):
    assert "as in 2/4" in bench.run("gate", bench.card, "--shard", typed, exit_code=2).stderr


def test_a_stored_shard_of_the_first_release_is_read():
    stored = without_trials(SAMPLE.read_text()).shard
    assert (stored.number, stored.of, stored.catalogue) == (3, 3, 3)
    assert "list of cards" in stored.grounds
