"""What `prune` removed, or would."""

from rich.filesize import decimal

from offbook.evidence.pruning import Pruned
from offbook.phrases import counted, listed

_NAMED = 10


def pruning_json(pruned: Pruned) -> dict[str, object]:
    return {
        "dry_run": pruned.asked.dry_run,
        "removed": {
            "runs": pruned.removed.runs,
            "gates": pruned.removed.gates,
            "benches": pruned.removed.benches,
            "panels": pruned.removed.panels,
            "replies": pruned.replies_removed,
        },
        "erased": {
            "replies": pruned.replies_erased,
            "trials_forgotten": pruned.trials_forgotten,
            "panels": pruned.panels_erased,
        },
        "kept": {
            "runs": pruned.runs_kept,
            "gates": pruned.gates_kept,
            "benches": pruned.benches_kept,
            "panels": pruned.panels_kept,
        },
        "bytes": {
            "before": pruned.bytes_before,
            "after": pruned.bytes_after,
            "freed": pruned.bytes_freed,
        },
    }


def pruning_text(pruned: Pruned) -> str:
    dry_run = pruned.asked.dry_run
    remove, erase, keep, free = (
        ("Would remove", "Would erase", "Would keep", "Would free")
        if dry_run
        else ("Removed", "Erased", "Kept", "Freed")
    )
    runs, gates, benches, panels = pruned.removed
    amounts = (
        (len(gates), "gate", None),
        (len(runs), "run", None),
        (len(benches), "bench run", None),
        (len(panels), "panel", None),
        (pruned.replies_removed, "reply", "replies"),
    )
    gone = [counted(*amount) for amount in amounts if amount[0]]
    lines = [f"{remove} {listed(gone)}." if gone else "No run or gate to remove."]
    names = (*gates, *runs, *benches, *panels)
    lines += [f"  {name}" for name in names[:_NAMED]]
    if len(names) > _NAMED:
        lines.append(f"  and {len(names) - _NAMED:,} more, which --json lists")
    if pruned.asked.keep:
        replies = counted(pruned.replies_erased, "reply", "replies")
        lines.append(f"{erase} the text and prompts of {replies}. Their grades stay.")
    if pruned.panels_erased:
        what = "the findings" if pruned.asked.keep == "none" else "the unquoted conversations"
        lines.append(f"{erase} {what} of {counted(pruned.panels_erased, 'panel')}.")
    if pruned.trials_forgotten:
        lines.append(
            f"The next run must draw {counted(pruned.trials_forgotten, 'trial')} again: those "
            "with setup turns that an earlier release stored can be found only by their text."
        )
    kept = [counted(pruned.gates_kept, "gate"), counted(pruned.runs_kept, "run")]
    if pruned.benches_kept:
        kept.append(counted(pruned.benches_kept, "bench run"))
    if pruned.panels_kept:
        kept.append(counted(pruned.panels_kept, "panel"))
    lines += [
        f"{keep} {listed(kept)}.",
        f"{free} {decimal(pruned.bytes_freed)} of {decimal(pruned.bytes_before)}.",
    ]
    if dry_run:
        lines.append("This was a dry run: nothing has gone.")
    return "\n".join(lines)
