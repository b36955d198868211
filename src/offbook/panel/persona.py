"""The persona container. Users' files and evidence hold these, so what is valid must stay valid."""

from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from offbook import limits
from offbook.hashing import digest

Tier = Literal["floor-local", "heavy-local", "frontier"]
TIERS: tuple[Tier, ...] = get_args(Tier)
"""Cheapest first."""
Stance = Literal["friendly", "neutral", "hostile"]
Output = Literal["review", "quote-only", "verdict"]
Stage = Literal["synthesized", "validated", "graduated"]
Group = Literal["guardian", "relay", "adversary", "lens"]

SLOTS = ("lens", "logic", "grounding", "output", "tier", "stance", "lifecycle")
TARGETS_TO_GRADUATE = 2
OWN_KNOWLEDGE = "target"
"""In place of a cartridge's folder: the one under review, if it is a cartridge."""


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True
    )


def _listed(value: object) -> object:
    return () if value is None else (value,) if isinstance(value, str) else value


def _word(value: object) -> object:
    """`Floor local` is `floor-local`."""
    if not isinstance(value, str):
        return value
    word = "-".join(value.lower().replace("_", " ").split())
    return "synthesized" if word == "synthesised" else word


def _short_for(key: str) -> BeforeValidator:
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str | list) else value)


def _nothing_if_none(value: object) -> object:
    return {} if value is None or _word(value) == "none" else value


Name = Annotated[str, Field(pattern=r"^\w[\w-]*$", max_length=60)]
Line = Annotated[str, Field(min_length=1, max_length=limits.PERSONA_CHARS)]
Lines = Annotated[
    tuple[Line, ...], Field(max_length=limits.PERSONA_LINES), BeforeValidator(_listed)
]


class Logic(Record):
    presses_on: Annotated[Lines, Field(min_length=1)]
    openers: Lines = ()
    """First messages to a character. With none, the reviewer's model writes one."""


class Lookups(Record):
    cartridge: Line | None = None
    """A folder, from that of the persona's file; or `OWN_KNOWLEDGE`."""
    hook: bool = False
    """Whether it uses `--search-hook`. A container never names code to run."""
    most: int = Field(default=2, ge=1, le=limits.LOOKUPS)

    @model_validator(mode="after")
    def _has_somewhere_to_look(self) -> Self:
        if not (self.cartridge or self.hook):
            raise ValueError("has nowhere to look. Add `cartridge: FOLDER` or `hook: true`")
        return self


class Grounding(Record):
    files: Lines = ()
    """From the folder of the persona's file."""
    lookups: Lookups | None = None


class Validation(Record):
    """An S or M finding that no other persona made."""

    target: str
    target_id: str
    """The same for every version of a target."""
    stance: Stance
    tier: Literal["M", "S"]
    quote: str
    run: str


class Lifecycle(Record):
    stage: Annotated[Stage, BeforeValidator(_word)]
    checked_by: Name | None = None
    """The reviewer who checks its output, when it is dispatched as an Adversary."""
    validations: tuple[Validation, ...] = ()

    @model_validator(mode="after")
    def _was_earned(self) -> Self:
        needed = {"synthesized": 0, "validated": 1, "graduated": TARGETS_TO_GRADUATE}[self.stage]
        if len({each.target_id for each in self.validations}) < needed:
            raise ValueError(
                f"says {self.stage}, but does not list the findings that earned it. Write "
                "`synthesized`, and let `offbook panel graduate` record them"
            )
        return self


class Persona(Record):
    version: Literal[1] = 1
    name: Name
    lens: Line
    logic: Annotated[Logic, _short_for("presses_on")]
    grounding: Annotated[Grounding, _short_for("files"), BeforeValidator(_nothing_if_none)]
    output: Annotated[Output, BeforeValidator(_word)]
    tier: Annotated[Tier, BeforeValidator(_word)]
    """The lowest that it may run on."""
    stance: Annotated[Stance, BeforeValidator(lambda said: _word(said or "neutral"))] = "neutral"
    lifecycle: Annotated[Lifecycle, _short_for("stage")]

    @property
    def identity(self) -> str:
        """The same under any name, tier, stance or stage."""
        return digest(self.lens, self.logic.presses_on, self.logic.openers, self.output)

    @property
    def group(self) -> Group | None:
        if self.output == "verdict":
            return "guardian"
        if self.output == "quote-only":
            return "relay"
        if self.lifecycle.stage == "synthesized" and self.lifecycle.checked_by:
            return "adversary"
        return "lens" if self.grounding.lookups else None
