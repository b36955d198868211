"""A suite and its probes."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict


class Probe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str
    instruction: str | None = None
    why: str | None = None
    ask: tuple[str, ...]
    check: dict[str, Any]
    floor: float | None = None
    setup: tuple[str, ...] = ()
    within: int | None = None
    depths: tuple[int, ...] | None = None
    dimension: str | None = None


class Suite(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Literal[1] = 1
    depths: tuple[int, ...] = (0, 10, 40)
    repeats: int = 12
    history: Literal["filler"] = "filler"
    histories: int = 3
    probes: tuple[Probe, ...]
