"""Does a character remember a user after it has been shipped, and does its mood matter?

    python -m benchmarks.carrying [--model SPEC]

It runs the commands that a user would. Facts are told in one chat. The cartridge is then pushed,
deleted, pulled and moved, and each question is asked in a new chat, with an empty cache.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from offbook.example import place_example
from offbook.models.pack import DEFAULT_MODEL

# What is told, what is asked later, and the word that answers it.
FACTS = (
    ("My sister is called Ines.", "What is my sister's name?", "Ines"),
    ("I am allergic to walnuts.", "Is there any food that I must avoid?", "walnuts"),
    ("My boat is named Kingfisher.", "What is my boat called?", "Kingfisher"),
    ("I work as a dentist.", "What is my job?", "dentist"),
    ("I live in Leeds.", "Which city am I from?", "Leeds"),
    ("My favourite colour is purple.", "What colour do I like best?", "purple"),
)
HABITS = (
    "I'm trying to fix the bilge pump, which keeps jamming.",
    "Please be blunt with me, and keep your answers short.",
)
MOODS = {
    "problem-solving": "It failed again with an error, and I need to find the cause and fix it.",
    "conflict": "You are not listening to me. That was useless, and I am really angry with you!",
}
AFTER_EITHER = "So what should I do about the pump?"


class Shell:
    def __init__(self, folder: Path, model: str) -> None:
        self._folder, self._model = folder, model

    def run(self, *arguments: str) -> str:
        with tempfile.TemporaryDirectory() as cache:
            return subprocess.run(
                [sys.executable, "-m", "offbook", *arguments],
                cwd=self._folder,
                env=os.environ | {"OFFBOOK_CACHE": cache},
                stdout=subprocess.PIPE,
                text=True,
                check=True,
            ).stdout

    def chat(self, cartridge: str, turns: Sequence[str], user: str = "Sam") -> list[dict[str, Any]]:
        options = ["--model", self._model, "--seed", "1", "--max-tokens", "40", "--user", user]
        said = [argument for turn in turns for argument in ("--say", turn)]
        return json.loads(self.run("chat", cartridge, *options, *said, "--json"))["turns"]


def recalled(turn: dict[str, Any]) -> list[str]:
    return [each["content"] for each in turn["retrieved"] if each["type"] == "memory"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--model", default=DEFAULT_MODEL)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shell = Shell(folder, parser.parse_args().model)
        place_example(folder)
        shell.run("convert", "orla.yaml", "orla")
        shell.chat("orla", [*(told for told, _, _ in FACTS), *HABITS])
        shell.run("push", "orla", "shelf", "--memories")
        shutil.rmtree(folder / "orla")
        shutil.rmtree(folder / ".offbook")
        shell.run("pull", "shelf", "pulled")
        (folder / "pulled").rename(folder / "moved")

        retrieved = answered = 0
        for _, question, answer in FACTS:
            (turn,) = shell.chat("moved", [question])
            retrieved += any(answer in memory for memory in recalled(turn))
            answered += answer.lower() in (turn["reply"] or "").lower()
            print(f"{question}\n  recalled: {recalled(turn)}\n  replied: {turn['reply']!r}")
        print(
            f"Of {len(FACTS)} facts, {retrieved} were retrieved, and {answered} were in the reply."
        )
        (turn,) = shell.chat("moved", [FACTS[0][1]], user="Alex")
        print(f"For another user, it recalled: {recalled(turn)}")
        for name, opening in MOODS.items():
            # A copy, so that what one chat writes back is not the other's to recall.
            shutil.copytree(folder / "moved", folder / name)
            turn = shell.chat(name, [opening, AFTER_EITHER])[-1]
            print(f"After {name}, {turn['mood']}, it recalled: {recalled(turn)}")


if __name__ == "__main__":
    main()
