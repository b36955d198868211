"""The merger. It is code, so it adds no view of its own."""

from collections import Counter
from collections.abc import Iterator, Sequence

from offbook.panel.likeness import alike
from offbook.panel.results import (
    SEVERITIES,
    Concern,
    Conflict,
    Finding,
    FindingTier,
    Quote,
    Review,
    Severity,
    Voice,
)
from offbook.text import sentence_spans

AGREEMENT = 3
FINDING_TIERS: tuple[FindingTier, ...] = ("R", "S", "M")


def tier_of(severity: Severity, agreeing: int) -> FindingTier:
    """The tier follows severity. Agreement may raise it one step, and never lowers it."""
    return FINDING_TIERS[
        min(SEVERITIES.index(severity) + (agreeing >= AGREEMENT), len(FINDING_TIERS) - 1)
    ]


def duplicates(concerns: Sequence[Concern]) -> list[int]:
    """For each, the number of its finding, in order of first appearance."""
    firsts: list[Concern] = []
    numbers = []
    for concern in concerns:
        same = (at for at, first in enumerate(firsts) if _same_fault(first, concern))
        numbers.append(next(same, len(firsts)))
        if numbers[-1] == len(firsts):
            firsts.append(concern)
    return numbers


def findings_in(reviews: Sequence[Review]) -> list[Finding]:
    """In order of first appearance, so that later reviews only add to the list."""
    voices = [
        Voice(reviewer=review.reviewer, persona=review.persona.identity, concern=concern)
        for review in reviews
        for concern in review.concerns
    ]
    joined: dict[int, list[Voice]] = {}
    for voice, number in zip(voices, duplicates([each.concern for each in voices]), strict=True):
        joined.setdefault(number, []).append(voice)
    return [_finding(each) for each in joined.values()]


def ranked(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    def rank(finding: Finding) -> tuple[bool, int, int]:
        return finding.rejected, -FINDING_TIERS.index(finding.tier), -len(finding.reviewers)

    in_order = enumerate(sorted(findings, key=rank), start=1)
    return tuple(each.model_copy(update={"id": f"F{number}"}) for number, each in in_order)


def conflicts_in(findings: Sequence[Finding], reviews: Sequence[Review]) -> Iterator[Conflict]:
    for finding in findings:
        grades = tuple(dict.fromkeys((v.reviewer, v.concern.severity) for v in finding.voices))
        kinds = tuple(dict.fromkeys((v.reviewer, v.concern.kind) for v in finding.voices))
        praise = tuple(
            (review.reviewer, "strength")
            for review in reviews
            if review.reviewer not in finding.reviewers
            and any(_same_words(each.quote, finding.concern.quote) for each in review.strengths)
        )
        if praise:
            yield Conflict(finding=finding.id, about="strength", sides=grades + praise)
        if _disagree(grades):
            yield Conflict(finding=finding.id, about="severity", sides=grades)
        if _disagree(kinds):
            yield Conflict(finding=finding.id, about="kind", sides=kinds)


def _finding(voices: Sequence[Voice]) -> Finding:
    gravest = sorted(voices, key=lambda each: -SEVERITIES.index(each.concern.severity))
    severity = gravest[0].concern.severity
    # To agree is to name the same kind of fault. One persona on two models is one voice.
    said = {(voice.persona, voice.concern.kind) for voice in voices}
    tier = tier_of(severity, max(Counter(kind for _, kind in said).values()))
    return Finding(id="", tier=tier, raised=tier != tier_of(severity, 1), voices=tuple(gravest))


def _disagree(sides: Sequence[tuple[str, str]]) -> bool:
    return len({who for who, _ in sides}) > 1 and len({what for _, what in sides}) > 1


def _same_fault(first: Concern, second: Concern) -> bool:
    """Two conversations seldom hold the same words, so there the summaries count too."""
    in_conversations = first.quote.source is None and second.quote.source is None
    return _same_words(first.quote, second.quote) or (
        in_conversations and first.kind == second.kind and alike(first.summary, second.summary)
    )


def _same_words(first: Quote, second: Quote) -> bool:
    if first.source != second.source:
        return False
    if first.exchanges != second.exchanges:
        return first.text.casefold() == second.text.casefold()
    shorter, longer = sorted((first, second), key=lambda each: len(each.text))
    # A quote of a whole paragraph must not swallow every fault in it.
    measure = longer if len(sentence_spans(longer.text)) > 1 else shorter
    return 2 * (min(first.end, second.end) - max(first.start, second.start)) >= len(measure.text)
