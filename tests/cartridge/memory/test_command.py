import re
from typing import get_args

import pytest

from offbook.cartridge.memory import Kind
from offbook.cli.memory import KINDS


@pytest.fixture
def memory(bench, cartridge):
    def run(command, *arguments, exit_code=0):
        arguments = ("memory", command, cartridge.path, *arguments)
        if "--json" in arguments:
            return bench.json(*arguments)
        return " ".join(bench.run(*arguments, exit_code=exit_code).output.split())

    return run


def test_memories_are_added_listed_and_forgotten(memory):
    leeds = memory("add", "I live in Leeds.", "--significance", "9", "--json")["memory"]
    york = memory("add", "I live in York.", "--json")["memory"]
    memory("add", "I have a cat.")
    memory("add", "I catch fish.")

    assert (leeds["psychometrics"]["significance"], york["replaces"]) == (9, [leeds["id"]])
    assert "Already remembered" in memory("add", "I have a cat")
    assert "I live in Leeds. (out of date)" in memory("list")
    assert memory("forget", york["id"], "--json")["forgotten"] == 2
    assert memory("forget", "--matching", "CAT", "--json")["forgotten"] == 1
    assert [m["content"] for m in memory("list", "--json")["memories"]] == ["I catch fish."]
    assert memory("forget", "--all") == "Forgot 1 memory of User."
    assert memory("list") == "Nothing is remembered of User."


def test_each_user_and_each_folder_has_its_own(memory):
    memory("add", "I keep bees.", "--user", "Sam")
    memory("add", "I row.", "--user", "Ana", "--memory", "elsewhere")

    assert "There are memories of Sam" in memory("list", "--user", "sam")
    assert memory("users", "--json")["users"] == ["Sam"]
    assert memory("users", "--memory", "elsewhere") == "Ana"


@pytest.mark.parametrize("command", ["list", "users", "forget --all"])
def test_a_mistyped_folder_is_not_taken_for_an_empty_one(memory, command):
    assert "no such folder" in memory(*command.split(), "--memory", "typo", exit_code=2)


def test_a_version_in_quotes_is_not_taken_for_a_later_one(memory, cartridge):
    memory("add", "I row.")
    [log] = cartridge.path.glob("memory/*.jsonl")
    log.write_text(log.read_text().replace('"version": 1', '"version": "1"'))

    assert "I row." in memory("list")


def test_a_memory_cannot_drive_the_terminal(memory):
    assert "\\x1b[2J" in memory("add", "I row\x1b[2J.")
    assert "\x1b" not in memory("list")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["forget"], "in one way"),
        (["forget", "abc", "--all"], "in one way"),
        (["forget", "abc"], "has the id 'abc'"),
        (["forget", "--matching", ""], "nothing was forgotten"),
        (["add", " "], "content is empty"),
        (["add", "a " * 1001], "2,?000"),
        (["add", "I row.", "--valence", "nan"], "valence"),
        (["list", "--user", " "], "name is empty"),
        (["list", "--memory", "mabel.yaml"], "is a file"),
    ],
)
def test_bad_usage_names_its_cause_and_changes_nothing(memory, arguments, cause):
    kept = memory("add", "I keep bees.", "--json")["memory"]

    assert re.search(cause, memory(*arguments, exit_code=2))
    assert memory("list", "--json")["memories"] == [kept]


def test_a_card_is_pointed_to_convert(bench):
    assert "offbook convert" in bench.run("memory", "list", bench.card, exit_code=2).output


def test_the_command_offers_every_kind():
    assert get_args(Kind) == KINDS
