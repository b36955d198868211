"""An ablation from start to finish: each line alone, and then the idle ones together."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from offbook.authoring.ablating.cells import (
    counted_cells,
    fallen_cells,
    has_held,
    open_cells,
    was_sent,
    with_the_line,
)
from offbook.authoring.ablating.cutting import Cutter
from offbook.authoring.ablating.failing import can_fail
from offbook.authoring.ablating.lines import Line, token_counter
from offbook.authoring.ablating.planning import AblationPlan, counting
from offbook.authoring.ablating.results import (
    Ablation,
    Attempt,
    Doubt,
    Stage,
    Step,
    TriedLine,
    Trimmed,
)
from offbook.authoring.ablating.watcher import AblationWatcher
from offbook.character.instructions.split import split_instructions
from offbook.character.schema import Character
from offbook.errors import CostLimitError
from offbook.gate.floors import floor_of
from offbook.gate.results import ComparedCell, Comparison
from offbook.gate.staging import trusts_of
from offbook.gate.trying import Tryout, open_tryout, require_whole
from offbook.run.job import Job
from offbook.stats.curves import DEFAULT_FLOOR
from offbook.suite.coverage import line_is_gone

_SHARES: dict[Stage, float] = {"own": 0.5, "rate": 0.1, "all": 0.4}
"""Of one line's part of the 5%, or of one trimmed card's."""


def run_ablation(plan: AblationPlan, watcher: AblationWatcher) -> Ablation:
    """Ctrl-C and `--max-cost` raise nothing: the result holds what was known by then."""
    work = _Work(plan, watcher)
    try:
        if plan.to_try:
            with open_tryout(plan.job) as tryout:
                work.run(tryout)
    except KeyboardInterrupt:
        return replace(work.result(), interrupted=True)
    except CostLimitError as limit:
        return replace(work.result(), stopped=str(limit))
    return work.result()


class _Work:
    _tryout: Tryout
    _share: float

    def __init__(self, plan: AblationPlan, watcher: AblationWatcher) -> None:
        self._plan, self._job, self._watcher = plan, plan.job, watcher
        self._cutter = Cutter(plan.job.character)
        self._tried: dict[Line, TriedLine] = {}
        self._attempts: list[Attempt] = []
        self._trimmed: Trimmed | None = None
        self._steps: list[Step] = []
        self._generated = 0

    def run(self, tryout: Tryout) -> None:
        self._tryout = tryout
        trusts = trusts_of(self._job, tryout.judges)
        advisory = frozenset(probe for probe, trust in trusts.items() if trust.advisory)
        self._plan = replace(self._plan, advisory=advisory)
        lines = self._plan.to_try
        # Settled before the first reply: a part for each line, and one for the trimmed card.
        self._share = 1 / (len(lines) + 1)
        for number, line in enumerate(lines, 1):
            self._watcher.line_began(line, number, len(lines))
            self._steps = []
            self._tried[line] = replace(self._try(line), steps=tuple(self._steps))
            self._watcher.line_ended(self._tried[line])
        self._trim([line for line in lines if self._tried[line].verdict == "not_needed"])

    def result(self) -> Ablation:
        run = counting(self._job, self._plan.advisory)
        return Ablation(
            lines=tuple(self._tried.get(line) or self._untried(line) for line in self._plan.lines),
            attempts=tuple(self._attempts),
            trimmed=self._trimmed,
            left_out=tuple(probe.id for probe in self._job.probes if probe.id not in run),
            generated=self._generated,
        )

    def _untried(self, line: Line) -> TriedLine:
        if not line.probes:
            return TriedLine(line=line, verdict="uncovered")
        return _undecided(line, self._plan.why_untried(line) or "stopped")

    def _try(self, line: Line) -> TriedLine:
        variant = self._cutter.without([line.place])
        assert variant is not None
        purpose = f"ablate took out “{line.text}” ({line.place.field})."
        job = self._only(self._job, [line])
        own = self._gate("own", variant, job, purpose, self._share)
        failing = [cell for cell in counted_cells(own) if with_the_line(cell) == "fails"]
        if failing and not fallen_cells(own):
            return _undecided(line, "not_working", failing)
        if found := _unless_held(line, own) or self._unless_it_proves(line, own, job):
            return found
        if (whole := self._all(self._job)) != job:
            every = self._gate("all", variant, whole, purpose, self._share)
            if found := _unless_held(line, every):
                return found
        if len(self._job.probes) < len(self._job.suite.probes):
            return _undecided(line, "probes_left_out")
        return TriedLine(line=line, verdict="not_needed", cells=counted_cells(own))

    def _unless_it_proves(self, line: Line, own: Comparison, job: Job) -> TriedLine | None:
        """Why it says nothing of the line that its own probes held."""
        cells = counted_cells(own)
        # One and the same probe must get past each of these.
        if not (sent := [cell for cell in cells if was_sent(cell, own)]):
            return _undecided(line, "never_sent")
        # Real chats were written with the line, and a model copies its history.
        if not (bare := {c.probe for c in sent if not c.depth or job.suite.history != "replay"}):
            return _undecided(line, "replayed")
        if not (probes := [probe for probe in job.probes if probe.id in bare - {*line.shared}]):
            return _undecided(line, "shared_probe")
        room, judges = self._tryout.room, self._tryout.judges
        if not any(can_fail(probe, own.cells, job, room, judges) for probe in probes):
            return _undecided(line, "cannot_fail")
        if all(
            with_the_line(c) == "holds" and c.baseline and not c.baseline.unscored for c in cells
        ):
            return None
        # The pairs stopped at the margin, too soon to place the rate. The card against itself
        # goes on until a floor is settled, and one reply serves both sides.
        floored = tuple(
            p.model_copy(update={"floor": floor_of(p, self._plan.profile) or DEFAULT_FLOOR})
            for p in job.suite.probes
        )
        job = replace(job, suite=job.suite.model_copy(update={"probes": floored}))
        purpose = f"ablate measured whether “{line.text}” holds on the whole card."
        rate = self._gate("rate", job.character, job, purpose, self._share)
        if failing := [cell for cell in counted_cells(rate) if cell.verdict == "below_floor"]:
            return _undecided(line, "not_working", failing)
        return (
            None if rate.verdict == "pass" else _undecided(line, "unclear_rate", open_cells(rate))
        )

    def _trim(self, idle: list[Line]) -> None:
        """Put back one line after each fall, until what is left out can go together."""
        share = self._share / max(len(idle), 1)
        while idle:
            self._watcher.attempt_began(idle)
            self._steps = []
            self._attempts.append(Attempt(removed=tuple(idle), outcome="stopped"))
            attempt = replace(self._attempt(idle, share), steps=tuple(self._steps))
            self._attempts[-1] = attempt
            self._watcher.attempt_ended(attempt)
            # To go on after an unsettled gate would be to roll again until one passes.
            if attempt.outcome in ("held", "unsettled"):
                return
            fell = {cell.probe for cell in attempt.cells}
            suspects = [line for line in idle if fell & {*line.probes}] or idle
            idle.remove(min(suspects, key=lambda line: line.tokens or 0))

    def _attempt(self, lines: Sequence[Line], share: float) -> Attempt:
        attempt = Attempt(removed=tuple(lines), outcome="invalid")
        if not (variant := self._cutter.without([line.place for line in lines])):
            return attempt
        # These lines were chosen for holding on the usual trials, so others must confirm them.
        job = replace(self._job, seed=self._job.seed + 1)
        quoted = ", ".join(f"“{line.text}”" for line in lines)
        purpose = f"ablate gated the trimmed card, which is without {quoted}."
        own, every = self._only(job, lines), self._all(job)
        stages: dict[Stage, Job] = {"own": own} if own != every else {}
        for stage, asked in (*stages.items(), ("all", every)):
            gated = self._gate(stage, variant, asked, purpose, share)
            if gated.cards[0].problems:
                return attempt
            if fallen := fallen_cells(gated):
                return replace(attempt, outcome="fell", cells=fallen)
            if not has_held(gated):
                return replace(attempt, outcome="unsettled", cells=open_cells(gated))
        count, left = token_counter(job, self._tryout.room), split_instructions(variant)
        quoting = {probe for line in lines for probe in line.probes}
        self._trimmed = Trimmed(
            character=variant,
            removed=tuple(lines),
            tokens_saved=count(job.character) - count(variant),
            run=gated.run,
            orphans=tuple(
                probe.id
                for probe in job.suite.probes
                if probe.id in quoting and line_is_gone(probe, left, variant)
            ),
        )
        return replace(attempt, outcome="held")

    def _only(self, job: Job, lines: Sequence[Line]) -> Job:
        own = {probe for line in lines for probe in line.probes}
        return replace(job, only=tuple(p for p in counting(job, self._plan.advisory) if p in own))

    def _all(self, job: Job) -> Job:
        """A profile may require that no probe be advisory, and then none is left out."""
        spared = () if self._plan.profile.require_judges else self._plan.advisory
        return replace(job, only=counting(job, spared))

    def _gate(
        self, stage: Stage, variant: Character, job: Job, purpose: str, share: float
    ) -> Comparison:
        self._watcher.stage_began(stage)
        profile = replace(self._plan.profile, share=share * _SHARES[stage])
        gated = self._tryout.gate(
            variant, profile, self._watcher, purpose=purpose, job=job, until_a_fall=True
        )
        self._generated += gated.generated
        self._steps.append(Step(stage=stage, run=gated.run, verdict=gated.verdict))
        require_whole(gated)
        return gated


def _unless_held(line: Line, gated: Comparison) -> TriedLine | None:
    if gated.cards[0].problems:
        return _undecided(line, "invalid")
    if fallen := fallen_cells(gated):
        return TriedLine(line=line, verdict="needed", cells=fallen)
    if low := [cell for cell in open_cells(gated) if cell.verdict == "below_floor"]:
        return _undecided(line, "below_floor", low)
    return None if has_held(gated) else _undecided(line, "unsettled", open_cells(gated))


def _undecided(line: Line, doubt: Doubt, cells: Iterable[ComparedCell] = ()) -> TriedLine:
    return TriedLine(line=line, verdict="undecided", doubt=doubt, cells=tuple(cells))
