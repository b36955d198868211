"""A bench run, as evidence has it. Evidence stores some of these: a new field needs a default."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from offbook.bench.corpus.schema import Corpus, Item, Role, Selection, Turn
from offbook.models.pack import Prices
from offbook.models.seam import Message, Reply

Track = Literal["core", "system"]

Status = Literal["ok", "cut_off", "failed", "filtered", "skipped", "missing"]
"""Only `ok` is scored. `skipped`: its dialogue had broken off. `missing`: the run was stopped."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Conditions:
    track: Track
    suite: Selection
    repeats: int
    protocol: str
    """A hash of how prompts are laid out, and of the corpus's rules."""
    model: str
    """For people: the pack, the model or the app."""
    identity: str | None
    """Of the weights, or the app's version. None if an app reports none."""
    seed: int
    sampler: dict[str, Any] | None = None
    context_tokens: int | None = None
    details: dict[str, str] = field(default_factory=dict)
    """What the back end or the app reports of itself."""
    prices: Prices | None = None
    scripted: bool = False
    """Whether it is the demo's scripted model, which every page must then say."""
    offbook_version: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Diagnosis:
    strict: bool
    lenient: bool
    problem: str = ""
    """Why it is not one bare JSON object."""
    fields: dict[str, str] = field(default_factory=dict)
    """`right`, `wrong`, `wrong_type`, `missing` or `unread`; `extra` if it was not asked for."""


@dataclass(frozen=True, slots=True)
class Outcome:
    constraint: str
    passed: bool | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Grades:
    diagnosis: Diagnosis | None = None
    constraints: tuple[Outcome, ...] = ()

    @property
    def kept_all(self) -> bool | None:
        """None if there is no constraint, or none is broken but one cannot be told."""
        passes = {outcome.passed for outcome in self.constraints}
        return False if False in passes else (passes == {True} or None)


@dataclass(frozen=True, slots=True, kw_only=True)
class Played:
    turn: Turn
    number: int
    """From 1."""
    status: Status
    reply: Reply | None = None
    reply_id: int | None = None
    """In evidence."""
    seed: int | None = None
    prompt: tuple[Message, ...] = ()
    grades: Grades | None = None
    """None unless the status is `ok`."""
    seconds: float | None = None
    """From the request to its whole reply."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Unit:
    """One repeat of one item."""

    item: Item
    role: Role
    repeat: int
    """From 0."""
    turns: tuple[Played, ...]

    @property
    def key(self) -> str:
        """The same in every run of the corpus."""
        return f"{self.item.id}/{self.repeat}"

    @property
    def is_whole(self) -> bool:
        return all(played.status == "ok" for played in self.turns)


def item_of(unit_key: str) -> str:
    return unit_key.rpartition("/")[0]


@dataclass(frozen=True, slots=True, kw_only=True)
class BenchRun:
    name: str
    conditions: Conditions
    corpus: Corpus
    """Only the items that were run, as they were last graded."""
    units: tuple[Unit, ...]
    finished: bool = True
    has_text: bool = True
    """False once `prune` has erased any of its replies."""
    seconds: float = 0
    generated: int = 0
    """By the last command that worked on it."""
    notices: tuple[str, ...] = ()
    grader: str = ""
    """The version of the code that gave its grades."""

    @property
    def free_text(self) -> tuple[Unit, ...]:
        return tuple(unit for unit in self.units if unit.item.is_free_text)

    @property
    def replies(self) -> list[Reply]:
        return [played.reply for _, played in self.played() if played.reply]

    def played(self) -> Iterator[tuple[Unit, Played]]:
        return ((unit, played) for unit in self.units for played in unit.turns)
