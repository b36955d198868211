"""Each stated limit gives a quick refusal, under a cap on memory and time."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from offbook import limits
from tests.readers.bombs import BOMBS
from tests.readers.limit_cases import CASES, TESTED_ELSEWHERE

ROOT = Path(__file__).parents[2]
LIMITS = [name for name in vars(limits) if name.isupper() and name != "MIB"]


@pytest.fixture(scope="module")
def outcome_of():
    if sys.platform != "linux":
        pytest.skip("only Linux holds a process to its cap on memory")
    command, pipe = [sys.executable, "-m", "tests.readers.capped"], subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True) as runner:

        def ask(name):
            print(name, file=runner.stdin, flush=True)
            outcome = json.loads(runner.stdout.readline())
            assert "crash" not in outcome, outcome["crash"]
            return outcome

        yield ask


def names(text, limit, value):
    spelt = f"{value // limits.MIB:,} MiB" if limit.endswith("_BYTES") else f"{value:,}|{value}"
    return re.search(rf"(?<![\d,.])({spelt})(?![,.]?\d)", text or "")


@pytest.mark.parametrize("limit", CASES)
def test_input_up_to_a_limit_is_read_and_past_it_the_limit_is_named(outcome_of, limit):
    outcome = outcome_of(limit)

    assert outcome.pop("inside") is None
    for how_far, (value, said) in outcome.items():
        assert names(said, limit, value), f"{how_far} {value:,}: {said}"


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_bomb_is_refused_or_does_no_harm(outcome_of, bomb):
    said, words = outcome_of(bomb)["said"], BOMBS[bomb][1]

    assert said is None if words is None else words in said


def test_every_limit_has_a_case():
    assert sorted([*CASES, *TESTED_ELSEWHERE]) == sorted(LIMITS)
    for limit, (_, file) in TESTED_ELSEWHERE.items():
        assert limit in (ROOT / "tests" / file).read_text("utf-8")


def test_every_limit_has_a_line_in_the_docs():
    lines = (ROOT / "docs" / "limits.md").read_text("utf-8").splitlines()
    for limit in LIMITS:
        words = CASES[limit].line if limit in CASES else TESTED_ELSEWHERE[limit][0]
        value = getattr(limits, limit)
        value = int(value) if value == int(value) else value
        assert any(words in line and names(line, limit, value) for line in lines), limit
