"""Every persona that a project knows, with its standing."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from offbook.panel.containers import Member, Origin, read_cast, shipped_names, starter
from offbook.panel.lifecycle import find_member
from offbook.panel.persona import Persona, Stage
from offbook.panel.standing import Standing, read_standings


@dataclass(frozen=True, slots=True)
class Entry:
    handle: str
    """What `find_member` finds it by."""
    persona: Persona
    origin: Origin
    standing: Standing
    path: Path | None = None
    """In the cast."""

    @property
    def stage(self) -> Stage:
        if self.origin == "cast":
            return "graduated"
        return "validated" if self.standing.credits else "synthesized"


@dataclass(frozen=True, slots=True)
class Personas:
    starters: tuple[Entry, ...]
    """Without those whose seat one of the cast has taken."""
    cast: tuple[Entry, ...]
    candidates: tuple[Entry, ...]
    """The nearest to graduating first, then the last to have sat."""


def find_entry(name_or_file: str, home: Path, store: Path) -> Entry:
    return _entry(find_member(name_or_file, home, store), read_standings(store), name_or_file)


def _entry(member: Member, standings: dict[str, Standing], handle: str | None = None) -> Entry:
    persona = member.persona
    standing = standings.get(persona.identity, Standing())
    path = member.path if member.origin == "cast" else None
    return Entry(handle or persona.name, persona, member.origin, standing, path)


def read_personas(home: Path, store: Path) -> Personas:
    standings = read_standings(store)
    cast = [_entry(member, standings) for member in read_cast(home)]
    shipped = [_entry(starter(name), standings) for name in shipped_names()]
    taken = {entry.handle for entry in cast}
    known = {entry.persona.identity for entry in (*cast, *shipped)}
    bearers: dict[str, set[str]] = defaultdict(set)
    for entry in (*cast, *shipped):
        bearers[entry.persona.name].add(entry.persona.identity)
    for identity, standing in standings.items():
        for _, review in standing.sittings:
            bearers[review.persona.name].add(identity)

    def candidate(standing: Standing) -> Entry:
        run, review = standing.sittings[-1]
        name = review.persona.name
        handle = name if len(bearers[name]) == 1 else f"{run}:{review.reviewer}"
        origin: Origin = "synthesized" if review.origin == "synthesized" else "file"
        return Entry(handle, review.persona, origin, standing)

    others = [each for identity, each in reversed(standings.items()) if identity not in known]
    return Personas(
        tuple(entry for entry in shipped if entry.handle not in taken),
        tuple(cast),
        tuple(map(candidate, sorted(others, key=lambda standing: standing.needs))),
    )
