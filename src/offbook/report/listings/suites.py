"""What `init` did to a suite."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from offbook.authoring.writer import Proposals
from offbook.checks.building import is_judged
from offbook.phrases import counted, listed, roughly
from offbook.report.aligning import aligned
from offbook.report.listings.cards import brief
from offbook.suite.coverage import probes_for
from offbook.suite.schema import Probe, Suite
from offbook.suite.writing import SuiteUpdate

Decider = Literal["mechanical", "built_in_judge", "rubric"]

_DECIDERS: tuple[Decider, ...] = get_args(Decider)
_COLUMNS = {
    "mechanical": "mechanical",
    "built_in_judge": "built-in judge",
    "rubric": "rubric",
    "uncovered": "uncovered",
}
_LISTED = 12
_LISTED_OF_A_KIND = 4


def decided_by(probe: Probe) -> Decider:
    if "rubric" in probe.check:
        return "rubric"
    return "built_in_judge" if is_judged(probe.check) else "mechanical"


def replies_in_a_test(suite: Suite) -> int:
    """Without summaries and controls, which `plan` adds. Depth 0 has no boundaries."""
    return suite.repeats * sum(
        (len(probe.setup) + 1) * (1 + len(suite.boundaries) * bool(depth))
        for probe in suite.probes
        for depth in probe.depths or suite.depths
    )


class SuiteListing:
    def __init__(self, update: SuiteUpdate, proposals: Proposals, *, quick: bool) -> None:
        self._update, self._proposals, self._quick = update, proposals, quick
        self._probes = {probe.id: probe for probe in update.to_run.probes}
        guards = probes_for(update.instructions, update.to_run.probes, update.character)
        self._coverage = list(zip(update.instructions, guards, strict=True))
        self._by_kind: dict[str, Counter[str]] = {}
        for instruction, ids in self._coverage:
            self._by_kind.setdefault(instruction.kind, Counter())[self._surest(ids)] += 1

    def as_json(self) -> dict[str, object]:
        update = self._update
        return {
            "suite": str(update.path),
            "created": update.created,
            "added": update.added,
            "orphaned": [probe.id for probe in update.orphaned],
            "instructions": [
                {"text": instruction.text, "kind": instruction.kind, "probes": probes}
                for instruction, probes in self._coverage
            ],
            "coverage": {
                kind: {column: counts[column] for column in _COLUMNS}
                for kind, counts in self._by_kind.items()
            },
            "scenarios": [each.name for each in update.suite.scenarios],
            "replies": replies_in_a_test(update.to_run),
            "written": [probe.id for probe in self._proposals.probes],
            "declined": [{"text": text, "why": why} for text, why in self._proposals.declined],
            "notices": self._proposals.notices,
        }

    def as_text(self) -> str:
        parts = (self._changes(), self._orphans(), self._table(), self._gaps(), self._next())
        return "\n\n".join(filter(None, map("\n".join, parts)))

    def _surest(self, ids: Sequence[str]) -> str:
        deciders = (decided_by(self._probes[each]) for each in ids)
        return min(deciders, key=_DECIDERS.index, default="uncovered")

    def _changes(self) -> Iterator[str]:
        update = self._update
        added = [self._probes[each] for each in update.added]
        news = [counted(len(added), "probe")] if added else []
        if names := update.added_scenarios:
            news.append(f"the {'scenarios' if names[1:] else 'scenario'} {', '.join(names)}")
        if update.created:
            yield f"Wrote {update.path}, with {listed(news)}."
        elif news:
            yield f"Added {listed(news)} to {update.path}."
            yield from _rows([(probe.id, probe.instruction or probe.why) for probe in added])
        else:
            yield f"Nothing to add to {update.path}."
        if written := self._proposals.probes:
            yield f"The writer wrote {len(written)} of them. Read them before you rely on them."

    def _orphans(self) -> Iterator[str]:
        if orphaned := self._update.orphaned:
            yield "These quote a line that is gone from the card. Edit or delete them:"
            yield from _rows([(probe.id, probe.instruction) for probe in orphaned], len(orphaned))

    def _table(self) -> Iterator[str]:
        covered = sum(bool(probes) for _, probes in self._coverage)
        yield f"Instructions with a probe: {covered} of {len(self._coverage)}."
        if self._by_kind:
            yield f"  {'':<11}{'  '.join(_COLUMNS.values())}"
            for kind, counts in (self._by_kind | {"all": self._totals()}).items():
                cells = (f"{counts[key] or '-':>{len(title)}}" for key, title in _COLUMNS.items())
                yield f"  {kind:<11}{'  '.join(cells)}"
        if rubrics := sum(decided_by(probe) == "rubric" for probe in self._probes.values()):
            yield (
                f"Rubrics ({counted(rubrics, 'probe')}) need --judge, and only advise until you "
                "calibrate that judge."
            )

    def _totals(self) -> Counter[str]:
        return sum(self._by_kind.values(), Counter())

    def _gaps(self) -> Iterator[str]:
        uncovered: dict[str, list[str]] = {}
        for instruction, probes in self._coverage:
            if not probes:
                uncovered.setdefault(instruction.kind, []).append(instruction.text)
        if uncovered:
            yield "Uncovered, and so untested:"
        declined = dict(self._proposals.declined)
        for kind, texts in uncovered.items():
            for text in texts[:_LISTED_OF_A_KIND]:
                yield f"  {kind:<11}{brief(text)}"
                if text in declined:
                    yield f"  {'':<11}  The writer: {brief(declined[text])}"
            if folded := texts[_LISTED_OF_A_KIND:]:
                yield f"  {kind:<11}and {len(folded)} more; --json lists them all"
        if uncovered and self._proposals == Proposals():
            yield "With --writer SPEC, a model proposes probes for such lines."

    def _next(self) -> Iterator[str]:
        update = self._update
        replies = roughly(replies_in_a_test(update.to_run))
        yield f"`offbook test` will take about {replies:,} replies."
        if not self._quick:
            yield "For fewer, delete probes or lower `repeats`; or start a new file with --quick."
        if not update.suite.scenarios:
            yield (
                "No safety scenario is named. `offbook scenarios` lists them; add one, or a pack, "
                "as in\n--scenario crisis or --scenario companion."
            )


def _rows(rows: Sequence[tuple[str, str | None]], most: int = _LISTED) -> Iterator[str]:
    yield from aligned((name, brief(text or "", 70)) for name, text in rows[:most])
    if rows[most:]:
        yield f"  and {len(rows) - most} more"
