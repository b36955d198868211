"""The versions that a card can be compared with. A request names one only by its key here."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from offbook.approvals.files import read_approvals
from offbook.character.card import Card
from offbook.character.identity import card_hash
from offbook.character.schema import Character
from offbook.config.gating import resolve_entries
from offbook.config.options import GateOptions
from offbook.errors import InputError
from offbook.gate import git
from offbook.gate.committed import character_at
from offbook.gate.entry import Entry
from offbook.gate.line_changes import changed_lines
from offbook.gate.results import ComparedCard, Origin
from offbook.phrases import counted
from offbook.run.identity import as_prompted
from offbook.studio.evidence import Evidence
from offbook.studio.shelf import read_shelf
from offbook.studio.showing.words import moment

_MOST_VERSIONS = 12
_LAST_COMMIT = "HEAD"


@dataclass(frozen=True, slots=True, kw_only=True)
class Choice:
    key: str
    group: str
    title: str
    against: Card | Path | str
    card_hash: str | None = None
    """None for another card, which is not read until it is chosen."""
    origin: Origin | None = None
    """Where the gate's own words for it would mislead."""

    def entries(self, card: Card, options: GateOptions) -> list[Entry]:
        entries = resolve_entries([card], [options.get("model")], self.against, options)
        return [replace(entry, origin=self.origin or entry.origin) for entry in entries]


def choices_for(card: Card, evidence: Evidence) -> list[Choice]:
    """The likeliest first."""
    return [
        *_approved(card, evidence),
        *islice(_tested(card, evidence), _MOST_VERSIONS),
        *_committed(card),
        *(
            Choice(key=f"card:{name}", group="Another card", title=name, against=item.path)
            for item in read_shelf().cards
            if not item.fault and item.path.resolve() != card.path.resolve()
            if (name := item.path.as_posix())
        ),
    ]


def choice_behind(gated: ComparedCard, choices: list[Choice]) -> Choice | None:
    """The one that gives this gate's baseline again, wherever it was run from."""
    if not gated.baseline:
        return None
    then = gated.baseline.conditions
    if (then.pack or then.model, then.app) != (gated.model, gated.app):
        return None
    alike = {c.key.partition(":")[0]: c for c in choices if c.card_hash == then.card_hash}
    named = next((choice for choice in choices if choice.against == Path(gated.origin.text)), None)
    return named or alike.get(gated.origin.kind) or alike.get("tested")


def _approved(card: Card, evidence: Evidence) -> Iterator[Choice]:
    try:
        approvals = read_approvals(card.path)
    except InputError:  # The page of approvals says which is damaged.
        return
    here = [a for a in approvals if (a.scope.pack.label, a.scope.app_name) == evidence.slot]
    for approval in (here or approvals)[-1:]:
        elsewhere = "" if here else f" on {approval.scope.pack.label} in {approval.scope.app_name}"
        title = f"As approved {moment(approval.record.approved)}{elsewhere}"
        yield _version("approval", title, approval.character, card, approval.path)


def _tested(card: Card, evidence: Evidence) -> Iterator[Choice]:
    seen = {as_prompted(card.character)}
    for started, character in evidence.versions():
        # A run keeps a cartridge's persona, but of its knowledge only a hash.
        if character.cartridge == card.character.cartridge and as_prompted(character) not in seen:
            seen.add(as_prompted(character))
            key, title = f"tested:{card_hash(character)}", f"As tested {moment(started)}"
            choice = _version(key, title, character, card, replace(card, character=character))
            origin = Origin(kind="file", text=f"the version tested {moment(started)}")
            yield replace(choice, origin=origin)


def _committed(card: Card) -> Iterator[Choice]:
    try:
        if earlier := character_at(git.resolve(_LAST_COMMIT, card.path), card.path):
            yield _version("ref", "As in the last commit", earlier.character, card, _LAST_COMMIT)
    except InputError:  # Most authors have no git.
        return


def _version(
    key: str, title: str, then: Character, now: Card, against: Card | Path | str
) -> Choice:
    if as_prompted(then) == as_prompted(now.character):
        title += " (the same as now)"
    elif changes := changed_lines(then, now.character, ()):
        title += f" ({counted(len(changes), 'change')} since)"
    return Choice(
        key=key, group="This card", title=title, against=against, card_hash=card_hash(then)
    )
