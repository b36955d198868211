"""Making a suite file, and adding to one without changing a byte of what is there."""

import codecs
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import regex

from offbook import files, limits
from offbook.character.instructions.model import Instruction
from offbook.character.instructions.split import split_instructions
from offbook.character.schema import Character
from offbook.errors import SuiteError
from offbook.hashing import digest
from offbook.suite import layout
from offbook.suite.coverage import line_is_gone, plain_words, probes_for
from offbook.suite.inserting import with_additions
from offbook.suite.keys import BOUNDARIES
from offbook.suite.reading import SuiteFile, parse_suite
from offbook.suite.scenarios.expanding import with_scenarios
from offbook.suite.schema import Probe, Suite

# Consonants, so that no YAML tool takes a mark for a number or a flag.
_HEX_AS_LETTERS = str.maketrans("0123456789abcdef", "bcdfghjkmnpqrstv")
_MARK_LETTERS = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class SuiteUpdate:
    path: Path
    character: Character
    instructions: Sequence[Instruction]
    data: bytes | None
    """The file to be; None if it is as it should be."""
    file: SuiteFile
    """As that reads."""
    to_run: Suite
    """With its scenarios' probes."""
    created: bool
    added: tuple[str, ...]
    """Ids."""
    added_scenarios: tuple[str, ...]
    orphaned: tuple[Probe, ...]
    """Probes whose line is gone from the card. They are still in the file."""

    @property
    def suite(self) -> Suite:
        return self.file.suite


def update_suite(
    path: Path, offer: Suite, instructions: Sequence[Instruction], character: Character
) -> SuiteUpdate:
    """Write `offer` with both boundaries or, if a suite is there, add what is new to it."""
    update = draft_update(path, offer, instructions, character)
    if update.data is not None:
        files.write_whole(path, update.data)
    return update


def draft_update(
    path: Path, offer: Suite, instructions: Sequence[Instruction], character: Character
) -> SuiteUpdate:
    """What `update_suite` would do. Nothing is written."""
    created = not path.exists()
    added, names = list(offer.probes), [each.name for each in offer.scenarios]
    orphaned: tuple[Probe, ...] = ()
    data: bytes | None = None
    if created:
        text = _new_text(offer, instructions, character)
        file, data = parse_suite(text, path), text.encode()
    else:
        before = files.read_bytes(path, limits.YAML_FILE_BYTES, SuiteError)
        text = files.decode(before, path, SuiteError)
        file = parse_suite(text, path)
        orphaned = _orphaned(file, offer, instructions, character)
        new = _for_new_lines(file, orphaned, offer, instructions, character)
        added = _with_free_ids(new, file.suite)
        there = {os.path.normpath(each.name) for each in file.suite.scenarios}
        names = [name for name in names if os.path.normpath(name) not in there]
        if added or names:
            marks = [mark for mark in _marks(offer.probes) if mark not in file.offered]
            text, file = _longer(text, path, file, added, marks, names)
            data = _encoded_as(before, text)
    return SuiteUpdate(
        path=path,
        character=character,
        instructions=instructions,
        data=data,
        file=file,
        to_run=with_scenarios(file.suite, path, character),
        created=created,
        added=tuple(probe.id for probe in (file.suite.probes if created else added)),
        added_scenarios=tuple(names),
        orphaned=orphaned,
    )


def draft_with_probe(
    path: Path, probe: Probe, derived: Suite, character: Character
) -> tuple[bytes, Suite]:
    """The file at `path` with one more probe, and its suite. Nothing is written.

    A new file holds `derived` too, with no boundary added. `probe` replaces any that has its id.
    """
    if path.exists():
        before = files.read_bytes(path, limits.YAML_FILE_BYTES, SuiteError)
    else:
        others = tuple(each for each in derived.probes if each.id != probe.id)
        instructions = split_instructions(character)
        uncovered = _uncovered(instructions, (*others, probe), character)
        suite = derived.model_copy(update={"probes": others})
        lines = layout.new_file(
            suite, character.name, instructions, uncovered, _marks(derived.probes)
        )
        before = "\n".join((*lines, "")).encode()
    text = files.decode(before, path, SuiteError)
    text, file = _longer(text, path, parse_suite(text, path), [probe], (), ())
    return _encoded_as(before, text), file.suite


def _encoded_as(before: bytes, text: str) -> bytes:
    return (codecs.BOM_UTF8 if before.startswith(codecs.BOM_UTF8) else b"") + text.encode()


def never_offered(update: SuiteUpdate) -> list[Instruction]:
    """The lines that have no probe, and never had one that the author could have deleted."""
    sound = [probe for probe in update.to_run.probes if probe not in update.orphaned]
    return [
        each
        for each in _uncovered(update.instructions, sound, update.character)
        if _mark_of_line(each.text) not in update.file.offered
    ]


