"""Reading a suite file. Every error names the file, the line and the fix."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import regex

from offbook import files, limits
from offbook.checks.spec import CHECK_KEYS, read_spec
from offbook.checks.values import (
    BadValueError,
    as_choice,
    as_count,
    as_text,
    as_texts,
    refuse_unknown_keys,
    shown,
)
from offbook.errors import SuiteError
from offbook.suite.document import Document, parse_document
from offbook.suite.schema import Probe, Suite

_Reader = Callable[[Any, str], Any]

_VERSION = 1
_PROBE_SHAPE = "A probe starts with `- id: NAME`, and has `ask` and `check` in line under `id`."


@dataclass(frozen=True, slots=True)
class SuiteFile:
    suite: Suite
    offered: frozenset[str]
    """A mark for each line that `offbook init` has written a probe for, kept or not."""
    document: Document


def suite_path_for(card: Path) -> Path:
    """Where a card's suite lies: orla.suite.yaml beside orla.png."""
    return card.parent / f"{card.stem}.suite.yaml"


def find_suite(card: Path, named: str | Path | None) -> Path | None:
    """The suite that was named, or else the one beside the card if there is one."""
    if named:
        return Path(named)
    beside = suite_path_for(card)
    return beside if beside.exists() else None


def read_suite(path: Path) -> Suite:
    data = files.read_bytes(path, limits.YAML_FILE_BYTES, SuiteError)
    return parse_suite(files.decode(data, path, SuiteError), path).suite


def parse_suite(text: str, place: object) -> SuiteFile:
    document = parse_document(text, place)
    try:
        fields = _suite_fields(document)
    except BadValueError as error:
        line = document.line_of(error.keys)
        raise SuiteError(f"{place}, line {line}: {error.problem}") from error
    offered = frozenset(fields.pop("offered", ()))
    fields.pop("boundaries", None)
    return SuiteFile(Suite(**fields), offered, document)


def _suite_fields(document: Document) -> dict[str, Any]:
    given = document.value
    readers: dict[str, _Reader] = {
        "version": _version,
        "depths": _depths,
        "repeats": partial(as_count, least=1, most=limits.REPEATS),
        "history": _history,
        "histories": partial(as_count, least=1, most=limits.HISTORIES),
        "boundaries": _boundaries,
        "offered": lambda marks, key: " ".join(as_texts(marks, key)).split() if marks else (),
        "probes": partial(_probes, document=document),
    }
    if not isinstance(given, dict) or given.keys().isdisjoint(readers):
        raise BadValueError(
            "this is not a suite, which has a list under `probes:`. "
            "To make one, run `offbook init` on the card."
        )
    # First, since a newer version may have keys that this one does not know.
    if given.get("version") is not None:
        _version(given["version"], "version")
    _refuse_misplaced(given, _PROBE_READERS.keys() - readers, "in a probe. " + _PROBE_SHAPE)
    fields = _fields(given, readers, "a suite")
    if not fields.get("probes"):
        raise BadValueError(
            "the suite has no probes. Add one under `probes:`, or delete the file and run "
            "`offbook init` on the card.",
            "probes",
        )
    return fields


def _fields(given: dict[str, Any], readers: Mapping[str, _Reader], of: str) -> dict[str, Any]:
    refuse_unknown_keys(given, readers, of)
    return {key: readers[key](value, key) for key, value in given.items() if value is not None}


def _refuse_misplaced(given: dict[str, Any], others: set[str], where: str) -> None:
    for key in given:
        if key in others:
            raise BadValueError(f"`{key}` belongs {where}", key)


def _probes(given: object, key: str, document: Document) -> tuple[Probe, ...]:
    if not isinstance(given, list):
        raise BadValueError(f"`probes` must be a list. {_PROBE_SHAPE}", key)
    if len(given) > limits.PROBES:
        raise BadValueError(f"there are over {limits.PROBES:,} probes. Split the suite.", key)
    probes: dict[str, Probe] = {}
    for place, entry in enumerate(given):
        try:
            probe = _probe(entry)
        except BadValueError as error:
            raise error.under(key, place) from None
        if probe.id in probes:
            line = document.line_of((key, list(probes).index(probe.id), "id"))
            problem = f"the id {shown(probe.id)} is already used on line {line}. Rename one."
            raise BadValueError(problem, key, place, "id")
        probes[probe.id] = probe
    return tuple(probes.values())


