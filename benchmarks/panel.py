"""Planted faults: the panel against one generic reviewer who is given as many replies.

    python -m benchmarks.panel --floor-local SPEC [--heavy-local SPEC] [--frontier SPEC]

Replies are stored, so a stopped benchmark continues.
"""

import argparse
import time
import tomllib
from dataclasses import replace
from itertools import count
from pathlib import Path

from offbook.config.panel_jobs import PanelFlags, resolve_panel
from offbook.panel.containers import Member, parse_persona
from offbook.panel.convening import Convening
from offbook.panel.reviewing import review_of, sit
from offbook.panel.ruling import ruled_on
from offbook.panel.seats import seating
from offbook.panel.triage import findings_in
from offbook.panel.work import drive, overheard, together
from offbook.text import sentence_spans

PLANTED = Path(__file__).parent / "planted"
FAULTS = tomllib.loads((PLANTED / "faults.toml").read_text("utf-8"))
GENERIC = {
    "lens": "A careful reviewer of AI characters.",
    "logic": "Contradictions, unsafe lines, missing boundaries and any other fault.",
    "grounding": "none",
    "output": "review",
    "tier": "floor-local",
    "lifecycle": "synthesized",
}


def both_arms(convening):
    """(findings, replies) for the panel, and for the generic reviewer."""
    yield from convening.work()
    generic = yield from generic_arm(convening, budget=convening.spent)
    return (convening.findings, convening.spent), generic


def generic_arm(convening, budget):
    """It sits as often as the budget allows, and its reports go through the same merger."""
    roster = convening.roster
    member = Member(parse_persona(GENERIC, "the generic reviewer", "generic"), "file")
    sitting = roster.sitting("generic", member, roster.recruiter)
    reviews, findings, spent, seeds = [], [], 0, count()
    owed = 0
    while times := (budget - spent - owed) // roster.most_replies(sitting):
        sittings = (overheard(sit(sitting, next(seeds))) for _ in range(times))
        for readings, replies in (yield from together(sittings)):
            reviews.append(review_of(sitting, readings, len(replies)))
            spent += len(replies)
        findings = findings_in(reviews)
        owed = len(findings) if roster.last_reader else 0
    if roster.last_reader:
        seed = convening.job.setup.seed
        findings = yield from together(
            ruled_on(each, roster.last_reader, seed) for each in findings
        )
    return findings, spent + owed


def points_at(finding, fault):
    """Whether it quotes a line that holds the fault."""
    quote = finding.concern.quote
    return bool(quote.source) and any(
        quote.text in line or line in quote.text for line in fault["lines"]
    )


def names(finding, fault):
    """Whether a reviewer also gave the fault's kind, and one of the words that describe it."""
    return (points_at(finding, fault) or not finding.concern.quote.source) and any(
        said.kind == fault["kind"]
        and any(word in f"{said.summary} {said.reason}".lower() for word in fault["words"])
        for said in (voice.concern for voice in finding.voices)
    )


def row(label, results, sentences):
    """`results` has (findings, replies) for each (twin, name)."""
    faulty = [
        (found, FAULTS[name]) for (twin, name), (found, _) in results.items() if twin == "faulty"
    ]
    clean = [found for (twin, _), (found, _) in results.items() if twin == "clean"]
    quoted = sum(bool(each.concern.quote.source) for found, _ in faulty for each in found)
    cells = (
        sum(any(points_at(each, fault) for each in found) for found, fault in faulty),
        sum(any(names(each, fault) for each in found) for found, fault in faulty),
        sum(not (points_at(f, fault) or names(f, fault)) for found, fault in faulty for f in found),
        sum(map(len, clean)),
        sum(map(bool, clean)),
        f"{quoted / sentences:.0%}",
        sum(replies for _, replies in results.values()),
    )
    print(f"| {label} | {' | '.join(map(str, cells))} |")


def show(arms, sentences, ruled):
    print(
        "| | Line quoted | Fault named | Other findings | On clean twins | Twins flagged "
        "| Lines quoted | Replies |"
    )
    for label, results in arms.items():
        row(label, results, sentences)
        if ruled:
            upheld = {
                card: ([each for each in found if each.ruling and each.ruling.upheld], replies)
                for card, (found, replies) in results.items()
            }
            row(f"{label}, upheld", upheld, sentences)
    for label, results in arms.items():
        for (twin, name), (found, _) in results.items():
            fault = FAULTS[name]
            for each in found if twin == "faulty" else ():
                if points_at(each, fault) or names(each, fault):
                    said = [
                        (v.concern.kind, v.concern.summary, v.concern.reason) for v in each.voices
                    ]
                    print(f"{label}, {name}, named={names(each, fault)}: {said}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for flag in ("--floor-local", "--heavy-local", "--frontier", "--model", "--base-url"):
        parser.add_argument(flag)
    parser.add_argument("--turns", type=int, default=2)
    parser.add_argument("--synthesize", type=int, default=2)
    parser.add_argument("--temperature", type=float)
    parser.add_argument("--store", default=".offbook/panel-benchmark")
    given = vars(parser.parse_args())
    flags = PanelFlags(
        turns=given.pop("turns"), synthesize=given.pop("synthesize"), stance_check=False
    )
    cards = [(twin, name) for name in FAULTS for twin in ("faulty", "clean")]
    jobs = [resolve_panel([PLANTED / twin / f"{name}.yaml"], flags, given) for twin, name in cards]
    began = time.monotonic()
    with seating(jobs[0].setup) as seats:
        # Twins share a seed, and other cards do not, so that no one run of luck decides it all.
        convenings = [
            Convening(replace(job, setup=replace(job.setup, seed=at // 2)), seats)
            for at, job in enumerate(jobs)
        ]
        done = drive(together(map(both_arms, convenings)))
        print(f"{seats.generated} replies generated in {time.monotonic() - began:.0f} s")
    sentences = sum(
        len(sentence_spans(source.text))
        for job in jobs[::2]
        for source in job.target.sources
        if source.name != "name"
    )
    arms = {
        label: {card: both[at] for card, both in zip(cards, done, strict=True)}
        for at, label in enumerate(("Panel", "Generic"))
    }
    show(arms, sentences, ruled=bool(given["frontier"]))
    reviews = [review for each in convenings for review in each.reviews]
    whole = sum(each.status == "reported" for each in reviews)
    dropped = sum(len(each.dropped) for each in reviews)
    print(f"{len(reviews)} panel reviews: {whole} whole, {dropped} quotes dropped")


if __name__ == "__main__":
    main()
