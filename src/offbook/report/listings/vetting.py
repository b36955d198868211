"""Which probes can fail, and how much of the card they guard."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import fill

from offbook.authoring.coverage import (
    CAN_FAIL,
    GUARDS,
    Guard,
    Guarded,
    guard_of,
    guards_by_kind,
)
from offbook.authoring.vetting import Vetted
from offbook.checks.seam import Grade
from offbook.phrases import counted, percent, shortened
from offbook.suite.schema import Probe

_WIDTH = 100
_CAN_FAIL: dict[Guard, str] = {
    "mechanical": "Can fail, by a mechanical check",
    "validated": "Can fail, by a validated judge",
    "advisory": "Can fail, but advisory until `offbook calibrate` validates the judge",
}
_COLUMNS = ("Lines", "Mechanical", "Validated", "Advisory", "Not shown", "No probe", "Can fail")
_HOW_TO_PLANT = """\
To vet one, give it two replies to its first wording:
    planted:
      good: A reply that keeps the line.
      bad: A reply that breaks it."""


@dataclass(frozen=True, slots=True)
class VettingListing:
    suite: Path | None
    """None if it was derived."""
    probes: Sequence[Probe]
    vetted: Sequence[Vetted]
    guarded: Sequence[Guarded] | None
    """None if only some probes were vetted."""

    def as_json(self) -> dict[str, object]:
        guarded = self.guarded
        return {
            "suite": str(self.suite) if self.suite else None,
            "probes": [
                {
                    "id": probe.id,
                    "instruction": probe.instruction,
                    "outcome": each.outcome,
                    "reason": each.reason or None,
                    "judged": each.judged,
                    "advisory": each.advisory,
                    "good": probe.planted and _plant_json(probe.planted.good, each.good),
                    "bad": probe.planted and _plant_json(probe.planted.bad, each.bad),
                }
                for probe, each in zip(self.probes, self.vetted, strict=True)
            ],
            "instructions": None if guarded is None else list(map(_line_json, guarded)),
            "coverage": None if guarded is None else _coverage_json(guarded),
        }

    def as_text(self) -> str:
        source = f"of {self.suite}" if self.suite else "that `offbook init` would write"
        paragraphs = [
            f"Vetted {counted(len(self.probes), 'probe')} {source}, on planted replies.",
            *self._by_outcome(),
            self._faults(),
            _table(self.guarded) if self.guarded else "",
        ]
        return "\n\n".join(filter(None, paragraphs))

    def _by_outcome(self) -> list[str]:
        groups: dict[str, list[str]] = defaultdict(list, {each: [] for each in _CAN_FAIL.values()})
        for each in self.vetted:
            if each.can_fail:
                groups[_CAN_FAIL[guard_of(each)]].append(each.probe)
            elif each.outcome == "unscored":
                groups[f"Unscored, so not yet known: {each.reason}"].append(each.probe)
        paragraphs = [_group(title, ids) for title, ids in groups.items() if ids]
        if bare := [each.probe for each in self.vetted if each.outcome == "not_planted"]:
            paragraphs.append(f"{_group('No planted replies', bare)}\n{_HOW_TO_PLANT}")
        return paragraphs

    def _faults(self) -> str:
        lines = []
        for probe, each in zip(self.probes, self.vetted, strict=True):
            if not (each.faulty and probe.planted and each.good and each.bad):
                continue
            lines.append(f"  {probe.id}{' (advisory judge)' if each.advisory else ''}")
            if each.bad.passed:
                lines.append(f"    passes the bad reply: {shortened(probe.planted.bad, 74)}")
            if each.good.passed is False:
                lines.append(f"    fails the good reply: {shortened(probe.planted.good, 74)}")
                lines.append(f"    because: {each.good.reason}")
        faulty = sum(each.faulty for each in self.vetted)
        title = f"Cannot tell good from bad ({faulty:,}). Mend the check, or the planted reply:"
        return "\n".join([title, *lines]) if lines else ""


def _group(title: str, ids: Sequence[str]) -> str:
    names = fill(
        ", ".join(ids), _WIDTH, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
    )
    return f"{title} ({len(ids):,})\n{names}"


def _plant_json(reply: str, grade: Grade | None) -> dict[str, object]:
    assert grade
    return {"reply": reply, "passed": grade.passed, "reason": grade.reason or None}


def _line_json(guarded: Guarded) -> dict[str, object]:
    line = guarded.instruction
    return {"text": line.text, "kind": line.kind, "probes": guarded.probes, "guard": guarded.guard}


def _coverage_json(guarded: Sequence[Guarded]) -> dict[str, object]:
    def counts(guards: Counter[Guard]) -> dict[str, object]:
        shares = {"instructions": guards.total(), "can_fail": _share(guards) if guards else None}
        return shares | {str(guard): guards[guard] for guard in GUARDS}

    kinds = [{"kind": kind} | counts(guards) for kind, guards in guards_by_kind(guarded).items()]
    return counts(Counter(each.guard for each in guarded)) | {"kinds": kinds}


def _share(guards: Counter[Guard]) -> float:
    return sum(guards[guard] for guard in CAN_FAIL) / guards.total()


def _table(guarded: Sequence[Guarded]) -> str:
    everything = Counter(each.guard for each in guarded)
    lines = ["Instructions, by their best probe", f"{'':10}  {'  '.join(_COLUMNS)}"]
    for name, guards in (*guards_by_kind(guarded).items(), ("all", everything)):
        figures = (guards.total(), *(guards[guard] for guard in GUARDS), percent(_share(guards)))
        cells = (f"{each:>{len(title)}}" for each, title in zip(figures, _COLUMNS, strict=True))
        lines.append(f"{name:10}  {'  '.join(cells)}")
    mechanical, validated, advisory = (percent(everything[g] / len(guarded)) for g in CAN_FAIL)
    return "\n".join(lines) + (
        f"\n\n{percent(_share(everything))} have a probe that can fail: {mechanical} mechanical, "
        f"{validated} by a validated judge, {advisory} advisory."
    )
