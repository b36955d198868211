"""A SKILL.md's front matter. Users keep these files, so what is valid must stay valid."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from offbook import limits
from offbook.character.document import quoted
from offbook.character.problems import complaint, nearest
from offbook.errors import PersonaError
from offbook.panel.containers import LAST_READER, first_fault, parse_persona
from offbook.panel.persona import Line, Persona, Record
from offbook.panel.results import Procedure
from offbook.panel.target import TargetKind

PROBATION = timedelta(days=30)

PointName = Literal["complete", "repeated", "valid", "useful", "shareable", "distinct"]
POINTS: tuple[PointName, ...] = get_args(PointName)

# The Agent Skills specification sets these three.
_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_NAME_CHARS = 64
DESCRIPTION_CHARS = 1_024
NAME_RULE = f"Use up to {_NAME_CHARS} lower-case letters and digits, with single hyphens between"


def is_name(text: str) -> bool:
    return len(text) <= _NAME_CHARS and _NAME.fullmatch(text) is not None


def _a_name(text: str) -> str:
    if not is_name(text):
        raise ValueError(f"is {quoted(text)}. {NAME_RULE}")
    return text


def _a_moment(value: object) -> datetime:
    try:
        moment = datetime.fromisoformat(str(value))
        if moment.year < datetime.max.year:
            return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).astimezone(UTC)
    except (ValueError, OverflowError):
        pass
    raise ValueError(f"is {quoted(str(value))}. Write a time such as 2026-03-01T09:30:00Z")


Moment = Annotated[datetime, BeforeValidator(_a_moment)]


class SavedProcedure(Procedure):
    """People edit this one, so it has the bounds that the flags have."""

    model_config = ConfigDict(extra="forbid")

    turns: int = Field(ge=0, le=20)
    synthesize: int = Field(ge=0, le=20)
    patience: int = Field(ge=1)
    budget: int | None = Field(default=None, ge=1)


class Provenance(Record):
    """The panel that it was saved from."""

    run: str
    target: str
    kind: TargetKind
    target_id: str
    content_hash: str
    stand_in: bool = False


class Graduation(Record):
    approved_by: Line
    at: Moment
    points: dict[PointName, Line]
    """What the check said of each."""
    digest: str
    """Of all else in the file."""


class Header(Record):
    version: Literal[1]
    name: Annotated[str, AfterValidator(_a_name)]
    description: str = Field(min_length=1, max_length=DESCRIPTION_CHARS)
    lifecycle: Literal["provisional", "graduated"]
    created: Moment
    origin: Provenance
    source_action: str = Field(min_length=1)
    procedure: SavedProcedure
    personas: tuple[Persona, ...] = Field(min_length=1, max_length=limits.SKILL_PERSONAS)
    graduation: Graduation | None = None

    @property
    def provisional(self) -> bool:
        return self.lifecycle == "provisional"

    @property
    def expires(self) -> datetime | None:
        return self.created + PROBATION if self.provisional else None

    @property
    def expired(self) -> bool:
        return self.expires is not None and self.expires <= now()


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def parse_header(document: Any, place: object) -> Header:
    if not isinstance(document, dict):
        raise PersonaError(
            f"{place}: its front matter should be named fields. Make a skill with "
            "`offbook panel skill save NAME`."
        )
    if document.get("version") != 1:
        raise PersonaError(
            f"{place}: a panel's skill says `version: 1`. Make one with `offbook panel skill save "
            "NAME`; for a later version, upgrade Offbook."
        )
    fields = dict(document)
    if isinstance(listed := fields.get("personas"), list) and len(listed) <= limits.SKILL_PERSONAS:
        fields["personas"] = _personas(listed, place)
    try:
        return Header.model_validate(fields)
    except ValidationError as error:
        raise PersonaError(_fault(*first_fault(error, document, place))) from None


def _personas(listed: list[Any], place: object) -> list[Persona]:
    personas: dict[str, Persona] = {}
    for number, each in enumerate(listed, start=1):
        persona = parse_persona(each, f"{place}, persona {number}", f"persona-{number}")
        if persona.output != "review":
            raise PersonaError(
                f"{place}, persona {number}, slot `output`: a panel seats only personas that "
                "review. Write `review`, or remove the persona."
            )
        if persona.name in (LAST_READER, *personas):
            raise PersonaError(f"{place}, persona {number}: `{persona.name}` is taken. Rename it.")
        personas[persona.name] = persona
    return list(personas.values())


def _fault(fault: ErrorDetails, place: str) -> str:
    keys = [str(key) for key in fault["loc"]]
    match fault["type"]:
        case "extra_forbidden" | "invalid_key":
            close = nearest(keys[-1], [*Header.model_fields, *Procedure.model_fields])
            problem = f"is not a field. {f'Write `{close}`' if close else 'Remove it'}"
        case "too_short" | "string_too_short":
            problem = "is empty. Fill it in"
        case _:
            problem = complaint(fault)
    return f"{place}: `{'.'.join(keys)}` {problem}."
