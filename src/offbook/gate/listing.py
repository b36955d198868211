"""The provider manifest of some cards. The same files always give the same one."""

import os
from collections.abc import Sequence
from pathlib import Path

from offbook.approvals.manifest import (
    ListedApproval,
    ListedCard,
    ListedCartridge,
    ListedPack,
    Manifest,
    Ownership,
)
from offbook.approvals.places import home_of
from offbook.approvals.record import Approval
from offbook.character.identity import card_hash
from offbook.errors import BaselineError, CardError, InputError
from offbook.gate.status import CardStatus


def manifest_of(statuses: Sequence[CardStatus], folder: Path, provider: str | None) -> Manifest:
    """`folder` is where it will lie."""
    if not statuses:
        raise InputError(
            "There is no card to list. Name the cards or their folder, or run `offbook approve`."
        )
    cards = sorted((_card(status, folder) for status in statuses), key=lambda card: card.file)
    approvals = [approval for card in cards for approval in card.approvals]
    return Manifest(
        version=1,
        provider=provider,
        packs=tuple(sorted({approval.pack.label for approval in approvals})),
        apps=tuple(sorted({approval.app["name"] for approval in approvals})),
        cards=tuple(cards),
    )


def _card(status: CardStatus, folder: Path) -> ListedCard:
    character = status.character
    if character is None:
        raise CardError(status.fault)
    if status.damaged:
        raise BaselineError("\n".join(map(str, status.damaged.values())))
    file = _within(status.path, folder)
    current = [slot.approval for slot in status.slots if slot.approval and slot.current]
    overridden = all(approval.overridden for approval in current)
    token, slotted = character.token_ownership, character.cartridge
    return ListedCard(
        id=character.id,
        name=character.name,
        version=character.version,
        file=file,
        hash=card_hash(character),
        content_rating=character.content_rating.strip() or None,
        ownership=Ownership(
            creator=character.creator or None,
            creator_address=character.creator_address or None,
            token={name: value or None for name, value in token} if token else None,
        ),
        status="unapproved" if not current else "overridden" if overridden else "approved",
        approvals=tuple(_approval(approval, status.path, folder) for approval in current),
        stale=tuple(
            f"{slot.pack}, {slot.app}, {slot.gate}: {difference.text}"
            for slot in status.slots
            for difference in slot.differences
        ),
        cartridge=slotted
        and ListedCartridge(knowledge=slotted.knowledge, embedding_model=slotted.embedding_model),
    )


def _approval(approval: Approval, card: Path, folder: Path) -> ListedApproval:
    record, scope, pack = approval.record, approval.scope, approval.scope.pack
    return ListedApproval(
        file=_within(approval.path, folder),
        checksum=approval.checksum,
        approved=record.approved,
        override=record.override,
        partial=record.partial,
        card_hash=scope.card.hash,
        lorebook=record.lorebook and _within(home_of(card) / record.lorebook, folder),
        schema_version=scope.schema_version,
        template_version=scope.template_version,
        pack=ListedPack(
            label=pack.label,
            model=pack.model,
            sampler=pack.reported.sampler,
            context_tokens=pack.reported.context_tokens,
            turns=pack.reported.turns,
            quantisation=pack.quantisation or pack.reported.details.get("quantisation"),
        ),
        app=scope.app,
        gate_profile=scope.gate,
        advisory=approval.advisory,
        review=record.review.state if record.review else None,
    )


def _within(path: Path, folder: Path) -> str:
    top = Path(os.path.realpath(folder))
    if not Path(os.path.realpath(path)).is_relative_to(top):
        raise InputError(
            f"{path}: it lies outside the manifest's folder, where the loader never looks. "
            "Give --out a file in a folder that holds every card, approval and lorebook."
        )
    # A link keeps its own name, since that is what its approvals are named for.
    return Path(os.path.relpath(Path(os.path.realpath(path.parent), path.name), top)).as_posix()
