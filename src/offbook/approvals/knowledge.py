"""The knowledge that approvals keep, so that an approved cartridge can be run again.

A file is named for its records and not its bytes, so git may change its line endings.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from offbook import files, limits
from offbook.approvals.places import approvals_folder, unlinked
from offbook.approvals.record import Approval
from offbook.cartridge.folder import Disk, data_files
from offbook.cartridge.knowledge import Knowledge, hash_of
from offbook.cartridge.records import Record, parse_records, records_bytes
from offbook.errors import BaselineError, CartridgeError, InputError

FOLDER = "knowledge"

# An example that is written anew holds its two sides twice.
_FILE_BYTES = 3 * limits.RECORD_FILE_BYTES


class KeptKnowledgeError(BaselineError):
    def __init__(self, path: Path, approval: Approval, fault: str) -> None:
        super().__init__(
            f"{path}: {fault}, so the knowledge that was approved ({approval.title}) cannot be "
            f"run. Restore it from version control, or delete {approval.path} and run "
            "`offbook approve` again."
        )
        self.path = path


def keep_knowledge(cartridge: Path, knowledge: Knowledge) -> tuple[str, ...]:
    """Write whichever of its files are not there yet. Gives the names of all."""
    folder, names = unlinked(approvals_folder(cartridge) / FOLDER), []
    for name, data in _parts(knowledge):
        names.append(name)
        path = unlinked(folder / f"{name}.jsonl")
        with suppress(CartridgeError):
            if hash_of(_records_in(path)) == name:
                continue
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as cause:
            raise InputError(
                f"{folder}: cannot make it ({cause.strerror}). Approvals are kept in the "
                "cartridge, so its folder must be one that you can write to."
            ) from cause
        files.write_whole(path, data)
    return tuple(sorted(names))


def kept_knowledge(approval: Approval) -> Knowledge | None:
    """None for a card."""
    if (slotted := approval.character.cartridge) is None:
        return None
    records: dict[str, Record] = {}
    for name in approval.record.knowledge:
        path = approval.path.parent / FOLDER / f"{name}.jsonl"
        try:
            kept = _records_in(path)
        except CartridgeError as cause:
            raise KeptKnowledgeError(path, approval, "it is damaged") from cause
        if hash_of(kept) != name:
            fault = "it has been edited or cut short" if path.exists() else "it is missing"
            raise KeptKnowledgeError(path, approval, fault)
        records |= {record.id: record for record in kept}
    if hash_of(records.values()) != slotted.knowledge:
        raise KeptKnowledgeError(approval.path, approval, "it names other files than it should")
    return Knowledge(
        records=tuple(records.values()), embedding_model=slotted.embedding_model, homes=()
    )


def _records_in(path: Path) -> list[Record]:
    unlinked(path.parent)
    return _distinct(Disk().read(path, _FILE_BYTES) or b"", path)


def _distinct(data: bytes, path: Path) -> list[Record]:
    return list({record.id: record for record in parse_records(data, path)}.values())


def _parts(knowledge: Knowledge) -> Iterator[tuple[str, bytes]]:
    """A data file's own bytes where all of it is in use, since git stores those only once."""
    owed = {record.id: record for record in knowledge.records}
    for data, records in _data_of(knowledge):
        if used := [owed.pop(record.id) for record in records if record.id in owed]:
            yield hash_of(used), data if len(used) == len(records) else records_bytes(used)
    if owed:  # Their file was edited while the gate ran.
        yield hash_of(owed.values()), records_bytes(owed.values())


def _data_of(knowledge: Knowledge) -> Iterator[tuple[bytes, list[Record]]]:
    for home in knowledge.homes:
        with suppress(CartridgeError):
            for path in data_files(home, Disk()):
                data = Disk().read(path, limits.RECORD_FILE_BYTES) or b""
                yield data, _distinct(data, path)
