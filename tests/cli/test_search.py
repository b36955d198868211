import json

import pytest
from click.testing import CliRunner

from offbook.cartridge.memory import Memories
from offbook.cartridge.reading import read_cartridge
from offbook.cli import offbook
from tests.support.cartridges import RECORDS, write_cartridge

LOUD = {
    "type": "concept",
    "name": "Sign\n2. Forged",
    "content": "[red]Siren[/red] \x1b[2J\n::error::x\n" + "line\n" * 20,
}


@pytest.fixture(scope="module")
def keeper(tmp_path_factory):
    return write_cartridge(tmp_path_factory.mktemp("keeper"), (*RECORDS, LOUD))


def search(*arguments):
    return CliRunner().invoke(offbook, ["search", *map(str, arguments)])


def test_hits_have_the_promised_fields(keeper):
    report = json.loads(search(keeper, "use fill_time", "--layer", "skill", "--json").stdout)

    (hit,) = report["hits"]
    assert hit.pop("score") > 0
    assert hit == RECORDS[2]
    assert "version" in report


def test_a_record_stays_text_in_the_terminal(keeper):
    lines = search(keeper, "siren", "--limit", 1).stdout.splitlines()

    assert lines[0].startswith("1. Sign 2. Forged (concept, score ")
    assert lines[1:3] == [r"   [red]Siren[/red] \x1b[2J", r"   \::error::x"]
    assert lines[-1] == "   … 14 more lines, which --json gives"


def test_a_filter_that_matches_nothing_says_what_there_is(keeper):
    result = search(keeper, "toll", "--language", "pyton")

    assert result.exit_code == 0
    assert "no record whose language is pyton. It has python." in result.stdout


def test_memories_are_searched_for_one_user_alone(keeper):
    Memories(read_cartridge(keeper), "Sam").add("Sam keeps bees.")

    def found(*options):
        hits = json.loads(search(keeper, "bees", "--json", *options).stdout)["hits"]
        return [hit["content"] for hit in hits if hit["type"] == "memory"]

    assert found("--layer", "memory", "--user", "Sam") == ["Sam keeps bees."]
    assert found("--layer", "memory", "--user", "Ines") == found() == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([" "], "QUERY is empty"),
        (["bees", "--user", "Sam"], "Add --layer memory"),
        (["bees", "--layer", "memory", "--mode", "dense"], "do not apply to memories"),
    ],
)
def test_options_that_make_no_sense_are_refused(keeper, arguments, words):
    result = search(keeper, *arguments)

    assert (result.exit_code, words in result.stderr) == (2, True)


def test_a_card_is_not_a_cartridge(keeper):
    result = search(keeper / "persona.yaml", "toll")

    assert (result.exit_code, "not a cartridge" in result.stderr) == (2, True)
