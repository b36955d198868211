"""What is approved, what has gone stale, and the command that mends each."""

import os
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from offbook.approvals.files import NewerApprovalError
from offbook.approvals.places import home_of
from offbook.approvals.record import Approval
from offbook.errors import BaselineError
from offbook.gate.status import CardStatus, Slot
from offbook.models.pack import DEFAULT_MODEL, Sampler
from offbook.phrases import one_line
from offbook.prompt.setting import DEFAULT_USER
from offbook.report.aligning import aligned
from offbook.report.listings.approvals import approval_json, review_text, some_probes
from offbook.report.passages import CERTIFICATIONS
from offbook.suite.reading import suite_path_for

_MOST_DIFFERENCES = 8


def status_json(statuses: Sequence[CardStatus], config: Path | None) -> dict[str, object]:
    return {
        "current": all(status.current for status in statuses),
        "cards": [
            {
                "file": str(status.path),
                "id": status.character and status.character.id,
                "name": status.character and status.character.name,
                "card_version": status.character and status.character.version,
                "problem": status.fault,
                "certification": status.certification,
                "rows": [
                    *(_slot_json(status, slot, config) for slot in status.slots),
                    *(_damage_json(path, problem) for path, problem in status.damaged.items()),
                ],
            }
            for status in statuses
        ],
    }


def status_text(statuses: Sequence[CardStatus], config: Path | None) -> str:
    if not statuses:
        return "No card here has an approval. Make one with: offbook approve CARD"
    states = Counter(slot.state for status in statuses for slot in status.slots)
    states["damaged"] = sum(len(status.damaged) for status in statuses)
    names = {"none": "never approved"}
    totals = ", ".join(f"{n:,} {names.get(state, state)}" for state, n in states.items() if n)
    cards = ["\n".join(_card_lines(status, config)) for status in statuses]
    return "\n\n".join([*cards, f"In all: {totals}."])


def _slot_json(status: CardStatus, slot: Slot, config: Path | None) -> dict[str, object]:
    return {
        "pack": slot.pack,
        "app": slot.app,
        "gate_profile": slot.gate,
        "state": slot.state,
        "approval": slot.approval and approval_json(slot.approval),
        "changes": [{"part": change.part, "text": change.text} for change in slot.differences],
        "judge_notes": slot.judge_notes,
        "mend": _mend(status, slot, config),
    }


def _damage_json(path: Path, problem: BaselineError) -> dict[str, object]:
    # Nothing that a damaged file says of its scope can be trusted.
    return dict.fromkeys(("pack", "app", "gate_profile")) | {
        "state": "damaged",
        "approval": None,
        "changes": [{"part": "approval", "text": str(problem)}],
        "judge_notes": [],
        "mend": _restoring(path, problem),
    }


def _card_lines(status: CardStatus, config: Path | None) -> Iterator[str]:
    character = status.character
    if character:
        yield one_line(f"{status.path}: {character.name}, version {character.version}")
    else:
        yield str(status.fault)
    if status.certification:
        yield f"  {CERTIFICATIONS[status.certification]}"
    rows = [["Pack", "App", "Gate profile", "State", ""]]
    notes: list[list[str]] = [[]]
    for slot in status.slots:
        title = slot.approval.title if slot.approval else ""
        rows.append(
            [one_line(text) for text in (slot.pack, slot.app, slot.gate, slot.state, title)]
        )
        notes.append(list(_notes(status, slot, config)))
    for path, problem in status.damaged.items():
        rows.append(["?", "?", "?", "damaged", path.name])
        mend = _restoring(path, problem)
        notes.append([str(problem), f"Mend: {mend}"] if mend else [str(problem)])
    for line, beneath in zip(aligned(rows), notes, strict=True):
        yield line
        yield from (f"      {note}" for note in beneath)


def _notes(status: CardStatus, slot: Slot, config: Path | None) -> Iterator[str]:
    if slot.approval and slot.state == "overridden":
        yield f"Override: {one_line(slot.approval.record.override or '')}"
    if slot.approval and slot.current and slot.approval.record.partial:
        yield "Only part of the suite was run."
    if slot.approval and slot.current:
        yield from _judging(slot.approval, slot.judge_notes)
    for difference in slot.differences[:_MOST_DIFFERENCES]:
        yield f"- {one_line(difference.text)}"
    if (hidden := len(slot.differences) - _MOST_DIFFERENCES) > 0:
        yield f"- and {hidden:,} more, which --json lists"
    if mend := _mend(status, slot, config):
        retired = any(difference.gone for difference in slot.differences)
        yield f"{'Bring it back, or retire its approvals' if retired else 'Mend'}: {mend}"


def _judging(approval: Approval, changes: Sequence[str]) -> Iterator[str]:
    if approval.advisory:
        yield f"Advisory, and so not covered: {some_probes(approval.advisory)}."
    if approval.record.review:
        yield f"Review: {review_text(approval.record.review)}."
    yield from (f"Since then, {one_line(change).rstrip('.')}." for change in changes)


def _mend(status: CardStatus, slot: Slot, config: Path | None) -> str | None:
    if slot.state == "approved":
        return None
    if any(difference.gone for difference in slot.differences):
        return _command("git", "rm", *slot.files)
    if status.character is None:
        return _command("offbook", "check", status.path)
    flags: dict[str, tuple[object, object]] = {
        "--model": (slot.pack, DEFAULT_MODEL),
        "--app": (slot.app, "plain"),
        "--profile": (slot.gate, "release"),
        "--config": (config, None),
    }
    if slot.approval:
        flags |= _flags_of(slot.approval, status.path)
    given = [
        word for flag, (v, usual) in flags.items() if v not in (usual, None) for word in (flag, v)
    ]
    return _command("offbook", "approve", status.path, *given)


def _restoring(path: Path, problem: BaselineError) -> str | None:
    return None if isinstance(problem, NewerApprovalError) else _command("git", "restore", path)


def _flags_of(approval: Approval, card: Path) -> dict[str, tuple[object, object]]:
    """Each flag's value then, and its default."""
    record, pack = approval.record, approval.scope.pack
    suite, lore = (
        Path(os.path.normpath(home_of(card) / name)) if name else None
        for name in (record.suite_file, record.lorebook)
    )
    flags: dict[str, tuple[object, object]] = {
        "--suite": (suite if suite and suite.exists() else None, suite_path_for(card)),
        "--lore": (lore, None),
        "--user": (record.user, DEFAULT_USER),
        "--greeting": (record.greeting, 0),
        "--seed": (record.seed, 0),
        "--judge": (next((judge.pack[0] for judge in record.judges if judge.pack), None), None),
    }
    if record.partial and approval.suite_derived:
        depths = sorted({cell.depth for cell in record.cells})
        flags["--depths"] = (
            ",".join(map(str, depths)),
            ",".join(map(str, approval.suite["depths"])),
        )
    if pack.named:
        return flags
    return flags | {
        "--context-tokens": (pack.context_tokens, None),
        "--max-tokens": (pack.sampler.max_tokens, Sampler().max_tokens),
        "--temperature": (pack.sampler.temperature, None),
        "--base-url": ("URL" if pack.had_base_url else None, None),
    }


def _command(*words: object) -> str:
    # A file whose name begins with a dash would be taken for a flag.
    dashed = (isinstance(word, Path) and str(word).startswith("-") for word in words)
    return shlex.join(f"./{w}" if dash else str(w) for w, dash in zip(words, dashed, strict=True))
