"""Whether two runs may be set side by side, and their units in pairs."""

from offbook.bench.results import BenchRun, Unit
from offbook.errors import InputError


def paired_units(first: BenchRun, second: BenchRun) -> list[tuple[Unit, Unit]]:
    """Raises InputError unless the model is all that could have made a difference."""
    if first.name == second.name:
        raise InputError(f"Both runs are {first.name}. `offbook bench list` shows the others.")
    ours, theirs = _terms(first), _terms(second)
    unlike = [
        f"{term} ({ours[term]}, {theirs[term]})" for term in ours if ours[term] != theirs[term]
    ]
    if unlike:
        raise InputError(
            f"Runs {first.name} and {second.name} cannot be compared. They differ in "
            f"{'; '.join(unlike)}. Run one again with the other's options."
        )
    return list(zip(first.units, second.units, strict=True))


def free_text_units(first: BenchRun, second: BenchRun) -> list[tuple[Unit, Unit]]:
    return [both for both in paired_units(first, second) if both[0].item.is_free_text]


def require_text(run: BenchRun) -> None:
    if not run.has_text:
        raise InputError(
            f"`offbook prune` has erased replies of run {run.name}, so only its grades can be "
            "read. Run the bench again."
        )


def _terms(run: BenchRun) -> dict[str, object]:
    conditions = run.conditions
    return {
        "track": conditions.track,
        "language": run.corpus.language,
        "suite": conditions.suite,
        "data hash": run.corpus.data_hash[:12],
        "protocol": conditions.protocol[:12],
        "repeats": conditions.repeats,
    }
