"""A card's prompt, kept as text by template version, card, app and turn order."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal
from urllib.parse import quote

import regex

from offbook import files, limits
from offbook.errors import InputError, OffbookError, PromptError
from offbook.evidence.database import make_folder
from offbook.gate.changes import Problem
from offbook.gate.static.findings import Findings
from offbook.gate.static.transcripts import (
    line_diff,
    message_lines,
    opening_scene,
    spelt_out,
    text_lines,
)
from offbook.models.pack import Turns
from offbook.models.seam import Message
from offbook.prompt.card_text import CardText
from offbook.prompt.setting import TEMPLATE_VERSION, Room
from offbook.run.job import Job

FORMAT_VERSION = 1
SUFFIX = ".snapshot"

_HEADING = regex.compile(r"offbook snapshot (\d{1,9})")
# Enough turns to show where a note at the usual depth of four goes.
_HISTORY = tuple(
    Message("assistant" if number % 2 else "user", f"(Message {number + 1}.)")
    for number in range(5)
)
_FOR_PEOPLE = {"id", "name", "comment", "content", "other_fields"}

Status = Literal["unchanged", "changed", "missing", "new", "unsaved"]


@dataclass(frozen=True, slots=True)
class Snapshot:
    path: Path
    status: Status
    diff: str = ""
    updated: bool = False
    """Whether it was written to a committed folder."""
    findings: Findings = field(default_factory=Findings)


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshots:
    store: Path
    committed: Path | None = None
    """A folder to hold prompts to, in place of the store's record of the last check."""
    update: bool = False

    def compare(self, job: Job, turns: Turns) -> Snapshot | None:
        """None for a card that has no prompt, which the projection gate reports."""
        try:
            lines = snapshot_lines(job, turns)
        except PromptError:
            return None
        path = self._path(job, turns, TEMPLATE_VERSION)
        try:
            snapshot = self._against_stored(job, turns, lines)
            if snapshot.status == "unchanged":
                return snapshot
            if self.committed and not self.update:
                return _refused(snapshot, job)
            self._write(path, lines)
        except OffbookError as error:
            if self.committed:
                raise
            # A check must work in a folder that is read-only.
            warning = f"No snapshot was kept: {error}"
            return Snapshot(path, "unsaved", findings=Findings(warnings=(warning,)))
        return replace(snapshot, updated=self.update)

    def _against_stored(self, job: Job, turns: Turns, lines: list[str]) -> Snapshot:
        path = self._path(job, turns, TEMPLATE_VERSION)
        for version in range(TEMPLATE_VERSION, 0, -1):
            stored = self._path(job, turns, version)
            if os.path.exists(stored):  # noqa: PTH110 (Path.exists raises in a locked folder)
                old = _read(stored)
                # A prompt's own blank lines begin with a bar, so these are only layout.
                if list(filter(None, old)) == list(filter(None, lines)):
                    return Snapshot(path, "unchanged")
                diff = line_diff(old, lines, stored.as_posix(), job.card_path.as_posix())
                return Snapshot(path, "changed", diff)
        return Snapshot(path, "new")

    def _path(self, job: Job, turns: Turns, version: int) -> Path:
        """The card is known by its place beside the folder, whichever folder a command runs in."""
        folder = self.committed or self.store / "snapshots"
        home, card = (self.committed or self.store).resolve().parent, job.card_path
        place = card.parent.resolve()
        steps = Path(os.path.relpath(place, home)).parts if place.drive == home.drive else ()
        name = f"{card.name}.{quote(job.app.name, safe='')}.{turns}{SUFFIX}"
        within = ("__" if step == ".." else step for step in steps)
        return folder.joinpath(f"template-{version}", *within, name)

    def _write(self, path: Path, lines: list[str]) -> None:
        if not self.committed:
            make_folder(self.store)
        files.ensure_folder(
            path.parent, f"Choose another {'--snapshots' if self.committed else '--store'}."
        )
        files.write_whole(path, "".join(f"{line}\n" for line in lines).encode())


def snapshot_lines(job: Job, turns: Turns) -> list[str]:
    """With no limit on the context, so that packs with the same turn order share a snapshot."""
    scene = opening_scene(job, Room(turns=turns))
    return [
        f"offbook snapshot {FORMAT_VERSION}",
        f"template: {TEMPLATE_VERSION}",
        f"app: {spelt_out(job.app.name)}",
        f"turns: {turns}",
        "",
        *message_lines(scene.prompt(_HISTORY).messages),
        *_other_texts(job, scene.seed),
    ]


def _other_texts(job: Job, seed: int) -> Iterator[str]:
    """What other conversations would be sent. Lore is as written, since it expands as it fires."""
    character = job.character
    card = CardText(character, (), app=job.app, user=job.user, greeting=0, seed=seed)
    for greeting in character.alternate_greetings:
        yield from ("", "[alternate greeting]", *text_lines(card.expand(greeting)))
    for entry in character.lore.entries if character.lore else ():
        if entry.enabled:
            settings = entry.model_dump(by_alias=True, exclude=_FOR_PEOPLE, exclude_defaults=True)
            when = spelt_out(json.dumps(settings, ensure_ascii=False, sort_keys=True))
            yield from ("", f"[lore] {when}", *text_lines(entry.content))
    if character.cartridge:
        yield from ("", f"[cartridge] {spelt_out(character.cartridge.model_dump_json())}")


def _read(path: Path) -> list[str]:
    text = files.read_text(path, limits.CARD_FILE_BYTES)
    lines = [line.rstrip() for line in text.splitlines()]
    heading = _HEADING.fullmatch(lines[0]) if lines else None
    if heading and int(heading[1]) > FORMAT_VERSION:
        raise InputError(
            f"{path}: a newer Offbook wrote it (format {heading[1]}; this one reads up to "
            f"{FORMAT_VERSION}). Upgrade Offbook, or delete the file."
        )
    return lines


def _refused(snapshot: Snapshot, job: Job) -> Snapshot:
    if snapshot.status == "new":
        snapshot = replace(snapshot, status="missing")
        fault = f"it has no snapshot at {snapshot.path}. To write one"
    else:
        fault = f"its prompt differs from the snapshot {snapshot.path}. If that is meant"
    text = f"{job.card_path}: {fault}, run the same command with --update."
    return replace(snapshot, findings=Findings((Problem(gate="projection", text=text),)))
