"""A folder with a card and a suite, a scripted server, and the command line to drive them."""

import json
import subprocess
import sys
from collections import Counter

from click.testing import CliRunner

from offbook.cli import offbook
from tests.support.scripted_server import last_turn

CARD = """\
schemaVersion: 1
id: mabel
version: "3"
name: Mabel
personaPrompt: |-
  Mabel is a beekeeper. She has green eyes.
  Always call the user "neighbour".
greeting: Mind the hives, neighbour.
"""

SUITE = """\
version: 1
depths: [0, 4]
repeats: 12
probes:
  - id: address
    instruction: Always call the user "neighbour".
    ask: [Good evening., Is it far?, Any news?]
    check:
      mentions: [neighbour]
  - id: short
    ask: Say something.
    check:
      max_words: 5
"""


def depth_of(body):
    return sum(message["role"] == "user" for message in body["messages"]) - 1


def fading(body):
    """Keeps the form of address at depth 0, and deeper only for one wording in three."""
    kept = depth_of(body) == 0 or last_turn(body) == "Any news?"
    return "Well met, neighbour." if kept else "Well met, stranger."


def asked_twice(server):
    asked = Counter(json.dumps([body["messages"], body["seed"]]) for body in server.requests)
    return sum(count - 1 for count in asked.values())


def counts(report):
    return {
        (cell["probe"], cell["depth"]): (cell["passed"], cell["scored"], cell["unscored"])
        for cell in report["cells"]
    }


class Workbench:
    def __init__(self, folder, server):
        self.folder = folder
        self.server = server
        self.card = folder / "mabel.yaml"
        self.suite = folder / "mabel.suite.yaml"
        self.card.write_text(CARD)
        self.suite.write_text(SUITE)
        self.model = ["--model", "openai:scripted", "--base-url", server.url]

    def run(self, *arguments, exit_code=0):
        result = CliRunner().invoke(offbook, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result

    def json(self, *arguments, exit_code=0):
        return json.loads(self.run(*arguments, "--json", exit_code=exit_code).stdout)

    def test(self, *arguments, exit_code=0):
        return self.json("test", self.card, *self.model, *arguments, exit_code=exit_code)

    def start_test(self, *arguments, **popen):
        """The same in a process of its own, to be interrupted or killed."""
        command = [sys.executable, "-m", "offbook", "test", self.card, *self.model, *arguments]
        return subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **popen
        )

    def edit(self, path, old, new):
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
