"""What the terminal and the page both say about a panel."""

import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from offbook.evidence.keeping import Keep
from offbook.evidence.store import DEFAULT_FOLDER
from offbook.panel.containers import Origin
from offbook.panel.results import (
    Conflict,
    Finding,
    FindingTier,
    Panel,
    Quote,
    SeatRecord,
    Stop,
    Uncovered,
)
from offbook.phrases import counted, dollars, listed, percent
from offbook.report.panels.curve import curve
from offbook.report.sections import Section

TIERS: dict[FindingTier, tuple[str, str]] = {
    "M": ("mandatory", "fix now"),
    "S": ("strong", "fix in the next round of work"),
    "R": ("recommended", "worth doing"),
}
STOPS: dict[Stop, str] = {
    "dried_up": "The panel stopped because new findings had dried up.",
    "budget": "The budget of replies ran out, so more reviewers might find more.",
    "max_cost": "The cost limit was reached, so more reviewers might find more.",
    "no_new_viewpoint": "The panel stopped because no new viewpoint or model family was left.",
}
ORIGINS: dict[Origin, str] = {
    "starter": "From the starter cast",
    "cast": "From the project's cast",
    "file": "From a persona file",
    "synthesized": "Synthesized for this target",
}
INVALID = "Do not rely on these findings: the stance check marked this run invalid."
UNVERIFIED = "These quote nothing, so they were not checked and are not findings."


def by_tier(panel: Panel) -> dict[FindingTier, list[Finding]]:
    """Those that stand, in the tiers that have any."""
    grouped = {tier: [each for each in standing(panel) if each.tier == tier] for tier in TIERS}
    return {tier: findings for tier, findings in grouped.items() if findings}


def standing(panel: Panel) -> list[Finding]:
    return [finding for finding in panel.findings if not finding.rejected]


def rejected(panel: Panel) -> list[Finding]:
    return [finding for finding in panel.findings if finding.rejected]


def tally(panel: Panel) -> str:
    """It follows the target's name."""
    if counts := Counter(finding.tier for finding in standing(panel)):
        each = listed(f"{counts[tier]:,} {TIERS[tier][0]}" for tier in TIERS if counts[tier])
        if len(counts) > 1:
            return f"{counts.total():,} findings ({each})"
        return f"{each} {'finding' if counts.total() == 1 else 'findings'}"
    if panel.findings:
        return f"no finding stands, {len(panel.findings):,} rejected"
    if heard := sum(step.heard for step in curve(panel)):
        return f"no findings from {counted(heard, 'reviewer')}"
    return "no reviewer gave a usable report"


def judge(panel: Panel) -> str:
    return "the stand-in" if panel.stand_in else "the frontier"


def stand_in_warning(panel: Panel) -> str:
    if not (small := [seat.model for seat in panel.seats if seat.stand_in]):
        return ""
    return (
        f"The frontier pack here is a stand-in: {listed(small)}, a small model. Its rulings, and "
        "a verdict that rests on them, are weak evidence."
    )


def ruling(panel: Panel, finding: Finding) -> str:
    """With its own grade, where that is not the reviewer's."""
    said = finding.ruling
    if said is None:
        return "not ruled on"
    if not said.upheld:
        return f"rejected by {judge(panel)}"
    if said.severity in (None, finding.concern.severity):
        return f"upheld by {judge(panel)}"
    grade = "a suggestion" if said.severity == "suggestion" else said.severity
    return f"upheld by {judge(panel)}, as {grade}"


def place(quote: Quote) -> str:
    if quote.source is None:
        return f"reply {len(quote.exchanges)} in conversation" if quote.exchanges else "a reply"
    return quote.source if quote.line is None else f"{quote.source}, line {quote.line:,}"


def around(quote: Quote) -> tuple[str, str]:
    """What the character's reply has before the quoted words, and after."""
    reply = quote.exchanges[-1].reply
    return reply[: quote.start], reply[quote.end :]


def spaced(name: str) -> str:
    return name.replace("_", " ")


