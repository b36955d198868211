"""Making a suite file, and adding to one without changing a byte of what is there."""

import codecs
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import regex

from offbook import files, limits
from offbook.character.instructions.model import Instruction
from offbook.character.schema import Character
from offbook.errors import SuiteError
from offbook.hashing import digest
from offbook.suite import layout
from offbook.suite.coverage import line_is_gone, plain_words, probes_for
from offbook.suite.document import Document, split_lines
from offbook.suite.keys import BOUNDARIES
from offbook.suite.reading import SuiteFile, parse_suite
from offbook.suite.schema import Probe, Suite

# Consonants, so that no YAML tool takes a mark for a number or a flag.
_HEX_AS_LETTERS = str.maketrans("0123456789abcdef", "bcdfghjkmnpqrstv")
_MARK_LETTERS = 8


@dataclass(frozen=True, slots=True)
class SuiteUpdate:
    suite: Suite
    """As the file now reads."""
    created: bool
    added: tuple[str, ...]
    """Ids."""
    orphaned: tuple[Probe, ...]
    """Probes whose line is gone from the card. They are still in the file."""


def update_suite(
    path: Path, derived: Suite, instructions: Sequence[Instruction], character: Character
) -> SuiteUpdate:
    """Write `derived` with both boundaries or, if a suite is there, add probes for new lines."""
    if not path.exists():
        return _create(path, derived, instructions, character)
    data = files.read_bytes(path, limits.YAML_FILE_BYTES, SuiteError)
    text = files.decode(data, path, SuiteError)
    existing = parse_suite(text, path)
    orphaned = _orphaned(existing, derived, instructions, character)
    new = _for_new_lines(existing, orphaned, derived, instructions, character)
    if not new:
        return SuiteUpdate(existing.suite, False, (), orphaned)

    marks = [mark for mark in _marks(derived.probes) if mark not in existing.offered]
    added = _with_free_ids(new, existing.suite)
    longer = _with_additions(text, existing.document, added, marks)
    suite = _read_back(longer, path, existing.suite, added)
    order_mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    files.write_whole(path, order_mark + longer.encode())
    return SuiteUpdate(suite, False, tuple(probe.id for probe in added), orphaned)


def _create(
    path: Path, derived: Suite, instructions: Sequence[Instruction], character: Character
) -> SuiteUpdate:
    guards = probes_for(instructions, derived.probes, character)
    uncovered = [each for each, ids in zip(instructions, guards, strict=True) if not ids]
    marks = _marks(derived.probes)
    new = derived.model_copy(update={"boundaries": BOUNDARIES})
    text = "\n".join(layout.new_file(new, character.name, instructions, uncovered, marks)) + "\n"
    suite = parse_suite(text, path).suite
    files.write_whole(path, text.encode())
    return SuiteUpdate(suite, True, tuple(probe.id for probe in suite.probes), ())


def _marks(probes: Iterable[Probe]) -> list[str]:
    return list(dict.fromkeys(_mark(probe) for probe in probes))


def _mark(probe: Probe) -> str:
    """Stands for the probe's line, or for a general probe itself. Users' files hold these."""
    # Not the character's own name, or renaming it would make every {{char}} line look new.
    line = plain_words(probe.instruction, "char") if probe.instruction else probe.id
    return digest(line)[:_MARK_LETTERS].translate(_HEX_AS_LETTERS)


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


def _with_additions(
    text: str, document: Document, added: Sequence[Probe], marks: Sequence[str]
) -> str:
    lines = split_lines(text)
    found = regex.search(r"\r\n|[\r\n]", text)
    end = found[0] if found else "\n"
    # Each edit lengthens one entry of `lines`, so the document's line numbers hold throughout.
    _extend(
        lines,
        document,
        "probes",
        end,
        flow=[layout.flow(layout.probe_fields(probe)) for probe in added],
        block=[line for probe in added for line in ("", *layout.probe_lines(probe))],
    )
    if "offered" in document.value:
        _extend(lines, document, "offered", end, flow=marks, block=layout.mark_lines(marks))
    else:
        _put_before_probes(lines, document, end, marks)
    return "".join(lines)


def _extend(
    lines: list[str],
    document: Document,
    key: str,
    end: str,
    *,
    flow: Sequence[str],
    block: Sequence[str],
) -> None:
    """Add to the top-level list `key`, in the style that it is written in."""
    start = document.line_of((key,)) - 1
    first = document.line_of((key, 0)) - 1
    for at in range(start, first + 1):
        if opening := regex.match(rf"""(?:[^#]*?\b{key}["']?\s*:)?\s*\[""", lines[at]):
            items = "".join(f"{item},{end}  " for item in flow)
            lines[at] = opening[0] + items + lines[at][opening.end() :]
            return
    tops = [line - 1 for keys, line in document.lines.items() if len(keys) == 1]
    stop = min((line for line in tops if line > start), default=len(lines))
    margin = _indent(lines[start])
    # Comments at the margin introduce what follows; indented ones belong to the last item.
    last = max(
        at
        for at in range(start, stop)
        if lines[at].strip() and not lines[at].startswith((f"{margin}#", "..."))
    )
    dash = next((line for line in lines[start + 1 : stop] if line.lstrip().startswith("-")), None)
    indent = _indent(dash) if dash else f"{margin}  "
    if not lines[last].endswith(("\n", "\r")):
        lines[last] += end
    lines[last] += "".join(f"{indent}{line}{end}" if line else end for line in block)


def _put_before_probes(
    lines: list[str], document: Document, end: str, marks: Sequence[str]
) -> None:
    at = document.line_of(("probes",)) - 1
    if opening := regex.match(r"(?:---\s+)?\s*\{", lines[document.line_of(()) - 1]):
        at = document.line_of(()) - 1
        lines[at] = f"{opening[0]}offered: [{', '.join(marks)}], {lines[at][opening.end() :]}"
        return
    margin = _indent(lines[at])
    while at and lines[at - 1].startswith(f"{margin}#"):
        at -= 1
    note = "".join(f"{margin}{line}{end}" for line in layout.offered_lines(marks))
    lines[at] = note + end + lines[at]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _read_back(text: str, path: Path, before: Suite, added: Sequence[Probe]) -> Suite:
    """The longer file's suite, once it is sure to be the old one with `added`."""
    ids = {probe.id for probe in added}
    refusal = (
        f"{path}: {len(added)} new probes cannot be added to it as it is laid out, so it is "
        "unchanged. Write `probes:` as a plain list, with a `- id:` line for each probe."
    )
    try:
        suite = parse_suite(text, path).suite
    except SuiteError as error:
        raise SuiteError(refusal) from error
    kept = tuple(probe for probe in suite.probes if probe.id not in ids)
    if suite.model_copy(update={"probes": kept}) != before or len(suite.probes) != len(kept) + len(
        ids
    ):
        raise SuiteError(refusal)
    return suite
