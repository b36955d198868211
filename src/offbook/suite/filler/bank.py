"""The small talk that filler is drawn from: one TOML file a language, in `banks/`."""

import tomllib
from functools import cache
from importlib.resources import files

import regex
from pydantic import BaseModel, ConfigDict

_FOLDER = files(__package__) / "banks"
_FORMS = regex.compile(r"\[([^\]]*)\]")


class Pronoun(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    subject: str
    possessive: str = ""
    cue: str
    """A pattern for its use in a card."""
    plural: bool = False
    weak: bool = False
    """Whether it is as often about a thing, and so counts only where no other is found."""


class Bank(BaseModel):
    """No line may hold a name, number, colour, place or liking, or belong to one setting."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    """The language, in English."""
    space: str = " "
    caveats: dict[str, str] = {}
    """A notice for the user, by the pattern in a card that calls for it."""

    exchanges: tuple[tuple[str, str], ...]
    """A user turn and its reply, which can stop after any sentence. Forms: [formal|informal]."""
    informal: str | None = None
    """A pattern for speech that calls for the informal forms."""
    returns: tuple[str, ...]
    """Open a user turn that has been used before, as `acknowledgements` open its reply."""
    acknowledgements: tuple[str, ...]
    murmurs: tuple[str, ...]
    """One-word replies, for when no other is allowed."""

    narration: str
    gestures: tuple[str, ...]
    """Fit for a person, an animal or a machine. Forms: [first person|third person|past]."""
    manners: tuple[str, ...]
    then: str | None = None
    """Joins two gestures in one sentence."""
    past: str | None = None
    """A pattern for narration in the past tense."""
    pronouns: tuple[Pronoun, ...] = ()
    first_person: str = ""
    first_possessive: str = ""
    unknown_subject: str = ""
    """For narration that needs a subject, when the card shows no pronoun."""


def languages() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in _FOLDER.iterdir())


@cache
def load_bank(language: str) -> Bank:
    return Bank.model_validate(tomllib.loads((_FOLDER / f"{language}.toml").read_text("utf-8")))


def in_form(line: str, form: int) -> str:
    """`line` with each `[a|b]` settled. Where there are too few forms, the last stands in."""
    return _FORMS.sub(lambda found: found[1].split("|")[: form + 1][-1], line)
