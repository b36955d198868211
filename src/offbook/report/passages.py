"""What reports say of a cartridge, and of what it retrieved."""

from collections.abc import Sequence

from offbook.approvals.edits import title_of
from offbook.cartridge.certification import Certification
from offbook.phrases import counted, shortened
from offbook.prompt.passages import Passage
from offbook.run.results import Conditions

CERTIFICATIONS: dict[Certification, str] = {
    "certified": "Certified, by its own log.",
    "not_certified": "Not certified: certification_log.txt says why.",
    "stale": "Its certification is of an earlier version. Run `offbook certify` on it.",
    "none": "Never certified. Run `offbook certify` on it.",
}


def passages_json(passages: Sequence[Passage]) -> list[dict[str, str]]:
    return [
        {"type": p.type, "name": p.name, "source": p.source, "id": p.id, "content": p.content}
        for p in passages
    ]


def titles(passages: Sequence[Passage]) -> str:
    return " · ".join(shortened(title_of(each), 100) for each in passages) or "nothing"


def about_cartridge(conditions: Conditions) -> str | None:
    if not (cartridge := conditions.cartridge):
        return None
    return (
        f"{conditions.card_hash[:12]}, with {counted(cartridge.records, 'record')} searched by "
        f"{shortened(cartridge.embedding_model, 80)}. No memory was used."
    )
