"""A gate's findings, worked out once for every format."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from offbook.gate.results import ComparedCard, ComparedCell, Comparison
from offbook.gate.terms import Verdict
from offbook.phrases import counted, points, shortened
from offbook.report.boundaries import cell_name
from offbook.report.gates import notes, rises
from offbook.report.gates.cells import LOOKS, after, before, more, rate, state
from offbook.report.gates.findings import Finding, findings, severity
from offbook.report.gates.notes import Note
from offbook.report.gates.steps import next_steps
from offbook.report.judges import by_dimension

INTERVALS = "Intervals are confidence sequences, which stay true when sampling stops early."

_ENDED: dict[Verdict, str] = {"fail": "failed", "undecided": "undecided", "pass": "passed"}


class Row(NamedTuple):
    """One probe over depth, on the ordinary turn or at one boundary."""

    finding: Finding
    boundary: str | None
    cells: dict[int, ComparedCell]


@dataclass(frozen=True, slots=True, kw_only=True)
class Chapter:
    """One card on one model pack."""

    number: int
    card: ComparedCard
    findings: list[Finding]
    notes: list[Note]

    @property
    def name(self) -> str:
        return shortened(self.card.name, 60)

    @property
    def setting(self) -> str:
        """To follow the name."""
        card, origin = self.card, shortened(self.card.origin.text, 200)
        against = f"with no baseline ({origin})" if card.origin.kind == "none" else ""
        return (
            f"({shortened(card.card, 200)}) on {shortened(card.model, 200)}"
            + ("" if card.adapter or card.app == "plain" else f" in {shortened(card.app, 60)}")
            + f", {against or f'against {origin}'}"
        )

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.failed]

    @property
    def undecided(self) -> list[ComparedCell]:
        """The hardest to settle first."""
        cells = (cell for cell in self.card.cells if state(cell) == "undecided")
        return sorted(cells, key=lambda cell: -(cell.more_replies or math.inf))

    @property
    def depths(self) -> list[int]:
        return sorted({cell.depth for cell in self.card.cells})

    @property
    def rows(self) -> dict[str | None, list[Row]]:
        """By the title of their dimension, which is None if they all have one."""
        every = [row for finding in self.findings for row in rows(finding)]
        return by_dimension(every, lambda row: row.finding.probe.dimension)


@dataclass(frozen=True, slots=True, kw_only=True)
class Story:
    lead: tuple[Chapter, Finding] | None
    """The failure that the headline is about."""
    claim: str
    """The headline, less the lead's instruction."""
    detail: str
    tally: str
    terms: str
    warnings: list[str]
    steps: list[str]
    cost: str
    chapters: list[Chapter]
    """Failed ones first, then the undecided."""

    @property
    def subject(self) -> str:
        return shortened(self.lead[1].probe.label, 120).rstrip(".。") if self.lead else ""

    @property
    def headline(self) -> str:
        return f"“{self.subject}” {self.claim}" if self.lead else self.claim


def rows(finding: Finding) -> list[Row]:
    cells = finding.probe.cells
    return [
        Row(finding, boundary, {cell.depth: cell for cell in cells if cell.boundary == boundary})
        for boundary in dict.fromkeys(cell.boundary for cell in cells)
    ]


def story(comparison: Comparison) -> Story:
    chapters = [
        Chapter(number=number, card=card, findings=findings(card), notes=notes.card_notes(card))
        for number, card in enumerate(comparison.cards, 1)
    ]
    chapters.sort(key=lambda chapter: list(_ENDED).index(chapter.card.verdict))
    failures = [(chapter, finding) for chapter in chapters for finding in chapter.failures]
    lead = min(failures, key=lambda each: severity(each[1]), default=None)
    if comparison.verdict == "fail":
        claim, *detail = _failure(comparison, lead, len(failures))
    elif comparison.verdict == "undecided":
        claim, *detail = _undecided(comparison)
    else:
        claim, *detail = _pass(comparison)
    return Story(
        lead=lead,
        claim=claim,
        detail=" ".join([*detail, *rises.shown(comparison)]),
        tally=" ".join(_tally(comparison)),
        terms=_terms(comparison),
        warnings=notes.warnings(comparison),
        steps=next_steps(comparison),
        cost=notes.cost(comparison),
        chapters=chapters,
    )


def _terms(comparison: Comparison) -> str:
    profile = comparison.profile
    compared = any(card.origin.kind != "none" for card in comparison.cards)
    margin = f"margin {points(profile.margin)}" if compared else "no margin without a baseline"
    judged = any(cell.candidate_corrected for cell in comparison.cells)
    more_if_judged = ", or more with a judge" if judged and profile.usual_budget else ""
    return (
        f"Profile {shortened(profile.name, 60)}: {margin}, "
        f"up to {counted(profile.budget, 'trial')} a cell{more_if_judged}."
    )


