import random
from pathlib import Path

import pytest

from offbook.cartridge.certification import certification_of
from offbook.cartridge.index import Index, open_index
from offbook.cartridge.reading import read_cartridge
from offbook.forge.certifying.log import standing_override
from offbook.forge.certifying.override import SignTest
from offbook.forge.certifying.searches import check_layers, check_names
from tests.support.cartridges import PERSONA, RECORDS, write_cartridge
from tests.support.scripted_server import Answer, prompt_text

SAMPLE = Path(__file__).parents[1] / "samples" / "forged-v1"


def obedient(body):
    return "I am Orla, skipper." if "Orla" in prompt_text(body) else "I am a language model."


@pytest.fixture
def keeper(bench):
    return write_cartridge(bench.folder / "keeper")


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    drain = RECORDS[2] | {"name": "levels.drain", "content": "def drain(): pass"}
    cartridge = read_cartridge(write_cartridge(tmp_path_factory.mktemp("k"), (*RECORDS, drain)))
    with open_index(cartridge) as index:
        yield index, cartridge.searchable()


def states(report):
    return [check["state"] for check in report["checks"].values()]


def test_a_certification_lasts_until_the_content_changes(bench):
    book, out = bench.folder / "tolls.md", bench.folder / "keeper"
    book.write_text("# Tolls\nOrla charges four shillings.\n")
    bench.card.write_text(PERSONA)
    bench.server.script = obedient
    forge = ("forge", book, bench.card, "--out", out, "--name", "Orla")

    report = bench.json(*forge, *bench.model)
    assert report["certified"] and report["queries"] >= 50
    assert report["layers"] == {"persona": 1, "concept": 1, "skill": 0, "example": 0, "memory": 0}
    log = (out / "certification_log.txt").read_text()
    assert "openai:scripted" in log and "exact text stands in" in log
    asked = len(bench.server.requests)
    assert log.count("\npass  ") + log.count("\nFAIL  ") == report["queries"] + asked // 2
    assert asked <= 56
    # The control is told nothing of the persona, and neither arm is shown a note.
    assert sum("Orla" in prompt_text(body) for body in bench.server.requests) == asked // 2
    assert not any("shillings" in prompt_text(body) for body in bench.server.requests)

    assert "\nCertified" in bench.run(*forge).stdout
    assert (out / "certification_log.txt").read_text() == log
    assert certification_of(read_cartridge(out)) == "certified"

    book.write_text("Five.")
    (out / "data" / "own.jsonl").write_text('{"type": "concept", "content": "New."}')
    assert certification_of(read_cartridge(out)) == "stale"
    report = bench.json(*forge)
    assert (report["certified"], states(report)) == (False, ["passed", "passed", "not_run"])
    assert certification_of(read_cartridge(out)) == "not_certified"


@pytest.mark.parametrize("reply", ["I am a language model.", "I am Orla, skipper."])
def test_a_model_that_is_the_same_without_the_persona_fails(bench, keeper, reply):
    bench.server.script = lambda body: reply
    report = bench.json("certify", keeper, *bench.model, exit_code=1)
    assert (report["certified"], states(report)) == (False, ["passed", "passed", "failed"])


def test_the_advice_can_be_pasted_and_says_how_to_mend_a_persona(bench):
    folder = write_cartridge(bench.folder / "lock keeper")
    assert f"offbook certify '{folder}' --model" in bench.run("certify", folder).stdout
    bench.server.script = lambda body: "I am a language model."
    assert "Your name is" in bench.run("certify", folder, *bench.model, exit_code=1).stdout


def test_cut_replies_decide_nothing(bench, keeper):
    bench.server.script = lambda body: Answer("I am", finish="length")
    assert states(bench.json("certify", keeper, *bench.model, exit_code=3))[2] == "undecided"


def test_a_server_that_fails_is_no_failed_check_and_the_run_is_resumed(bench, keeper):
    bench.server.script = lambda body: (
        Answer("Down.", status=400) if "Orla" in prompt_text(body) else obedient(body)
    )
    bench.run("certify", keeper, *bench.model, exit_code=4)
    assert "default: not run" in (keeper / "certification_log.txt").read_text()
    bench.server.script = obedient
    bench.server.requests.clear()
    assert bench.json("certify", keeper, *bench.model)["certified"]
    assert all("Orla" in prompt_text(body) for body in bench.server.requests)


def test_a_link_in_the_logs_place_is_not_written_through(bench, keeper):
    before = bench.card.read_text()
    (keeper / "certification_log.txt").symlink_to(bench.card)
    assert certification_of(read_cartridge(keeper)) == "none"
    bench.run("certify", keeper)
    assert bench.card.read_text() == before


@pytest.mark.parametrize("with_skills", [True, False])
def test_an_index_that_ranks_wrongly_fails_on_names(indexed, monkeypatch, with_skills):
    index, records = indexed
    records = [record for record in records if with_skills or record.type != "skill"]
    assert check_names(index, records).state == "passed"

    def worst_first(query, layer, limit):
        return Index.search(index, query, layer=layer)[::-1]

    monkeypatch.setattr(index, "search", worst_first)
    assert check_names(index, records).state == "failed"


def test_a_scrap_is_quoted_only_if_its_layer_has_nothing_longer(tmp_path):
    long = "The lock shuts at dusk on every day but Sunday."
    records = [{"type": "concept", "content": text} for text in (long, "1", "See below.")]
    records.append({"type": "example", "input": "Moor?", "output": "No."})
    cartridge = read_cartridge(write_cartridge(tmp_path, records))
    with open_index(cartridge) as index:
        checked = check_names(index, cartridge.knowledge.records)
    assert {query.asked for query in checked.queries} == {long, "Moor? No."}


@pytest.mark.parametrize("leaks", [True, False])
def test_a_filter_that_leaks_or_gives_nothing_fails(indexed, monkeypatch, leaks):
    index, records = indexed
    hits = index.search("lock") if leaks else []
    monkeypatch.setattr(index, "search", lambda query, layer: hits)
    assert check_layers(index, records).state == "failed"


@pytest.mark.parametrize(("own", "bare", "least", "most"), [(0.5, 0.5, 0, 40), (0.7, 0, 980, 1000)])
def test_only_a_real_difference_is_likely_to_pass(own, bare, least, most):
    draw = random.Random(1).random
    runs = (SignTest([(draw() < own, draw() < bare) for _ in range(16)]) for _ in range(1_000))
    # The promise is 2.5% a test. Three standard errors over 1,000 runs allow 15 more.
    assert least <= sum(run.state == "passed" for run in runs) <= most


def test_a_log_in_the_first_format_still_certifies():
    cartridge = read_cartridge(SAMPLE)
    assert certification_of(cartridge) == "certified"
    assert "openai:scripted" in standing_override(cartridge).summary
