"""A panel for programs. Every field is promised, so each is named here, never dumped."""

from typing import Any

from offbook.panel.results import (
    Finding,
    Panel,
    Quote,
    Review,
    Ruling,
    SeatRecord,
    StanceCheck,
    Voice,
)
from offbook.report.as_json import VERSION
from offbook.report.panels.curve import curve


def panel_json(panel: Panel) -> dict[str, Any]:
    return {
        "version": VERSION,
        "run": panel.run,
        "target": {
            "name": panel.target.name,
            "kind": panel.target.kind,
            "content_hash": panel.target.content_hash,
        },
        "verdict": panel.verdict,
        "reasons": list(panel.reasons),
        "valid": panel.valid,
        "stand_in": panel.stand_in,
        "findings": [_finding(finding, panel) for finding in panel.findings],
        "reviewers": [_reviewer(review) for review in panel.reviews],
        "passed_over": list(panel.passed_over),
        "dropped": sum(len(review.dropped) for review in panel.reviews),
        "conflicts": [
            {
                "finding": conflict.finding,
                "about": conflict.about,
                "sides": [{"reviewer": who, "called": what} for who, what in conflict.sides],
            }
            for conflict in panel.conflicts
        ],
        "uncovered": [
            {
                "standpoint": gap.standpoint,
                "lens": gap.lens,
                "reason": gap.reason,
                "expected": gap.expected,
            }
            for gap in panel.uncovered
        ],
        "stance_check": _stance_check(panel.stance_check) if panel.stance_check else None,
        "curve": [
            {"reviewer": step.review.reviewer, "findings": step.total} for step in curve(panel)
        ],
        "stopped": panel.stopped,
        "seats": [_seat(seat) for seat in panel.seats],
        "character_model": panel.character_model,
        "skill": panel.skill,
        "seed": panel.seed,
        "replies": {"generated": panel.generated, "reused": panel.reused},
        "dollars": panel.dollars,
        "notices": list(panel.notices),
    }


def _finding(finding: Finding, panel: Panel) -> dict[str, Any]:
    return {
        "id": finding.id,
        "tier": finding.tier,
        **_said(finding.voices[0]),
        "reviewers": list(finding.reviewers),
        "raised": finding.raised,
        "rejected": finding.rejected,
        "ruling": _ruling(finding.ruling, panel) if finding.ruling else None,
        "voices": [{"reviewer": voice.reviewer, **_said(voice)} for voice in finding.voices],
    }


def _ruling(ruling: Ruling, panel: Panel) -> dict[str, Any]:
    return {
        "upheld": ruling.upheld,
        "severity": ruling.severity,
        "reason": ruling.reason,
        "stand_in": panel.stand_in,
    }


def _said(voice: Voice) -> dict[str, Any]:
    concern = voice.concern
    return {
        "quote": concern.quote.text,
        "place": _place(concern.quote),
        "conversation": [
            {"said": exchange.said, "reply": exchange.reply} for exchange in concern.quote.exchanges
        ],
        "kind": concern.kind,
        "severity": concern.severity,
        "summary": concern.summary,
        "reason": concern.reason,
    }


def _place(quote: Quote) -> dict[str, Any]:
    """With no source, `start` and `end` are in the conversation's last reply."""
    return {"source": quote.source, "line": quote.line, "start": quote.start, "end": quote.end}


def _reviewer(review: Review) -> dict[str, Any]:
    return {
        "name": review.reviewer,
        "lens": review.persona.lens,
        "origin": review.origin,
        "stance": review.persona.stance,
        **_seat(review.seat),
        "status": review.status,
        "problems": list(review.problems),
        "parts": review.parts,
        "new_findings": review.new_findings,
        "dropped": len(review.dropped),
        "malformed": review.malformed,
        "absences": list(review.absences),
        "questions": list(review.questions),
        "replies": review.replies,
    }


def _seat(seat: SeatRecord) -> dict[str, Any]:
    return {
        "tier": seat.tier,
        "model": seat.model,
        "family": seat.family,
        "stand_in": seat.stand_in,
        "constrained": seat.constrained,
    }


def _stance_check(check: StanceCheck) -> dict[str, Any]:
    measured = check.noise is not None and check.gap is not None
    return {
        "reviewer": check.reviewer,
        "stances": list(check.stances),
        "runs": check.runs,
        "noise": check.noise,
        "gap": check.gap,
        "chance": check.chance,
        "leaks": check.leaks if measured else None,
    }