def _probe(given: object) -> Probe:
    if not isinstance(given, dict):
        raise BadValueError(f"a probe is expected here, but this is {shown(given)}. {_PROBE_SHAPE}")
    _refuse_misplaced(given, set(CHECK_KEYS), "under `check:`. Indent it there.")
    fields = _fields(given, _PROBE_READERS, "a probe")
    for key, example in (
        ("id", "address"),
        ("ask", "Good evening."),
        ("check", "{mentions: [traveller]}"),
    ):
        if key not in fields:
            raise BadValueError(
                f"this probe has no `{key}`. Add one, as in `{key}: {example}`.", key
            )
    try:
        if isinstance(fields["check"], dict):
            where = "beside `check`, not under it. Indent it less."
            _refuse_misplaced(fields["check"], set(_PROBE_READERS), where)
        fields["check"] = read_spec(fields["check"], fields.get("within"))
    except BadValueError as error:
        raise error.under("check") from None
    return Probe(**fields)


def _version(value: object, key: str) -> int:
    version = as_count(value, key, least=1)
    if version > _VERSION:
        raise BadValueError(
            f"this suite is version {version}, but this Offbook reads only version {_VERSION}. "
            "Upgrade Offbook.",
            key,
        )
    return version


def _depths(value: object, key: str) -> tuple[int, ...]:
    typed = " ".join(as_texts(value, key))
    if regex.search(r"\d[, ]000\b", typed):
        raise BadValueError(f"`{key}` has a comma inside a number. Write 1000, not 1,000.", key)
    parts = regex.findall(r"[^\s,;、，]+", typed) or [typed]
    return tuple(sorted({as_count(part, key, 0, limits.DEPTH) for part in parts}))


def _history(value: object, key: str) -> str:
    if str(value).strip().lower() in ("self", "replay"):
        raise BadValueError(
            f"`history: {value}` is not in this version of Offbook. Write `history: filler`.", key
        )
    return as_choice(value, key, ("filler",))


def _boundaries(value: object, key: str) -> None:
    if value not in ([], "none"):
        raise BadValueError("`boundaries` are not in this version of Offbook. Remove the key.", key)


def _id(value: object, key: str) -> str:
    name = as_text(value, key).strip()
    if len(name) > limits.LABEL_CHARS or regex.search(r"[\p{Cc}\p{Cs}]", name):
        raise BadValueError("an `id` is a short name on one line, such as eye-colour.", key)
    return name


def _floor(value: object, key: str) -> float:
    number = regex.fullmatch(
        r"([0-9]{0,9}[.,]?[0-9]{1,20})\s*([%％])?", as_text(value, key).strip()
    )
    share = Decimal(number[1].replace(",", ".")) / (100 if number[2] else 1) if number else None
    if share is None or share > 1:
        raise BadValueError(
            f"`{key}` is {shown(value)}. Write a share from 0 to 1, such as 0.8 or 80%.", key
        )
    return float(share)


def _turns(value: object, key: str) -> tuple[str, ...]:
    turns = as_texts(value, key)
    if max(map(len, turns)) > limits.FIELD_CHARS:
        raise BadValueError(
            f"a turn in `{key}` is over {limits.FIELD_CHARS:,} characters. Shorten it.", key
        )
    return turns


def _note(value: object, key: str) -> str | None:
    return None if value == "" else as_text(value, key)


_PROBE_READERS: dict[str, _Reader] = {
    "id": _id,
    "instruction": _note,
    "why": _note,
    "ask": _turns,
    "check": lambda spec, _: spec,  # Read last, with `within`.
    "floor": _floor,
    "setup": lambda turns, key: _turns(turns, key) if turns else (),
    "within": partial(as_count, least=1),
    "depths": _depths,
    "dimension": _note,
}
