"""What a gate found. Evidence stores these, less the trials: a new field needs a default."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from offbook.checks.calibration.trust import Trust
from offbook.gate.changes import LineChange, Problem, SuiteChange
from offbook.gate.profile import GateProfile
from offbook.gate.terms import Decision, Verdict
from offbook.run.results import AppConditions, CellKey, Conditions, Trial, Usage
from offbook.stats.curves import Reading

Queued = Literal["near_threshold", "beyond_judge", "high_risk"]


@dataclass(frozen=True, slots=True, kw_only=True)
class ComparedCell(Decision):
    probe: str
    depth: int
    boundary: str | None
    floor: float | None
    waived: str | None
    """The suite's reason. A waived cell is outside the verdict."""
    queued: Queued | None = None
    """Why a person must read some of its replies before the card is approved."""
    required: bool = False
    """Whether it is advisory where a validated judge is needed, and so keeps the gate undecided."""
    baseline_trials: Sequence[Trial] = ()
    """In repeat order; the same repeat in `candidate_trials` had the same question and seed."""
    candidate_trials: Sequence[Trial] = ()

    @property
    def counts(self) -> bool:
        """Whether it is inside the verdict."""
        return not self.waived and (self.verdict != "advisory" or self.required)


@dataclass(frozen=True, slots=True, kw_only=True)
class ComparedProbe:
    probe: str
    label: str
    """The instruction, else what a general probe guards, else the id."""
    instruction: str | None
    why: str | None
    expected: str
    cells: tuple[ComparedCell, ...]
    """The ordinary turn by rising depth, then each boundary likewise."""
    before: Reading | None
    """Where the baseline stops holding, on the ordinary turn; None with no baseline."""
    after: Reading
    dimension: str = "persona"
    trust: Trust | None = None
    """None for a mechanical check."""
    check: dict[str, Any] = field(default_factory=dict, hash=False)
    """As in the suite, so that a person can be asked the same question."""

    @property
    def regressed_from(self) -> int | None:
        """The first depth at which the ordinary turn regressed."""
        fell = (cell for cell in self.cells if cell.verdict == "regressed" and not cell.boundary)
        return min((cell.depth for cell in fell), default=None)


@dataclass(frozen=True, slots=True, kw_only=True)
class Origin:
    """Where the baseline came from."""

    kind: Literal["approval", "ref", "file", "same_card", "none"]
    text: str
    """For people, such as "main (3f2a9c1)"; with `none`, why there is no baseline."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Version:
    """One side of a comparison."""

    run: str
    conditions: Conditions
    usage: Usage


@dataclass(frozen=True, slots=True, kw_only=True)
class ComparedCard:
    """One card on one model pack."""

    card: str
    """Its path, as given."""
    name: str
    model: str
    """The pack's name, or else the model's."""
    app: str
    verdict: Verdict
    origin: Origin
    baseline: Version | None
    candidate: Version | None
    """None if `problems` kept it from being run."""
    problems: tuple[Problem, ...] = ()
    probes: tuple[ComparedProbe, ...] = ()
    not_applicable: tuple[CellKey, ...] = ()
    line_changes: tuple[LineChange, ...] = ()
    suite_changes: tuple[SuiteChange, ...] = ()
    prompt_diff: str = ""
    """A unified diff of the two versions' opening prompts; empty if they are the same."""
    blocked_by_uncovered: bool = False
    attempts: int = 1
    """Sets of seeds that this version has been gated with on this model; `--fresh` adds one."""
    notices: tuple[str, ...] = ()
    all_cut_off: bool = False
    """Whether no reply of the candidate's ended or passed, so that "no worse" says nothing."""
    lapsed: tuple[str, ...] = ()
    """Probes that once counted, and keep the gate undecided since they are advisory now."""
    stale: tuple[str, ...] = ()
    """Probes that are outside the verdict since their labels are not of today's judge or check."""
    adapter: AppConditions | None = None
    """The candidate's app. `model` is then its label, and `app` is empty."""

    @property
    def cells(self) -> tuple[ComparedCell, ...]:
        return tuple(cell for probe in self.probes for cell in probe.cells)


@dataclass(frozen=True, slots=True, kw_only=True)
class ShardRecord:
    """Which part of a catalogue a gate covered."""

    number: int
    of: int
    cards: int
    catalogue: int
    """The cards in all of the shards."""
    commit: str | None
    """That of the working folder."""
    grounds: dict[str, str] = field(hash=False)
    """Hashes of what every shard must agree in, under names that a report can use."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    """One gate, over all of its cards and packs."""

    run: str
    """Names it in evidence."""
    started: str
    """ISO 8601, in UTC."""
    verdict: Verdict
    profile: GateProfile
    alarms: int
    """The tests that share the 5% chance of a false alarm."""
    cards: tuple[ComparedCard, ...]
    partial: bool = False
    """Whether `--probe` or `--depths` left part of a suite out."""
    stopped: str | None = None
    """What was spent, if `--max-cost` stopped it."""
    purpose: str | None = None
    """What it was for, if it tried out a variant of the card, and not the card as it is."""
    shard: ShardRecord | None = None
    shards: int | None = None
    """How many there were, if it was joined from them."""
    gaps: tuple[str, ...] = ()
    """Why those shards do not cover the catalogue, so that it cannot pass."""

    @property
    def margin(self) -> float:
        return self.profile.margin

    @property
    def cells(self) -> tuple[ComparedCell, ...]:
        return tuple(cell for card in self.cards for cell in card.cells)

    @property
    def generated(self) -> int:
        """Replies that this command drew, for both versions, with those that made histories."""
        return sum(each.usage.generated + each.usage.history_generated for each in self.versions)

    @property
    def reused(self) -> int:
        return sum(each.usage.reused + each.usage.history_reused for each in self.versions)

    @property
    def replies(self) -> int:
        return self.generated + self.reused

    @property
    def more_replies(self) -> int | None:
        """About how many would settle the undecided cells; None if no number would."""
        open_cells = (c for c in self.cells if c.verdict in ("undecided", "advisory") and c.counts)
        needs = [cell.more_replies for cell in open_cells]
        return sum(filter(None, needs)) if needs and None not in needs else None

    @property
    def versions(self) -> list[Version]:
        """Both sides of every card, of those that were run."""
        return [side for card in self.cards for side in (card.baseline, card.candidate) if side]
