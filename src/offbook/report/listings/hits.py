"""What a search found."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from offbook.cartridge.index import Hit
from offbook.cartridge.records import Record
from offbook.phrases import counted, listed, shortened
from offbook.report.plain import printable

if TYPE_CHECKING:
    from offbook.cartridge.memory import Recalled

Found = dict[str, Any]

_FIELDS = ("type", "name", "source", "content", "language", "library", "signature")
_LINES = 8
_LINE_CHARS = 400
_LABEL_CHARS = 120
_CHOICES = 12


def of_records(hits: Iterable[Hit]) -> list[Found]:
    return [
        {field: getattr(hit.record, field) for field in _FIELDS} | {"score": hit.score}
        for hit in hits
    ]


def of_memories(recalled: Iterable["Recalled"]) -> list[Found]:
    return [
        dict.fromkeys(_FIELDS, "")
        | each.memory.model_dump(mode="json", include={"type", "id", "content", "psychometrics"})
        | {"name": each.memory.kind, "score": each.score}
        for each in recalled
    ]


def hits_text(found: Sequence[Found]) -> str:
    return "\n\n".join(_hit_text(place, hit) for place, hit in enumerate(found, start=1))


def why_none(
    records: Sequence[Record], layer: str | None, language: str | None, library: str | None
) -> str:
    if not records:
        return "The cartridge has no records."
    for field, wanted in (("type", layer), ("language", language), ("library", library)):
        held = sorted({getattr(record, field).casefold() for record in records} - {""})
        if wanted and wanted.strip().casefold() not in held:
            shown = [shortened(name, _LABEL_CHARS) for name in held[:_CHOICES]]
            shown += ["others"] * (len(held) > _CHOICES)
            has = f" It has {listed(shown)}." if shown else ""
            label = "layer" if field == "type" else field
            return f"The cartridge has no record whose {label} is {wanted}.{has}"
    return "Nothing was found."


def _hit_text(place: int, hit: Found) -> str:
    name, source = (shortened(hit[field], _LABEL_CHARS) for field in ("name", "source"))
    facts = ", ".join(filter(None, (hit["type"], source, f"score {hit['score']:.2f}")))
    lines = [line for line in printable(hit["content"]).split("\n") if line.strip()]
    shown = [line[:_LINE_CHARS] + "…" * (len(line) > _LINE_CHARS) for line in lines[:_LINES]]
    if len(lines) > _LINES:
        shown.append(f"… {counted(len(lines) - _LINES, 'more line')}, which --json gives")
    # Indented, so that no line of a record can pass for the start of another hit.
    head = " ".join(filter(None, (f"{place}.", name, f"({facts})")))
    return "\n".join([head, *(f"   {line}" for line in shown)])
