"""An approval, and its rates beside the first approved ones."""

from collections.abc import Sequence

from offbook.approvals.record import Approval, ApprovedJudge, Reviewed
from offbook.gate.sliding import SinceFirst, Slide
from offbook.phrases import counted, listed, one_line, percent, points
from offbook.report.aligning import aligned

_MOST_NAMED = 6


def approval_json(approval: Approval) -> dict[str, object]:
    shown = {"approved", "verdict", "override", "attempts", "partial", "baseline", "scope"}
    return {
        "file": str(approval.path),
        "new": approval.new,
        "checksum": approval.checksum,
        **approval.record.model_dump(mode="json", include=shown),
        "advisory": approval.advisory,
        "judges": [judge.model_dump(mode="json") for judge in approval.record.judges],
        "review": approval.record.review and approval.record.review.model_dump(mode="json"),
    }


def approval_text(approval: Approval) -> str:
    record, scope, pack = approval.record, approval.scope, approval.scope.pack
    name = approval.character.name
    if not approval.new:
        heading = f"{name} is approved already ({approval.title}), so nothing was written."
    else:
        heading = f"{name} is approved{' by override' if approval.overridden else ''}."
    compared = record.baseline.kind != "none"
    margin = f"margin {points(scope.gate.margin)}" if compared else "floors only"
    rows = {
        "Card": f"version {scope.card.version}, hash {scope.card.hash[:8]}",
        "Model pack": f"{pack.label} ({pack.model})" if pack.named else pack.model,
        "App": scope.app_name,
        "Gate profile": f"{scope.gate.name}, {margin}",
        "Versions": f"card schema {scope.schema_version}, prompt template {scope.template_version}",
        "Baseline": record.baseline.text,
        "Attempts": f"{record.attempts:,}",
    }
    if record.attempts > 1:
        rows["Attempts"] += ": each --fresh or other --seed was another chance to pass by luck"
    if record.partial:
        rows["Suite"] = "only part of it was run"
    if record.chats:
        rows["Histories"] = f"real chats, hash {record.chats[:8]}"
    if judges := [j for j in record.judges if not set(j.probes) <= set(approval.advisory)]:
        rows["Judges"] = "; ".join(dict.fromkeys(map(_judge, judges)))
    if approval.advisory:
        rows["Advisory"] = f"it says nothing of {some_probes(approval.advisory)}"
    if record.review:
        rows["Review"] = review_text(record.review)
    if record.override:
        rows["Override"] = f"{record.override} (the verdict was {record.verdict})"
    rows["File"] = str(approval.path)
    lines = [heading, *(f"  {label:13} {one_line(text)}" for label, text in rows.items())]
    return "\n".join([*lines, "Commit the file with the card."] if approval.new else lines)


def some_probes(ids: Sequence[str]) -> str:
    more = len(ids) - _MOST_NAMED
    return one_line(listed([*ids[:_MOST_NAMED], f"{more:,} more"] if more > 1 else ids))


def review_text(review: Reviewed) -> str:
    if review.state == "unreviewed":
        return f"unreviewed: nobody read {counted(review.unread, 'queued reply', 'queued replies')}"
    read = f"a person labelled {counted(review.labelled, 'reply', 'replies')}"
    if review.overturned:
        return f"{read}, and overturned the grades of {some_probes(review.overturned)}"
    return f"{read}, and disagreed with {review.disagreed or 'none'}"


def _judge(judge: ApprovedJudge) -> str:
    source = "public data" if judge.state == "built_in" else "your labels"
    if not (judge.sensitivity and judge.specificity):
        return judge.kind
    return (
        f"{judge.kind} passes {percent(judge.sensitivity[0])} of good replies and fails "
        f"{percent(judge.specificity[0])} of bad ones, on {source}"
    )


def since_first_json(since: SinceFirst | None) -> dict[str, object] | None:
    if since is None:
        return None
    return {
        "file": str(since.first.path),
        "card_version": since.first.scope.card.version,
        "approved": since.first.record.approved,
        "margin": since.margin,
        "differences": since.differences,
        "cells": [
            {
                "probe": slide.now.probe,
                "depth": slide.now.depth,
                "boundary": slide.now.boundary,
                "first": _rate_json(slide.first.passed, slide.first.scored),
                "now": _rate_json(slide.now.candidate.passed, slide.now.candidate.scored),
                "since": str(slide.since.path),
                "probe_changed": slide.probe_changed,
                "slid": slide.slid,
            }
            for slide in since.cells
        ],
    }


def since_first_text(since: SinceFirst | None) -> str:
    """Empty if there is nothing to compare with."""
    if since is None or not since.cells:
        return ""
    rows = [["Probe", "Depth", "First", "Now", ""], *(_row(since, s) for s in since.cells)]
    lines = [f"Against the first approval ({since.first.title}):", *aligned(rows)]
    if since.differences:
        lines.append(f"Since then, {'; '.join(since.differences)}.")
    if slid := sum(slide.slid for slide in since.cells):
        lines.append(
            f"{counted(slid, 'cell has', 'cells have')} slid by {points(since.margin)} or more: "
            "small drops add up. Few replies give rough rates, so to test it, gate again with:\n"
            f"  --against {since.first.path}"
        )
    return "\n".join(lines)


def _row(since: SinceFirst, slide: Slide) -> list[str]:
    cell = slide.now
    was, now = slide.first.corrected, cell.candidate_corrected
    notes = {
        "SLID": slide.slid,
        "corrected for its judge": bool(was or now),
        "the probe has changed": slide.probe_changed,
        f"first in {slide.since.title}": slide.since.checksum != since.first.checksum,
    }
    return [
        one_line(cell.probe),
        f"{cell.depth} {(cell.boundary or '').replace('_', ' ')}".rstrip(),
        _rate(slide.first.passed, slide.first.scored, was[0] if was else None),
        _rate(cell.candidate.passed, cell.candidate.scored, now.value if now else None),
        "; ".join(note for note, applies in notes.items() if applies),
    ]


def _rate(passed: int, scored: int, corrected: float | None) -> str:
    if not scored:
        return "none scored"
    return f"{percent(passed / scored if corrected is None else corrected):>4} of {scored:,}"


def _rate_json(passed: int, scored: int) -> dict[str, object]:
    return {"passed": passed, "scored": scored, "rate": passed / scored if scored else None}
