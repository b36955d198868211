"""Moving a persona into the project's cast, once the stored panels say that it has earned it."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from offbook import files
from offbook.errors import PersonaError
from offbook.panel.containers import (
    CAST,
    LAST_READER,
    STARTERS,
    SUFFIX,
    Member,
    parse_persona,
    persona_text,
    read_cast,
    shipped_names,
    starter,
)
from offbook.panel.lifecycle import find_member
from offbook.panel.persona import TARGETS_TO_GRADUATE, Persona
from offbook.panel.regrounding import regrounded
from offbook.panel.standing import Credit, Miss, Standing, read_standings

_MISSES: dict[Miss, str] = {
    "shared": "also made by another persona",
    "minor": "only R",
    "rejected": "rejected by the frontier pack",
    "invalid_run": "in a run that a leaking stance made invalid",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Graduation:
    persona: Persona
    path: Path
    written: bool
    """False if it was in the cast already."""
    caveats: tuple[str, ...] = ()
    """Why its findings are weaker evidence than they could be."""
    notices: tuple[str, ...] = ()


def graduate(name_or_file: str, home: Path, store: Path, new_name: str | None = None) -> Graduation:
    member = find_member(name_or_file, home, store)
    cast = read_cast(home)
    for each in cast:
        if each.path and each.persona.identity == member.persona.identity:
            return Graduation(persona=each.persona, path=each.path, written=False)
    if reason := why_never(member.persona):
        raise PersonaError(f"{name_or_file} cannot graduate. {reason}")
    standing = read_standings(store).get(member.persona.identity, Standing())
    if standing.needs:
        always_sits = member.origin == "starter" and member.persona.name in STARTERS
        seat_it = "" if always_sits else f" --persona {name_or_file}"
        raise PersonaError(
            f"{name_or_file} cannot graduate yet. {' '.join(shortfall(standing))} "
            f"Run `offbook panel TARGET{seat_it}` on a target that is new to it."
        )
    persona = _graduated(member, standing, home / CAST, new_name)
    path = home / CAST / f"{persona.name}{SUFFIX}"
    _refuse_if_taken(persona, path, cast)
    caveats = caveats_of(standing)
    files.ensure_folder(path.parent)
    comments = "".join(f"# {caveat}\n" for caveat in caveats)
    files.write_whole(path, (comments + persona_text(persona)).encode())
    notices = _notices(member, persona.name)
    return Graduation(persona=persona, path=path, written=True, caveats=caveats, notices=notices)


def why_never(persona: Persona) -> str | None:
    """None if it can graduate."""
    if persona.output != "review":
        return "It serves `offbook panel ask`, and makes no findings."
    if persona.identity == starter(LAST_READER).persona.identity:
        return "It is the frontier pack's own seat."
    return None


def shortfall(standing: Standing) -> list[str]:
    """Sentences that say what it lacks, and why its other findings do not supply it."""
    if not standing.needs:
        return []
    has = f"one on {', '.join(standing.targets)} only" if standing.targets else "none"
    sentences = [
        "It needs an S or M finding that no other persona made on each of "
        f"{TARGETS_TO_GRADUATE} distinct targets, and has {has}."
    ]
    if not standing.sittings:
        sentences.append(
            "It has sat on no stored panel with this lens, logic and output: editing any of "
            "those makes it another persona."
        )
    if standing.repeats:
        sentences.append("Another version or a copy of a target is not a distinct one.")
    if misses := Counter(standing.misses):
        reasons = (f"{misses[miss]:,} {words}" for miss, words in _MISSES.items() if misses[miss])
        sentences.append(f"Findings that do not count: {'; '.join(reasons)}.")
    return sentences


def caveats_of(standing: Standing) -> tuple[str, ...]:
    return tuple(
        f"{credit.finding} of {credit.validation.run} {weakness}."
        for credit in standing.credits
        for weakness in _weaknesses(credit)
    )


def _weaknesses(credit: Credit) -> list[str]:
    found = {
        "was never ruled on by a frontier pack": not credit.ruled_on,
        "rests on a stand-in model": credit.stand_in,
        "was made in a panel in which no other persona reported": credit.unopposed,
    }
    return [weakness for weakness, holds in found.items() if holds]


def _graduated(member: Member, standing: Standing, folder: Path, name: str | None) -> Persona:
    validations = [credit.validation.model_dump() for credit in standing.credits]
    moved = regrounded(member.persona, member.path, folder) if member.path else member.persona
    fields = moved.model_dump()
    fields["lifecycle"] = {"stage": "graduated", "validations": validations}
    # Only a starter may go without its hook, and every panel seats the cast.
    if member.origin == "starter" and (lookups := fields["grounding"]["lookups"]):
        lookups["hook"] = False
    if name is not None:
        fields["name"] = name
    return parse_persona(fields, member.place if name is None else "--as", member.persona.name)


def _refuse_if_taken(persona: Persona, path: Path, cast: list[Member]) -> None:
    for other in (*cast, *map(starter, shipped_names())):
        if other.persona.identity == persona.identity and other.persona.name != persona.name:
            raise PersonaError(
                f"{persona.name} is the starter {other.persona.name} under another name, and a "
                f"panel would not seat both. Give --as {other.persona.name} to take its seat."
            )
        is_namesake = other.persona.name.casefold() == persona.name.casefold()
        if is_namesake and other.persona.identity != persona.identity:
            holder = other.path if other.origin == "cast" else "a starter"
            raise PersonaError(
                f"{persona.name} is the name of another persona ({holder}). "
                "Choose a new one with --as NAME."
            )
    if os.path.lexists(path):
        raise PersonaError(f"{path} holds another persona. Choose a new name with --as NAME.")


def _notices(member: Member, name: str) -> tuple[str, ...]:
    persona, is_starter = member.persona, member.origin == "starter"
    has_hook = bool(persona.grounding.lookups and persona.grounding.lookups.hook)
    notices = {
        "It takes the starter's seat, and its file is now yours to edit.": name in STARTERS,
        "The file has no `hook: true`, which would make every panel need --search-hook.": (
            has_hook and is_starter
        ),
        "It has `hook: true`, so every panel now needs --search-hook.": has_hook and not is_starter,
        "Only a synthesized persona is an Adversary, so this copy has no `checked_by`, and "
        "`offbook panel ask` does not call on it as one.": persona.group == "adversary",
    }
    return tuple(notice for notice, holds in notices.items() if holds)
