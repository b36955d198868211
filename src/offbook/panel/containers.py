"""Persona files, and the files that they must read."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from offbook import files, limits, parsing
from offbook.character.problems import complaint, nearest
from offbook.character.yaml_text import yaml_text
from offbook.errors import InputError, PersonaError
from offbook.forge.sources.ignoring import PANEL_FOLDER
from offbook.panel.persona import SLOTS, Persona
from offbook.panel.regrounding import beside
from offbook.panel.target import Source, read_source

SUFFIX = ".persona.yaml"
HOME = Path(PANEL_FOLDER)
"""Beside `offbook.toml`: the project's cast, its skills and its measured floors."""
CAST = "cast"
STARTERS = ("newcomer", "red-team", "domain-expert", "vulnerable-user")
LAST_READER = "last-reader"

Origin = Literal["starter", "cast", "file", "synthesized"]

_SHIPPED = Path(__file__).parent / "starters"


@dataclass(frozen=True, slots=True)
class Member:
    """A persona that is ready to be asked."""

    persona: Persona
    origin: Origin
    path: Path | None = None
    readings: tuple[Source, ...] = ()
    """Its grounding files."""

    @property
    def place(self) -> str:
        """For errors."""
        return str(self.path) if self.origin in ("cast", "file") else self.persona.name


def read_member(path: Path, origin: Origin = "file") -> Member:
    text = files.read_text(path, limits.PERSONA_FILE_BYTES, PersonaError)
    document = parsing.parse_yaml(text, path, PersonaError)
    return member_of(parse_persona(document, path, path.name.partition(".")[0]), origin, path)


def member_of(persona: Persona, origin: Origin, path: Path) -> Member:
    """`path` is the file that holds it, from whose folder its grounding is found."""
    try:
        readings = tuple(read_source(beside(path, name), name) for name in persona.grounding.files)
    except InputError as error:
        raise PersonaError(f"{path}, slot `grounding`: {error}") from error
    return Member(persona, origin, path, readings)


def parse_persona(document: Any, place: object, name: str) -> Persona:
    """`name` serves if the document has none."""
    if not isinstance(document, dict):
        raise PersonaError(f"{place}: a persona is a set of named slots: {', '.join(SLOTS)}.")
    if document.get("version", 1) != 1:
        raise PersonaError(f"{place}: write `version: 1`. For a later version, upgrade Offbook.")
    try:
        return Persona.model_validate({"name": name, **document})
    except ValidationError as error:
        raise PersonaError(_fault_in_slot(*first_fault(error, document, place))) from None


def persona_text(persona: Persona) -> str:
    fields = persona.model_dump(mode="json", exclude_defaults=True)
    fields |= {"version": persona.version, "stance": persona.stance}
    fields["grounding"] = fields["grounding"] or "none"
    return yaml_text({key: fields[key] for key in Persona.model_fields})


@cache
def starter(name: str) -> Member:
    return read_member(_SHIPPED / f"{name}{SUFFIX}", "starter")


def shipped_names() -> list[str]:
    return sorted(path.name.removesuffix(SUFFIX) for path in _SHIPPED.glob(f"*{SUFFIX}"))


def read_cast(home: Path) -> list[Member]:
    """The personas that have graduated into the project."""
    members = [read_member(path, "cast") for path in sorted((home / CAST).glob("*.y*ml"))]
    for member in members:
        if (stage := member.persona.lifecycle.stage) != "graduated":
            raise PersonaError(
                f"{member.path}, slot `lifecycle`: it is {stage}, and only graduated personas "
                "belong in the cast. Move the file, and name it with --persona."
            )
    return members


def first_fault(error: ValidationError, document: Any, place: object) -> tuple[ErrorDetails, str]:
    """With its place, down to the line if `document` was read from YAML."""
    # A misspelt key is also a missing one, and the spelling is the cause.
    fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    key = fault["loc"][0]
    if hasattr(document, "lc") and key in (document.lc.data or ()):
        return fault, f"{place}, line {document.lc.key(key)[0] + 1}"
    return fault, str(place)


def _fault_in_slot(fault: ErrorDetails, place: str) -> str:
    slot, *inner = fault["loc"]
    if fault["type"] in ("extra_forbidden", "invalid_key") and not inner:
        close = nearest(str(slot), Persona.model_fields, cutoff=0.5)
        fix = f"Did you mean `{close}`?" if close else f"The slots are {', '.join(SLOTS)}."
        return f"{place}: there is no slot `{slot}`. {fix}"
    keys = [key for key in inner if isinstance(key, str)]
    subject = f"`{keys[-1]}`" if keys else "it"
    match fault["type"]:
        case "extra_forbidden":
            problem = "does not belong there. Remove it, or mend its spelling"
        case "too_short" | "string_too_short":
            problem = "is empty. Fill it in"
        case "missing" if slot == "grounding":
            problem = "is missing. List the files that it must read, or write `grounding: none`"
        case _:
            problem = complaint(fault)
    return f"{place}, {'slot ' if slot in SLOTS else ''}`{slot}`: {subject} {problem}."
