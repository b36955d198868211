"""The edit between two versions of a cartridge: its settings, and its records."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from offbook.approvals.edits import RecordEdit, settings_of, title_of
from offbook.character.schema import Character
from offbook.gate.changes import LineChange
from offbook.run.results import Measurement

_LISTED = 200  # A new forge can change every record, and a gate is stored whole.


def changed_settings(before: Character, after: Character) -> Iterator[LineChange]:
    if before.cartridge and after.cartridge:
        old, new = settings_of(before.cartridge), settings_of(after.cartridge)
    else:
        old = {"format": "cartridge" if before.cartridge else "card"}
        new = {"format": "cartridge" if after.cartridge else "card"}
    for name in new:
        if old[name] != new[name]:
            was, now = _shown(old[name]), _shown(new[name])
            yield LineChange(field=name, kind="changed", before=was, after=now, probes=())


def changed_records(
    edits: Sequence[RecordEdit], runs: Sequence[Measurement]
) -> tuple[list[LineChange], list[str]]:
    """With notices. A record's probes are those that retrieved either version of it."""
    retrievers: dict[str, dict[str, None]] = defaultdict(dict)
    trials = [(cell.probe, trial) for run in runs for cell in run.cells for trial in cell.trials]
    for probe, trial in trials:
        for passage in trial.retrieved or ():
            retrievers[passage.id][probe] = None
    found = [
        (edit, tuple(dict.fromkeys(p for r in edit.records for p in retrievers.get(r.id, ()))))
        for edit in edits
    ]
    found.sort(key=lambda pair: not pair[1])
    notices = []
    unseen = [edit for edit, probes in found if not probes]
    if unseen and trials and all(trial.kept for _, trial in trials):
        more = f" and {len(unseen) - 1:,} more" if unseen[1:] else ""
        notices.append(
            f"Edited, but in none of the prompts that were tested: "
            f"{title_of(unseen[0].records[-1])}{more}. To test a record, add a probe that asks "
            "about it."
        )
    if rest := Counter(edit.kind for edit, _ in found[_LISTED:]):
        counts = ", ".join(f"{number:,} {kind}" for kind, number in rest.items())
        notices.append(f"Only {_LISTED} of the edited records are listed. The rest: {counts}.")
    return [_of_a_record(edit, probes) for edit, probes in found[:_LISTED]], notices


def _of_a_record(edit: RecordEdit, probes: tuple[str, ...]) -> LineChange:
    was, now = (record.content if record else None for record in edit)
    if edit.before and edit.after and was == now:
        old, new = edit.before.model_dump(), edit.after.model_dump()
        tags = [name for name in new if old[name] != new[name]]
        was, now = ("; ".join(f"{t}: {_shown(side[t])}" for t in tags) for side in (old, new))
    record = edit.records[-1]
    return LineChange(
        field=f"knowledge.{record.type}",
        kind=edit.kind,
        before=was,
        after=now,
        probes=probes,
        record=title_of(record),
    )


def _shown(value: object) -> str:
    return value if value and isinstance(value, str) else json.dumps(value)
