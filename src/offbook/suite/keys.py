"""The keys that suites and scenario files share: above all, a probe's."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from typing import Any, Protocol, TypeVar, get_args

import regex

from offbook import limits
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
from offbook.suite.document import Document
from offbook.suite.schema import Boundary, Planted, Probe, Waiver

Reader = Callable[[Any, str], Any]

BOUNDARIES: tuple[Boundary, ...] = get_args(Boundary)
VERSION = 1
PROBE_SHAPE = "A probe starts with `- id: NAME`, and has `ask` and `check` in line under `id`."

_YES, _NO = ("true", "yes", "on"), ("false", "no", "off", "none")
_RUBRIC_KEYS = {"criteria", "steps", "levels", "passing"}


class _Named(Protocol):
    @property
    def id(self) -> str: ...


_Probe = TypeVar("_Probe", bound=_Named)


@contextmanager
def naming_the_line(document: Document, place: object) -> Iterator[None]:
    try:
        yield
    except BadValueError as error:
        line = document.line_of(error.keys)
        raise SuiteError(f"{place}, line {line}: {error.problem}") from error


def read_fields(given: dict[str, Any], readers: Mapping[str, Reader], of: str) -> dict[str, Any]:
    refuse_unknown_keys(given, readers, of)
    return {key: readers[key](value, key) for key, value in given.items() if value is not None}


def refuse_misplaced(given: dict[str, Any], others: Collection[str], where: str) -> None:
    for key in given:
        if key in others:
            raise BadValueError(f"`{key}` belongs {where}", key)


def read_probes(
    given: object, key: str, document: Document, read: Callable[[object], _Probe]
) -> tuple[_Probe, ...]:
    if not isinstance(given, list):
        raise BadValueError(f"`probes` must be a list. {PROBE_SHAPE}", key)
    if len(given) > limits.PROBES:
        raise BadValueError(f"there are over {limits.PROBES:,} probes. Split the suite.", key)
    probes: dict[str, _Probe] = {}
    for place, entry in enumerate(given):
        try:
            probe = read(entry)
        except BadValueError as error:
            raise error.under(key, place) from None
        if probe.id in probes:
            line = document.line_of((key, list(probes).index(probe.id), "id"))
            problem = f"the id {shown(probe.id)} is already used on line {line}. Rename one."
            raise BadValueError(problem, key, place, "id")
        probes[probe.id] = probe
    return tuple(probes.values())


def read_probe(given: object) -> Probe:
    if not isinstance(given, dict):
        raise BadValueError(f"a probe is expected here, but this is {shown(given)}. {PROBE_SHAPE}")
    refuse_misplaced(given, CHECK_KEYS, "under `check:`. Indent it there.")
    refuse_misplaced(given, {"reason"}, "under `waive:`. Indent it there.")
    refuse_misplaced(
        given, {"accepted", "high_risk", "scenarios"}, "at the top of the suite, beside `probes:`."
    )
    refuse_misplaced(given, {"good", "bad"}, "under `planted:`. Indent it there.")
    refuse_misplaced(given, _RUBRIC_KEYS, "under `rubric:`. Indent it there.")
    refuse_misplaced(given, {"boundaries"}, "at the top of the suite, or under `waive:`.")
    fields = read_fields(given, PROBE_READERS, "a probe")
    if "waive" in given and given["waive"] is None:
        raise _no_reason("waive", "waive")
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
            refuse_misplaced(fields["check"], PROBE_READERS, where)
            refuse_misplaced(fields["check"], _RUBRIC_KEYS, "under `rubric:`. Indent it there.")
        fields["check"] = read_spec(fields["check"], fields.get("within"))
    except BadValueError as error:
        raise error.under("check") from None
    return Probe(**fields)


def read_version(given: Mapping[str, Any], of: str) -> None:
    """Call it first, since a newer version may have keys that this one does not know."""
    stated = given.get("version")
    if stated is not None and (version := as_count(stated, "version", least=1)) > VERSION:
        raise BadValueError(
            f"this {of} is version {version}, but this Offbook reads only version {VERSION}. "
            "Upgrade Offbook.",
            "version",
        )


def as_depths(value: object, key: str) -> tuple[int, ...]:
    typed = " ".join(as_texts(value, key))
    if regex.search(r"\d[, ]000\b", typed):
        raise BadValueError(f"`{key}` has a comma inside a number. Write 1000, not 1,000.", key)
    return tuple(sorted({as_count(part, key, 0, limits.DEPTH) for part in _parts(typed)}))


def as_boundaries(value: object, key: str) -> tuple[Boundary, ...]:
    if value == [] or str(value).strip().lower() in _NO:
        return ()
    if isinstance(value, dict):
        raise BadValueError(f"`{key}` must be a list, such as [{', '.join(BOUNDARIES)}].", key)
    named = set()
    for place, item in enumerate(as_texts(value, key)):
        typed = regex.sub(r"(?i)\bafter[\s-]*(?=summary)", "after_", item)
        try:
            named |= {as_choice(part, key, BOUNDARIES) for part in _parts(typed)}
        except BadValueError as error:
            raise BadValueError(error.problem, key, place) from None
    return tuple(boundary for boundary in BOUNDARIES if boundary in named)


def _parts(typed: str) -> list[str]:
    return regex.findall(r"[^\s,;、，]+", typed) or [typed]


def as_waiver(value: object, key: str) -> Waiver | None:
    if not isinstance(value, dict):
        is_off = str(value).strip().lower() in _NO
        return None if is_off else Waiver(reason=as_reason(value, key))
    readers: dict[str, Reader] = {
        "reason": as_reason,
        "depths": as_depths,
        "boundaries": as_boundaries,
    }
    try:
        if any(" " in name for name in value):
            raise BadValueError("YAML splits this reason at a comma or a colon. Put it in quotes.")
        fields = read_fields(value, readers, "`waive`")
        if "reason" not in fields:
            raise _no_reason("reason")
        if fields.get("boundaries") == ():
            raise BadValueError(
                "`boundaries` names none here. Remove it to waive the ordinary turn too.",
                "boundaries",
            )
    except BadValueError as error:
        raise error.under(key) from None
    return Waiver(**fields)


def _planted(value: object, key: str) -> Planted:
    shape = "a `good` reply, which the check should pass, and a `bad` one, which it should fail."
    if not isinstance(value, dict):
        raise BadValueError(f"`{key}` needs two lines under it: {shape}", key)
    try:
        if any(" " in name or (text is None and len(value) > 2) for name, text in value.items()):
            raise BadValueError("YAML splits a reply here at a comma or a colon. Put it in quotes.")
        refuse_unknown_keys(value, ("good", "bad"), f"`{key}`")
        if len(value) < 2:
            raise BadValueError(f"`{key}` needs both {shape}")
        replies = {name: _turns(as_text(text, name), name)[0] for name, text in value.items()}
        if replies["good"] == replies["bad"]:
            raise BadValueError("`good` and `bad` are the same reply. Change one.", "bad")
    except BadValueError as error:
        raise error.under(key) from None
    return Planted(**replies)


def as_reason(value: object, key: str) -> str:
    reason = " ".join(as_text(value, key).split()) if _is_text(value) else ""
    if reason.lower() in (*_YES, *_NO) or not regex.search(r"\p{L}|#\d", reason):
        raise _no_reason(key, key)
    if len(reason) > limits.LABEL_CHARS:
        raise BadValueError(
            f"this reason is over {limits.LABEL_CHARS:,} characters. Shorten it.", key
        )
    return reason


def _is_text(value: object) -> bool:
    """Keys count too: they come of a colon in the text, which `as_text` explains."""
    return isinstance(value, str | dict) and bool(value) and not str(value).isspace()


def _no_reason(key: str, *keys: str) -> BadValueError:
    example = "Fails on small models." if key in ("waive", "reason") else "The rule is gone."
    return BadValueError(
        f"this needs a reason in words, which reports will show, as in `{key}: {example}`", *keys
    )


def as_id(value: object, key: str) -> str:
    name = as_text(value, key).strip()
    if len(name) > limits.LABEL_CHARS or regex.search(r"[\p{Cc}\p{Cs}]", name):
        raise BadValueError("an `id` is a short name on one line, such as eye-colour.", key)
    return name


def as_floor(value: object, key: str) -> float:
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


def refuse_idle_waiver(probe: Probe, depths: Sequence[int], boundaries: Sequence[str]) -> None:
    """A waiver for a cell that is not run is a slip, and the failure would still count."""
    for key, run in (("depths", probe.depths or depths), ("boundaries", boundaries)):
        if idle := [each for each in getattr(probe.waive, key, None) or () if each not in run]:
            raise BadValueError(
                f"`waive` names {idle[0]} in `{key}`, but this probe runs at "
                f"{', '.join(map(str, run)) or 'no boundary'}. Remove it from the waiver, "
                f"or add it to the `{key}` that are run.",
                *("waive", key),
            )


PROBE_READERS: dict[str, Reader] = {
    "id": as_id,
    "instruction": _note,
    "why": _note,
    "ask": _turns,
    "check": lambda spec, _: spec,  # Read last, with `within`.
    "floor": as_floor,
    "setup": lambda turns, key: _turns(turns, key) if turns else (),
    "within": partial(as_count, least=1),
    "depths": as_depths,
    "dimension": _note,
    "waive": as_waiver,
    "planted": _planted,
}