def next_step(panel: Panel, store: Path | None, keep: Keep) -> str:
    if not (panel.valid and (findings := standing(panel))):
        return ""
    if panel.target.kind == "text":
        return "Edit the quoted lines, and run the panel again."
    if keep == "none":
        return "To turn a finding into a probe, run the panel again with --keep failures."
    # One that quotes the card often needs a question and a check from the user.
    first = next((each for each in findings if each.concern.quote.exchanges), findings[0])
    # A page outlives its run, and a later panel numbers its findings anew.
    command = f"offbook panel adopt {first.id} --from {panel.run}"
    if store not in (None, DEFAULT_FOLDER):
        command += f" --store {shlex.quote(str(store))}"
    return f"`{command}` turns a finding into a probe, and measures its rate."


def seat_words(seat: SeatRecord) -> str:
    doubts = ["a stand-in"] * seat.stand_in + ["not schema-constrained"] * (not seat.constrained)
    return f"{seat.model} ({', '.join(doubts)})" if doubts else seat.model


def reviewers(panel: Panel) -> Section:
    return Section(
        title="Reviewers",
        header=("reviewer", "tier", "stance", "status", "new", "dropped", "parts"),
        rows=[
            (
                step.review.reviewer,
                "stand-in" if step.review.seat.stand_in else step.review.seat.tier,
                step.review.persona.stance,
                step.review.status,
                f"{step.review.new_findings:,}" if step.heard else "–",
                f"{len(step.review.dropped):,}",
                f"{step.review.parts:,}",
            )
            for step in curve(panel)
        ],
        notes=[
            "New: findings that no earlier reviewer made. Dropped: quotes that were not in what "
            "it read. Parts: pieces that the target was split into."
        ]
        if panel.reviews
        else ["None was seated."],
    )


def models(panel: Panel) -> list[tuple[str, str]]:
    seats: list[tuple[str, str]] = [(seat.tier, seat_words(seat)) for seat in panel.seats]
    return [*seats, ("character", panel.character_model)] if panel.character_model else seats


def passed_over(panel: Panel) -> str:
    if not panel.passed_over:
        return ""
    return f"Not seated, for adding no viewpoint or model family: {listed(panel.passed_over)}."


def conflict(found: Conflict) -> str:
    sides = (f"{reviewer} says {spaced(called)}" for reviewer, called in found.sides)
    return f"{'; '.join(sides)}."


def uncovered(gap: Uncovered) -> str:
    optional = "" if gap.expected else " It was synthesized, so the verdict does not wait for it."
    return f"{gap.reason.removesuffix('.')}.{optional}"


def stance_check(panel: Panel) -> Sequence[str]:
    """The result, and then any figures."""
    check = panel.stance_check
    if check is None:
        why = "It was not run" if panel.procedure.stance_check else "It was turned off"
        return (f"{why}, so whether stance changes the findings is unknown.",)
    setting = (
        f"{check.reviewer} reviewed {counted(check.runs, 'time')} at each stance, "
        f"{listed(check.stances)}."
    )
    if check.noise is None or check.gap is None:
        return (
            "It could not be finished, so whether stance changes the findings is unknown.",
            f"Too few runs were usable when {setting}",
        )
    figures = (
        f"{setting} Its findings differed by {percent(check.gap)} between stances, and by "
        f"{percent(check.noise)} between runs at one stance."
    )
    if check.chance is not None and check.gap > check.noise:
        figures += f" Luck alone gives such a gap {percent(check.chance)} of the time."
    if check.leaks:
        return "Stance leaked into the findings, so the run is invalid.", figures
    return "No leak was seen, though so few runs can show only a large one.", figures


def spent(panel: Panel) -> str:
    embedded = panel.dollars is None and all(name.startswith("hf:") for _, name in models(panel))
    cost = "only time" if embedded else dollars(panel.dollars)
    return f"Replies: {panel.generated:,} generated, {panel.reused:,} reused. Cost: {cost}."
