"""Whether a card on disk is one that was approved. Nothing outside one folder is ever read."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from offbook.approvals.files import approval_paths, in_order, read_approval
from offbook.approvals.finding import with_lore
from offbook.approvals.manifest import ListedCard
from offbook.approvals.places import CARTRIDGE_APPROVALS, approvals_folder, is_folder
from offbook.approvals.record import Approval
from offbook.approvals.scope import approved_app, card_differences, version_differences
from offbook.cartridge.folder import Disk
from offbook.cartridge.knowledge import Knowledge
from offbook.cartridge.reading import knowledge_of, read_cartridge
from offbook.character.document import quoted
from offbook.character.identity import card_hash
from offbook.character.reading import read_card, read_lorebook
from offbook.character.schema import Character
from offbook.errors import BaselineError, CardError

Cause = Literal[
    "outside", "invalid", "damaged", "unapproved", "stale", "refused", "duplicate", "denied"
]


class UnverifiedError(Exception):
    """Why one card is set aside. It never reaches an app."""

    def __init__(self, cause: Cause, reason: str) -> None:
        super().__init__(reason)
        self.cause = cause


@dataclass(frozen=True, slots=True)
class _Confined:
    """The disk, as far as `inside` allows: a cartridge may borrow from anywhere."""

    inside: Callable[[Path], Path]

    def read(self, path: Path, limit: int) -> bytes | None:
        return Disk().read(self.inside(path), limit)

    def files_in(self, folder: Path) -> list[Path]:
        return Disk().files_in(self.inside(folder))


@dataclass(frozen=True, slots=True, kw_only=True)
class Verifier:
    folder: Path
    pack: str
    app: str
    gate_profile: str | None
    allow_overridden: bool

    def verify(self, file: str, listed: ListedCard | None) -> tuple[Approval, Knowledge | None]:
        """The approval that covers `file`, with a cartridge's knowledge; `listed` must name it."""
        try:
            path = self._inside(file)
            tree = _Confined(lambda part: self._confined(part, part))
            card = read_cartridge(path, tree) if is_folder(path) else read_card(path)
            character, home = card.character, Path(file) if is_folder(path) else Path(file).parent
            if listed and (character.id, card_hash(character)) != (listed.id, listed.hash):
                raise UnverifiedError(
                    "stale", f"The {_kind(character)} has changed since the manifest was written."
                )
            approvals = in_order(self._listed(listed) if listed else self._beside(file))
            slot = [a for a in approvals if self._covers(a.scope.pack.label, a.scope.app_name)]
            if not slot:
                raise self._unapproved(approvals, listed)
            return self._allowed(self._standing(slot, character, home)), knowledge_of(card)
        except CardError as error:
            raise UnverifiedError("invalid", str(error)) from error
        except BaselineError as error:
            raise UnverifiedError("damaged", str(error)) from error

    def _covers(self, pack: str, app: object) -> bool:
        return (pack, app) == (self.pack, self.app)

    def _inside(self, file: str | Path) -> Path:
        return self._confined(self.folder / file, file)

    def _confined(self, path: Path, file: str | Path) -> Path:
        try:
            real = Path(os.path.realpath(path))
            special = real.exists() and not (real.is_file() or real.is_dir())
        except (OSError, ValueError) as error:
            raise UnverifiedError("invalid", f"{quoted(file)} cannot be opened.") from error
        if not real.is_relative_to(os.path.realpath(self.folder)):
            raise UnverifiedError(
                "outside", f"{file} leads out of {self.folder}, so it was not read."
            )
        # Opening a pipe would wait for ever.
        if special:
            raise UnverifiedError("invalid", f"{file} is not an ordinary file.")
        return path

    def _listed(self, listed: ListedCard) -> Iterator[Approval]:
        for entry in listed.approvals:
            if self._covers(entry.pack.label, entry.app.get("name")):
                approval = read_approval(self._inside(entry.file))
                if approval.checksum != entry.checksum:
                    raise BaselineError(
                        f"{entry.file} is not the approval that the manifest lists."
                    )
                yield approval

    def _beside(self, file: str) -> Iterator[Approval]:
        card = self.folder / file
        folder = card / CARTRIDGE_APPROVALS if is_folder(card) else approvals_folder(card)
        self._inside(folder.relative_to(self.folder))
        for path in approval_paths(card):
            yield read_approval(self._inside(path.relative_to(self.folder)))

    def _unapproved(
        self, approvals: Sequence[Approval], listed: ListedCard | None
    ) -> UnverifiedError:
        reason = f"It has no current approval for the pack '{self.pack}' and the app '{self.app}'."
        slots = [(approval.scope.pack.label, approval.scope.app_name) for approval in approvals]
        if listed:
            slots = [(entry.pack.label, str(entry.app.get("name"))) for entry in listed.approvals]
        if others := sorted(set(slots)):
            reason += f" It has one for {', '.join(f'{pack} with {app}' for pack, app in others)}."
        if listed and listed.stale:
            reason += f" Stale: {'; '.join(listed.stale)}."
        return UnverifiedError("unapproved", reason)

    def _standing(
        self, slot: Sequence[Approval], character: Character, home: Path
    ) -> list[Approval]:
        """Those that hold for this card and this Offbook, newest first."""

        @cache
        def joined(lorebook: str | None) -> Character:
            path = self._inside(home / lorebook) if lorebook else None
            return with_lore(character, read_lorebook(path) if path else None)

        standing, faults = [], []
        for approval in reversed(slot):
            try:
                _require_current(approval, joined(approval.record.lorebook))
            except (UnverifiedError, CardError) as fault:
                faults.append(fault)
            else:
                standing.append(approval)
        if not standing:
            raise faults[0]
        return standing

    def _allowed(self, standing: list[Approval]) -> Approval:
        # Each gate profile's last word counts: an earlier pass does not undo a later override.
        latest = {approval.scope.gate.name: approval for approval in reversed(standing)}
        if self.gate_profile is not None and self.gate_profile not in latest:
            raise UnverifiedError(
                "refused",
                f"It is approved under the gate profile {' and '.join(map(repr, latest))}, "
                f"and this app requires '{self.gate_profile}'.",
            )
        fit = in_order(a for name, a in latest.items() if self.gate_profile in (None, name))
        allowed = [a for a in fit if self.allow_overridden or not a.overridden]
        if not allowed:
            reason = fit[-1].record.override
            raise UnverifiedError(
                "refused", f"It was approved by override ({reason}), and this app allows none."
            )
        return allowed[-1]


def _kind(character: Character) -> str:
    return "cartridge" if character.cartridge else "card"


def _require_current(approval: Approval, character: Character) -> None:
    changes = [*card_differences(approval, character), *version_differences(approval)]
    try:
        approved_app(approval)
    except BaselineError as error:
        changes.append(str(error))
    if changes:
        raise UnverifiedError(
            "stale", f"Its approval ({approval.title}) is stale: {'; '.join(changes)}."
        )
