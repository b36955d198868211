"""What `approve` did with one card on one model pack."""

from collections.abc import Iterator

from offbook.checks.calibration.labels import LABELS_FILE
from offbook.gate.releasing import Release
from offbook.phrases import counted
from offbook.report.listings import approvals


def release_json(release: Release) -> dict[str, object]:
    review = release.review
    return {
        "card": release.card.card,
        "model": release.card.model,
        "approval": release.approval and approvals.approval_json(release.approval),
        "since_first": approvals.since_first_json(release.since_first),
        "review": review
        and {
            "state": review.state,
            "labelled": len(review.labels),
            "waiting": review.waiting,
            "not_kept": review.not_kept,
            "overturned": review.overturned,
        },
        "unchecked_floors": release.unchecked_floors,
    }


def release_text(release: Release) -> str:
    outcome = (
        approvals.approval_text(release.approval)
        if release.approval
        else "\n".join(
            [f"{release.card.name} is not approved on {release.card.model}.", *obstacles(release)]
        )
    )
    return "\n\n".join(filter(None, (approvals.since_first_text(release.since_first), outcome)))


def obstacles(release: Release) -> Iterator[str]:
    """What stands in the way besides the gate's verdict."""
    if release.approval or release.card.verdict == "fail":
        return
    if release.unchecked_floors:
        yield (
            "These have a floor, but no validated judge to check it: "
            f"{approvals.some_probes(release.unchecked_floors)}. Name a judge with --judge and "
            "validate it with `offbook review` and `offbook calibrate`, or waive them in the suite."
        )
    if not (review := release.review):
        return
    if review.not_kept:
        yield (
            "A person must read some of its replies first, and they were not kept. Approve with "
            "--keep all, run `offbook review`, and approve again. `offbook prune` can then erase "
            "them."
        )
    elif review.waiting:
        yield (
            f"A person must read {counted(review.waiting, 'reply', 'replies')} first. Run "
            "`offbook review`, then this command again."
        )
    elif review.overturned:
        yield (
            f"The labels overturn the grades of {approvals.some_probes(review.overturned)}: a "
            "person failed replies that the gate let through. Mend the card or the check; or, if a "
            f"label was a slip, correct it in {LABELS_FILE}."
        )
