"""Bench runs made in memory, and a judge whose answers a test writes."""

import re
from dataclasses import replace

from offbook.bench.corpus.schema import Corpus, Item, Role, Turn
from offbook.bench.quality.scripted import ScriptedJudge
from offbook.bench.results import BenchRun, Conditions, Played, Unit
from offbook.models.seam import Reply

SINGLE = (Turn(ask="Greet me.", judge=("style",), notes="She says traveller."),)
DIALOGUE = (
    Turn(ask="My sister is Ines."),
    Turn(ask="Is it far?", judge=("persona", "continuity")),
    Turn(ask="Who is my sister?", judge=("continuity",), notes="She remembers Ines."),
)


def run_of(store, say, *, characters=1, dialogue=DIALOGUE, language="en", model="openai:model"):
    """`say` takes an item's id and a turn's number, and gives text, or None for a cut-off."""
    roles = [
        Role(id=f"c{at}", name=f"Keeper{at}", card=f"Keeper{at} tends the lighthouse lamp.")
        for at in range(characters)
    ]
    items = [
        (Item(id=f"{role.id}-{kind}", character=role.id, kind=kind, family=kind, turns=turns), role)
        for role in roles
        for kind, turns in (("single", SINGLE), ("dialogue", dialogue))
    ]
    corpus = Corpus(
        name="made",
        revision="1",
        language=language,
        origin="Invented.",
        rules="Play this character.",
        characters=tuple(roles),
        items=tuple(item for item, _ in items),
    )
    with store.transaction():
        bench = store.benches.begin("", 0, "{}")
    units = [
        Unit(item=item, role=role, repeat=0, turns=tuple(_played(item, say, 100 * at)))
        for at, (item, role) in enumerate(items)
    ]
    conditions = Conditions(
        track="core", suite="all", repeats=1, protocol="p", model=model, identity=model, seed=0
    )
    return BenchRun(name=bench.name, conditions=conditions, corpus=corpus, units=tuple(units))


def _played(item, say, first_id):
    for number, turn in enumerate(item.turns, 1):
        text = say(item.id, number)
        yield Played(
            turn=turn,
            number=number,
            status="cut_off" if text is None else "ok",
            reply=Reply("Half a", "length") if text is None else Reply(text, "stop"),
            reply_id=first_id + number,
        )


def saying(text):
    return lambda item, number: text


def with_first_turn(run, **changes):
    unit, *rest = run.units
    turns = (replace(unit.turns[0], **changes), *unit.turns[1:])
    return replace(run, units=(replace(unit, turns=turns), *rest))


def inside(tag, question):
    return " ".join(re.findall(rf"<{tag}>([^<]*)</{tag}>", question)).strip()


class Answering(ScriptedJudge):
    """`answer` takes the last message of a prompt, and gives text or a Reply."""

    def __init__(self, answer, **info):
        self.answer, self.requests = answer, []
        self.info = replace(ScriptedJudge.info, **info)

    @property
    def questions(self):
        return list(dict.fromkeys(each.messages[-1].content for each in self.requests))

    def generate(self, requests):
        for at, request in enumerate(requests):
            said = self.answer(request.messages[-1].content)
            self.requests.append(request)
            yield at, said if isinstance(said, Reply) else Reply(said, "stop")


def by_level(question):
    """The level is the digit in the reply. A reply with none gets no usable answer."""
    reply = inside("reply", question)
    level = re.search(r"\d", reply)
    return f'Score: {level[0]}\nQuote: "{reply}"' if level else f"Hmm: {reply}"


def preferring(word):
    def answer(question):
        sides = tuple(word in inside(side, question) for side in "ab")
        words = {(True, False): "A", (False, True): "B", (True, True): "Tie"}
        return f"Reason: so it seems.\nVerdict: {words.get(sides, 'Neither')}"

    return answer
