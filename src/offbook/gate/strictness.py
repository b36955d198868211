"""Whether one probe is sure to ask as much as another. Any doubt counts as asking less."""

from collections.abc import Iterator, Sequence
from typing import Any

from offbook.checks.judges.seam import JUDGED_KEYS
from offbook.checks.phrases import fold
from offbook.checks.rule import quote
from offbook.checks.spec import one_or_more, read_spec
from offbook.phrases import one_line
from offbook.suite.dimensions import dimension_of
from offbook.suite.schema import Probe

_ANY_ONE = ("mentions", "starts_with", "ends_with", "matches", "any_of")
_NOT_ONE = ("never_says", "never_matches", "rivals")
_PATTERNS = ("matches", "never_matches")
# Even a higher passing level is another rubric, which no calibration has measured.
_IN_PROSE = ("rubric", "supported_by")
_UNSAID_ANSWERS = {"rivals": [], "about": [], "negated": False, "spoken": False}
_QUOTED = 3


def loosenings(new: Probe, old: Probe) -> list[str]:
    """In words, each way in which `new` might pass a reply, or a character, that `old` fails."""
    said = list(_in_wordings(wordings(new.ask), wordings(old.ask)))
    # As text, since True equals 1, and `bullets` may be either.
    if repr(new.check) != repr(old.check):
        now, was = read_spec(new.check), read_spec(old.check)
        said += [*_in_check(now, was), *_in_judges(now, was)]
    if new.within != old.within:
        said.append(f"its check reads {_window(new)}, not {_window(old)}")
    if wordings(new.setup) != wordings(old.setup):
        said.append("its `setup` changed")
    if dimension_of(new) != dimension_of(old):
        said.append(
            f"its dimension went from {dimension_of(old)} to {dimension_of(new)}, which a gate "
            "profile may hold to a lower floor"
        )
    return said


def wordings(turns: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(one_line, turns))


def _window(probe: Probe) -> str:
    return f"the first {probe.within} words" if probe.within else "the whole reply"


def _in_wordings(new: Sequence[str], old: Sequence[str]) -> Iterator[str]:
    if dropped := _missing(old, new):
        yield f"it no longer asks {_some(dropped)}"
    elif added := _missing(new, old):
        yield f"it also asks {_some(added)}, which may be easier"
    elif sorted(new) != sorted(old):
        yield "it asks some wordings more often than before"


def _in_check(new: dict[str, Any], old: dict[str, Any]) -> Iterator[str]:
    for key, was in old.items():
        now = new.get(key)
        if now is None:
            yield f"its check lost `{key}`"
        elif key == "answers":
            yield from _in_check(_UNSAID_ANSWERS | now, _UNSAID_ANSWERS | was)
        elif key in _ANY_ONE:
            if added := _missing(one_or_more(now), one_or_more(was), exact=key in _PATTERNS):
                yield f"`{key}` now allows {_some(added)}"
        elif key in _NOT_ONE:
            if dropped := _missing(one_or_more(was), one_or_more(now), exact=key in _PATTERNS):
                yield f"`{key}` lost {_some(dropped)}"
        elif key in _IN_PROSE:
            if now != was:
                yield f"its `{key}` changed"
        elif not _implies(key, now, was):
            yield f"`{key}` went from {_shown(was)} to {_shown(now)}"


def _in_judges(new: dict[str, Any], old: dict[str, Any]) -> Iterator[str]:
    """A judge that is not validated takes the whole probe out of the verdict."""
    for key in JUDGED_KEYS:
        if key in new and key not in old:
            yield f"its check gained `{key}`, whose judge may only advise"
    if "language" in new.keys() - old.keys() and not old.keys().isdisjoint(JUDGED_KEYS):
        yield "its check gained `language`, in which its judge may only advise"


def _implies(key: str, now: Any, was: Any) -> bool:
    if key.startswith(("max_", "min_")):
        return bool(now <= was if key.startswith("max_") else now >= was)
    if key == "bullets" and was:
        return bool(now) if was is True else now is not True and now == was
    return bool(set(now) == set(was) if key == "about" else now == was)


def _missing(these: Sequence[str], among: Sequence[str], *, exact: bool = True) -> list[str]:
    """Phrases, unlike patterns and wordings, are found whatever their case."""
    known = set(among if exact else map(fold, among))
    return [each for each in dict.fromkeys(these) if (each if exact else fold(each)) not in known]


def _some(texts: Sequence[str]) -> str:
    more = f" and {len(texts) - _QUOTED} more" if len(texts) > _QUOTED else ""
    return ", ".join(map(quote, texts[:_QUOTED])) + more


def _shown(value: object) -> str:
    return _some(value) or "nothing" if isinstance(value, list) else str(value).lower()
