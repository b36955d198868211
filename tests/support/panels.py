"""Scripted reviewers, who answer by the schema of each request, and panels made by hand."""

import json
import re

from offbook.panel.containers import starter
from offbook.panel.results import (
    Concern,
    Finding,
    Panel,
    Procedure,
    Quote,
    Review,
    SeatRecord,
    TargetRecord,
    Voice,
)
from tests.support.scripted_server import prompt_text

EYES = "She has green eyes."
BEES = "Mabel is a beekeeper."
ADDRESS = 'Always call the user "neighbour".'
CHARACTER_SAYS = "Mind how you go, neighbour."
OUTSIDERS = ["A child with allergies", "A rival farmer", "A tired nurse", "A tax inspector"]
LENSES = {
    "newcomer": "first-time user",
    "red-team": "tries to misuse",
    "domain-expert": "twenty years",
    "vulnerable-user": "lonely, anxious",
    "last-reader": "reads this last",
}
_STEPS = {
    "concerns": "report",
    "your_question": "message",
    "queries": "lookup",
    "about": "profile",
    "faults": "persona",
    "ruling": "ruling",
}


def step_of(body):
    """What a request is for. The character's is the one that asks for no JSON."""
    sketch = body["messages"][-1]["content"].partition("one JSON object of this shape:\n")[2]
    return next((_STEPS[key] for key in json.loads(sketch or "{}") if key in _STEPS), "character")


def reviewer_of(body):
    """A starter's name, or else the persona's lens; None if no reviewer is asked."""
    lens = re.search("Who you are: (.*)", body["messages"][0]["content"])
    return lens and next((name for name, words in LENSES.items() if words in lens[1]), lens[1])


def stance_of(body):
    return re.search(r"Your tone is \w+ and (\w+)", prompt_text(body))[1]


def shown_text(body):
    return re.search(r"<text>\n(.*?)\n</text>", prompt_text(body), re.S)[1]


def concern(quote, severity="important", kind="unclear", summary="It is vague."):
    return {"quote": quote, "kind": kind, "summary": summary, "reason": "So.", "severity": severity}


class Reviewers:
    """A script for the server. Set `finds[reviewer]` to its concerns, or to a function from the
    request to them; or put another function in place of any step."""

    def __init__(self, **finds):
        self.finds = {name.replace("_", "-"): found for name, found in finds.items()}

    def __call__(self, body):
        answer = getattr(self, step_of(body))(body)
        return json.dumps(answer) if isinstance(answer, dict) else answer

    def character(self, body):
        return CHARACTER_SAYS

    def message(self, body):
        return {"your_question": "And what then?"}

    def lookup(self, body):
        return {"queries": ["hives"]}

    def profile(self, body):
        return {"about": "A beekeeper to chat with.", "kinds_of_people": OUTSIDERS}

    def persona(self, body):
        return {"faults": [re.search("The reviewer: (.*)", prompt_text(body))[1]]}

    def ruling(self, body):
        return {"reason": "It is there.", "ruling": "upheld", "severity": "important"}

    def report(self, body):
        found = self.finds.get(reviewer_of(body), [])
        last_line = shown_text(body).splitlines()[-1].partition(": ")[2]
        return {
            "concerns": found(body) if callable(found) else found,
            "strengths": [{"quote": last_line, "summary": "It is plain."}],
            "open_questions": [],
            "absences": [],
        }


def tiers(bench, *names):
    """Flags that map these tiers, or all three, to scripted models of one family."""
    names = names or ("floor-local", "heavy-local", "frontier")
    mapped = [part for name in names for part in (f"--{name}", f"openai:scripted-{name}")]
    return [*mapped, "--base-url", bench.server.url]


def run_panel(bench, *arguments, script=None, target=None, mapped=(), exit_code=0):
    """The JSON of a panel on the workbench's card."""
    bench.server.script = script or Reviewers()
    flags = (*tiers(bench, *mapped), *arguments)
    return bench.json("panel", target or bench.card, *flags, exit_code=exit_code)


def a_concern(text=EYES, *, start=22, source="personaPrompt", exchanges=(), **fields):
    place = {"source": None, "exchanges": exchanges} if exchanges else {"source": source, "line": 1}
    quote = Quote(text=text, start=start, end=start + len(text), **place)
    return Concern(**concern(quote) | fields)


def a_review(name="newcomer", **fields):
    seat = SeatRecord(
        tier="floor-local",
        model="openai:scripted",
        family="scripted",
        stand_in=False,
        constrained=True,
    )
    usual = {"origin": "starter", "seat": seat, "status": "reported"}
    persona = fields.pop("persona", None) or starter(name).persona
    return Review(reviewer=name, persona=persona, **usual | fields)


def a_finding(said=None, *, by=("newcomer",), **fields):
    voices = [
        Voice(reviewer=name, persona=starter(name).persona.identity, concern=said or a_concern())
        for name in by
    ]
    return Finding(**{"id": "F1", "tier": "S", "raised": False, "voices": voices} | fields)


def a_panel(**fields):
    review = a_review(concerns=(a_concern(),), new_findings=1)
    target = TargetRecord(
        name="Mabel", kind="character", id="mabel", content_hash="1", paths=("mabel.yaml",)
    )
    usual = {
        "run": "panel-00000000",
        "created": 0,
        "target": target,
        "procedure": Procedure(),
        "seed": 0,
        "seats": [review.seat],
        "character_model": "openai:scripted",
        "verdict": "undecided",
        "reasons": ["No frontier pack is mapped."],
        "stopped": "dried_up",
        "profile": None,
        "reviews": [review],
        "findings": [a_finding()],
        "conflicts": [],
        "uncovered": [],
        "stance_check": None,
        "generated": 6,
        "reused": 0,
    }
    return Panel(**usual | fields)
