"""Refusing to serve a character that is not approved as it would be served."""

import shlex

from offbook.approvals.files import read_approvals
from offbook.approvals.record import Approval
from offbook.approvals.scope import card_differences, differences, in_slot
from offbook.cartridge.reading import knowledge_of
from offbook.character.reading import Card
from offbook.config.quantising import require_approvable
from offbook.errors import BaselineError
from offbook.models.pack import ModelPack
from offbook.prompt.apps import AppProfile


def require_approval(card: Card, pack: ModelPack, app: AppProfile) -> Approval:
    """The newest approval that stands, by override or not. `card` holds any separate lorebook."""
    require_approvable(pack)
    approvals = read_approvals(card.path)
    where = f"on {pack.label} in the {app.name} app"
    command = ["offbook", "approve", str(card.path), "--model", pack.label, "--app", app.name]
    fix = f"Run `{shlex.join(command)}`, with the options that it is served with."
    judged = [
        (approval, [*card_differences(approval, card.character), *differences(approval, pack, app)])
        for approval in reversed(in_slot(approvals, pack, app))
    ]
    if not judged:
        others = sorted({f"{a.scope.pack.label} with {a.scope.app_name}" for a in approvals})
        elsewhere = f" It has one for {', '.join(others)}." if others else ""
        raise BaselineError(f"{card.path}: it has no approval {where}.{elsewhere} {fix}")
    approval, changes = next((pair for pair in judged if not pair[1]), judged[0])
    if changes:
        named = card_differences(approval, card.character, knowledge_of(card))
        changes = [*named, *differences(approval, pack, app)]
        lorebook = approval.record.lorebook
        with_lore = f" It was approved with the lorebook {lorebook}." if lorebook else ""
        raise BaselineError(
            f"{card.path}: its approval {where} ({approval.title}) is stale: "
            f"{'; '.join(changes)}.{with_lore} {fix}"
        )
    return approval
