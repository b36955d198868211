"""Today's documents against the records already forged: only what changed is split again."""

from collections import Counter
from collections.abc import Sized
from dataclasses import dataclass, field

from offbook.forge import chunking
from offbook.forge.ledger import Ledger
from offbook.forge.sources import Collected, SourceDocument
from offbook.forge.stock import BY_HAND, Line, Place, Stock, lines_of
from offbook.forge.watcher import Progress
from offbook.hashing import digest


@dataclass(slots=True)
class Changes:
    """In documents."""

    new: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    held: int = 0
    """Out of reach today, so their records stay."""
    held_records: Counter[str] = field(default_factory=Counter)
    """By origin; likewise the next."""
    dropped_records: Counter[str] = field(default_factory=Counter)
    """Of sources that were not named this time."""
    restored: list[str] = field(default_factory=list)
    """Unchanged documents whose records had been edited in `data/`."""


def restock(
    before: Stock, ledger: Ledger, collected: Collected, progress: Progress
) -> tuple[Stock, dict[str, dict[str, str]], Changes]:
    """With the ledger's new `documents`."""
    stock, changes = {BY_HAND: before.get(BY_HAND, [])}, Changes()
    known = {
        Place(origin, source): stamp
        for origin, sources in ledger.documents.items()
        for source, stamp in sources.items()
    }
    stamps: dict[Place, str] = {}
    total = len(collected.documents) if isinstance(collected.documents, Sized) else 0
    for done, document in enumerate(collected.documents):
        progress(done, total)
        place = Place(document.origin, document.source)
        lines = earlier = before.get(place, [])
        stamps[place] = _stamp(document, lines)
        if stamps[place] != known.get(place):
            lines = lines_of(chunking.records_from(document), place)
            stamps[place] = _stamp(document, lines)
            if earlier and stamps[place] == known.get(place):
                changes.restored.append(place.source)
        stock[place] = lines
        changes.unchanged += lines == earlier
        changes.changed += lines != earlier and place in before
        changes.new += lines != earlier and place not in before

    named = {origin.label for origin in collected.origins}
    gone = sorted(before.keys() - stock.keys())
    # A source's label changes when another of its name is added, and that drops nothing.
    arrived = stock.keys() - before.keys() if gone else ()
    moved = {line.content for place in arrived for line in stock[place]}
    for place in gone:
        if collected.out_of_reach(*place):
            stock[place], stamps[place] = before[place], known.get(place, "")
            changes.held += 1
            changes.held_records[place.origin] += len(before[place])
        else:
            changes.removed += 1
            lost = sum(line.content not in moved for line in before[place])
            if lost and place.origin not in named:
                changes.dropped_records[place.origin] += lost

    documents: dict[str, dict[str, str]] = {}
    for place, stamp in sorted(stamps.items()):
        documents.setdefault(place.origin, {})[place.source] = stamp
    return stock, documents, changes


def _stamp(document: SourceDocument, lines: list[Line]) -> str:
    """It covers the records too, so a ledger that a kill left behind can vouch for nothing."""
    return digest(chunking.VERSION, document.digest, document.library, lines)
