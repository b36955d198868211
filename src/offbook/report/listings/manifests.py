"""What `manifest` wrote."""

from pathlib import Path

from offbook.approvals.manifest import (
    Manifest,
)
from offbook.phrases import counted


def manifest_summary(manifest: Manifest, path: Path) -> str:
    return "\n".join(
        [
            f"{path} lists {counted(len(manifest.cards), 'card')}.",
            *(
                f"  {card.file} has no current approval."
                for card in manifest.cards
                if not card.approvals
            ),
        ]
    )
