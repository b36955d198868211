"""Reading a suite file. Every error names the file, the line and the fix."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, get_args

from offbook import files, limits
from offbook.approvals.places import CARTRIDGE_SUITE, SUITE_SUFFIX, is_folder, unlinked
from offbook.checks.values import BadValueError, as_choice, as_count, as_flag, as_texts, shown
from offbook.errors import SuiteError
from offbook.suite.document import Document, parse_document
from offbook.suite.keys import (
    PROBE_READERS,
    PROBE_SHAPE,
    VERSION,
    Reader,
    as_boundaries,
    as_depths,
    as_reason,
    naming_the_line,
    read_fields,
    read_probe,
    read_probes,
    read_version,
    refuse_idle_waiver,
    refuse_misplaced,
)
from offbook.suite.scenarios.naming import read_named
from offbook.suite.schema import HistoryKind, Suite


@dataclass(frozen=True, slots=True)
class SuiteFile:
    suite: Suite
    offered: frozenset[str]
    """A mark for each line that `offbook init` has written a probe for, kept or not."""
    document: Document


def suite_path_for(card: Path) -> Path:
    """Where a suite lies: orla.suite.yaml beside orla.png, and a cartridge's in its folder."""
    if not is_folder(card):
        return card.parent / f"{card.stem}{SUITE_SUFFIX}"
    inside, beside = cartridge_suites(card)
    return beside if not unlinked(inside).exists() and beside.exists() else inside


def cartridge_suites(folder: Path) -> tuple[Path, Path]:
    """Its own, and the one beside its folder that stands in for it."""
    named = folder.resolve() if folder.name in ("", "..") else folder
    return folder / CARTRIDGE_SUITE, named.parent / f"{named.name}{SUITE_SUFFIX}"


def find_suite(card: Path, named: str | Path | None) -> Path | None:
    """The suite that was named, or else the one beside the card if there is one."""
    if named:
        return Path(named)
    beside = suite_path_for(card)
    return beside if beside.exists() else None


def read_suite(path: Path) -> Suite:
    """As written. Only `with_scenarios` makes it fit to run."""
    return parse_suite(files.read_text(path, limits.YAML_FILE_BYTES, SuiteError), path).suite


def parse_suite(text: str, place: object) -> SuiteFile:
    document = parse_document(text, place)
    with naming_the_line(document, place):
        fields = _suite_fields(document)
        offered = frozenset(fields.pop("offered", ()))
        suite = Suite(**{"probes": ()} | fields)
        for at, probe in enumerate(suite.probes):
            try:
                refuse_idle_waiver(probe, suite.depths, suite.boundaries)
            except BadValueError as error:
                raise error.under("probes", at) from None
    return SuiteFile(suite, offered, document)


def _suite_fields(document: Document) -> dict[str, Any]:
    given = document.value
    readers: dict[str, Reader] = {
        "version": lambda *_: VERSION,
        "depths": as_depths,
        "repeats": partial(as_count, least=1, most=limits.REPEATS),
        "history": lambda kind, key: as_choice(kind, key, get_args(HistoryKind)),
        "logs": _logs,
        "histories": partial(as_count, least=1, most=limits.HISTORIES),
        "boundaries": as_boundaries,
        "accepted": _accepted,
        "high_risk": as_flag,
        "offered": lambda marks, key: " ".join(as_texts(marks, key)).split() if marks else (),
        "scenarios": partial(read_named, document=document),
        "probes": partial(read_probes, document=document, read=read_probe),
    }
    if not isinstance(given, dict) or given.keys().isdisjoint(readers):
        raise BadValueError(
            "this is not a suite, which has a list under `probes:`. "
            "To make one, run `offbook init` on the card."
        )
    read_version(given, "suite")
    refuse_misplaced(given, PROBE_READERS.keys() - readers, "in a probe. " + PROBE_SHAPE)
    fields = read_fields(given, readers, "a suite")
    if not fields.get("probes") and not fields.get("scenarios"):
        raise BadValueError(
            "the suite has no probes. Add one under `probes:`, or delete the file and run "
            "`offbook init` on the card.",
            "probes",
        )
    if fields.get("logs") and fields.get("history") != "replay":
        raise BadValueError(
            "`logs` are used only by `history: replay`. Add that line, or remove `logs`.", "logs"
        )
    return fields


def _logs(value: object, key: str) -> tuple[str, ...]:
    """In one spelling, so that `./chats/` is no change from `chats`."""
    paths = [path.strip() for path in as_texts(value, key)]
    if any("\0" in path for path in paths):
        raise BadValueError("`logs` holds a character that no path has. Type it again.", key)
    return tuple(dict.fromkeys(PurePosixPath(path.replace("\\", "/")).as_posix() for path in paths))


def _accepted(value: object, key: str) -> dict[str, str]:
    # With a dash before each, YAML makes a list of the pairs.
    groups = value if isinstance(value, list) else [value]
    reasons: dict[str, str] = {}
    for place, group in enumerate(groups):
        where = (key, place) if groups is value else (key,)
        if not isinstance(group, dict):
            raise BadValueError(
                "`accepted` needs a name and a reason on each line under it, "
                "as in `address: The rule is gone from the card.`",
                *where,
            )
        for name, reason in group.items():
            if name.strip() in reasons:
                raise BadValueError(f"{shown(name)} is accepted twice. Keep one.", *where, name)
            try:
                reasons[name.strip()] = as_reason(reason, name)
            except BadValueError as error:
                raise error.under(*where) from None
    return reasons
