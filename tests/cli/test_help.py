import re

import pytest

from offbook.cli import offbook
from tests.support import reference


def test_help_leads_with_four_commands_and_lists_each_once(bench):
    listed = re.findall(r"^  ([a-z]+)  ", bench.run("--help").stdout, re.MULTILINE)
    assert listed[:4] == ["demo", "test", "studio", "gate"]
    assert sorted(listed) == sorted(offbook.commands)


def test_every_option_says_what_it_is_for():
    silent = [
        (name, flag)
        for name, command in reference.commands()
        for flag, _, meaning in reference.options(command)
        if not meaning.partition("[")[0]
    ]
    assert silent == []


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("help", "Did you mean '--help'?"),
        ("run mabel.yaml", "Did you mean 'test'?"),
        ("mabel.yaml", "Put a command before it"),
        ("show mable.yaml", "Did you mean 'mabel.yaml'?"),
        ("show Mabel.png", "Did you mean 'mabel.yaml'?"),
        ("chat mabel", "Did you mean 'mabel.yaml'?"),
        ("gate mabel.yml", "Did you mean 'mabel.yaml'?"),
        ("show orla.yaml", "orla.yaml: cannot read it"),
        ("show cards/mabel.yaml", "mabel.yaml: cannot read it"),
        ("plan mabel.yaml --model llama3.2", "does not say where it runs"),
        ("plan mabel.yaml --repeats 0", "It must be greater than or equal to 1."),
    ],
)
def test_a_usual_slip_is_answered_with_its_fix(bench, typed, advice):
    assert advice in bench.run(*typed.split(), exit_code=2).stderr
