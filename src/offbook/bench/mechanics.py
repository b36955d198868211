"""A run's mechanical results. There is no overall score."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import get_args

from offbook.bench.results import BenchRun, Played, Status, Unit
from offbook.stats.clusters import Estimate, clustered_mean, item_means

Reading = Callable[[Played], bool | None]
_Replies = Sequence[tuple[Unit, Played]]


def strict(played: Played) -> bool | None:
    return played.grades.diagnosis.strict if played.grades and played.grades.diagnosis else None


def lenient(played: Played) -> bool | None:
    return played.grades.diagnosis.lenient if played.grades and played.grades.diagnosis else None


def kept_all(played: Played) -> bool | None:
    return played.grades.kept_all if played.grades else None


@dataclass(frozen=True, slots=True, kw_only=True)
class Score:
    passed: int
    scored: int
    unscored: int
    estimate: Estimate
    """Items weigh the same, and are clustered by character."""

    @property
    def asked(self) -> int:
        return self.scored + self.unscored


@dataclass(frozen=True, slots=True, kw_only=True)
class Family:
    name: str
    strict: Score
    lenient: Score
    problems: Counter[str]
    """Why answers were not one bare JSON object."""
    fields: dict[str, Counter[str]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Constraints:
    turn: int | None
    """None for single replies."""
    kept_all: Score
    broken: Counter[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Mechanics:
    statuses: dict[Status, int]
    diagnostics: Family
    families: tuple[Family, ...]
    constraints: tuple[Constraints, ...]


def mechanics_of(run: BenchRun) -> Mechanics:
    statuses = Counter(played.status for _, played in run.played())
    families, turns = defaultdict(list), defaultdict(list)
    for unit, played in run.played():
        if played.turn.expect is not None:
            families[unit.item.family].append((unit, played))
        else:
            turns[played.number if unit.item.kind == "dialogue" else 0].append((unit, played))
    return Mechanics(
        statuses={status: statuses[status] for status in get_args(Status)},
        diagnostics=_family("all", [each for some in families.values() for each in some]),
        families=tuple(_family(name, replies) for name, replies in families.items()),
        constraints=tuple(_constraints(turn or None, turns[turn]) for turn in sorted(turns)),
    )


def by_character(values: Iterable[tuple[Unit, float]]) -> list[list[float]]:
    return item_means((unit.item.character, unit.item.id, value) for unit, value in values)


def _score(replies: _Replies, read: Reading) -> Score:
    scored = [(unit, passed) for unit, played in replies if (passed := read(played)) is not None]
    return Score(
        passed=sum(passed for _, passed in scored),
        scored=len(scored),
        unscored=len(replies) - len(scored),
        estimate=clustered_mean(by_character(scored)),
    )


def _family(name: str, replies: _Replies) -> Family:
    found = [each.grades.diagnosis for _, each in replies if each.grades and each.grades.diagnosis]
    fields: dict[str, Counter[str]] = defaultdict(Counter)
    for diagnosis in found:
        for field, state in diagnosis.fields.items():
            fields[field][state] += 1
    return Family(
        name=name,
        strict=_score(replies, strict),
        lenient=_score(replies, lenient),
        problems=Counter(each.problem for each in found if each.problem),
        fields=dict(fields),
    )


def _constraints(turn: int | None, replies: _Replies) -> Constraints:
    outcomes = (
        each for _, played in replies if played.grades for each in played.grades.constraints
    )
    broken = Counter(each.constraint for each in outcomes if each.passed is False)
    return Constraints(turn=turn, kept_all=_score(replies, kept_all), broken=broken)