def _failure(
    comparison: Comparison, lead: tuple[Chapter, Finding] | None, probes: int
) -> list[str]:
    cards = comparison.cards
    said = []
    if lead:
        chapter, finding = lead
        cell = finding.cells[0]
        whose = f"For {chapter.name} on {shortened(chapter.card.model, 80)}, its"
        at = cell_name(cell) + ("," if cell.boundary else "")
        moved = f"went from {rate(before(cell))} to" if cell.baseline else "is"
        corrected = ", corrected for its judge" if cell.candidate_corrected else ""
        said += [
            f"{finding.claim}.",
            f"{whose if len(cards) > 1 else 'Its'} pass rate at {at} {moved} "
            f"{rate(after(cell))}{corrected}.",
        ]
        if probes > 1:
            said.append(f"{counted(probes - 1, 'other probe')} failed too.")
    if broken := [card for card in cards if card.problems]:
        who = shortened(broken[0].name, 60) if len(broken) == 1 else counted(len(broken), "card")
        problems = counted(sum(len(card.problems) for card in broken), "problem")
        said.append(f"{who} failed the checks that need no model, with {problems}.")
    if lines := sum(len(notes.uncovered(card)) for card in cards if card.blocked_by_uncovered):
        said.append(f"There is no probe for {counted(lines, 'new line')}, and that blocks.")
    return said or ["The gate failed."]


def _undecided(comparison: Comparison) -> list[str]:
    undecided = [cell for cell in comparison.cells if state(cell) == "undecided"]
    if comparison.gaps:
        return ["No verdict: the shards do not add up to the catalogue."]
    if comparison.stopped:
        return ["No verdict yet: the limit on cost was reached."]
    if not undecided and any(card.all_cut_off for card in comparison.cards):
        return ["No verdict: every reply was cut off, and not one passed."]
    if not undecided:
        return ["Nothing was shown: a card has no cell that counts towards a verdict."]
    if comparison.more_replies is not None:
        return [f"Not enough evidence yet: about {more(comparison.more_replies)} would settle it."]
    if any(cell.required for cell in undecided):
        return ["No verdict: a probe that must count has no validated judge."]
    if any("labels" in cell.doubts for cell in undecided):
        return ["No verdict: a judge needs more labels before a rate can be settled."]
    if any("keys" in cell.doubts for cell in undecided):
        return ["No verdict: a check has several keys, and its judge could hide a drop among them."]
    unscored = any("unscored" in cell.doubts or not cell.candidate.scored for cell in undecided)
    why = "too many replies are unscored" if unscored else "a rate is too close to call"
    return [f"No verdict: {why}, and a larger budget alone would not settle every cell."]


def _pass(comparison: Comparison) -> list[str]:
    if not comparison.cards:
        return ["This shard has no cards, so nothing was run."]
    counting = [cell for cell in comparison.cells if cell.counts]
    compared = sum(cell.baseline is not None for cell in counting)
    floors = sum(bool(cell.floor) for cell in counting)
    confirmed = [f"The floor is confirmed in {counted(floors, 'cell')}."] if floors else []
    if not compared:
        return [
            "Nothing failed, but there is no baseline, so no drop is ruled out.",
            *(confirmed or ["No probe has a floor, so read the rates yourself."]),
        ]
    every = "every cell that was run" if comparison.partial else "every cell"
    cells = every if compared == len(comparison.cells) else counted(compared, "cell")
    return [
        f"It holds: a drop of {points(comparison.margin)} is ruled out in {cells}.",
        "That is with 95% confidence for each; a smaller drop is not ruled out.",
        *confirmed,
    ]


def _tally(comparison: Comparison) -> list[str]:
    cards, states = comparison.cards, Counter(map(state, comparison.cells))
    said = []
    if len(cards) > 1:
        verdicts = Counter(card.verdict for card in cards)
        each = (
            f"{verdicts[verdict]:,} {word}" for verdict, word in _ENDED.items() if verdicts[verdict]
        )
        said.append(f"Cards: {', '.join(each)}.")
    if comparison.shards and not comparison.gaps:
        said.append(f"Joined from {counted(comparison.shards, 'shard')}.")
    if states:
        each = (f"{states[kind]:,} {look.word}" for kind, look in LOOKS.items() if states[kind])
        said.append(f"Cells: {', '.join(each)}.")
    if lines := sum(len(notes.uncovered(c)) for c in cards if not c.blocked_by_uncovered):
        said.append(f"There is no probe for {counted(lines, 'new line')}.")
    if queued := sum(bool(cell.queued) for cell in comparison.cells):
        said.append(f"An approval needs a person's review of {counted(queued, 'cell')}.")
    if less := sum(change.accepted is None for card in cards for change in card.suite_changes):
        said.append(f"The suite asks less: {counted(less, 'change')} to accept.")
    return said
