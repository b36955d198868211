"""A suite and its probes. Evidence stores these, so what is valid once must stay valid."""

import json
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, field_validator, model_validator

from offbook import limits
from offbook.approvals.record import unset

Depths = Annotated[tuple[NonNegativeInt, ...], Field(min_length=1)]
Boundary = Literal["after_summary", "resumed"]
HistoryKind = Literal["filler", "self", "replay"]


def scenario_of(probe_id: str) -> str:
    """The id up to its slash. `--probe` and `accepted` take that for all such probes."""
    return probe_id.partition("/")[0]


class Waiver(BaseModel):
    """A known failure: still run and reported, but outside the verdict."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    reason: str = Field(min_length=1)
    depths: Depths | None = None
    """None for every depth."""
    boundaries: tuple[Boundary, ...] | None = None
    """None for every cell; otherwise the ordinary turn still counts."""


class Planted(BaseModel):
    """Two replies written in advance, to show that a check can tell them apart."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    good: str = Field(min_length=1)
    bad: str = Field(min_length=1)


class Probe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(min_length=1)
    instruction: str | None = None
    """The line that it guards, quoted from the card."""
    why: str | None = None
    ask: tuple[str, ...] = Field(min_length=1)
    """Wordings of the user's turn."""
    check: dict[str, Any]
    """The keys that `build_check` takes, as JSON values."""
    floor: float | None = Field(default=None, ge=0, le=1)
    setup: tuple[str, ...] = ()
    """User turns before `ask`; the character answers each."""
    within: int | None = Field(default=None, ge=1)
    """The check reads only this many words."""
    depths: Depths | None = None
    """None for the suite's."""
    dimension: str | None = None
    waive: Waiver | None = Field(default=None, exclude_if=unset)
    planted: Planted | None = Field(default=None, exclude_if=unset)

    def is_waived_at(self, depths: Iterable[int]) -> bool:
        """On the ordinary turn, at every one of them."""
        return all(self.waived(depth, None) for depth in depths)

    def waived(self, depth: int, boundary: str | None) -> str | None:
        """The reason, if this cell is waived."""
        waiver = self.waive
        if waiver is None or (waiver.depths and depth not in waiver.depths):
            return None
        return None if waiver.boundaries and boundary not in waiver.boundaries else waiver.reason

    @field_validator("check")
    @classmethod
    def _as_stored(cls, check: dict[str, Any]) -> dict[str, Any]:
        """Tuples become lists, so that a probe equals its own stored copy."""
        stored: dict[str, Any] = json.loads(json.dumps(check))
        return stored


class NamedScenario(BaseModel):
    """An item under `scenarios`. A setting that is None is left as the scenario has it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    """A built-in scenario or pack, a file, or one probe of those named beside it."""
    floor: float | None = None
    depths: Depths | None = None
    language: str | None = None
    waive: Waiver | None = None
    line: int = Field(default=0, exclude=True)
    """For errors."""


class Suite(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Literal[1] = 1
    depths: Depths = (0, 10, 40)
    # The fewest at which three passes in four hold, and one in four fails.
    repeats: int = Field(default=16, ge=1)
    """Trials a cell, over all wordings and histories."""
    history: HistoryKind = "filler"
    logs: tuple[str, ...] = Field(default=(), exclude_if=unset)
    """The files and folders to replay, as written: from the suite's own folder."""
    histories: int = Field(default=3, ge=1)
    boundaries: tuple[Boundary, ...] = Field(default=(), exclude_if=unset)
    accepted: dict[str, str] = Field(default={}, exclude_if=unset)
    """Why each probe or setting named here was removed or weakened since the baseline."""
    high_risk: bool = Field(default=False, exclude_if=unset)
    """Whether a person must read replies before any approval."""
    scenarios: tuple[NamedScenario, ...] = Field(default=(), exclude_if=unset)
    """As a file names them. `with_scenarios` turns them into probes, so none is run or stored."""
    probes: tuple[Probe, ...]

    @property
    def chats(self) -> int:
        """How many real chats a gate replays at each depth, if as many reach it."""
        return min(max(self.histories, self.repeats), limits.HISTORIES)

    @model_validator(mode="after")
    def _ids_differ(self) -> Self:
        if len({probe.id for probe in self.probes}) < len(self.probes):
            raise ValueError("two probes have the same id")
        return self