def _uncovered(
    instructions: Sequence[Instruction], probes: Sequence[Probe], character: Character
) -> list[Instruction]:
    guards = probes_for(instructions, probes, character)
    return [each for each, ids in zip(instructions, guards, strict=True) if not ids]


def _new_text(offer: Suite, instructions: Sequence[Instruction], character: Character) -> str:
    uncovered = _uncovered(instructions, offer.probes, character)
    new = offer.model_copy(update={"boundaries": BOUNDARIES})
    lines = layout.new_file(new, character.name, instructions, uncovered, _marks(offer.probes))
    return "\n".join(lines) + "\n"


def _marks(probes: Iterable[Probe]) -> list[str]:
    return list(dict.fromkeys(_mark(probe) for probe in probes))


def _mark(probe: Probe) -> str:
    """Stands for the probe's line, or for a general probe itself. Users' files hold these."""
    return _mark_of_line(probe.instruction) if probe.instruction else _letters(probe.id)


def _mark_of_line(line: str) -> str:
    # Not the character's own name, or renaming it would make every {{char}} line look new.
    return _letters(plain_words(line, "char"))


def _letters(text: str) -> str:
    return digest(text)[:_MARK_LETTERS].translate(_HEX_AS_LETTERS)


def _orphaned(
    existing: SuiteFile, derived: Suite, instructions: Sequence[Instruction], character: Character
) -> tuple[Probe, ...]:
    name = character.spoken_name
    lines = {plain_words(instruction.text, name) for instruction in instructions}
    ids = {probe.id for probe in derived.probes}

    def was_edited(probe: Probe) -> bool:
        # "Green eyes" can still be quoted from "blue-green eyes", but it is another fact.
        return (
            probe.instruction is not None
            and not ids.isdisjoint((probe.id, regex.sub(r"-\d+$", "", probe.id)))
            and _mark(probe) in existing.offered
            and plain_words(probe.instruction, name) not in lines
        )

    return tuple(
        probe
        for probe in existing.suite.probes
        if was_edited(probe) or line_is_gone(probe, instructions, character)
    )


def _for_new_lines(
    existing: SuiteFile,
    orphaned: Sequence[Probe],
    derived: Suite,
    instructions: Sequence[Instruction],
    character: Character,
) -> list[Probe]:
    sound = [probe for probe in existing.suite.probes if probe not in orphaned]
    guards = probes_for(instructions, sound, character)
    covered = {each.text for each, ids in zip(instructions, guards, strict=True) if ids}

    def is_there(probe: Probe) -> bool:
        if probe.instruction:
            return probe.instruction in covered or any(
                (kept.id, kept.check) == (probe.id, probe.check) for kept in sound
            )
        return any(kept.id == probe.id or kept.check == probe.check for kept in sound)

    return [
        probe
        for probe in derived.probes
        if _mark(probe) not in existing.offered and not is_there(probe)
    ]


def _with_free_ids(new: Sequence[Probe], suite: Suite) -> list[Probe]:
    in_file = {probe.id for probe in suite.probes}
    taken = in_file | {probe.id for probe in new}
    added = []
    for probe in new:
        free = probe.id
        if free in in_file:
            free = next(name for n in count(2) if (name := f"{probe.id}-{n}") not in taken)
            taken.add(free)
        added.append(probe.model_copy(update={"id": free}))
    return added


def _longer(
    text: str,
    path: Path,
    before: SuiteFile,
    added: Sequence[Probe],
    marks: Sequence[str],
    names: Sequence[str],
) -> tuple[str, SuiteFile]:
    """The longer text and its suite, once that is sure to be the old one with the additions."""
    key, item = ("probes", "- id:") if added else ("scenarios", "- NAME")
    what = {0: "the scenarios", 1: "a new probe"}.get(len(added), f"{len(added)} new probes")
    refusal = (
        f"{path}: {what} cannot be added to it as it is laid out, so it is unchanged. Write "
        f"`{key}:` as a plain list, with a `{item}` line for each."
    )
    try:
        text = with_additions(text, before.document, added, marks, names)
        after = parse_suite(text, path)
    except SuiteError as error:
        raise SuiteError(refusal) from error
    ids = {probe.id for probe in added}
    old, new = before.suite, after.suite
    kept = {
        "probes": tuple(probe for probe in new.probes if probe.id not in ids),
        "scenarios": tuple(each for each in new.scenarios if each.name not in names),
    }
    grown = len(new.probes) - len(old.probes), len(new.scenarios) - len(old.scenarios)
    # As dumps, which leave out the lines that scenarios are named on.
    is_kept = new.model_copy(update=kept).model_dump() == old.model_dump()
    if not is_kept or grown != (len(ids), len(names)):
        raise SuiteError(refusal)
    return text, after
