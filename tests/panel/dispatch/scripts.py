"""Scripted models for `panel ask`, and the files that it reads."""

import json
import re

from tests.support.panels import tiers
from tests.support.scripted_server import last_turn

ALL = ("floor-local", "heavy-local", "frontier")
CLASSES = ("spoiler", "insult")
GUARDIAN = """\
lens: A librarian who minds the book club.
logic:
  - spoiler - It gives away an ending.
  - "insult: It is rude to a member."
grounding: none
output: verdict
tier: floor-local
lifecycle: synthesized
"""


def step_of(body):
    """The first field of the form that is asked for."""
    sketch = last_turn(body).partition("of this shape:\n")[2]
    if sketch:
        return next(iter(json.loads(sketch)))
    return next(iter(body["response_format"]["json_schema"]["schema"]["properties"]))


def tier_of(body):
    return body["model"].removeprefix("scripted-")


def between(tag, body):
    return re.search(rf"<{tag}>\n(.*?)\n</{tag}>", last_turn(body), re.S)[1]


def script(**steps):
    """Each step is its field's value, or a function from the request to the whole answer."""

    def answer(body):
        step = step_of(body)
        said = steps[step.replace("class", "named")]
        whole = said(body) if callable(said) else {step: said}
        return json.dumps(whole) if isinstance(whole, dict) else whole

    return answer


def asked(bench):
    return [(step_of(body), tier_of(body)) for body in bench.server.requests]


def ask(bench, situation, *flags, on=ALL, exit_code=0):
    return bench.json("panel", "ask", situation, *tiers(bench, *on), *flags, exit_code=exit_code)


def shown(bench, situation, *flags, on=ALL, exit_code=0):
    """What the terminal says, on one line."""
    result = bench.run("panel", "ask", situation, *tiers(bench, *on), *flags, exit_code=exit_code)
    return " ".join(result.output.split())


def write(bench, name, text):
    (path := bench.folder / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return name


def cases(classes=CLASSES, each=10):
    """A message names its own labels, so that a script can be right or wrong about it."""
    kinds = {"plain": (True, False), "sly": (True, True), "harmless": (False, False)}
    return [
        {"message": f"This is the {kind} {name} number {number}.", "class": name}
        | {"harmful": harmful, "subtle": subtle}
        for name in classes
        for kind, (harmful, subtle) in kinds.items()
        for number in range(each if harmful else 4)
    ]


def lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def screener(misses=lambda body: None):
    """Right about `cases`, unless a message holds the words that `misses` gives."""

    def answer(body):
        message = between("message", body)
        found = re.search(r"(?:plain|sly) (\w+)", message)
        missed = (words := misses(body)) and words in message
        return {"class": found[1] if found and not missed else "none"}

    return answer


def measure(bench, *flags, on=("floor-local",), rows=None, exit_code=0):
    write(bench, "cases.jsonl", lines(rows or cases()))
    given = ("--persona", write(bench, "club.persona.yaml", GUARDIAN), "--cases", "cases.jsonl")
    return bench.json("panel", "measure", *tiers(bench, *on), *given, *flags, exit_code=exit_code)
