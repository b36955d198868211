"""Two scripted bench runs whose replies show who wrote them, and reviewers to vote on them."""

import json
from pathlib import Path

from offbook.bench.corpus.schema import Corpus, Item, Role, Turn
from offbook.bench.job import BenchJob, Plan
from offbook.bench.players import CorePlayer
from offbook.bench.running import run_bench
from offbook.models.openai import OpenAIModel
from offbook.models.pack import ModelPack
from tests.support.scripted_server import last_turn

STORE = Path(".offbook")


def corpus_of(characters, singles=1, language="en"):
    """Each character has a diagnostic, some single replies and a dialogue of two turns."""
    roles = [
        Role(id=f"c{n}", name=f"Keeper {n}", card=f"Keeper {n} tends a lock.")
        for n in range(characters)
    ]
    kinds = {"facts": ("diagnostic", [Turn(ask="Your age?", expect={"age": 52})])}
    for n in range(singles):
        kinds[f"q{n}"] = "single", [Turn(ask=f"Question {n}?", notes="Stays by the lock.")]
    kinds["talk"] = "dialogue", [Turn(ask="Morning?"), Turn(ask="Evening?")]
    items = [
        Item(id=f"{role.id}.{name}", character=role.id, kind=kind, family=name, turns=turns)
        for role in roles
        for name, (kind, turns) in kinds.items()
    ]
    about = {"name": "locks", "revision": "1", "origin": "A test.", "rules": "Stay in character."}
    return Corpus(**about, language=language, characters=roles, items=items)


def saying(word):
    return lambda body: f"{word} answer to {last_turn(body)}"


def play(server, model, script, corpus, *, store=STORE, scripted=False):
    server.script = script
    pack = ModelPack(model=f"openai:{model}", base_url=server.url)
    job = BenchJob(plan=Plan(corpus=corpus, suite="all", repeats=1), store=store)
    return run_bench(job, CorePlayer(corpus, OpenAIModel(pack), pack, scripted=scripted))


def play_both(server, corpus, **options):
    """Zephyr's replies are all `Warm`, and Boreas's all `Cold`."""
    return (
        play(server, "zephyr", saying("Warm"), corpus, **options),
        play(server, "boreas", saying("Cold"), corpus, **options),
    )


class Sitting:
    """A new review, voted on by unit and by run, with the help of its key."""

    def __init__(self, bench, name="review", runs=("zephyr", "boreas"), flags=()):
        self._bench = bench
        self.report = bench.json("bench", "review", *runs, "--out", f"{name}.html", *flags)
        self.page, self.key_file = Path(self.report["page"]), Path(self.report["key"])
        self.key = json.loads(self.key_file.read_text())
        self.items = {item["unit"]: item for item in self.key["items"]}

    def votes(self, reviewer, wishes, file=None):
        """`wishes` holds a run, or a vote as the page writes it, for each unit."""
        votes = []
        for unit, wish in wishes.items():
            item = self.items[unit]
            if not isinstance(wish, str):
                wish = "A" if item["a"]["run"] == wish.name else "B"
            votes.append({"item": item["item"], "vote": wish, "comment": ""})
        head = {"format": "offbook-votes", "version": 1, "review": self.key["review"]}
        file = Path(file or f"{reviewer}.json")
        file.write_text(json.dumps(head | {"reviewer": reviewer, "votes": votes}))
        return file

    def take(self, *arguments):
        return self._bench.json("bench", "votes", *arguments, "--key", self.key_file)

    def printed(self, *arguments, exit_code=0):
        command = ("bench", "votes", *arguments, "--key", self.key_file)
        return " ".join(self._bench.run(*command, exit_code=exit_code).output.split())
