"""What differs between two versions of a cartridge, besides its persona."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from typing import Literal, NamedTuple

from offbook.cartridge.knowledge import Knowledge
from offbook.cartridge.records import Record
from offbook.character.schema import Slotted
from offbook.prompt.passages import Passage

_OPENING_CHARS = 40
# Surest first: the same text under other tags, and then other text in the same place.
_MARKS: tuple[Callable[[Record], Hashable], ...] = (
    lambda record: (record.type, record.content),
    lambda record: (record.type, record.name, record.source, record.input),
)


class RecordEdit(NamedTuple):
    before: Record | None
    after: Record | None

    @property
    def kind(self) -> Literal["added", "removed", "changed"]:
        return "added" if not self.before else "changed" if self.after else "removed"

    @property
    def records(self) -> list[Record]:
        """One or both, the newer last."""
        return [record for record in self if record]


def record_edits(before: Knowledge | None, after: Knowledge | None) -> list[RecordEdit]:
    """Changed ones first, then the removed, then the added."""
    old, new = ({r.id: r for r in side.records} if side else {} for side in (before, after))
    gone = {key: record for key, record in old.items() if key not in new}
    come = {key: record for key, record in new.items() if key not in old}
    edits = []
    for mark_of in _MARKS:
        waiting: dict[Hashable, deque[str]] = defaultdict(deque)
        for key, record in gone.items():
            waiting[mark_of(record)].append(key)
        for key, record in list(come.items()):
            if same := waiting.get(mark_of(record)):
                edits.append(RecordEdit(gone.pop(same.popleft()), come.pop(key)))
    return [
        *edits,
        *(RecordEdit(record, None) for record in gone.values()),
        *(RecordEdit(None, record) for record in come.values()),
    ]


def title_of(chunk: Record | Passage) -> str:
    """Such as `concept “Tolls” (handbook.md)`. One with no name goes by its first words."""
    words = " ".join((chunk.name or chunk.content).split())
    name = words if chunk.name or len(words) <= _OPENING_CHARS else f"{words[:_OPENING_CHARS]}…"
    source = " ".join(chunk.source.split())
    return f"{chunk.type} “{name}”" + (f" ({source})" if source else "")


def settings_of(slotted: Slotted) -> dict[str, object]:
    """By their names in the manifest."""
    return {
        "embedding_model": slotted.embedding_model,
        "layers.memory": slotted.remembers,
        **{f"retrieval.{name}": value for name, value in slotted.retrieval},
    }
