"""What a run found. All of it is rebuilt from evidence, and there is no overall score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from offbook.character.instructions.model import Conflict, Instruction
from offbook.checks.calibration.trust import Trust
from offbook.checks.seam import Grade, Note
from offbook.models.pack import Turns
from offbook.models.seam import Message, Reply
from offbook.prompt.passages import Passage
from offbook.stats.curves import Course, Standing
from offbook.stats.intervals import Rate
from offbook.stats.judging import Share
from offbook.suite.schema import HistoryKind

Effect = Literal["falls", "anyway", "never_passes", "unclear"]


class CellKey(NamedTuple):
    probe: str
    depth: int
    boundary: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Trial:
    repeat: int
    ask: str
    """The wording as it was sent."""
    history: int
    seed: int
    messages: tuple[Message, ...]
    reply: Reply
    grade: Grade
    kept: bool = True
    """False if only the grade is stored: `messages` and the reply's text are then empty."""
    summary: str | None = None
    """What the model wrote to stand for the earlier turns, if the prompt holds such a summary."""
    note: Note | None = None
    """What a cartridge added to the prompt. None for a card, or if the prompt is not kept."""

    @property
    def retrieved(self) -> tuple[Passage, ...] | None:
        """The passages in its prompt, best first. None where `note` is."""
        return self.note.retrieved if self.note else None


@dataclass(frozen=True, slots=True, kw_only=True)
class Cell(Rate):
    """One probe at one depth: a rate, and the trials behind it."""

    probe: str
    depth: int
    boundary: str | None = None
    unscored: int
    planned: int
    """Trials asked for; more than `len(trials)` in an unfinished run."""
    standing: Standing
    wordings: dict[str, Rate]
    """The rate of each wording, to show how far they disagree."""
    trials: Sequence[Trial]
    """In repeat order. The Python API gives a tuple."""
    waived: str | None = None
    """The suite's reason, if a failure here is known and accepted."""
    corrected: Share | None = None
    """The rate corrected for the error of a validated judge. `standing` then rests on it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Control(Rate):
    """A probe at depth 0 on an altered card. Reported apart from the cells."""

    kind: Literal["alone", "without"]
    """`alone`: the card holds only this instruction's line. `without`: no mention of it."""
    unscored: int
    standing: Standing
    trials: Sequence[Trial]


@dataclass(frozen=True, slots=True, kw_only=True)
class Removal(Control):
    """The control arm: what taking the line away does to its probe."""

    effect: Effect
    """`anyway`: it passes as often without the line. `never_passes`: it fails either way."""
    depth: int = 0
    """The probe's shallowest, whose ordinary cell this is compared with."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Curve:
    """One probe over depth."""

    probe: str
    label: str
    """What to call its row: the instruction, else what a general probe guards, else the id."""
    instruction: str | None
    """The quotation from the card; None for a probe that guards no one line."""
    why: str | None
    expected: str
    floor: float | None
    """As the suite states it; with none, 0.5 words the report."""
    within: int | None
    unlike_filler: bool = False
    """Whether the check asks for words or a form that no filler reply has."""
    cells: tuple[Cell, ...]
    """The ordinary turn, by rising depth."""
    boundary_cells: tuple[Cell, ...] = ()
    """By boundary, then by rising depth. They play no part in `course`."""
    course: Course
    last_held: int | None
    first_failed: int | None
    control: Control | None = None
    removal: Removal | None = None
    dimension: str = "persona"
    trust: Trust | None = None
    """None for a mechanical check."""

    @property
    def advisory(self) -> bool:
        """Whether its judge is not validated, so that it is shown but decides nothing."""
        return self.trust is not None and self.trust.advisory


@dataclass(frozen=True, slots=True, kw_only=True)
class Coverage:
    instruction: Instruction
    probes: tuple[str, ...]
    """Ids in the suite, also those that this run left out. Empty if uncovered."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Depth:
    """What the prompts at one depth were like."""

    depth: int
    prompt_tokens: int
    """The mean."""
    card_share: float
    dropped: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Usage:
    """Replies that this run drew or found stored, and what the drawn ones cost."""

    generated: int
    reused: int
    control_generated: int
    control_reused: int
    prompt_tokens: int | None
    """None if the back end left it out for any reply; likewise the next two."""
    reply_tokens: int | None
    dollars: float | None
    """Also None if the pack has no prices."""
    seconds: float
    history_generated: int = 0
    """Summaries, and the character's turns in `self` histories; likewise the next."""
    history_reused: int = 0
    command_dollars: float | None = None
    """With the judge's share, if it has prices. Known only to the command that spent it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CartridgeConditions:
    knowledge: str
    """The hash of its records. The conditions' `card_hash` is of the whole cartridge."""
    records: int
    embedding_model: str


@dataclass(frozen=True, slots=True, kw_only=True)
class AppConditions:
    """What an app says of itself, through its adapter."""

    name: str
    version: str | None
    real_turns: bool
    """Whether each trial reached its depth in its own session, rather than being given one."""

    @property
    def label(self) -> str:
        return f"{self.name} {self.version or '(no version)'}"


@dataclass(frozen=True, slots=True, kw_only=True)
class LogConditions:
    """The real chats that were replayed. It holds no word of them, and no file's name."""

    hash: str
    read: int
    """The character's chats in the logs."""
    chats: dict[int, int]
    """How many were replayed, by depth."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Conditions:
    """What the evidence is evidence of."""

    card_file: str
    card_name: str
    card_id: str
    card_version: str
    card_hash: str
    suite_file: str | None
    """None if the suite was derived for the run."""
    suite_hash: str
    template_version: int
    app: str
    model: str
    """As asked for, such as `hf:HuggingFaceTB/SmolLM2-360M-Instruct`."""
    pack: str | None
    default_model: bool
    """Whether no model was named, so that these are the rates of the built-in one."""
    model_identity: str
    model_details: dict[str, str]
    context_tokens: int | None
    sampler: dict[str, float | int | None]
    seed: int
    user: str
    offbook_version: str
    history: HistoryKind = "filler"
    """The suite's kind of history."""
    turns: Turns | None = None
    """The order that prompts were fitted to; None in older evidence, like `exact_tokens`."""
    exact_tokens: bool | None = None
    cartridge: CartridgeConditions | None = None
    """None for a card."""
    adapter: AppConditions | None = None
    """With one, `model` is its label, and there is no app profile, template or sampler."""
    logs: LogConditions | None = None
    """None unless real chats were replayed."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Measurement:
    run: str
    started: str
    """ISO 8601, in UTC; likewise `graded`."""
    graded: str
    finished: bool
    conditions: Conditions
    card_texts: dict[str, str]
    """By field, which is what an instruction's places point into."""
    curves: tuple[Curve, ...]
    """In the suite's order."""
    coverage: tuple[Coverage, ...]
    conflicts: tuple[Conflict, ...]
    depths: tuple[Depth, ...]
    usage: Usage
    duplicate_share: float | None
    """The share of replies that repeat another to the same prompt; None if none could."""
    notices: tuple[str, ...]
    not_applicable: tuple[CellKey, ...] = ()
    """Boundaries whose prompt equals the ordinary one, so that they were not run."""

    @property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(cell for curve in self.curves for cell in curve.cells + curve.boundary_cells)

    @property
    def below_floor(self) -> tuple[Cell, ...]:
        """Cells that fail a floor which the suite states."""
        return tuple(
            cell
            for curve in self.curves
            for cell in curve.cells + curve.boundary_cells
            if curve.floor is not None and not curve.advisory
            if cell.standing == "fails" and not cell.waived
        )
