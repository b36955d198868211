"""A gate's verdict in an author's words, and what can be done about it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from offbook.gate.profile import GateProfile
from offbook.gate.results import ComparedCard, ComparedCell, Comparison
from offbook.phrases import counted, floor_percent, listed, percent, points
from offbook.report.gates import cells, steps
from offbook.report.gates.findings import Finding, findings
from offbook.studio.showing.words import among, when

TITLES: dict[cells.State, str] = {
    "regressed": "Got worse",
    "below_floor": "Too low",
    "undecided": "Undecided",
    "waived": "Known fault",
    "already_failing": "Still failing",
    "low_baseline": "Started low",
    "advisory": "Only a hint",
    "improved": "Improved",
    "held": "No big drop",
    "measured": "Measured",
}


def drop(margin: float) -> str:
    return f"{points(margin)}, as from 100% of replies to {percent(1 - margin)}"


def where(finding: Finding) -> str:
    """To follow its title, as in "Got worse after 10 exchanges"."""
    at = [cell for cell in finding.cells if cells.state(cell) == finding.state]
    return among(at, len(finding.probe.cells))


def figures(cell: ComparedCell) -> str:
    if not any(side.scored for side in cells.sides(cell)):
        return f"{when([cell]).capitalize()}: no reply was graded"
    sides = (f"{side.passed:,} of {side.scored:,}" for side in cells.sides(cell))
    said = " passed before, and ".join(sides) + (" now" if cell.baseline else " passed")
    if ungraded := sum(side.unscored for side in cells.sides(cell)):
        said += f"; {ungraded:,} could not be graded"
    return f"{when([cell]).capitalize()}: {said}"


@dataclass(frozen=True)
class Verdict:
    """On one card and model of a gate, which may have had more."""

    comparison: Comparison
    part: int = 0

    @property
    def card(self) -> ComparedCard:
        return self.comparison.cards[self.part]

    @property
    def profile(self) -> GateProfile:
        return self.comparison.profile

    @cached_property
    def findings(self) -> list[Finding]:
        return findings(self.card)

    @property
    def depths(self) -> list[int]:
        return sorted({cell.depth for cell in self.card.cells})

    @property
    def lead(self) -> Finding | None:
        return next((finding for finding in self.findings if finding.failed), None)

    @property
    def headline(self) -> str:
        """It follows the lead's line, if there is a lead."""
        card = self.card
        if (lead := self.lead) and lead.state == "regressed":
            return f"got worse {where(lead)}."
        if lead:
            floor = floor_percent(lead.cells[0].floor or 0)
            return f"falls short of the {floor} that it must reach, {where(lead)}."
        if card.problems:
            return "The card has faults to mend before it can be run."
        if card.verdict == "fail":
            return "The edit adds lines that no probe tests."
        if card.verdict == "undecided":
            return "There is not enough to tell either way."
        if card.baseline:
            return "No tested line got much worse."
        return "Nothing failed, with no earlier version to compare."

    @property
    def meaning(self) -> str:
        if self.lead:
            return " ".join(self._failure(self.lead))
        if self.card.verdict == "pass":
            return " ".join(self._pass())
        if self.card.verdict == "undecided":
            return "Undecided is not a pass: a real fault could still be there."
        return "" if self.card.problems else "This folder's settings allow no untested new line."

    @property
    def doubts(self) -> list[str]:
        """Why it is undecided, each with its way out."""
        return list(dict.fromkeys(self._doubts())) if self.card.verdict == "undecided" else []

    @property
    def larger_budget(self) -> int | None:
        """One that should settle what more replies can."""
        budgets = (steps.budget_to_settle(cell, self.profile.budget) for cell in self._open)
        return (max(budgets, default=0) or None) if self.card.verdict == "undecided" else None

    @property
    def acceptable(self) -> list[tuple[str, str]]:
        """Each probe or setting that the author may let go, and what that means."""
        waiting = [change for change in self.card.suite_changes if change.accepted is None]
        said = {change.name: change.what for change in waiting}
        labels = {probe.probe: probe.label for probe in self.card.probes}
        for name in steps.acceptable(self.card):
            said.setdefault(name, f"it tests “{labels[name]}”" if name in labels else "")
        return list(said.items())

    @property
    def accepted_for_this_gate(self) -> list[str]:
        """Not in the suite, so that they must be given again."""
        return [c.name for c in self.card.suite_changes if "--accept" in (c.accepted or "")]

    @property
    def _open(self) -> list[ComparedCell]:
        return [cell for cell in self.card.cells if cells.state(cell) == "undecided"]

    def _failure(self, lead: Finding) -> Iterator[str]:
        cell = lead.cells[0]
        now = cells.rate(cells.after(cell))
        if cell.baseline:
            was = cells.rate(cells.before(cell))
            yield f"{when([cell]).capitalize()}, {was} of replies passed before, and {now} do now."
        else:
            yield f"{when([cell]).capitalize()}, {now} of replies pass."
        if more := sum(finding.failed for finding in self.findings) - 1:
            yield f"{counted(more, 'other line')} failed too."

    def _pass(self) -> Iterator[str]:
        if not self.card.baseline:
            floors = any(cell.floor and cell.counts for cell in self.card.cells)
            yield (
                "Every line that has a floor (a least share of passing replies) reaches it."
                if floors
                else "No line that counts has a floor to reach, so none could fail."
            )
            if low := sum(any(map(cells.is_sunk, each.probe.cells)) for each in self.findings):
                yield f"Yet {counted(low, 'line')} passed too seldom at some point."
            yield "Read the curves yourself: later versions are held to them."
            return
        yield f"A drop of {drop(self.profile.margin)}, is ruled out with 95% confidence."
        yield "A smaller one is not, and nothing is known of lines that no probe tests."
        states = [finding.state for finding in self.findings]
        if failing := states.count("already_failing"):
            yield f"{counted(failing, 'line')} that failed before still failed."
        if outside := states.count("advisory") + states.count("waived"):
            yield f"{counted(outside, 'line')} counted for nothing, as marked below."

    def _doubts(self) -> Iterator[str]:
        if self.comparison.stopped:
            yield "The limit on spending stopped it. Run it again, and it goes on from here."
        elif self.card.all_cut_off:
            yield "Every reply was cut off. Raise “Longest reply” on the Model page."
        elif not self._open:
            yield "No probe counts towards a verdict. Add one: catch a bad reply under Chat."
        settles = {id(c) for c in self._open if steps.budget_to_settle(c, self.profile.budget)}
        if more := sum(cell.more_replies or 0 for cell in self._open if id(cell) in settles):
            yield f"Some lines are too close to call. About {cells.more(more)} would settle them."
        for cell in self._open:
            if "cost" not in cell.doubts and (id(cell) not in settles or steps.is_unscored(cell)):
                yield self._stuck(cell)

    def _stuck(self, cell: ComparedCell) -> str:
        if cell.required or "labels" in cell.doubts:
            return (
                "A model grades some lines, and too little is known of its mistakes. Grade some "
                "replies yourself under Review, then run `offbook calibrate` in a terminal."
            )
        if steps.is_unscored(cell):
            return "Too many replies could not be graded. Open them: each says why."
        if "keys" in cell.doubts:
            return "A probe checks several things at once. Give each a probe of its own."
        labels = listed(f"“{p.label}”" for p in self.card.probes if p.probe == cell.probe)
        return f"No number of replies would settle {labels}: it is on the edge. Strengthen it."
