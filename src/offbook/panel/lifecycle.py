"""Finding a persona by the name that a user gives: in a file, the cast, or a stored panel."""

from collections.abc import Sequence
from pathlib import Path

from offbook.character.problems import nearest
from offbook.errors import PersonaError
from offbook.panel.containers import Member, read_cast, read_member, shipped_names, starter
from offbook.panel.records import stored_panels
from offbook.panel.regrounding import file_unknown, paths_of
from offbook.panel.results import Panel, Review

_MOST_NAMED = 5


def find_member(name_or_file: str, home: Path, store: Path) -> Member:
    """A file, one of the cast, one that ships, or one from a stored panel, in that order.

    `RUN:NAME` is the persona that sat in that panel.
    """
    if _is_a_path(name_or_file):
        return read_member(Path(name_or_file))
    known = [*read_cast(home), *map(starter, shipped_names())]
    for member in known:
        if member.persona.name == name_or_file:
            return member
    panels = stored_panels(store)
    review = _sitting(name_or_file, panels, store, [member.persona.name for member in known])
    for member in known:
        if (member.origin, member.persona.identity) == (review.origin, review.persona.identity):
            return member
    if paths_of(review.persona):
        raise file_unknown(name_or_file, "Give the file in place of the name.")
    return Member(review.persona, "synthesized" if review.origin == "synthesized" else "file")


def _is_a_path(said: str) -> bool:
    """By its spelling alone, so that a stray file never takes a persona's place."""
    return any(mark in said.partition("@")[0] for mark in "./\\")


def _sitting(said: str, panels: Sequence[Panel], store: Path, known: Sequence[str]) -> Review:
    """The latest, of the one persona that `said` can mean."""
    run, _, name = said.rpartition(":")
    if run and not (panels := [panel for panel in panels if panel.run == run]):
        raise PersonaError(f"{store}: no stored panel is called {run}. See `offbook panel cast`.")
    sittings = [(panel.run, review) for panel in panels for review in panel.reviews]
    meant = {
        review.persona.identity: (where, review)
        for where, review in sittings
        if name in (review.persona.name, review.reviewer)
    }
    if not meant:
        names = [*(() if run else known), *(review.persona.name for _, review in sittings)]
        close = nearest(name, names)
        raise PersonaError(
            f"{said}: no file, and no persona in the cast or in {store}, has this name. "
            + (f"Did you mean {close}?" if close else "`offbook panel cast` lists them.")
        )
    if len(meant) > 1:
        choices = [f"{where}:{review.reviewer}" for where, review in meant.values()]
        raise PersonaError(
            f"{said}: {len(meant)} different personas have sat under this name. Say which, as in "
            f"{' or '.join(choices[-_MOST_NAMED:])}."
        )
    ((_, review),) = meant.values()
    return review
